"""What the readers share: a file's text, and the guard on a zip file's size."""

import io
import zipfile
from typing import BinaryIO

from rocteach.tables.origin import Origin


def decode(file: BinaryIO, origin: Origin) -> str:
    """The text, in any of the encodings that Excel writes, with \\n ending each line."""
    from bs4 import UnicodeDammit

    raw = file.read() or b" "  # it takes no bytes at all for a fault in the encoding
    text = UnicodeDammit(raw, user_encodings=["utf-8", "windows-1252"]).unicode_markup
    if not text or not text.strip():
        raise origin.error("the file is empty.")
    if text.count("\0") > len(text) / 50:
        raise origin.error("it is not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8.")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def check_archive(file: BinaryIO, origin: Origin) -> None:
    """Refuse a zip file, as workbooks and .npz files are, that would unpack to too much."""
    if zipfile.is_zipfile(file):
        unpacked = sum(member.file_size for member in zipfile.ZipFile(file).infolist())
        origin.check_unpacked(file.seek(0, io.SEEK_END), unpacked)
    file.seek(0)
