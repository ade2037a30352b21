"""A path, standard input or an object becomes a table."""

import hashlib
import os
import re
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import Any

import polars as pl

from rocteach.errors import InputError
from rocteach.tables import files
from rocteach.tables.origin import Origin, unpacked_limit
from rocteach.tables.source import Source, opened
from rocteach.tables.table import Table
from rocteach.tables.text import read_text
from rocteach.wording import shorten, suggest

# A format is known by its first bytes, whatever the file is called.
_SIGNATURES = {
    b"PAR1": "Parquet",
    b"\x93NUMPY": "NumPy",
    b"MATLAB 5": "MATLAB",
    b"MATLAB 7": "MATLAB",
    b"PK\x03\x04": "Excel",
    b"\xd0\xcf\x11\xe0": "Excel",
}
_OTHER_FORMATS = {
    "a pickle, which is never loaded because it can run code": ".pkl .pickle .joblib .pt .pth",
    "an R data file": ".rds .rdata .rda",
    "an SPSS, Stata or SAS file": ".sav .zsav .dta .sas7bdat .xpt",
    "an HDF5 file": ".h5 .hdf5 .hdf",
    "an Arrow, Avro or ORC file": ".feather .arrow .ipc .avro .orc",
    "a database": ".db .sqlite .sqlite3 .duckdb",
    "an archive": ".zip .tar .tgz .7z .rar .bz2 .xz .zst",
    "a document": ".pdf .doc .docx .pptx .rtf .html .htm .ipynb .numbers",
    "an XML, YAML or ARFF file": ".xml .yaml .yml .arff",
    "a picture": ".png .jpg .jpeg .gif .svg .tif .tiff",
}


def read_table(data: Any, sheet: str | None = None) -> Table:
    """Read a file, "-" for standard input, a data frame or a dict of columns."""
    if not isinstance(data, str | os.PathLike):
        from rocteach.tables.memory import read_memory

        return read_memory(data, Origin("data"))
    path = Path(os.fsdecode(data)).expanduser().absolute()
    origin = Origin("standard input" if data == "-" else path.name)
    try:
        source = sys.stdin.buffer.read() if data == "-" else _source(path, origin)
        with ThreadPoolExecutor(1) as pool:
            checksum = pool.submit(_checksum, source)
            return replace(_read(source, origin, sheet), checksum=checksum.result())
    except OSError as error:
        raise origin.error(f"it cannot be read: {error.strerror or 'it is damaged'}.") from None


def _source(path: Path, origin: Origin) -> Source:
    if not path.exists():
        near = os.listdir(path.parent) if path.parent.is_dir() else []  # noqa: PTH208
        raise origin.error(f"there is no such file.{suggest(path.name, near)}")
    for what, endings in _OTHER_FORMATS.items():
        if files.suffix(path.name) in endings.split():
            raise origin.error(
                f"this is {what} ({files.suffix(path.name)}). "
                "Save the table as CSV, Excel, Parquet, JSON, .npz or .mat."
            )
    if path.is_dir() and files.suffix(path.name) not in files.PARQUET:
        raise origin.error("this is a folder. Name one of the files in it.")
    # A pipe can be read only once.
    return path if path.is_file() or path.is_dir() else path.read_bytes()


def _checksum(source: Source) -> str:
    folder = isinstance(source, Path) and source.is_dir()
    digest = hashlib.sha256()
    for part in files.parquet_parts(Path(str(source))) if folder else [source]:
        with opened(part) as file:
            while chunk := file.read(2**22):
                digest.update(chunk)
    return digest.hexdigest()


def _read(source: Source, origin: Origin, sheet: str | None) -> Table:
    kind = "gzip"
    try:
        if (kind := _kind(source, origin)) == "gzip":
            source = _gunzip(source, origin)
            kind = _kind(source, origin)
        if kind == "text":
            return read_text(source, origin)

        from rocteach.tables import formats

        if kind == "Excel":
            return formats.read_workbook(source, origin, sheet)
        readers = {
            "Parquet": formats.read_parquet,
            "JSON": formats.read_json,
            "NumPy": formats.read_numpy,
            "MATLAB": formats.read_matlab,
        }
        return readers[kind](source, origin)
    except (InputError, PermissionError):
        raise
    except MemoryError:
        raise origin.error("it does not fit in memory. Keep only the labels and scores.") from None
    except (Exception, pl.exceptions.PanicException) as error:
        # Each library has its own errors for a damaged file, and some of them name its folder.
        reason = shorten(re.sub(r"\S*[/\\]", "", str(error).partition("\n")[0]), 120)
        raise origin.error(
            f"it cannot be read as {kind} ({reason or type(error).__name__}). "
            "It may be damaged or cut short: save it again."
        ) from error


def _kind(source: Source, origin: Origin) -> str:
    if isinstance(source, Path) and source.is_dir():
        return "Parquet"
    with opened(source) as file:
        start = file.read(256)
    suffix = files.suffix(origin.name)
    if not start:
        raise origin.error("the file is empty.")
    if start.startswith(b"\x1f\x8b"):
        return "gzip"
    if re.match(rb"\x80[\x02-\x05]", start):
        raise origin.error("this is a pickle, which is never loaded. Save the table as CSV.")
    for signature, kind in _SIGNATURES.items():
        if start.startswith(signature):
            return "NumPy" if kind == "Excel" and b".npy" in start else kind
    if suffix in files.JSON or re.match(rb'(\xef\xbb\xbf)?\s*(\[\s*)?\{\s*"', start):
        return "JSON"
    return "MATLAB" if suffix == ".mat" else "Parquet" if suffix in files.PARQUET else "text"


def _gunzip(source: Source, origin: Origin) -> bytes:
    import gzip

    with opened(source) as file:
        packed = file.seek(0, os.SEEK_END)
        file.seek(0)
        chunks, size = [], 0
        with gzip.open(file) as stream:
            while size <= unpacked_limit(packed) and (chunk := stream.read(2**24)):
                chunks.append(chunk)
                size += len(chunk)
    origin.check_unpacked(packed, size)
    return b"".join(chunks)
