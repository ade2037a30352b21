"""What a batch reports on: its datasets, each with a name of its own."""

import glob
import os
import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from rocteach.errors import InputError
from rocteach.options import FILE_OPTIONS, THRESHOLD_RULES, Options, flag
from rocteach.publish.writing import digest
from rocteach.resources import EXAMPLES, dataset, user_path
from rocteach.tables.files import data_files, suffix
from rocteach.wording import printable

_DEVICE_FOLDERS = ("/dev", "/dev/fd", "/proc/self/fd")
_PACKING = 5  # how much smaller than text a table is in any other format
_LARGE = 100_000_000  # bytes of table; evaluating one this big takes about half a gigabyte


@dataclass(frozen=True)
class Dataset:
    """What one report is about.

    A kernel cannot read a table in memory or a pipe, so `content` is then a Parquet copy of it, to
    save at `path`, and `models` are the names that were found in it.
    """

    name: str
    path: Path
    options: Options
    title: str | None = None
    content: bytes | None = field(default=None, repr=False)
    models: tuple[str, ...] = ()

    @property
    def large(self) -> bool:
        if self.content:
            return _PACKING * len(self.content) > _LARGE
        return sum(map(_size, [self.path, *map(Path, self.options.files().values())])) > _LARGE

    def remove_earlier_copies(self) -> None:
        """Remove the tables that were saved for this report before. Their names prove them ours."""
        for path in self.path.parent.glob(f"{glob.escape(self.name)}.report.*.parquet"):
            if path != self.path and path.name == _copy_name(self.name, path.read_bytes()):
                path.unlink()


def _size(path: Path) -> int:
    """About how many bytes a file's table would take as text."""
    files = path.rglob("*") if path.is_dir() else [path]
    packed = path.suffix.lower() not in (".csv", ".tsv", ".txt")
    return sum(f.stat().st_size for f in files if f.is_file()) * (_PACKING if packed else 1)


def overridden(earlier: Mapping[str, Any], given: Mapping[str, Any]) -> Options:
    """An example's or a notebook's options, with the user's in place of those that they replace."""
    given = {name: value for name, value in given.items() if value is not None}
    replaced = [*THRESHOLD_RULES] if given.keys() & THRESHOLD_RULES else []
    replaced += ["only"] if "score" in given else []
    return Options.of({**earlier, **dict.fromkeys(replaced), **given})


def find_datasets(
    data: Any, options: Options, title: str | None, out: Path, name: str | None
) -> list[Dataset]:
    """The datasets in `data`: files or folders, a table in memory, or None for the examples."""
    for option in FILE_OPTIONS:
        if (value := getattr(options, option)) and _is_stream(value):
            raise InputError(
                f"A report's {flag(option)} must be a file, so that its notebook can be rerun."
            )
    if data is None:
        return [_example(stem, options, title) for stem in EXAMPLES]
    given = list(data) if isinstance(data, list | tuple) else [data]
    if not given or not all(isinstance(item, str | os.PathLike) for item in given):
        return [_copied(data, options, title, out, name)]
    if stream := next(filter(_is_stream, given), None):
        if len(given) > 1:
            raise InputError(f"{printable(stream)} is a pipe, so give it a command of its own.")
        return [_copied(stream, options, title, out, name)]
    if name is not None:
        raise InputError("name= is for a table in memory. A file's report takes the file's name.")
    others = {Path(path).resolve() for path in options.files().values()}
    paths = {path.resolve(): path for item in given for path in _files(user_path(item), others)}
    names = _names([path.absolute() for path in paths.values()])
    return [Dataset(n, path, options, title) for n, path in zip(names, paths.values(), strict=True)]


def _example(name: str, options: Options, title: str | None) -> Dataset:
    heading, preset = EXAMPLES[name]
    return Dataset(name, dataset(name), overridden(preset, options.given()), title or heading)


def _is_stream(name: str | os.PathLike[str]) -> bool:
    """Whether this is a pipe, or a name such as /dev/stdin that differs in every process."""
    path = Path(name)
    return name == "-" or path.is_fifo() or path.parent.as_posix() in _DEVICE_FOLDERS


def _copied(data: Any, options: Options, title: str | None, out: Path, name: str | None) -> Dataset:
    from rocteach.tables import load, saved

    name = "-".join(re.findall(r"\w+", name or title or ""))[:60] or "data"
    cases = load.load_cases(data, options)
    content = saved.parquet(cases, options)
    path = out / _copy_name(name, content)
    return Dataset(name, path, options, title or "ROC analysis", content, tuple(cases.candidates))


def _copy_name(name: str, content: bytes) -> str:
    """A file name with a checksum of the content, so that saving it never replaces other data."""
    return f"{name}.report.{digest(content)[:12]}.parquet"


def for_each_model(wholes: list[Dataset], out: Path) -> tuple[list[Dataset], dict[str, InputError]]:
    """A dataset for each model, apart from baselines, and the error of each unreadable dataset.

    Only a table's values tell which columns are models, so a file is read here as well.
    """
    from rocteach.tables.load import load_cases

    parts, unread = [], {}
    for whole in wholes:
        try:
            for model in whole.models or load_cases(whole.path, whole.options).candidates:
                parts.append(replace(whole, options=replace(whole.options, only=model)))
        except InputError as error:
            unread[whole.name] = error
    return named_after_models(parts, out), unread


def named_after_models(parts: list[Dataset], out: Path) -> list[Dataset]:
    """Datasets for one model each, called NAME.MODEL.

    A model's name decides its file's, so that a rerun replaces only its own report. A name that a
    file cannot have, or that only case tells from another report's, gains a checksum.
    """
    plain = [f"{part.name}.{_fit_for_a_file(part.options.only or '')}" for part in parts]
    earlier = {path.name.removesuffix(".report.json") for path in out.glob("*.report.json")}
    uses = Counter(name.casefold() for name in [*plain, *(earlier - {*plain})])
    named = []
    for part, name in zip(parts, plain, strict=True):
        if name != f"{part.name}.{part.options.only}" or uses[name.casefold()] > 1:
            name += "~" + digest(ascii(part.options.only).encode())[:8]
        # A table from memory is saved for each, so that no other model's rerun can remove it.
        path = out / _copy_name(name, part.content) if part.content else part.path
        named.append(replace(part, name=name, path=path))
    return named


def _fit_for_a_file(name: str) -> str:
    return "-".join(re.findall(r"[\w.-]+", name)).encode()[:32].decode(errors="ignore").strip(".")


def _files(path: Path, others: set[Path]) -> list[Path]:
    if not path.is_dir():
        return [path]
    files = [file for file in data_files(path) if file.resolve() not in others]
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
        name = name[: len(name) - len(suffix(name))]
        return re.sub(r"\.report\.[0-9a-f]{12}$", "", name)  # a saved copy of a table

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
