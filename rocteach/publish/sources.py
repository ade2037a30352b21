"""What a batch reports on: its datasets, each with a name of its own."""

import hashlib
import os
import re
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from rocteach.errors import InputError
from rocteach.options import THRESHOLD_RULES, Options
from rocteach.resources import EXAMPLES, dataset
from rocteach.tables.files import data_files, suffix
from rocteach.wording import printable

_LARGE = 100_000_000  # bytes of table; evaluating one this big takes about half a gigabyte


@dataclass(frozen=True)
class Source:
    """One dataset. If it came from memory, `content` is the Parquet file to save at `path`."""

    name: str
    path: Path
    options: Options
    title: str | None = None
    content: bytes | None = field(default=None, repr=False)

    @property
    def large(self) -> bool:
        files = self.path.rglob("*") if self.path.is_dir() else [self.path]
        size = len(self.content or b"") or sum(f.stat().st_size for f in files if f.is_file())
        packed = self.path.suffix.lower() not in (".csv", ".tsv", ".txt")
        return size * (5 if packed else 1) > _LARGE


def find_sources(
    data: Any, options: Options, title: str | None, out: Path, name: str | None
) -> list[Source]:
    """The datasets in `data`: files or folders, a table in memory, or None for the examples."""
    if data is None:
        return [_example(stem, options, title) for stem in EXAMPLES]
    given = list(data) if isinstance(data, list | tuple) else [data]
    paths_only = given and all(isinstance(item, str | os.PathLike) for item in given)
    if not paths_only or given == ["-"]:
        stem = "-".join(re.findall(r"\w+", name or title or ""))[:60] or "data"
        return [_from_memory("-" if paths_only else data, options, title, out, stem)]
    if name is not None:
        raise InputError("name= is for a table in memory. A file's report takes the file's name.")
    truth = options.truth and Path(options.truth).resolve()
    paths = {path.resolve(): path for item in given for path in _files(Path(item), truth or None)}
    names = _names([path.absolute() for path in paths.values()])
    return [Source(n, path, options, title) for n, path in zip(names, paths.values(), strict=True)]


def _example(name: str, options: Options, title: str | None) -> Source:
    heading, preset = EXAMPLES[name]
    given = options.given()
    if given.keys() & THRESHOLD_RULES:  # the user's rule replaces the example's own
        preset = preset | dict.fromkeys(THRESHOLD_RULES)
    return Source(name, dataset(name), Options.of(preset | given), title or heading)


def _from_memory(data: Any, options: Options, title: str | None, out: Path, name: str) -> Source:
    from rocteach.tables.load import snapshot

    content = snapshot(data, options)
    path = out / snapshot_name(name, content)
    return Source(name, path, options, title or "ROC analysis", content)


def snapshot_name(name: str, content: bytes) -> str:
    """Named after what it holds, so that saving it can never replace other data."""
    return f"{name}.report.{hashlib.sha256(content).hexdigest()[:12]}.parquet"


def _files(path: Path, truth: Path | None) -> list[Path]:
    if not path.is_dir():
        return [path]
    files = [file for file in data_files(path) if file.resolve() != truth]
    if not files:
        raise InputError(
            f"{printable(path)}: this folder holds no data files, and its subfolders are not"
            " searched. Name a file or another folder."
        )
    return files


def _names(paths: list[Path]) -> list[str]:
    """Each file's stem. Stems that clash gain their folder's name or format, then a number."""

    def stem(path: Path) -> str:
        name = path.name[:-3] if path.name.lower().endswith(".gz") else path.name
        return name[: len(name) - len(suffix(name))]

    twins: dict[str, list[Path]] = {}
    for path in paths:
        twins.setdefault(stem(path).casefold(), []).append(path)
    names: list[str] = []
    seen: Counter[str] = Counter()
    for path in paths:
        name, same = stem(path), twins[stem(path).casefold()]
        if len({twin.parent.name for twin in same}) > 1:
            name = f"{path.parent.name}-{name}"
        if len({twin.suffix for twin in same}) > 1:
            name = f"{name}-{path.suffix[1:]}"
        name = printable(name).encode()[:180].decode(errors="ignore") or "data"
        while seen[name.casefold()]:
            seen[name.casefold()] += 1
            name = f"{name}-{seen[name.casefold()]}"
        seen[name.casefold()] += 1
        names.append(name)
    return names
