"""Excel's and OpenDocument's workbooks."""

import re
import zipfile
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, BinaryIO

import polars as pl

from rocteach.options import Options
from rocteach.tables.numbers import is_number
from rocteach.tables.origin import Origin, choices
from rocteach.tables.read.content import check_archive
from rocteach.tables.read.grid import Grid, shown, table_of_grid
from rocteach.tables.table import RowNote, Table
from rocteach.wording import listing, plural, quote

if TYPE_CHECKING:
    from python_calamine import CalamineWorkbook

_UNSAVED = "=formula"  # stands for a formula that no spreadsheet has yet worked out
_CELL = r'<(?:\w+:)?c [^>]*?\br="([A-Z]+)(\d+)"'


def read_workbook(
    file: BinaryIO,
    origin: Origin,
    options: Options,
    table_of: Callable[[Grid, Origin], Table] = table_of_grid,
    has_sheet_option: bool = True,
) -> Table:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    check_archive(file, origin)
    book = CalamineWorkbook.from_filelike(file)
    sheets = [s for s in book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
    wanted = [s.name for s in sheets if s.visible == SheetVisibleEnum.Visible]
    if (sheet := options.sheet) is not None:
        wanted = [s.name for s in sheets if s.name.strip().lower() == sheet.strip().lower()]
        if not wanted:
            known = listing(quote(s.name) for s in sheets)
            raise origin.error(f"there is no sheet {quote(sheet)}. The sheets are {known}.")
    read = {name: _sheet(book, name, _xml(file, name), origin) for name in wanted}
    # A cover sheet or a page of notes has no numbers, and so cannot hold scores.
    filled = [name for name, (grid, _) in read.items() if grid]
    tables = [name for name in filled if _has_numbers(read[name][0])] or filled
    if not tables:
        raise origin.error("the sheet is empty." if sheet else "the workbook is empty.")
    if len(tables) > 1:
        advice = f"add {choices('--sheet', tables)}" if has_sheet_option else "merge them"
        raise origin.error(f"{len(tables)} sheets hold tables. Keep one, or {advice}.")
    grid, hidden = read[tables[0]]
    table = table_of(grid, origin)
    _check_formulas(table, options)
    notes = [f"Read the sheet {quote(tables[0])}."] if len(sheets) > 1 else []
    if hidden:
        read_too = f"Read the {plural(hidden, 'hidden row')} too. --where can leave rows out."
        notes.append(RowNote(read_too))
    return replace(table, notes=(*notes, *table.notes))


def _xml(file: BinaryIO, sheet: str) -> str:
    """An .xlsx sheet's source, for what calamine does not tell. Other formats have none."""
    from xml.etree import ElementTree

    if not zipfile.is_zipfile(file) or "xl/workbook.xml" not in zipfile.ZipFile(file).namelist():
        return ""
    archive = zipfile.ZipFile(file)
    book = ElementTree.fromstring(archive.read("xl/workbook.xml"))
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    entry = next(e for e in book.iterfind(".//{*}sheet") if e.get("name") == sheet)
    key = next(value for name, value in entry.items() if name.endswith("}id"))
    target = next(link.attrib["Target"] for link in links if link.get("Id") == key)
    return archive.read(target[1:] if target[0] == "/" else f"xl/{target}").decode(errors="replace")


def _sheet(book: "CalamineWorkbook", name: str, xml: str, origin: Origin) -> tuple[Grid, int]:
    """A sheet's cells from A1 on, and how many of its rows are hidden."""
    from python_calamine import MergedCellsNotSupported

    _check_reach(name, xml, origin)
    merged = "mergeCell" in xml or not xml
    try:
        sheet = book.get_sheet_by_name(name, load_merged_cells=merged)
    except MergedCellsNotSupported:  # in OpenDocument
        sheet, merged = book.get_sheet_by_name(name, load_merged_cells=False), False
    if not sheet.end:
        return [], 0
    origin.check_limit(sheet.end[0] * sheet.end[1], "cells in a sheet", "Save the table as CSV.")
    grid: Grid = sheet.to_python(skip_empty_area=False, empty_as_none=True)
    for (top, left), (bottom, right) in sheet.merged_cell_ranges if merged else ():
        for row in grid[top : bottom + 1] if left < len(grid[0]) else ():
            # Text merged across columns is a title.
            end = right + 1 if isinstance(grid[top][left], float) else left + 1
            row[left:end] = [grid[top][left]] * len(row[left:end])
    if "<f" in xml:
        _mark_unsaved_formulas(grid, xml)
    return grid, len(re.findall(r'<row [^>]*hidden="(?:1|true)"', xml)) if "hidden=" in xml else 0


def _check_reach(name: str, xml: str, origin: Origin) -> None:
    """calamine builds the whole rectangle out to the furthest cell, however empty it is."""
    tags = pl.Series([xml]).str.extract_all(f"{_CELL}(?:[^>]*[^/])?>").explode().drop_nulls()
    letters, rows = tags.str.extract_groups(_CELL).struct.unnest()
    across = max(letters.unique(), key=_column, default="A")
    down = max(rows.cast(pl.Int64).top_k(1), default=0)
    if down * _column(across) > 3_000_000 + 30 * len(tags):
        raise origin.error(
            f"sheet {quote(name)} reaches {across}{down}, with only {len(tags):,} cells. "
            "Delete the rows and columns beyond the table, or save it as CSV."
        )
    origin.check_limit(down * _column(across), "cells in a sheet", "Save the table as CSV.")


def _mark_unsaved_formulas(grid: Grid, xml: str) -> None:
    """calamine reads such a cell as empty, so it may lie beyond the grid."""
    unsaved = rf'{_CELL}(?![^>]*t="str")[^>]*><f(?:[^>]*/>|[^>]*>[^<]*</f>)(?:<v ?/>|<v></v>)?</c>'
    for letter, number in re.findall(unsaved, xml):
        grid += [[] for _ in range(int(number) - len(grid))]
        row = grid[int(number) - 1]
        row += [None] * (_column(letter) - len(row))
        row[_column(letter) - 1] = _UNSAVED


def _column(letters: str) -> int:
    return sum(26**i * (ord(letter) - 64) for i, letter in enumerate(reversed(letters)))


def _has_numbers(grid: Grid) -> bool:
    return sum(any(is_number(shown(cell)) for cell in row) for row in grid[:200]) > 1


def _check_formulas(table: Table, options: Options) -> None:
    """A column that was never worked out may be the one wanted, unless the options name others."""
    named = options.label and options.score
    wanted = [c for name in (*options.label, *options.score) for c in table.matching(name)]
    for column in wanted if named else table.columns:
        if column.is_text and (column.cells == _UNSAVED).any():
            raise column.error(
                "holds formulas with no saved values. Open the workbook in a spreadsheet and save "
                "it again, or name other columns with --label and --score."
            )
