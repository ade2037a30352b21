"""Writing outputs so that nothing is lost: whole or not at all, and never over a user's file."""

import hashlib
import json
import os
import threading
from collections.abc import Collection, Iterable, Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any
from uuid import uuid4

from rocteach.errors import InputError, RunError
from rocteach.resources import SIGNATURE
from rocteach.wording import printable

SEAL = f"{SIGNATURE} {'0' * 64}"
WRITING = threading.Lock()  # a process that must stop takes this first


def cells_digest(notebook: Mapping[str, Any]) -> str:
    """A fingerprint of what a person can type in a notebook. Rerunning it changes nothing."""
    sources = ["".join(cell["source"]) for cell in notebook["cells"]]
    return digest(json.dumps([source for source in sources if source.strip()]).encode())


def digest(content: bytes) -> str:
    """A fingerprint of a file's content."""
    return hashlib.sha256(content).hexdigest()


def sealed(content: bytes) -> bytes:
    """Content that ends in `SEAL`, with the digest of all the rest filled in.

    People edit a paper's files, and any edit breaks the seal.
    """
    return content[:-64] + digest(content[:-64]).encode()


def is_ours(path: Path, new: bytes = b"") -> bool:
    """Whether rocteach wrote this file, so that `new` may replace it.

    Each format carries the signature in its metadata. A CSV file has none, so it must have the
    same header as its replacement. A notebook stops being ours once its cells are edited.
    """
    if not path.is_file() or path.is_symlink():
        return False
    old = path.read_bytes()
    if path.name.endswith(".paper.csv"):  # the files that were written with it hold its digest
        others = (path.with_suffix(suffix) for suffix in (".docx", ".tex"))
        return any(f.is_file() and digest(old).encode() in f.read_bytes() for f in others)
    if path.suffix in (".docx", ".tex"):
        return SIGNATURE.encode() in old and sealed(old) == old
    if path.suffix == ".csv":
        return bool(old) and old.splitlines()[:1] == new.splitlines()[:1]
    if path.suffix != ".ipynb":
        return SIGNATURE.encode() in old
    try:
        notebook = json.loads(old)
        return bool(notebook["metadata"]["rocteach"]["cells"] == cells_digest(notebook))
    except (ValueError, LookupError, TypeError):
        return False


def check_free(paths: Iterable[Path], contents: Mapping[Path, bytes] = {}) -> None:
    """Refuse if writing any of these would destroy something of the user's."""
    for path in paths:
        if os.path.lexists(path) and not is_ours(path, contents.get(path, b"")):
            raise InputError.about(
                printable(path),
                "a file in the way was not written by rocteach, or has been edited since. "
                "Move it, or choose another folder with -o.",
            )


def relative_path(path: Path, folder: Path) -> str:
    """A path as a notebook saved in `folder` should name it, so that the two can move together."""
    whole, home = path.parent.resolve() / path.name, folder.resolve()
    return (Path(os.path.relpath(whole, home)) if whole.anchor == home.anchor else whole).as_posix()


def make_folder(folder: Path) -> None:
    """Create a folder for outputs."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        cause = f"the place cannot be used as a folder ({error.strerror}). Choose another with -o."
        raise InputError.about(printable(folder), cause) from None


def write_all(files: Mapping[Path, bytes], keeping: Mapping[Path, bytes] = {}) -> None:
    """Write the files that belong together. Nothing is replaced until all are safely on disk.

    A file may always be replaced by the same bytes. `keeping` has what a user's file held when it
    was read, if its new form keeps all of that.
    """
    unharmed = [*files.items(), *keeping.items()]
    kept = {path for path, old in unharmed if path.is_file() and path.read_bytes() == old}
    check_free((path for path in files if path not in kept), files)
    drafts = {path: path.with_name(f".{uuid4().hex}.part") for path in files}
    with WRITING:
        try:
            for path, draft in drafts.items():
                make_folder(path.parent)
                draft.write_bytes(files[path])
            _replace_all(drafts)
        except OSError as error:
            raise RunError.about(printable(path), f"writing failed ({error.strerror}).") from None
        finally:
            for draft in drafts.values():
                if draft.exists():
                    draft.unlink()


def remove_stale(paths: Iterable[Path], written: Collection[Path]) -> None:
    """Remove those of these files that an earlier run wrote, and the latest did not."""
    for path in list(paths):
        if path not in written and is_ours(path):
            path.unlink()


def _replace_all(drafts: Mapping[Path, Path]) -> None:
    """Put every draft in its place, or none. Windows cannot move a file that a viewer holds."""
    earlier = {path: draft.with_suffix(".old") for path, draft in drafts.items() if path.exists()}
    with ExitStack() as undo:
        for source, target in [*earlier.items(), *((new, path) for path, new in drafts.items())]:
            try:
                source.replace(target)
            except PermissionError:
                cause = "it cannot be replaced, so nothing was. Close any program that has it open."
                raise RunError.about(
                    printable(source if source in drafts else target), cause
                ) from None
            undo.callback(target.replace, source)
        undo.pop_all()
    for old in earlier.values():
        old.unlink()
