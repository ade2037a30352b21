"""A file's bytes, on disk or in memory, and its text."""

import io
from pathlib import Path
from typing import BinaryIO

from rocteach.tables.origin import Origin

Source = Path | bytes


def opened(source: Source) -> BinaryIO:
    return source.open("rb") if isinstance(source, Path) else io.BytesIO(source)


def decode(source: Source, origin: Origin) -> str:
    """The text, in any of the encodings that Excel writes, with \\n ending each line."""
    from charset_normalizer import from_bytes

    with opened(source) as file:
        match = from_bytes(file.read(), cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
    if match is None or (text := str(match)).count("\0") > len(text) / 50:
        raise origin.error(
            "it is not text in UTF-8, UTF-16 or Windows-1252. Save it as CSV in UTF-8."
        )
    if not text.strip():
        raise origin.error("the file is empty.")
    return text.replace("\r\n", "\n").replace("\r", "\n")
