"""A grid of cells becomes a table, without its titles, blank rows and remarks."""

from dataclasses import replace
from itertools import zip_longest
from typing import Any

import polars as pl

from rocteach.tables.origin import Origin
from rocteach.tables.read.layout import SAMPLE_ROWS, Layout, find_layout
from rocteach.tables.read.memory import series
from rocteach.tables.read.nested import columns_of
from rocteach.tables.read.remarks import blank_rows, remarks
from rocteach.tables.table import RowNote, Table
from rocteach.wording import plural

type Grid = list[list[Any]]


def table_of_grid(grid: Grid, origin: Origin) -> Table:
    """The table in rows of typed cells, as a workbook has them."""
    if not any(any(map(shown, row)) for row in grid):
        return Table(origin, ())
    top, margin, layout = locate(grid)
    start = top + layout.start
    columns = list(zip_longest(*grid[start:]))[margin:]
    columns += [(None,) * len(grid[start:])] * (len(layout.names) - len(columns))
    frame = pl.DataFrame([series(c, "", origin).rename(str(i)) for i, c in enumerate(columns)])
    return table_of(frame, layout, replace(origin, where=lambda row: f"row {start + row + 1}"))


def locate(grid: Grid) -> tuple[int, int, Layout]:
    """The first filled row and column of a grid that has any, and the layout from there on."""
    top = next(i for i, row in enumerate(grid) if any(map(shown, row)))
    head = [list(map(shown, row)) for row in grid[top : top + SAMPLE_ROWS]]
    margin = min(next(i for i, cell in enumerate(row) if cell) for row in head if any(row))
    return top, margin, find_layout([row[margin:] for row in head])


def shown(cell: Any) -> str:
    """A cell as a spreadsheet shows it, where every number is a float."""
    if isinstance(cell, float):
        return str(cell).removesuffix(".0")
    return "" if cell is None else str(cell).strip()


def table_of(
    frame: pl.DataFrame, layout: Layout, origin: Origin, widths: pl.Series | None = None
) -> Table:
    """The cases among the rows from `layout.start` on, which had `widths` cells each."""
    if layout.doubtful:
        raise origin.error(
            f"{origin.where(0)} counts 0, 1…, so it could be a header or a case. "
            "Start the table with a header of words, such as label,score."
        )
    keep = ~blank_rows(frame)
    apart = remarks(frame, keep, layout.names, origin)
    keep = keep.scatter(apart, False) if apart else keep
    cases = frame if keep.all() else frame.filter(keep)
    kept = replace(origin, where=lambda row: origin.where(keep.arg_true()[row]))
    notes = [] if any(layout.names) else ["There is no header, so columns are named by position."]
    if skipped := layout.titles + len(apart):
        note = f"Skipped {plural(skipped, 'row')} of titles, units, totals or remarks."
        notes.append(RowNote(note))
    columns = columns_of(zip_longest(layout.names, cases, fillvalue=""), kept)  # type: ignore[arg-type]
    if widths is None or not cases.height:
        return Table(kept, columns, tuple(notes))
    widths = widths.filter(keep)
    _check_long_rows(cases, widths, len(layout.names), kept)
    shortest = widths.arg_min() or 0
    return Table(kept, columns, tuple(notes), short_row=(shortest, widths[shortest]))


def _check_long_rows(cases: pl.DataFrame, widths: pl.Series, named: int, origin: Origin) -> None:
    """A spare separator is harmless, unless it may have pushed a cell into an empty last column."""
    pushed = cases[:, named - 1].has_nulls() and widths.n_unique() > 1
    beyond = cases[:, named - 1 if pushed else named :]
    if beyond.width and len(long := ((widths > named) & ~blank_rows(beyond)).arg_true()):
        raise origin.error(
            f"{origin.where(long[0])} has {widths[long[0]]} cells, but the table has {named} "
            "columns. Put quotes around any cell that holds the separator, such as a decimal comma."
        )
