"""Where the table is in a grid of cells: its header and its first case.

Text files and workbooks both come here.
"""

import re
from collections import Counter
from dataclasses import dataclass
from operator import eq

from rocteach.tables import conventions
from rocteach.tables.numbers import is_missing, is_number

type Row = list[str]

SAMPLE_ROWS = 150  # enough to see past titles to the cases


@dataclass(frozen=True)
class Layout:
    """What the first rows of a grid show."""

    names: Row  # empty for a column with no name
    start: int  # the first row of cases
    titles: int  # the filled rows before it, apart from the header
    doubtful: bool  # the first row could as well be a header as a case
    header: int | None = None  # the row of names


class _Body:
    """What cases look like, judging by the sample's rows of the usual width."""

    def __init__(self, rows: list[Row]) -> None:
        widths = Counter(len(row) for row in rows[len(rows) // 3 :] if any(map(is_number, row)))
        widths = widths or Counter(map(len, rows))
        self.width = max(widths, key=lambda width: (widths[width], width))
        later = [row for row in rows[1:] if len(row) == self.width and any(map(is_number, row))]
        self.rows = Counter(map(tuple, later))
        self.cells = [Counter(filter(None, column)) for column in zip(*later, strict=True)]
        self.numeric = [
            2 * sum(cells[c] for c in cells if is_number(c))
            > sum(cells[c] for c in cells if not is_missing(c))
            for cells in self.cells
        ]

    def words(self, row: Row) -> int:
        """How many of a row's cells are words where the cases have numbers."""
        cells = (cell for cell, numeric in zip(row, self.numeric, strict=False) if numeric)
        return sum(not is_number(cell) and not is_missing(cell) for cell in cells)

    def recurring(self, row: Row) -> list[bool]:
        """For each cell, whether a different row has the same one, as labels do."""
        own = self.rows[tuple(row)]
        return [seen[cell] > own for cell, seen in zip(row, self.cells, strict=False)]

    def headings(self, row: Row) -> int:
        """How many cells are usual names for a column. P1 is none, above P2 and P3."""
        found = 0
        for i, cell in ((i, cell) for i, cell in enumerate(row) if _is_heading(cell)):
            below = self.cells[i] if i < len(self.cells) else ()
            found += list(map(_shape, below)).count(_shape(cell)) < 2
        return found

    def has_label(self, row: Row) -> bool:
        return 2 * len(row) > self.width and any(self.recurring(row))

    def has_score(self, row: Row) -> bool:
        numbers = any(n and is_number(cell) for cell, n in zip(row, self.numeric, strict=False))
        wide = 2 * len(row) > self.width and not row[0].startswith("# ")
        return wide and numbers and not self.words(row)

    def is_case(self, row: Row) -> bool:
        """Titles and units have neither a label nor a score. A stray separator moves both along."""
        return self.has_score(row) or self.has_label(row) or self.has_label(row[-self.width :])

    def counts_columns(self, row: Row) -> bool:
        """Whether a row ends in 0, 1, 2…, which is how pandas names columns."""
        digits = [cell for cell in row if is_number(cell)]
        whole = len(row) == self.width and len(digits) > 1 - (row[0] == "")
        return whole and digits == [str(i) for i in range(len(digits))] == row[-len(digits) :]

    def distance(self, row: Row) -> int:
        """How far a row is from naming every column. The first, an index, may go unnamed."""
        excess = sum(map(bool, row)) - sum(map(bool, self.cells))
        unnamed_index = excess == -1 and (row[0] == "" or 1 < len(row) == self.width - 1)
        return 0 if unnamed_index else abs(excess)


def find_layout(grid: list[Row]) -> Layout:
    """Find the header and the first case in a grid's first rows, some of which are filled."""
    rows = {i: row for i, row in enumerate(grid) if any(row)}
    body = _Body(list(rows.values()))
    header, doubtful = _header(rows, body)
    below = [i for i in rows if header is None or i > header]
    cases = (i for i in below if body.is_case(rows[i]))
    start = next(cases, below[0] if below else len(grid))
    names = [""] * body.width if header is None else _names(rows[header], body.width)
    # R writes no name above its row names, and no separator for one either.
    if len(names) == body.width - 1 and body.cells and body.cells[-1]:
        names = ["", *names] if max(body.cells[0].values(), default=0) == 1 else names
    return Layout(names, start, sum(i < start and i != header for i in rows), doubtful, header)


def _header(rows: dict[int, Row], body: _Body) -> tuple[int | None, bool]:
    """The row above the cases that best names every column, and whether that is in doubt."""
    if not any(body.numeric):
        top = next((i for i, row in rows.items() if len(row) >= body.width), min(rows))
        # A case taken for the header would show its cells as names, in messages that are shared.
        again = any(any(map(eq, filter(None, rows[top]), rows[i])) for i in rows if i > top)
        return (None if again and not any(map(_is_heading, rows[top])) else top), False
    fitness: dict[int, tuple[int, ...]] = {}
    for place, (i, row) in enumerate(rows.items()):
        recurring, words = body.recurring(row), body.words(row)
        if body.counts_columns(row) and not fitness and not (recurring[0] and row[0] != "0"):
            doubtful = row[0] == "0" and all(recurring)
            return (None if doubtful else i), doubtful
        names = _names(row, body.width)
        known = body.headings(names)
        # A column may be named after one of its values, as "disease" is.
        first = not fitness and not any(re.search(r"\d[.,]\d", cell) for cell in row)
        if body.has_label(row) and not (
            words and (known or (first and words == sum(body.numeric)))
        ):
            break
        distance = body.distance(names)
        named = body.words(names) or (known and not distance)
        if named and (any(names[1:]) or body.width == 1) and not (row[0][:1] == "#" and distance):
            distinct, blank_rows_above = len(set(names) - {""}), i - place
            fitness[i] = (-distance, distinct, known, blank_rows_above, -i)
    return max(fitness, key=fitness.__getitem__, default=None), False


def _shape(cell: str) -> str:
    return re.sub(r"\d+", "0", cell)


def _is_heading(cell: str) -> bool:
    """Whether a cell is a usual name for a column, rather than a usual value."""
    usual = conventions.is_truth(cell) or conventions.is_score(cell) or cell.lower() == "id"
    return usual and cell.lower() not in ("true", "y")


def _names(row: Row, width: int) -> Row:
    """numpy writes its header as a comment, and Orange puts flags such as cD# before a name."""
    row = row[1:] if row[0] == "#" and len(row) > width else row
    names = [re.sub(r"^[cmi]?[CDST]#(?=\w)", "", name) for name in row]
    return [names[0].removeprefix("#").strip() or names[0], *names[1:]]
