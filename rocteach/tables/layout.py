"""Where the table is in a grid of cells: its header, and the rows that are not cases.

Text files and workbooks both come here.
"""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace

import polars as pl

from rocteach.tables import vocabulary
from rocteach.tables.numbers import is_missing, is_number
from rocteach.tables.origin import Origin
from rocteach.tables.table import Table, columns_of
from rocteach.wording import plural

Row = list[str]

SAMPLE_ROWS = 150  # enough to see past titles to the cases

_TOTAL = re.compile(
    r"((grand|sub)[ -]?)?(totals?|sum|mean|average|avg|median|overall|summe|gesamt|totale?)"
    r"( ?\(.*\))?:?",
    re.I,
)
# Some of these are also people's names, so they end a table only below numbered cases.
_STATISTIC = re.compile(
    r"(min|max)(imum)?|s\.?[de]\.?|st(d|dev|andard \w+)|var(iance)?|n|count|iqr|range|all( \w+)?",
    re.I,
)
_UNIT = re.compile(r"|-|[(\[<].*[)\]>]")
_RULE = re.compile(r"[-=+:| ]+")


@dataclass(frozen=True)
class Layout:
    """What the first rows of a grid show."""

    names: Row  # empty for a column with no name
    start: int  # the first row of cases
    titles: int  # the filled rows before it, apart from the header
    has_header: bool
    doubtful: bool = False  # the first row could as well be a header as a case


