"""Delimited text: find the separator, and cut the text into cells."""

import csv
import io
import re
from dataclasses import dataclass, replace
from itertools import zip_longest
from pathlib import Path
from typing import BinaryIO

import polars as pl

from rocteach.tables.layout import Layout, Row, blank_rows, find_layout, table_of
from rocteach.tables.numbers import is_number, shows_decimal_comma
from rocteach.tables.origin import LIMITS, Origin
from rocteach.tables.table import Table

Source = Path | bytes

_SEPARATORS = "\t;|, "  # in order of preference: the later ones also occur inside cells
_LONGEST_LINE = 2**21


def opened(source: Source) -> BinaryIO:
    return source.open("rb") if isinstance(source, Path) else io.BytesIO(source)


def decode(source: Source, origin: Origin) -> str:
    """A file's text, in any of the encodings that Excel writes, with \\n ending each line."""
    from charset_normalizer import from_bytes

    with opened(source) as file:
        match = from_bytes(file.read(), cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
    if match is None or "\0" in (text := str(match)):
        raise origin.error(
            "it is not text in UTF-8, UTF-16 or Windows-1252. Save it as CSV in UTF-8."
        )
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_text(source: Source, origin: Origin) -> Table:
    """Read a tidy file with polars as it stands, and any other after decoding it."""
    csv.field_size_limit(2**31 - 1)  # a cell may hold a whole document
    sample = _sample(source, origin)
    if sample and (table := _with_polars(source, sample)):
        return table
    text = decode(source, origin).rstrip("\n\x1a") + "\n"
    if not (sample := _sample(text.encode(), origin)):
        raise origin.error("the file is empty.")
    if sample.separator == " ":
        lines = pl.Series([text]).str.replace_all(r"[ \t]+", " ")
        text = lines.str.replace_all(r"(?m)^ | $", "").item()
    return _with_polars(text.encode(), sample) or _with_csv(text, sample)


@dataclass(frozen=True)
class _Sample:
    """What a file's first lines show."""

    origin: Origin
    separator: str
    layout: Layout
    cases: list[Row]
    skip: int  # the lines before the first case
    spaced_quotes: bool  # as in `1, "a"`, which polars takes to include the quotes


def _sample(source: Source, origin: Origin) -> _Sample | None:
    """None if the file has nothing in it, or cannot be read before it is decoded."""
    with opened(source) as file:
        raw: list[bytes] = []
        filled = size = 0
        while filled < 150 and (filled < 12 or size < 2**16) and size < 4 * _LONGEST_LINE:
            raw.append(line := file.readline(_LONGEST_LINE))
            if not line:
                break
            filled, size = filled + bool(line.strip()), size + len(line)
    head = b"".join(raw).decode("utf-8-sig", "surrogateescape").replace("\r\n", "\n")
    if re.search("[\0\r\udc80-\udcff]", head):
        return None
    declared = re.match(r'"?sep=(.)"?\W*?\n', head, re.I)
    head = "\n" + head[declared.end() :] if declared else head
    marks = [declared[1]] if declared else [mark for mark in _SEPARATORS if mark in head]
    readings = [found for mark in marks if (found := _reading(head, mark, origin))]
    # Spaces between words separate nothing: a list of names is one column.
    fitting = [r for r in readings if _fitness(r)[0] and (r.separator != " " or _fitness(r)[2])]
    return max(fitting, key=_fitness) if fitting else _reading(head, ",", origin)


def _reading(head: str, separator: str, origin: Origin) -> _Sample | None:
    if separator == " ":
        head = re.sub(r"(?m)^ | $", "", re.sub(r"[ \t]+", " ", head))
    reader = csv.reader(io.StringIO(head), delimiter=separator, skipinitialspace=True)
    grid, ends = [], [0]
    for row in reader:
        if len(row) > LIMITS["columns"] and separator != " ":
            origin.check_size(0, len(row))
        grid.append([cell.strip() for cell in row])
        ends.append(reader.line_num)
    if not any(map(any, grid)):
        return None
    layout = find_layout(grid)
    cases = [row for row in grid[layout.start :] if any(row)]
    cells = [cell for row in cases for cell in row]
    comma = any(map(shows_decimal_comma, cells)) or (
        separator == ";" and not any("." in cell and is_number(cell) for cell in cells)
    )
    origin = replace(origin, decimal_comma=comma)
    spaced = separator != " " and f'{separator} "' in head
    return _Sample(origin, separator, layout, cases, ends[layout.start], spaced)


def _fitness(sample: _Sample) -> tuple[bool, bool, int]:
    """The right separator gives several columns, a header that fits them, and the most numbers."""
    layout, rows = sample.layout, sample.cases[:10]
    width = len(layout.names)
    even = 2 * sum(len(row) == width for row in sample.cases) >= len(sample.cases)
    fits = even and (layout.has_header or not layout.titles)
    return width > 1, fits, sum(is_number(cell) for row in rows for cell in row)


def _with_polars(source: Source, sample: _Sample) -> Table | None:
    """The fast way, for text in UTF-8 whose rows are all of one length."""
    width = len(sample.layout.names)
    if sample.spaced_quotes or not sample.cases or len(sample.cases[0]) != width:
        return None
    cells = list(zip_longest(*sample.cases, fillvalue=""))[:width]
    types = [_type_of(column, sample.origin.decimal_comma) for column in cells]
    missing = ["NA"] if any("NA" in column for column in cells) else []
    frame = _frame(source, sample, types, missing)
    # A row of NA is a case with missing values, and must not pass for a blank one.
    if frame is None or (missing and blank_rows(frame).any()):
        frame = _frame(source, sample, [pl.String] * width, [])
    if frame is None or _has_short_rows(source, sample, frame):
        return None

    def line(row: int) -> int:
        texts = (cells for cells in frame.head(row) if cells.dtype == pl.String)
        return sample.skip + row + 1 + sum(int(t.str.count_matches("\n").sum()) for t in texts)

    return table_of(frame, sample.layout, sample.origin, "line", line)


def _type_of(cells: tuple[str, ...], decimal_comma: bool) -> type[pl.DataType]:
    """A guess that only saves time: polars refuses the file if a later cell disagrees."""
    text = "\n".join(cell for cell in cells if cell not in ("", "NA")) + "\n"
    if re.fullmatch(r"(-?(0|[1-9][0-9]{0,17})\n)+", text):
        return pl.Int64
    floats = re.fullmatch(r"(([-+0-9.e]++|nan|-?inf)\n)+", text, re.I)
    return pl.Float64 if floats and "." in text and not decimal_comma else pl.String


def _frame(
    source: Source, sample: _Sample, types: list[type[pl.DataType]], missing: list[str]
) -> pl.DataFrame | None:
    try:
        return pl.read_csv(
            source,
            has_header=False,
            separator=sample.separator,
            skip_lines=sample.skip,
            schema={str(i): dtype for i, dtype in enumerate(types)},
            null_values=missing or None,
            glob=False,
        )
    except pl.exceptions.PolarsError:
        return None


def _has_short_rows(source: Source, sample: _Sample, frame: pl.DataFrame) -> bool:
    """polars pads a short row silently, so count the separators when a last cell is empty."""
    blank = blank_rows(frame)
    if not (frame.to_series(-1).is_null() & ~blank).any():
        return False
    with opened(source) as file:
        for _ in range(sample.skip):
            file.readline()
        mark = sample.separator.encode()
        found = sum(chunk.count(mark) for chunk in iter(lambda: file.read(2**22), b""))
    texts = (cells for cells in frame if cells.dtype == pl.String)
    quoted = sum(t.str.count_matches(sample.separator, literal=True).sum() for t in texts)
    return found - quoted != (frame.width - 1) * (frame.height - blank.sum())


def _with_csv(text: str, sample: _Sample) -> Table:
    """The slow way, for rows of uneven length and for quotes inside cells."""
    if sample.separator != " ":
        text = re.sub(rf'" +(?={re.escape(sample.separator)}|\n)', '"', text)
    lines = io.StringIO(text).readlines()[sample.skip :]
    reader = csv.reader(lines, delimiter=sample.separator, skipinitialspace=True, strict=True)
    rows: list[Row] = []
    starts = [sample.skip + 1]
    try:
        for row in reader:
            rows.append(row)
            starts.append(sample.skip + reader.line_num + 1)
    except csv.Error:
        raise sample.origin.error(
            f"line {starts[-1]} opens a quote that does not close at the end of its cell. "
            "Close it, and double any quote inside a quoted cell."
        ) from None
    cells = pl.Series(rows, dtype=pl.List(pl.String))
    widths = cells.list.len()
    width = max(len(sample.layout.names), *map(len, rows), 0)
    sample.origin.check_size(len(rows), width)
    frame = cells.to_frame().select(
        pl.first().list.get(i, null_on_oob=True).replace("", None).alias(str(i))
        for i in range(width)
    )
    return table_of(frame, sample.layout, sample.origin, "line", starts.__getitem__, widths)
