"""The formats that are not delimited text. Each imports its library only when it is needed."""

import io
import json
import re
import zipfile
from dataclasses import replace
from itertools import zip_longest
from math import prod
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from rocteach.resources import SIGNATURE
from rocteach.tables import vocabulary
from rocteach.tables.files import parquet_parts
from rocteach.tables.layout import SAMPLE_ROWS, find_layout, table_of
from rocteach.tables.memory import fields, read_memory, series, table_from
from rocteach.tables.origin import Origin
from rocteach.tables.source import Source, decode, opened
from rocteach.tables.table import Table, block
from rocteach.wording import listing, quote


def read_parquet(source: Source, origin: Origin) -> Table:
    if isinstance(source, Path) and source.is_dir():
        if not (parts := parquet_parts(source)):
            raise origin.error("the folder holds no Parquet files.")
        # Only folders inside the dataset, such as site=north, name its columns.
        scan = pl.concat([_part(path, source) for path in parts], how="diagonal_relaxed")
    else:
        scan = pl.scan_parquet(source, glob=False, hive_partitioning=False)
    origin.check_size(scan.select(pl.len()).collect().item(), len(scan.collect_schema()))
    table = read_memory(scan, origin)
    if isinstance(source, Path) and source.is_file():
        with source.open("rb") as file:
            if kept := pl.read_parquet_metadata(file).get(SIGNATURE):  # see load.snapshot
                notes, findings = map(json.loads(kept).get, ("notes", "findings"))
                return replace(
                    table, notes=(*notes, *table.notes), findings=tuple(map(tuple, findings))
                )
    return table


def _part(path: Path, folder: Path) -> pl.LazyFrame:
    from urllib.parse import unquote

    pairs = [unquote(name).partition("=") for name in path.relative_to(folder).parent.parts]
    return pl.scan_parquet(path, glob=False, hive_partitioning=False).with_columns(
        pl.lit(value.replace("__HIVE_DEFAULT_PARTITION__", "")).alias(key)
        for key, equals, value in pairs
        if equals
    )


def read_json(source: Source, origin: Origin) -> Table:
    """Records, JSON Lines, a dict of columns, or the shapes that pandas writes."""
    text = decode(source, origin)
    try:
        try:
            data = json.loads(text)
        except json.JSONDecodeError as error:
            if error.msg != "Extra data":
                raise
            # Commas at the ends of lines make one array of JSON Lines, and move no line.
            data = json.loads("[" + re.sub(r"}[ \t]*\n(?=\s*{)", "},\n", text) + "]")
    except json.JSONDecodeError as error:
        raise origin.error(f"line {error.lineno} is not valid JSON: {error.msg}.") from None
    return _from_json(data, replace(origin, where=lambda row: f"record {row + 1}"))


def _from_json(data: Any, origin: Origin) -> Table:
    if isinstance(data, dict):
        lists = {key: value for key, value in data.items() if isinstance(value, list)}
        if {"columns", "data"} <= lists.keys():
            return _from_grid([lists["columns"], *lists["data"]], origin)
        records = [rows for rows in lists.values() if rows and set(map(type, rows)) == {dict}]
        if len(records) == 1 and all(
            len(rows) != len(records[0]) or rows is records[0] for rows in lists.values()
        ):
            return _from_json(records[0], origin)
        if len(lists) == 1:
            return _from_json(next(iter(lists.values())), origin)
        if lists:
            return table_from(lists.items(), origin)
        if data and set(map(type, data.values())) == {dict}:
            inner = list(data.values())
            if len(inner) > len(inner[0]):
                return table_from([("id", list(data)), *fields(inner, origin)], origin)
            index = list(dict.fromkeys(key for cells in inner for key in cells))
            return table_from(((k, list(map(v.get, index))) for k, v in data.items()), origin)
        data = [data]
    kinds = set(map(type, data)) if isinstance(data, list) else {type(data)}
    if kinds <= {dict}:
        return table_from(fields(data, origin), origin)
    if kinds == {list}:
        return _from_grid(data, origin)
    if isinstance(data, list) and kinds.isdisjoint({dict, list}):
        return table_from([("", data)], origin)
    raise origin.error('it is not a table. Give records such as [{"label": 1, "score": 0.9}, …].')


