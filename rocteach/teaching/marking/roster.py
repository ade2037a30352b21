"""A class list: who the students are."""

import csv
import io
import re
import sys
import unicodedata
from collections import Counter
from itertools import dropwhile, zip_longest
from pathlib import Path

import polars as pl

from rocteach.errors import InputError
from rocteach.options import Options
from rocteach.tables.column import Column, names
from rocteach.tables.files import WORKBOOKS
from rocteach.tables.origin import Origin, private
from rocteach.tables.read import read_table
from rocteach.tables.read.content import decode
from rocteach.tables.read.grid import Grid
from rocteach.tables.read.nested import columns_of
from rocteach.tables.read.workbook import read_workbook
from rocteach.tables.table import RowNote, Table
from rocteach.wording import printable, quote

MOST_STUDENTS = 2_000

# Headings in order of preference, without their case, spaces or punctuation.
_WHOLE = ("fullname", "studentname", "name", "names", "student", "students", "pupil", "learner")
_FIRST = ("firstname", "givenname", "forename", "first")
_LAST = ("lastname", "familyname", "surname", "last")
_IDS = ("studentid", "studentnumber", "id", "username", "login", "email", "emailaddress")
_HEADINGS = {*_WHOLE, *_FIRST, *_LAST, *_IDS}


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
            if suffix in WORKBOOKS:
                return read_workbook(file, origin, Options(), _of_sheet)
            lines = io.StringIO(decode(file, origin))
        separator = max("\t;,", key=lines.getvalue().lstrip().partition("\n")[0].count)
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
        return _of_rows({f"line {reader.line_num}": row for row in reader}, origin)
    except InputError:
        raise
    except Exception as error:  # a damaged workbook raises errors of many kinds
        raise origin.error(f"it cannot be read ({private(str(error))}). Save it as CSV.") from None


def _of_sheet(grid: Grid, origin: Origin) -> Table:
    # A whole number keeps its ".0", since a student's name seeds work that has been handed out.
    rows = (["" if cell is None else str(cell) for cell in row] for row in grid)
    return _of_rows({f"row {number}": row for number, row in enumerate(rows, start=1)}, origin)


def _of_rows(rows: dict[str, list[str]], origin: Origin) -> Table:
    """The table in some rows, by their places. Only short rows above its headings are left out."""
    filled = {place: sum(bool(cell.strip()) for cell in row) for place, row in rows.items()}
    widest = max(filled.values())

    def is_title(place: str) -> bool:
        return filled[place] < widest and _HEADINGS.isdisjoint(map(_bare, rows[place]))

    places = list(dropwhile(is_title, filter(filled.get, rows)))
    origin = Origin(origin.name, lambda row: places[row + 1])
    named = (
        (name, pl.Series(cells, dtype=pl.String))
        for name, *cells in zip_longest(*(rows[place] for place in places), fillvalue="")
    )
    return Table(origin, columns_of(named, origin))


def _bare(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading).casefold()


def _headed(table: Table, headings: tuple[str, ...]) -> Column | None:
    found = {_bare(column.name): column for column in table.columns}
    return next((found[heading] for heading in headings if heading in found), None)


def _cells(column: Column) -> list[str]:
    """Every cell as it is: Na and Null are names here, not missing values."""
    texts = ("" if cell is None else " ".join(printable(cell).split()) for cell in column.cells)
    return [unicodedata.normalize("NFC", text) for text in texts]
