"""What the first lines of delimited text show: its separator, its decimal mark and its layout."""

import csv
import io
import re
from dataclasses import dataclass
from itertools import zip_longest
from typing import BinaryIO

import polars as pl

from rocteach.tables.numbers import is_number, shows_decimal
from rocteach.tables.origin import Origin
from rocteach.tables.read.layout import SAMPLE_ROWS, Layout, Row, find_layout

_SEPARATORS = "\t;|, "  # in order of preference: the later ones also occur inside cells
_LONGEST_LINE = 2**21


@dataclass(frozen=True)
class Dialect:
    """The first lines, as one separator cuts them."""

    separator: str
    layout: Layout
    cases: list[Row]  # the first few
    skip: int  # the lines before the first case

    def numbers(self) -> int:
        """How many numbers the first ten cases hold."""
        return sum(is_number(cell) for row in self.cases[:10] for cell in row)

    def has_columns(self) -> bool:
        """Spaces between words separate nothing: a list of people is one column."""
        words = self.separator == " " and 2 * self.numbers() <= len(self.cases[:10])
        return len(self.layout.names) > 1 and not words

    def fits(self) -> bool:
        """Whether most cases are as wide as the table, and any lines above them hold a header."""
        even = sum(len(row) == len(self.layout.names) for row in self.cases)
        return 2 * even >= len(self.cases) and (any(self.layout.names) or not self.layout.titles)

    def has_decimal_commas(self) -> bool:
        numbers = [cell for row in self.cases for cell in row if is_number(cell)]
        if any(shows_decimal(",", cell) for cell in numbers):
            return True
        if self.separator == "," or any(shows_decimal(".", cell) for cell in numbers):
            return False
        # 1.250 beside 990 may be a thousand and more.
        columns = zip_longest(*self.cases, fillvalue="")
        pointed = [{"." in c for c in cells if is_number(c) and c != "0"} for cells in columns]
        return {True, False} in pointed or (self.separator == ";" and {True} not in pointed)


def find_dialect(file: BinaryIO, origin: Origin) -> Dialect:
    """Read the start of a file in UTF-8, and leave it at the first case."""
    csv.field_size_limit(2**31 - 1)  # a cell may hold a whole document
    file.seek(0)
    ends, filled = [file.seek(3 if file.read(3) == b"\xef\xbb\xbf" else 0)], 0
    while filled < SAMPLE_ROWS and ends[-1] < (2**16 if filled > 12 else 4 * _LONGEST_LINE):
        if not (line := file.readline(_LONGEST_LINE)):
            break
        filled += bool(line.strip(b" \t\r\n,;"))
        ends.append(file.tell())
    file.seek(0)
    best = _best(file.read(ends[-1]).decode("utf-8-sig").replace("\r\n", "\n"), origin)
    origin.check_size(0, len(best.layout.names))
    file.seek(ends[min(best.skip, len(ends) - 1)])
    return best


def _best(head: str, origin: Origin) -> Dialect:
    """The right separator gives several columns, a header that fits them, and the most numbers."""
    if declared := re.match(r'"?sep=(.)"?[^\w\n]*\n', head, re.I):
        head = "\n" + head[declared.end() :]
    marks = [declared[1]] if declared else [mark for mark in _SEPARATORS if mark in head]
    readings = (_reading(head, mark, origin) for mark in marks)
    found = [one for one in readings if one and one.has_columns()]
    if any(one.separator == "\t" and one.fits() for one in found):  # spaces are then inside cells
        found = [one for one in found if one.separator != " "]
    best = max(found, key=lambda one: (one.fits(), one.numbers()), default=None)
    best = best or _reading(head, ",", origin)
    if best is None or (not best.cases and not any(map(str.isalnum, head))):
        raise origin.error("the file is empty.")
    return best


def single_spaced(text: str) -> str:
    """Aligned columns, with one space between cells."""
    lines = pl.Series([text]).str.replace_all(r"[ \t]+", " ")
    return lines.str.replace_all(r"(?mR)^ | $", "").item()


def _reading(head: str, separator: str, origin: Origin) -> Dialect | None:
    text = single_spaced(head) if separator == " " else head
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    grid, ends = [], [0]
    for row in reader:
        if separator != " " or is_number("".join(row[-1:])):
            origin.check_size(0, len(row))
        grid.append([cell.strip() for cell in row])
        ends.append(reader.line_num)
    if not any(map(any, grid)):
        return None
    layout = find_layout(grid)
    cases = [row for row in grid[layout.start :] if any(row)]
    return Dialect(separator, layout, cases, ends[layout.start])
