"""Reading handed-in notebooks from folders and zips. They are only ever read, never run.

Whatever is wrong with one file is said of that file, and stops no other from being read.
"""

import io
import json
import os
import re
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, Any

from rocteach.errors import InputError
from rocteach.teaching.marking.paper import ANSWER_MIME, LONGEST, Record, Value
from rocteach.teaching.marking.problems import Problem
from rocteach.wording import printable, shorten

MB = 1_000_000
LARGEST_NOTEBOOK, LARGEST_INNER_ZIP, DEEPEST_ZIP = 25 * MB, 200 * MB, 3
_LEAST_COST = 100_000  # so that a zip's allowance bounds the number of its files too
# What programs leave behind, and the sheet that was handed out with the notebooks.
_CLUTTER = re.compile(
    r"(^|/)(\.ipynb_checkpoints/|__MACOSX/|__pycache__/|\._|\.DS_Store$|exercises\.(html|pdf)$)"
)


@dataclass(frozen=True)
class Cell:
    """A cell's text, with the answers that it recorded and the name of any error it raised."""

    is_code: bool
    source: str
    records: list[Record]
    error: str


@dataclass(frozen=True)
class Notebook:
    """`place` is its path in what was handed in, and `copy` the name in its metadata."""

    place: str
    cells: list[Cell]
    copy: str


type Found = Iterator[Notebook | Problem]


class _Refused(Exception):
    """A file is past a limit."""


@dataclass
class _Allowance:
    """How many more bytes a student's zip may unpack to."""

    left: float = float("inf")

    def read(self, file: IO[bytes], most: int) -> bytes:
        content = file.read(most + 1)
        self.left -= len(content)
        if len(content) > most:
            raise _Refused(f"It is larger than {most // MB} MB.")
        return content


def read_handed_in(path: Path) -> Found:
    """Each file in a folder or a zip, at any depth. Only one is in memory at a time."""
    if path.is_dir():
        yield from _in_folder(path)
    elif not path.is_file():
        raise InputError(f"{printable(path)}: there is no such folder or zip. Check the path.")
    elif path.suffix.lower() == ".ipynb":
        yield from _in_file(path.name, _opener(path), _Allowance(), 0)
    else:
        try:
            archive = zipfile.ZipFile(path)
        except Exception:  # a damaged zip raises errors of many kinds
            raise InputError(f"{printable(path)} is not a folder or a zip that opens.") from None
        with archive:
            yield from _in_zip("", archive, _Allowance(), 0)


def _opener(path: Path) -> Callable[[], IO[bytes]]:
    return lambda: path.open("rb")


def _in_folder(root: Path) -> Found:
    errors: list[OSError] = []
    for folder, inner, names in os.walk(root, onerror=errors.append):
        inner.sort()
        # These tests are from os.path, since Path's own raise where they may not look.
        links = [name for name in inner if os.path.islink(Path(folder, name))]  # noqa: PTH114
        for path in (Path(folder, name) for name in sorted(names) + links):
            place = path.relative_to(root).as_posix()
            if os.path.isfile(path):  # noqa: PTH113
                yield from _in_file(place, _opener(path), _Allowance(), 0)
            else:
                yield Problem("broken", place, "It is a link, or not an ordinary file that opens.")
    for error in errors:
        yield Problem("broken", os.path.relpath(error.filename, root), f"{error.strerror}.")


def _in_zip(prefix: str, archive: zipfile.ZipFile, allowance: _Allowance, depth: int) -> Found:
    for entry in archive.infolist():
        place = prefix + entry.filename.replace("\\", "/")
        allowance.left -= _LEAST_COST
        if allowance.left < 0:
            fault = "Its zip unpacks to too much, so the rest of that is unread."
            yield Problem("broken", place, fault)
            return
        if place.endswith("/"):
            continue
        # Python unpacks the other methods in one piece, however large that is.
        if entry.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            yield from _in_file(place, partial(archive.open, entry), allowance, depth)
        else:
            yield Problem(
                "broken", place, "It is packed by an unusual method. Unpack the zip first."
            )


def _in_file(
    place: str, opened: Callable[[], IO[bytes]], allowance: _Allowance, depth: int
) -> Found:
    if _CLUTTER.search(place):
        return
    suffix = PurePosixPath(place).suffix.lower()
    try:
        if suffix == ".zip":
            if depth == DEEPEST_ZIP:
                raise _Refused("It lies inside too many other zips.")
            with opened() as file:
                content = allowance.read(file, LARGEST_INNER_ZIP)
            if depth == 0:
                allowance = _Allowance(100 * MB + 30 * len(content))
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                yield from _in_zip(f"{place}/", archive, allowance, depth + 1)
        elif suffix == ".ipynb" or _starts_like_a_notebook(opened):
            with opened() as file:
                yield _notebook(place, allowance.read(file, LARGEST_NOTEBOOK))
        else:
            yield Problem("other", place, "It is not a notebook.")
    except _Refused as error:
        yield Problem("broken", place, str(error))
    except OSError as error:
        yield Problem("broken", place, f"It cannot be read ({error.strerror or 'damaged'}).")
    except Exception:  # zipfile and json raise errors of many kinds, and so does a wrong shape
        kind = "zip" if suffix == ".zip" else "notebook"
        fault = f"It is empty, damaged or locked, and does not open as a {kind}."
        yield Problem("broken", place, fault)


def _starts_like_a_notebook(opened: Callable[[], IO[bytes]]) -> bool:
    """A browser may save a notebook as .txt or .json."""
    with opened() as file:
        start = file.read(200)
    return bool(re.match(rb'(\xef\xbb\xbf)?\s*\{\s*"(cells|nbformat|metadata)"', start))


def _notebook(place: str, content: bytes) -> Notebook:
    notebook = json.loads(content)
    cells = [_cell(cell) for cell in notebook["cells"]]
    return Notebook(place, cells, str(_nested(notebook, "metadata", "rocteach", "copy") or ""))


def _cell(cell: dict[str, Any]) -> Cell:
    records, error = [], ""
    for output in cell.get("outputs") or []:
        error = error or shorten(_nested(output, "ename") or "")
        match _nested(output, "data", ANSWER_MIME):
            case {"id": str(name), "values": [_, *_] as values, "function": bool(function)} as rest:
                pairs = [Value(str(kind), str(text)[:LONGEST]) for kind, text in values]
                records.append(Record(name, pairs, function, str(rest.get("source"))))
    return Cell(cell["cell_type"] == "code", "".join(cell["source"]), records, error)


def _nested(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value
