"""Writing a class's files, some of which cannot carry rocteach's signature."""

import csv
import io
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path

from rocteach.publish.writing import digest, write_all
from rocteach.teaching.companions import unedited
from rocteach.wording import printable


def write_keeping(
    files: Mapping[Path, bytes], overwrite: Iterable[Path] = (), back_up: Iterable[Path] = ()
) -> None:
    """Write files together, as `write_all` does, and also over some that it would refuse.

    These are the files in `overwrite`, those in `back_up` once they are copied to another name,
    and a notebook's companions that nobody has edited.
    """
    old = {path: path.read_bytes() for path in back_up if path.is_file()}
    copies = {
        path: path.with_stem(f"{path.stem}-earlier-{digest(content)[:6]}")
        for path, content in old.items()
        if content != files[path]
    }
    files = {**files, **{copy: old[path] for path, copy in copies.items()}}
    old |= {path: path.read_bytes() for path in (*overwrite, *unedited(files)) if path.is_file()}
    write_all(files, keeping=old)
    for path, copy in copies.items():
        print(f"The last {path.name} differs, so it is kept as {printable(copy)}.", file=sys.stderr)


def csv_file(rows: Iterable[Iterable[object]]) -> bytes:
    """Rows as CSV, with the byte order mark that makes Excel read names in other scripts."""
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue().encode("utf-8-sig")
