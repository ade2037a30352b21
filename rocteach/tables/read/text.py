"""Delimited text cut into cells, a block of lines at a time.

polars cuts every block that it can, and the csv module takes those with uneven rows or stray
quotes. So a flaw slows only its own block, and the whole text is never in memory beside its table.
"""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import zip_longest
from typing import BinaryIO

import polars as pl

from rocteach.labels import canonical
from rocteach.options import Options
from rocteach.tables.origin import Origin
from rocteach.tables.read.content import decode
from rocteach.tables.read.dialect import Dialect, find_dialect, single_spaced
from rocteach.tables.read.grid import table_of
from rocteach.tables.read.remarks import blank_rows
from rocteach.tables.table import Table

type Types = dict[str, type[pl.DataType]]

_BLOCK = 2**23
_WIDTH = "width"  # a column beside the cells, for blocks whose rows differ in length


def read_text(file: BinaryIO, origin: Origin, options: Options) -> Table:
    """polars takes UTF-8 as it stands, which saves decoding a large file only to encode it."""
    with suppress(UnicodeDecodeError):
        if not re.search(rb"\0|\r[^\n]", file.read(2**16)):
            return _read(file, origin, options)
    file.seek(0)
    return _read(io.BytesIO(decode(file, origin).replace("\0", "").encode()), origin, options)


def _read(file: BinaryIO, origin: Origin, options: Options) -> Table:
    dialect = find_dialect(file, origin)
    origin = replace(origin, decimal_comma=dialect.has_decimal_commas())
    types = _types(dialect, origin, options)
    frames: list[pl.DataFrame] = []
    for block in _blocks(file, dialect.separator, types):
        try:
            frames.append(_cut(block, dialect.separator, types, origin))
        except csv.Error as error:
            line = dialect.skip + sum(_lines(f, f.height) for f in frames) + error.args[0]
            raise origin.error(
                f"line {line} opens a quote that does not close at the end of its cell. "
                "Close it, and double any quote inside a quoted cell."
            ) from None
    # A column that is text in any block becomes text in all, which loses no digit.
    frame = pl.concat(frames, how="diagonal_relaxed")
    widths = frame.drop_in_place(_WIDTH).fill_null(len(types)) if _WIDTH in frame else None
    origin = replace(origin, where=lambda row: f"line {dialect.skip + _lines(frame, row) + 1}")
    table = table_of(frame, dialect.layout, origin, widths)
    if dialect.separator == " " and table.short_row and table.short_row[1] < len(types):
        raise origin.error(
            f"{table.origin.where(table.short_row[0])} lacks a cell, and spaces do not show which. "
            "Write NA for a missing value."
        )
    return table


def _lines(frame: pl.DataFrame, rows: int) -> int:
    """The lines that the first rows take up: a quoted cell may hold several."""
    return rows + _occurrences(frame.head(rows), "\n")


def _occurrences(frame: pl.DataFrame, mark: str) -> int:
    texts = (cells for cells in frame if cells.dtype == pl.String)
    return sum(int(text.str.count_matches(mark, literal=True).sum()) for text in texts)