class _Body:
    """What cases look like, judging by the sample's rows of the usual width."""

    def __init__(self, rows: list[Row]) -> None:
        widths = Counter(len(row) for row in rows[len(rows) // 3 :] if any(map(is_number, row)))
        widths = widths or Counter(map(len, rows))
        self.width = max(widths, key=lambda width: (widths[width], width))
        later = [row for row in rows[1:] if len(row) == self.width and any(map(is_number, row))]
        cells = [Counter(filter(None, column)) for column in zip(*later, strict=True)]
        self.filled = [i for i, column in enumerate(cells) if column]
        self.numeric = {i for i in self.filled if self._mostly_numbers(cells[i])}
        self._cells = cells
        self._rows = Counter(map(tuple, later))

    @staticmethod
    def _mostly_numbers(cells: Counter[str]) -> bool:
        present = [cell for cell in cells if not is_missing(cell)]
        return 2 * sum(cells[c] for c in present if is_number(c)) > sum(cells[c] for c in present)

    def words_for_numbers(self, row: Row) -> int:
        """How many of a row's cells are words where the cases have numbers."""
        cells = (cell for i, cell in enumerate(row) if i in self.numeric)
        return sum(not is_number(cell) and not is_missing(cell) for cell in cells)

    def recurring(self, row: Row) -> list[bool]:
        """For each cell, whether a different row has the same one, as labels do."""
        own = self._rows[tuple(row)]
        return [seen[cell] > own for cell, seen in zip(row, self._cells, strict=False)]

    def is_case(self, row: Row) -> bool:
        wide = 2 * len(row) > self.width and not row[0].startswith("# ")
        numbers = any(is_number(cell) for i, cell in enumerate(row) if i in self.numeric)
        return wide and numbers and not self.words_for_numbers(row)

    def is_surely_case(self, row: Row) -> bool:
        return 2 * len(row) > self.width and any(self.recurring(row))

    def counts_columns(self, row: Row) -> bool:
        """Whether a row ends in 0, 1, 2…, which is how pandas names columns."""
        digits = [cell for cell in row if is_number(cell)]
        counted = [str(i) for i in range(len(digits))]
        whole = len(row) == self.width and len(digits) > 1 - (row[0] == "")
        return whole and digits == counted == row[-len(digits) :]

    def distance(self, row: Row) -> int:
        """How far a row is from naming every column. The first, an index, may go unnamed."""
        excess = sum(map(bool, row)) - len(self.filled)
        unnamed_index = excess == -1 and (row[0] == "" or 1 < len(row) == self.width - 1)
        return 0 if unnamed_index else abs(excess)


def find_layout(grid: list[Row]) -> Layout:
    """Find the header and the first case in a grid's first rows, some of which are filled."""
    rows = {i: row for i, row in enumerate(grid) if any(row)}
    body = _Body(list(rows.values()))
    header, doubtful = _header(rows, body)
    if header is None:
        names = [""] * body.width
        cases = (i for i, row in rows.items() if body.is_case(row) or body.is_surely_case(row))
        start = next(cases, min(rows))
    else:
        names = _uncommented(rows[header], body.width)
        below = [i for i in rows if i > header]
        if below and _is_units(rows[below[0]], body):
            below.pop(0)
        start = below[0] if below else len(grid)
        # R writes no name above its row names, and no separator for one either.
        if len(names) == body.width - 1 and body.width - 1 in body.filled:
            firsts = [rows[i][0] for i in below]
            names = ["", *names] if len(set(firsts)) == len(firsts) else names
    titles = sum(i < start and i != header for i in rows)
    return Layout(names, start, titles, header is not None, doubtful)


def _header(rows: dict[int, Row], body: _Body) -> tuple[int | None, bool]:
    if not body.numeric:
        return next((i for i, row in rows.items() if len(row) >= body.width), min(rows)), False
    fitness: dict[int, tuple[int, ...]] = {}
    for place, (i, row) in enumerate(rows.items()):
        recurring = body.recurring(row)
        if body.counts_columns(row) and not fitness and not (recurring[0] and row[0] != "0"):
            if row[0] != "0" and (body.words_for_numbers(row) or not is_number(row[0])):
                return i, False
            return (None, True) if all(recurring) else (i, False)
        names = _uncommented(row, body.width)
        known = sum(map(vocabulary.is_heading, names))
        # A column may be named after one of its values, as "disease" is.
        words = body.words_for_numbers(row)
        first = not fitness and not any(re.search(r"\d[.,]\d", cell) for cell in row)
        if body.is_surely_case(row) and not (
            words and (known or (first and words == len(body.numeric)))
        ):
            break
        distance = body.distance(names)
        named = body.words_for_numbers(names) or (known and not distance)
        wide = any(names[1:]) or body.width == 1
        if named and wide and not (row[0].startswith("#") and distance):
            blank_rows_above = i - place
            fitness[i] = (-distance, known, blank_rows_above, -i)
    return max(fitness, key=fitness.__getitem__, default=None), False


def _uncommented(row: Row, width: int) -> Row:
    """numpy writes its header as a comment."""
    if row[0] == "#":
        return row[1:] if len(row) > width else row
    return [row[0].removeprefix("#").strip(), *row[1:]]


def _is_units(row: Row, body: _Body) -> bool:
    if not body.numeric or body.is_surely_case(row) or any(map(is_number, row)):
        return False
    others = [cell for i, cell in enumerate(row) if i not in body.numeric] or row[:1]
    return bool(_RULE.fullmatch("".join(row))) or all(map(_UNIT.fullmatch, others))


def table_of(
    frame: pl.DataFrame,
    layout: Layout,
    origin: Origin,
    unit: str,
    number: Callable[[int], int],
    widths: pl.Series | None = None,
) -> Table:
    """The cases among the rows from `layout.start` on.

    `number` gives a row's line or row number in the file, and `widths` how many cells it had.
    """
    if layout.doubtful:
        raise origin.error(
            f"{unit} {number(0)} counts 0, 1…, so it could be a header or a case. "
            "Start the table with a header of words, such as label,score."
        )
    notes = []
    if layout.titles:
        notes.append(f"Skipped {plural(layout.titles, unit)} of titles or units above the cases.")
    if not layout.has_header:
        notes.append("The table has no header, so its columns are named by position.")

    keep = ~blank_rows(frame)
    if (headings := _headings(frame, layout.names)).any():
        keep &= ~headings
        notes.append(
            f"Skipped {plural(int(headings.sum()), unit)} of comments or repeated headers."
        )
    if apart := sorted({*_footer(frame, keep), *_totals(frame)}):
        keep = keep.scatter(apart, False)
        notes.append(f"Skipped {plural(len(apart), unit)} of totals or remarks.")
    kept = frame if keep.all() else frame.filter(keep)

    origin = replace(origin, where=lambda row: f"{unit} {number(keep.arg_true()[row])}")
    names = layout.names + [""] * (frame.width - len(layout.names))
    columns = columns_of(zip(names, kept, strict=True), origin)
    short_row = None
    if widths is not None and kept.height:
        widths = widths.filter(keep)
        _refuse_long_rows(kept, widths, len(layout.names), origin)
        shortest = widths.arg_min() or 0
        short_row = shortest, widths[shortest]
    return Table(origin, columns, tuple(notes), short_row=short_row)


def blank_rows(frame: pl.DataFrame) -> pl.Series:
    blank = pl.repeat(True, frame.height, eager=True)
    # A column of numbers usually settles it, or leaves few cells of text to look at.
    for cells in sorted(frame, key=lambda cells: cells.dtype == pl.String):
        if cells.dtype == pl.String:
            rows = blank.arg_true()
            blank = blank.scatter(
                rows, (cells.gather(rows).str.strip_chars() == "").fill_null(True)
            )
        else:
            blank &= cells.is_null()
        if not blank.any():
            break
    return blank


def _headings(frame: pl.DataFrame, names: Row) -> pl.Series:
    """Comment lines, and the headers left inside files that were put end to end."""
    if frame.width < 2 or frame.dtypes[0] != pl.String:
        return pl.Series([False])
    first = pl.nth(0)
    found = first.str.starts_with("#")
    if frame.select(found.any()).item():
        found = first.str.contains(r"^#+($| \D)")
    if any(names) and all(cells.dtype == pl.String for cells, n in zip(frame, names[:4]) if n):  # noqa: B905
        same = (pl.nth(i).str.strip_chars() == name for i, name in enumerate(names[:4]) if name)
        found |= pl.all_horizontal(same)
    return frame.select(found.fill_null(False)).to_series()


def _footer(frame: pl.DataFrame, keep: pl.Series) -> list[int]:
    """The last rows, while each starts with a word for a total or is a lone remark."""
    footer: list[int] = []
    if frame.width < 2 or pl.String not in frame.dtypes:
        return footer
    for row in keep.arg_true().tail(20).reverse():
        cells = [
            (i, cell)
            for i, cell in enumerate(frame.row(row))
            if str(cell or "").strip() or cell == 0
        ]
        place, word = cells[0]
        if not isinstance(word, str) or is_number(word.strip()) or is_missing(word):
            break
        numbered = re.search(r"\d", str(frame.item(0, place)))
        statistic = _TOTAL.fullmatch(word.strip()) or (
            numbered and _STATISTIC.fullmatch(word.strip(" :"))
        )
        apart = statistic or (len(cells) == 1 and place == 0)
        # A word that other rows have too is a label, as "average" may be.
        if not apart or (frame.to_series(place) == word).sum() > 1:
            break
        footer.append(row)
    return footer if len(footer) < keep.sum() else []


def _totals(frame: pl.DataFrame) -> list[int]:
    """Totals anywhere, unless "total" is one of a few values that rows share, as a label is."""
    rows: list[int] = []
    for cells in frame:
        if cells.dtype == pl.String:
            rows.extend(cells.is_in(_typed("subtotal", "sub-total", "grand total")).arg_true())
            totals = cells.is_in(_typed("total", "totals")).arg_true()
            if len(totals) == 1 or (
                len(totals) and 2 * cells.n_unique() > cells.count() > 2 * len(totals)
            ):
                rows.extend(totals)
    return rows


def _typed(*words: str) -> list[str]:
    """Words as people type them: a list is matched ten times faster than a pattern."""
    cased = {
        case(word) for word in words for case in (str.lower, str.capitalize, str.title, str.upper)
    }
    return [space + word + end for word in cased for space in ("", " ") for end in ("", " ", ":")]


def _refuse_long_rows(frame: pl.DataFrame, widths: pl.Series, named: int, origin: Origin) -> None:
    if frame.width > named and len(long := (~blank_rows(frame[:, named:])).arg_true()):
        raise origin.error(
            f"{origin.where(long[0])} has {widths[long[0]]} cells, but the table has {named} "
            "columns. Put quotes around any cell that holds the separator, such as a decimal comma."
        )
