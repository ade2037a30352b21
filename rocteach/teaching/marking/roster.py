"""A class list: who the students are."""

import csv
import io
import re
import sys
import unicodedata
from collections import Counter
from itertools import zip_longest
from pathlib import Path
from typing import Any

import polars as pl

from rocteach.errors import InputError
from rocteach.options import Options
from rocteach.tables.column import Column, names
from rocteach.tables.files import WORKBOOKS
from rocteach.tables.origin import Origin, private
from rocteach.tables.read import read_table
from rocteach.tables.read.content import decode
from rocteach.tables.read.grid import Grid, locate
from rocteach.tables.read.nested import columns_of
from rocteach.tables.read.workbook import read_workbook
from rocteach.tables.table import RowNote, Table
from rocteach.wording import plural, printable, quote

MOST_STUDENTS = 2_000

# Headings in order of preference, without their case, spaces or punctuation.
_WHOLE = ("fullname", "studentname", "name", "names", "student", "students", "pupil", "learner")
_FIRST = ("firstname", "givenname", "forename", "first")
_LAST = ("lastname", "familyname", "surname", "last")
_IDS = ("studentid", "studentnumber", "id", "username", "login", "email", "emailaddress")
_HEADINGS = {word: rank for rank, word in enumerate((*_WHOLE, *_FIRST, *_LAST, *_IDS))}


def read_roster(path: Path) -> list[str]:
    """The students' names. Namesakes are told apart by an identifier, or refused."""
    table = _read(path)
    for note in table.notes:
        print(f"{printable(path.name)}: {note}", file=sys.stderr)
    whole, first, last, key = (_headed(table, words) for words in (_WHOLE, _FIRST, _LAST, _IDS))
    parts = [first or whole, last] if last and (first or whole) else [whole or key or first or last]
    columns = [column for column in parts if column]
    if not columns:
        raise table.origin.error(
            f'no column is headed "name". The first line has {names(table.columns) or "nothing"}. '
            'Put "name" on a line above the students.'
        )
    for column in columns:
        twins = (c for c in table.columns if _bare(c.name) == _bare(column.name))
        if any(_cells(twin) != _cells(column) for twin in twins):
            raise column.error(
                "is there twice. Put all the students in one list, under one header."
            )
    students = [" ".join(filter(None, row)) for row in zip(*map(_cells, columns), strict=True)]
    if not 0 < len(students) <= MOST_STUDENTS:
        raise table.origin.error(
            f"it lists {len(students):,} students. Give 1 to {MOST_STUDENTS:,}."
        )
    if "" in students:
        raise columns[0].error_at(
            students.index(""), "so that student has no name. Fill it in, or delete the row."
        )
    if key and key not in columns:
        seen = Counter(students)
        pairs = zip(students, _cells(key), strict=True)
        students = [f"{name} ({tag})" if seen[name] > 1 else name for name, tag in pairs]
    [(commonest, times)] = Counter(students).most_common(1)
    if times > 1:
        raise table.origin.error(
            f"{quote(commonest)} is listed {times} times, and would get one set of numbers. "
            'Remove the repeat, or add an "id" column that tells namesakes apart.'
        )
    # A total or a remark cannot be told from a student, so the teacher sees where the list ends.
    ends = " to ".join(map(quote, dict.fromkeys((students[0], students[-1]))))
    print(f"{printable(path.name)}: {plural(len(students), 'student')}, {ends}.", file=sys.stderr)
    return students


