"""Delimited text cut into cells, a block of lines at a time.

polars cuts every block that it can, and the csv module takes those with uneven rows or stray
quotes. So a flaw slows only its own block, and the whole text is never in memory beside its table.
"""

import csv
import io
import re
from collections.abc import Iterator
from itertools import zip_longest
from typing import BinaryIO

import polars as pl

from rocteach.tables.dialect import Dialect, find_dialect, first_lines, single_spaced
from rocteach.tables.layout import Row, blank_rows, table_of
from rocteach.tables.origin import Origin
from rocteach.tables.source import Source, decode, opened
from rocteach.tables.table import Table

Types = dict[str, type[pl.DataType]]

_BLOCK = 2**23
_WIDTH = "width"  # a column beside the cells, for blocks whose rows differ in length


def read_text(source: Source, origin: Origin) -> Table:
    """polars takes UTF-8 as it stands, which saves decoding a large file only to encode it."""
    with opened(source) as file:
        head = first_lines(file)
        if not re.search("[\0\r\udc80-\udcff]", head) and (table := _read(file, head, origin)):
            return table
    file = io.BytesIO(decode(source, origin).replace("\0", "").encode())
    table = _read(file, first_lines(file).encode(errors="ignore").decode(), origin)
    assert table is not None
    return table


def _read(file: BinaryIO, head: str, origin: Origin) -> Table | None:
    """None if the bytes turn out not to be UTF-8."""
    dialect = find_dialect(head, origin)
    file.seek(0)
    file.seek(3 if file.read(3) == b"\xef\xbb\xbf" else 0)
    for _ in range(dialect.skip):
        file.readline()
    types = _types(dialect)
    frames: list[pl.DataFrame] = []
    for block in _blocks(file, len(types)):
        try:
            frames.append(_cut(block, dialect, types))
        except UnicodeDecodeError:
            return None
        except _OpenQuote as error:
            line = dialect.skip + sum(_lines(f, f.height) for f in frames) + error.args[0]
            raise origin.error(
                f"line {line} opens a quote that does not close at the end of its cell. "
                "Close it, and double any quote inside a quoted cell."
            ) from None
    frame = _stacked(frames) if frames else pl.DataFrame(schema=types)
    widths = frame.drop_in_place(_WIDTH).fill_null(len(types)) if _WIDTH in frame else None

    def line_of(row: int) -> int:
        return dialect.skip + _lines(frame, row) + 1

    return table_of(frame, dialect.layout, dialect.origin, "line", line_of, widths)


def _lines(frame: pl.DataFrame, rows: int) -> int:
    """The lines that the first rows take up: a quoted cell may hold several."""
    return rows + _occurrences(frame.head(rows), "\n")


def _occurrences(frame: pl.DataFrame, mark: str) -> int:
    texts = (cells for cells in frame if cells.dtype == pl.String)
    return sum(int(text.str.count_matches(mark, literal=True).sum()) for text in texts)


def _blocks(file: BinaryIO, columns: int) -> Iterator[bytes]:
    """Whole lines, never ending inside quotes. Each block has a cost for every column."""
    size = _BLOCK * (1 + columns // 200)
    parts, quotes = [], 0
    while part := file.read(size):
        parts += [part, file.readline()]
        quotes += sum(text.count(b'"') for text in parts[-2:] if b'"' in text)
        if quotes % 2 == 0:
            yield b"".join(parts)
            parts = []
    if parts:
        yield b"".join(parts)


def _types(dialect: Dialect) -> Types:
    """Guesses that only save time: a column stays text wherever a cell disagrees."""
    columns = list(zip_longest(*dialect.cases, fillvalue=""))
    types: Types = {str(i): pl.String for i in range(len(dialect.layout.names))}
    for name, cells in zip(types, columns, strict=False):
        text = "".join(f"{cell}\n" for cell in cells if cell not in ("", "NA"))
        if re.fullmatch(r"(-?(0|[1-9][0-9]{0,17})\n)+", text):
            types[name] = pl.Int64
        elif re.fullmatch(r"(([-+0-9.e]++|nan|-?inf)\n)+", text, re.I) and "." in text:
            types[name] = pl.String if dialect.origin.decimal_comma else pl.Float64
    return types


def _cut(block: bytes, dialect: Dialect, types: Types) -> pl.DataFrame:
    frame = _with_polars(block, dialect.separator, types)
    if frame is None and dialect.separator == " ":
        block = single_spaced(block.decode()).encode()
        frame = _with_polars(block, " ", types)
    if frame is None:
        frame = _with_polars(block, dialect.separator, dict.fromkeys(types, pl.String))
    if frame is None:
        frame = _with_csv(block.decode(), dialect, len(types))
    return pl.DataFrame([_typed(cells, types.get(cells.name)) for cells in frame])


def _typed(cells: pl.Series, dtype: type[pl.DataType] | None) -> pl.Series:
    if dtype is None or cells.dtype == dtype:
        return cells
    numbers = cells.cast(dtype, strict=False)
    return numbers if numbers.null_count() == cells.null_count() else cells


def _with_polars(block: bytes, separator: str, types: Types) -> pl.DataFrame | None:
    mark = separator.encode()
    # polars would keep the quotes of `1, "a"` as part of the cell.
    if b'"' in block and mark + b' "' in block:
        return None
    typed = any(dtype != pl.String for dtype in types.values())
    missing = ["NA"] if typed and b"N" in block and b"NA" in block else None
    try:
        text = separator.join(types).encode() + b"\n" + block
        frame = pl.read_csv(text, separator=separator, schema=types, null_values=missing)
    except pl.exceptions.PolarsError:
        return None
    if frame.to_series(-1).has_nulls():
        blank = int(blank_rows(frame).sum())
        # polars pads a short row silently, and a row of NA would pass for a blank one.
        separators = block.count(mark) - _occurrences(frame, separator)
        if separators != (frame.width - 1) * (frame.height - blank):
            return None
    return frame


class _OpenQuote(Exception):
    """Carries the line, counted from the start of the block."""


def _with_csv(text: str, dialect: Dialect, columns: int) -> pl.DataFrame:
    if dialect.separator != " ":
        text = re.sub(rf'" +(?={re.escape(dialect.separator)}|\r?\n)', '"', text)
    lines = io.StringIO(text, newline=None)
    reader = csv.reader(lines, delimiter=dialect.separator, skipinitialspace=True, strict=True)
    rows: list[Row] = []
    try:
        rows.extend(reader)
    except csv.Error:
        inside = sum(cell.count("\n") for row in rows for cell in row)
        raise _OpenQuote(len(rows) + inside + 1) from None
    width = max(columns, *map(len, rows))
    dialect.origin.check_size(len(rows), width)
    cells = zip_longest(*rows, [""] * width, fillvalue="")
    frame = pl.DataFrame({str(i): column[:-1] for i, column in enumerate(cells)})
    widths = pl.Series(_WIDTH, list(map(len, rows)))
    return frame.select(pl.all().replace("", None)).with_columns(widths)


def _stacked(frames: list[pl.DataFrame]) -> pl.DataFrame:
    """A column that is text in any block becomes text in all, which loses no digit."""
    return pl.concat(frames, how="diagonal_relaxed") if len(frames) > 1 else frames[0]
