"""A notebook's companions: the files in a teacher's folder that go with a student's copy.

They cannot carry rocteach's signature. So the notebook lists their digests, by which a rebuild
tells those that it may replace from those that someone has edited.
"""

import json
import os
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import unquote

from rocteach.publish.writing import digest

type Companions = Mapping[str, bytes]  # by their paths from the notebook's folder

_QUOTED = re.compile(r"""(?=["'(]([^"'()\n]{1,200})["')])""")
_LINKED = re.compile(r"""(?:(?<!!)\[[^\]]*\]\(|href=["'])([^"'()\n]+)""")
_IMPORTED = re.compile(r"^[ \t]*(?:from +([\w.]+) +import|import +([\w., ]+))", re.MULTILINE)


def companions_of(notebook: Any, folder: Path | None, also: list[str]) -> Companions:
    """These files, and those in the folder that they or the notebook name or import.

    A bundled lesson has no folder, and so no companions.
    """
    found: dict[str, bytes] = {}
    waiting = [*also, *_named("\n".join(cell.source for cell in notebook.cells))]
    while folder and waiting:
        name = PurePosixPath(waiting.pop())
        path = folder / name
        inside = not (name.is_absolute() or ".." in name.parts or name.suffix == ".ipynb")
        if inside and str(name) not in found and os.path.isfile(path):  # noqa: PTH113, for odd names
            found[str(name)] = path.read_bytes()
            if name.suffix == ".py":
                waiting += _named(found[str(name)].decode(errors="replace"))
    return dict(sorted(found.items()))


def _named(text: str) -> Iterator[str]:
    """Whatever in this code or Markdown might be the path of a file."""
    yield from (unquote(quoted) for quoted in _QUOTED.findall(text))
    for package, modules in _IMPORTED.findall(text):
        for module in re.findall(r"[\w.]+", package or modules):
            yield module.replace(".", "/") + ".py"


def linked_from(notebook: Any, companions: Companions) -> Companions:
    """Those that the notebook's text links to, which its page needs beside it."""
    text = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    linked = {str(PurePosixPath(unquote(target))) for target in _LINKED.findall(text)}
    return {name: content for name, content in companions.items() if name in linked}


def list_in(notebook: Any, companions: Companions) -> None:
    """Put their digests in the notebook's metadata."""
    if companions:
        listed = {name: digest(content) for name, content in companions.items()}
        notebook.metadata.setdefault("rocteach", {})["files"] = listed


def unedited(files: Mapping[Path, bytes]) -> Iterator[Path]:
    """Those of these files that are still as an earlier build's notebooks list them."""
    copied: set[tuple[str, str]] = set()
    for notebook in (path for path in files if path.suffix == ".ipynb" and path.is_file()):
        with suppress(ValueError, LookupError, TypeError, AttributeError):
            listed = json.loads(notebook.read_bytes())["metadata"]["rocteach"]["files"]
            copied |= {(Path(name).name, expected) for name, expected in listed.items()}
    names = {name for name, _ in copied}
    for path in (path for path in files if path.name in names and path.is_file()):
        if (path.name, digest(path.read_bytes())) in copied:
            yield path