def _read(path: Path) -> Table:
    """A text file or a workbook is taken row for row.

    The reader of scores would split a lone column of names at its spaces, and take a last row
    that holds only a name for a footnote.
    """
    origin, suffix = Origin(path.name), path.suffix.lower() if path.is_file() else ""
    if suffix not in (".csv", ".tsv", ".txt", *WORKBOOKS):
        table = read_table(path, Options())
        if any(isinstance(note, RowNote) for note in table.notes):
            raise origin.error("some rows may be titles, or may be students. Save it as CSV.")
        return table
    try:
        with path.open("rb") as file:
            if suffix in WORKBOOKS and file.peek().startswith((b"PK", b"\xd0\xcf")):
                return read_workbook(file, origin, Options(), _of_sheet, has_sheet_option=False)
            text = decode(file, origin)
        separator = max("\t;,", key=lambda mark: _fitness(text, mark))
        reader = csv.reader(
            io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True
        )
        lines = {f"line {reader.line_num}": row for row in reader if _filled(row)}
        rows = list(lines.values())
        first = 0 if not rows or _headings(rows[0]) else _header(rows)
        return _of_rows(list(lines.items())[first:], origin)
    except InputError:
        raise
    except Exception as error:  # a damaged workbook raises errors of many kinds
        raise origin.error(f"it cannot be read ({private(str(error))}). Save it as CSV.") from None


def _fitness(text: str, separator: str) -> tuple[int, int]:
    """How good a header a separator gives. The first one tried leaves "Last, First" whole."""
    rows = list(csv.reader(text.strip().splitlines()[:50], delimiter=separator))
    header = rows[0] if _headings(rows[0]) else max(rows, key=_headings)
    return _headings(header), len(header)


def _header(grid: Grid) -> int:
    """The row that heads the table, as in a file of scores, or else the first with a heading."""
    top, _, layout = locate(grid)
    if layout.header is not None and _headings(grid[top + layout.header]):
        return top + layout.header
    return next((k for k, row in enumerate(grid) if _headings(row)), top)


def _headings(row: list[Any]) -> int:
    return sum(_bare(str(cell)) in _HEADINGS for cell in row)


def _heads_better(row: list[str], header: list[str]) -> bool:
    """Whether a row has a heading under each of the header's, and more of them or a plainer one."""
    ours, theirs = (
        {k: _HEADINGS[_bare(cell)] for k, cell in enumerate(cells) if _bare(cell) in _HEADINGS}
        for cells in (row, header)
    )
    if not theirs or not ours.keys() >= theirs.keys():
        return False
    return len(ours) > len(theirs) or min(ours.values()) < min(theirs.values())


def _filled(row: list[str]) -> list[str]:
    return [cell for cell in row if cell.strip()]


def _of_sheet(grid: Grid, origin: Origin) -> Table:
    # A whole number keeps its ".0", since a student's name seeds work that has been handed out.
    rows = (["" if cell is None else str(cell) for cell in row] for row in grid)
    numbered = [(f"row {number}", row) for number, row in enumerate(rows, start=1)]
    return _of_rows(numbered[_header(grid) :], origin)


def _of_rows(numbered: list[tuple[str, list[str]]], origin: Origin) -> Table:
    """The table in a header and the rows below it, apart from blank ones and its own repeats."""
    if not numbered:
        raise origin.error("the file is empty.")
    (_, header), *below = numbered
    kept = [(place, row) for place, row in below if _filled(row) and (row != header or not row[1:])]
    if better := next((k for k, (_, row) in enumerate(kept, 1) if _heads_better(row, header)), 0):
        if better == 1:  # what stood above it was a title
            return _of_rows(kept, origin)
        raise origin.error(
            f"{numbered[0][0]} and {kept[better - 1][0]} could each be the header. Delete any "
            "titles, and put all the students in one list, under one header."
        )
    origin = Origin(origin.name, lambda row: kept[row][0])
    named = (
        (name, pl.Series(cells, dtype=pl.String))
        for name, *cells in zip_longest(header, *(row for _, row in kept), fillvalue="")
    )
    return Table(origin, columns_of(named, origin))


def _bare(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading).casefold()


def _headed(table: Table, headings: tuple[str, ...]) -> Column | None:
    filled = [column for column in table.columns if any(_cells(column))]
    found = {_bare(column.name): column for column in filled or table.columns}
    return next((found[heading] for heading in headings if heading in found), None)


def _cells(column: Column) -> list[str]:
    """Every cell as it is: Na and Null are names here, not missing values."""
    texts = ("" if cell is None else " ".join(printable(cell).split()) for cell in column.cells)
    return [unicodedata.normalize("NFC", text) for text in texts]