def _blocks(file: BinaryIO, separator: str, types: Types) -> Iterator[bytes]:
    """Whole lines, never ending inside quotes, under a header that sets the table's width."""
    header = f"{separator.join(types)}\n".encode()
    size = _BLOCK * (1 + len(types) // 200)  # each block has a cost for every column
    parts, quotes = [header], 0
    while part := file.read(size):
        parts += [part, file.readline()]
        quotes += sum(text.count(b'"') for text in parts[-2:] if b'"' in text)
        if quotes % 2 == 0:
            yield b"".join(parts)
            parts = [header]
    yield b"".join(parts)


def _types(dialect: Dialect, origin: Origin, options: Options) -> Types:
    """Guesses that only save time: a column stays text wherever a cell disagrees."""
    # These columns hold names, among which 3.1 is not 3.10.
    named = [*options.by, options.fold, options.cluster, options.split, options.model]
    named += [part for pair in (*options.where, *options.id) for part in pair.split("=")]
    verbatim = {canonical(name) for name in named if name}
    types: Types = {str(i): pl.String for i in range(len(dialect.layout.names))}
    columns = zip_longest(*dialect.cases, fillvalue="")
    for key, name, cells in zip(types, dialect.layout.names, columns, strict=False):
        text = "".join(f"{cell}\n" for cell in cells if cell not in ("", "NA"))
        if canonical(name) in verbatim:
            continue
        if re.fullmatch(r"(-?(0|[1-9][0-9]{0,17})\n)+", text):
            types[key] = pl.Int64
        elif re.fullmatch(r"(([-+0-9.e]++|nan|-?inf)\n)+", text, re.I) and "." in text:
            types[key] = pl.String if origin.decimal_comma else pl.Float64
    return types


def _cut(block: bytes, separator: str, types: Types, origin: Origin) -> pl.DataFrame:
    """The quickest way that works: as the types guessed, as text, or row by row."""
    frame = _with_polars(block, separator, types)
    if frame is None and separator == " ":
        block = single_spaced(block.decode()).encode()
        frame = _with_polars(block, separator, types)
    if frame is None:
        frame = _with_polars(block, separator, dict.fromkeys(types, pl.String))
    if frame is None:
        frame = _with_csv(block.decode(), separator, origin)
    return pl.DataFrame([_typed(cells, types.get(cells.name)) for cells in frame])


def _typed(cells: pl.Series, dtype: type[pl.DataType] | None) -> pl.Series:
    numbers = cells.cast(dtype or cells.dtype, strict=False)
    return numbers if numbers.null_count() == cells.null_count() else cells


def _with_polars(block: bytes, separator: str, types: Types) -> pl.DataFrame | None:
    mark, quoted = separator.encode(), b'"' in block
    if quoted and mark + b' "' in block:  # polars would keep the quotes of `1, "a"`
        return None
    missing = {key: "NA" for key, dtype in types.items() if dtype != pl.String}
    nulls = missing if missing and b"N" in block and b"NA" in block else None
    try:
        frame = pl.read_csv(block, separator=separator, schema=types, null_values=nulls)
    except pl.exceptions.PolarsError:
        return None
    if quoted and _swallows_rows(frame, separator):
        return None
    if frame.to_series(-1).has_nulls():
        # polars pads a short row silently, and a row of NA would pass for a blank one.
        rows = 1 + frame.height - int(blank_rows(frame).sum())
        if block.count(mark) - _occurrences(frame, separator) != rows * (frame.width - 1):
            return None
    return frame


def _swallows_rows(frame: pl.DataFrame, separator: str) -> bool:
    """Whether a quoted cell holds whole rows: as many separators as its lines would have."""
    for cells in frame:
        if cells.dtype == pl.String and cells.str.contains("\n", literal=True).any():
            lines, marks = (cells.str.count_matches(m, literal=True) for m in ("\n", separator))
            if ((lines > 0) & (marks == lines * (frame.width - 1))).any():
                return True
    return False


def _with_csv(text: str, separator: str, origin: Origin) -> pl.DataFrame:
    rows = _rows(text, separator)
    widths = pl.Series(_WIDTH, list(map(len, rows)))
    origin.check_size(len(rows), max(map(len, rows)))
    columns = enumerate(zip_longest(*rows, fillvalue=""))
    frame = pl.DataFrame({str(i): cells for i, cells in columns})
    return frame.select(pl.all().replace("", None)).with_columns(widths).slice(1)


def _rows(text: str, separator: str) -> list[list[str]]:
    """Raises `csv.Error` with the number of the line at which a quote opens and never closes."""
    lines = io.StringIO(text, newline=None).readlines()
    unpaired = '"' in text and any(line.count('"') % 2 for line in lines)
    if unpaired and len({line.count(separator) for line in lines if line.strip()}) == 1:
        # Every line is a whole row, so the quotes are only text.
        return [line.rstrip("\n").split(separator) for line in lines]
    if '" ' in text and separator != " ":
        lines = [re.sub(rf'" +(?={re.escape(separator)}|$)', '"', line) for line in lines]
    rows: list[list[str]] = []
    try:
        rows.extend(csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        inside = sum(cell.count("\n") for row in rows for cell in row)
        raise csv.Error(len(rows) + inside) from None
    return rows