def read_workbook(source: Source, origin: Origin, sheet: str | None) -> Table:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    _check_archive(source, origin)
    with opened(source) as file, CalamineWorkbook.from_filelike(file) as book:
        about = [s for s in book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
        if sheet is None:
            wanted = [s.name for s in about if s.visible == SheetVisibleEnum.Visible]
        else:
            wanted = [s.name for s in about if s.name.strip().lower() == sheet.strip().lower()]
        if sheet is not None and not wanted:
            raise origin.error(
                f"there is no sheet {quote(sheet)} (--sheet). "
                f"The sheets are {listing(quote(s.name) for s in about)}."
            )
        grids = {}
        for name in wanted:
            found = book.get_sheet_by_name(name, load_merged_cells=False)
            rows, columns = found.end or (0, 0)
            origin.check_limit(rows * columns, "cells in a sheet", "Save the table as CSV.")
            if found.end:
                grids[name] = found.to_python(skip_empty_area=False, empty_as_none=True)
    # A cover sheet or a page of notes has no numbers, and so cannot hold scores.
    tables = [name for name, grid in grids.items() if _has_numbers(grid)] or list(grids)
    if not tables:
        raise origin.error("the sheet is empty." if sheet else "the workbook is empty.")
    if len(tables) > 1:
        raise origin.error(
            f"sheets {listing(map(quote, tables))} all hold data. Choose one with --sheet."
        )
    table = _from_grid(grids[tables[0]], origin)
    chosen = (f"Read the sheet {quote(tables[0])}.",) if len(about) > 1 else ()
    return replace(table, notes=chosen + table.notes)


def _has_numbers(grid: list[list[Any]]) -> bool:
    return sum(any(isinstance(cell, int | float) for cell in row) for row in grid[:200]) > 1


def _from_grid(grid: list[list[Any]], origin: Origin) -> Table:
    top = next((i for i, row in enumerate(grid) if any(map(_shown, row))), None)
    if top is None:
        return Table(origin, ())
    head = [list(map(_shown, row)) for row in grid[top : top + SAMPLE_ROWS]]
    margin = min(next((i for i, c in enumerate(row) if c), len(row)) for row in head if any(row))
    layout = find_layout([row[margin:] for row in head])
    start = top + layout.start
    columns = list(zip_longest(*grid[start:]))[margin:]
    columns += [(None,) * len(grid[start:])] * (len(layout.names) - len(columns))
    frame = pl.DataFrame([series(c, "", origin).rename(str(i)) for i, c in enumerate(columns)])
    return table_of(frame, layout, origin, "row", lambda row: start + row + 1)


def _shown(cell: Any) -> str:
    """A cell as a spreadsheet shows it, where every number is a float."""
    if isinstance(cell, float):
        return str(cell).removesuffix(".0")
    return "" if cell is None else str(cell).strip()


def read_numpy(source: Source, origin: Origin) -> Table:
    _check_archive(source, origin)
    with opened(source) as file:
        try:
            loaded = np.load(file, allow_pickle=False)
            arrays = {"": loaded} if isinstance(loaded, np.ndarray) else dict(loaded)
        except ValueError as error:
            if "pickle" not in str(error):
                raise
            raise origin.error(
                "it holds pickled Python objects, which are never loaded because they can run "
                "code. Save arrays of numbers or of strings, as with labels.astype(str)."
            ) from None
    return _from_arrays(arrays, origin, first=0)


def read_matlab(source: Source, origin: Origin) -> Table:
    from scipy.io import loadmat, matlab, whosmat

    with opened(source) as file:
        if matlab.matfile_version(file)[0] == 2:
            raise origin.error("it is a MATLAB 7.3 file, which is HDF5. Save it with -v7.")
        cells = sum(prod(shape) for _, shape, _ in whosmat(file))
        origin.check_unpacked(file.seek(0, io.SEEK_END), 8 * cells)
        pending = list(loadmat(file, simplify_cells=True).items())
    arrays = {}
    for name, value in pending:
        if isinstance(value, dict):
            pending.extend((f"{name}_{field}", inner) for field, inner in value.items())
        elif not name.startswith("__"):
            arrays[name] = value.toarray() if hasattr(value, "toarray") else value
    return _from_arrays(arrays, origin, first=1)


def _from_arrays(found: dict[str, Any], origin: Origin, first: int) -> Table:
    """Arrays with an entry for each case, along either axis, numbering classes from `first`."""
    arrays = {k: a.squeeze() for k, a in found.items() if isinstance(a, np.ndarray) and a.size > 1}
    arrays = {name: array for name, array in arrays.items() if array.ndim <= 2}
    if not arrays:
        raise origin.error("it holds no array of labels or scores.")
    if len(arrays) == 1:
        ((name, array),) = arrays.items()
        if array.dtype.names:
            return table_from(((field, array[field]) for field in array.dtype.names), origin)
        if array.ndim == 2 and not vocabulary.is_output(name):
            columns = array.T if len(array) >= array.shape[1] else array
            return table_from((("", cells) for cells in columns), origin)

    labels = [a for name, a in arrays.items() if vocabulary.truth_rank(name) > 1]
    vectors = [a for a in labels if a.ndim == 1]
    cases = max(max(a.shape) for a in vectors or labels or arrays.values())
    others = [name for name, array in arrays.items() if cases not in array.shape]
    for name in others:
        if vocabulary.is_output(name) or vocabulary.is_model(name) or len(arrays) == 2:
            raise origin.error(
                f"the arrays differ in length: {quote(name)} has the shape {arrays[name].shape}, "
                f"but there are {cases:,} cases. Give one value for each case."
            )
    parts = []
    for name, array in arrays.items():
        if name not in others:
            # MATLAB keeps a case in each column, and numpy one in each row.
            across = array.ndim == 2 and array.shape[1] == cases and (first or len(array) != cases)
            rows = np.atleast_2d(array if across else array.T)
            origin.check_size(cases, len(rows))
            cells = [c.cells for c in table_from((("x", row) for row in rows), origin).columns]
            parts.extend(block(name or "column 1", cells, origin, first))
    skipped = f"Skipped arrays of another length: {listing(map(quote, others))}."
    return Table(origin, tuple(parts), (skipped,) if others else ())


def _check_archive(source: Source, origin: Origin) -> None:
    with opened(source) as file:
        if zipfile.is_zipfile(file):
            with zipfile.ZipFile(file) as archive:
                unpacked = sum(member.file_size for member in archive.infolist())
            origin.check_unpacked(file.seek(0, io.SEEK_END), unpacked)
