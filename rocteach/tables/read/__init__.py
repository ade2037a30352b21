"""A path, standard input or an object becomes a table."""

import hashlib
import io
import os
import re
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import polars as pl

from rocteach.errors import InputError
from rocteach.options import NONE, Options
from rocteach.resources import user_path
from rocteach.tables import files
from rocteach.tables.column import names
from rocteach.tables.origin import Origin, private
from rocteach.tables.read import arrays, memory, records, text, typed, workbook
from rocteach.tables.table import Table
from rocteach.wording import printable, shorten, suggest

type Source = Path | bytes  # a file or a folder, or all that a pipe held


class Format(NamedTuple):
    name: str
    read: Callable[[BinaryIO, Origin, Options], Table]
    start: bytes  # a pattern for its first bytes
    endings: tuple[str, ...] = ()  # these decide where no format's first bytes match


_FORMATS = (
    Format("Parquet", typed.read_parquet, rb"PAR1", files.PARQUET),
    Format("NumPy", arrays.read_numpy, rb"\x93NUMPY|PK\x03\x04.*\.npy"),
    Format("MATLAB", arrays.read_matlab, rb"MATLAB [57]", (".mat",)),
    Format("Excel", workbook.read_workbook, rb"PK\x03\x04|\xd0\xcf\x11\xe0"),
    Format("SPSS", typed.read_spss, rb"\$FL[23]", (".sav", ".zsav")),
    Format("Stata", typed.read_stata, rb"<stata_dta>", (".dta",)),
    Format("SAS", typed.read_sas, rb"\0{12}\xc2\xea\x81", (".sas7bdat",)),
    Format("SAS", typed.read_sas_transport, rb"HEADER RECORD\*", (".xpt",)),
    Format("ARFF", records.read_arff, rb"(?i:@relation )", (".arff",)),
    Format("JSON", records.read_json, rb'(\xef\xbb\xbf)?\s*(\[\s*)?\{\s*"', files.JSON),
)
_TEXT = Format("text", text.read_text, b"")
_OTHER_FORMATS = {
    "a pickle, which is never loaded because it can run code": ".pkl .pickle .joblib .pt .pth",
    "an R data file": ".rds .rdata .rda",
    "an HDF5, Arrow, Avro or ORC file": ".h5 .hdf5 .hdf .feather .arrow .ipc .avro .orc",
    "a database": ".db .sqlite .sqlite3 .duckdb",
    "an archive": ".zip .tar .tgz .7z .rar .bz2 .xz .zst",
    "a document": ".pdf .doc .docx .pptx .rtf .html .htm .ipynb .numbers .xml .yaml .yml",
    "a picture": ".png .jpg .jpeg .gif .svg .tif .tiff",
}


def read_table(data: Any, options: Options) -> Table:
    """Read a file, "-" for standard input, a data frame or a dict of columns."""
    table = _table(data, options)
    if not table.rows:
        header = f", only the header {names(table.columns)}" if table.columns else ""
        raise table.origin.error(f"the table has no rows{header}. Give a row for each case.")
    return table


def _table(data: Any, options: Options) -> Table:
    missing = tuple(code.strip() for code in options.missing if code != NONE)
    if not isinstance(data, str | os.PathLike):
        return memory.read_memory(data, Origin("data", missing=missing))
    path = user_path(os.fsdecode(data)).absolute()
    origin = Origin("standard input" if data == "-" else printable(path.name), missing=missing)
    try:
        source = _piped(origin) if data == "-" else _located(path, origin)
        with ThreadPoolExecutor(1) as pool:
            checksum = pool.submit(_checksum, source)
            return replace(_read(source, origin, options), checksum=checksum.result())
    except OSError as error:
        raise origin.error(f"it cannot be read: {error.strerror or 'it is damaged'}.") from None


def _piped(origin: Origin) -> bytes:
    if sys.stdin is None:
        raise origin.error("it is closed. Pipe a table in, or name a file.")
    return sys.stdin.buffer.read()


def _located(path: Path, origin: Origin) -> Source:
    if not path.exists():
        near = os.listdir(path.parent) if path.parent.is_dir() else []  # noqa: PTH208
        raise origin.error(f"there is no such file.{private(suggest(path.name, near))}")
    for what, endings in _OTHER_FORMATS.items():
        if files.suffix(path.name) in endings.split():
            raise origin.error(f"this is {what}. Save the table as CSV, Excel, Parquet or JSON.")
    if path.is_dir() and files.suffix(path.name) not in files.PARQUET:
        raise origin.error("this is a folder. Name one of the files in it.")
    # A pipe can be read only once.
    return path if path.is_file() or path.is_dir() else path.read_bytes()


def _opened(source: Source) -> BinaryIO:
    return source.open("rb") if isinstance(source, Path) else io.BytesIO(source)


def _checksum(source: Source) -> str:
    parts = files.parquet_parts(source) if isinstance(source, Path) and source.is_dir() else None
    digest = hashlib.sha256()
    for part in [source] if parts is None else parts:
        with _opened(part) as file:
            while chunk := file.read(2**22):
                digest.update(chunk)
    return digest.hexdigest()


def _read(source: Source, origin: Origin, options: Options) -> Table:
    if isinstance(source, Path) and source.is_dir():
        with _reading_as("Parquet", origin):
            return typed.read_parquet_folder(source, origin)
    with _opened(source) as raw:
        with _reading_as("gzip", origin):
            file = _unzipped(raw, origin) if raw.read(2) == b"\x1f\x8b" else raw
        found = _format(file, origin)
        with _reading_as(found.name, origin):
            return found.read(file, origin, options)


@contextmanager
def _reading_as(name: str, origin: Origin) -> Iterator[None]:
    """Each library has its own errors for a damaged file. Give one message for them all."""
    try:
        yield
    except (InputError, PermissionError):
        raise
    except MemoryError:
        raise origin.error("it does not fit in memory. Keep only the labels and scores.") from None
    except (Exception, pl.exceptions.PanicException) as error:
        reason = shorten(re.sub(r"\S*[/\\]", "", str(error).partition("\n")[0]), 120)
        raise origin.error(
            f"it cannot be read as {name} ({private(reason or type(error).__name__)}). "
            "It may be damaged or cut short: save it again."
        ) from error


def _unzipped(file: BinaryIO, origin: Origin) -> BinaryIO:
    import gzip

    packed, unpacked = file.seek(0, io.SEEK_END), io.BytesIO()
    file.seek(0)
    with gzip.open(file) as stream:
        while unpacked.write(stream.read(2**24)):
            origin.check_unpacked(packed, unpacked.tell())
    return unpacked


def _format(file: BinaryIO, origin: Origin) -> Format:
    """The format that a file's first bytes or its name show. The file is left at its start."""
    file.seek(0)
    start = file.read(256)
    file.seek(0)
    if not start:
        raise origin.error("the file is empty.")
    if re.match(rb"\x80[\x02-\x05]", start):
        raise origin.error("this is a pickle, which is never loaded. Save the table as CSV.")
    by_bytes = [one for one in _FORMATS if re.match(one.start, start, re.S)]
    by_name = [one for one in _FORMATS if files.suffix(origin.name) in one.endings]
    return [*by_bytes, *by_name, _TEXT][0]
