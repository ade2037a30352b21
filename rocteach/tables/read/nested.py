"""Cells of any type become flat columns of text, booleans or numbers."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import time

import polars as pl

from rocteach.tables import conventions
from rocteach.tables.column import Column
from rocteach.tables.numbers import without_missing
from rocteach.tables.origin import LIMITS, Origin

_NUMBER = r"[-+]?(?:[\d.]+(?:e[-+]?\d+)?|nan|inf)"
# One row of numbers, bare or in a call such as array([0.2, 0.8], dtype=float32).
_VECTOR = rf"(?is)^(?:[a-z]+\()?\[+\s*({_NUMBER}(?:[,;\s]+{_NUMBER})*)\s*\]+(?:,\s*[a-z].*)?\)?$"


def columns_of(named: Iterable[tuple[str, pl.Series]], origin: Origin) -> tuple[Column, ...]:
    """A column with no name is named by its place, or dropped if it is empty."""
    columns: list[Column] = []
    for place, (name, cells) in enumerate(named, start=1):
        name = " ".join(name.split())
        if name or cells.count():
            flat = _flat(name or f"column {place}", cells, origin)
            columns += [replace(column, place=place) for column in flat]
        origin.check_size(len(cells), len(columns))
    return tuple(columns)


def block(name: str, parts: list[pl.Series], origin: Origin, first: int = 0) -> list[Column]:
    """The columns of a two-dimensional array, numbered from `first`."""
    if len(parts) == 1:
        return [Column(name, _plain(parts[0]), origin)]
    return [Column(f"{name}_{i}", _plain(p), origin, name) for i, p in enumerate(parts, first)]


def _flat(name: str, cells: pl.Series, origin: Origin) -> Iterator[Column]:
    cells = cells.rename("cell")  # polars would take a name such as ^a$ for a pattern
    with suppress(pl.exceptions.PolarsError):
        cells = _unpacked(name, cells)
    dtype = cells.dtype
    if isinstance(dtype, pl.Struct):
        for field in cells.struct.unnest():
            yield from _flat(f"{name}_{field.name}", field, origin)
    elif isinstance(dtype, pl.List) and (dtype.inner.is_numeric() or dtype.inner == pl.Boolean):
        width = _width(cells)
        origin.check_size(len(cells), width)
        parts = (pl.first().list.get(i).alias(str(i)) for i in range(width))
        yield from block(name, list(cells.to_frame().select(parts)) if width else [cells], origin)
    else:
        yield Column(name, _plain(cells), origin)


def _unpacked(name: str, cells: pl.Series) -> pl.Series:
    """A score for each class, however a tool packs them, as a list or a struct."""
    if cells.dtype == pl.String:
        cells = _from_text(name, cells)
    if isinstance(cells.dtype, pl.Struct) and set(cells.struct.fields) >= {"indices", "values"}:
        dense = not cells.struct.field("indices").count()  # Spark's vectors
        cells = cells.struct.field("values") if dense else _opaque(cells)
    if isinstance(cells.dtype, pl.Array):
        cells = cells.arr.to_list()
    if cells.dtype.base_type().__name__ == "Map":
        cells = cells.to_physical()
    if not isinstance(cells.dtype, pl.List) or not isinstance(cells.dtype.inner, pl.Struct):
        return cells
    if (width := _width(cells)) == 1:
        return cells.list.first()
    # Each case lists every class with its score, in any order.
    pairs = cells.to_frame("cell").with_row_index("row").explode("cell").drop_nulls()
    parts = sorted(pairs["cell"].struct.unnest(), key=lambda part: part.dtype.is_float())
    if len(parts) != 2 or not parts[0].n_unique() == width <= LIMITS["classes"]:
        return cells
    long = pl.DataFrame({"row": pairs["row"], "class": parts[0], "score": parts[1]})
    wide = long.pivot("class", index="row", values="score", sort_columns=True)
    rows = pl.select(row=pl.int_range(len(cells), dtype=pl.UInt32))
    return rows.join(wide, "row", "left", maintain_order="left").drop("row").to_struct()


def _from_text(name: str, cells: pl.Series) -> pl.Series:
    """Lists that were written into a cell, as CSV files hold them."""
    first = str(cells.head(100).max()).strip()[:10_000]
    wanted = conventions.has_possible_score_word(name) or conventions.is_truth(name)
    if wanted and first.startswith(("[{", "{'", '{"')):
        return without_missing(cells).str.replace_all("'", '"').str.json_decode()
    if "]" not in "".join(map(str, cells.head(100))) or not (wanted or "." in first[:80]):
        return cells
    text = without_missing(cells).str.replace_all(r"np\.\w+\(([^)]*)\)", "${1}")
    if not text.head(100).str.contains(_VECTOR).all():
        return cells
    lists = text.str.extract(_VECTOR).str.extract_all(f"(?i){_NUMBER}").cast(pl.List(pl.Float64))
    return lists if lists.count() == text.count() and _width(lists) else cells


def _width(lists: pl.Series) -> int:
    """The length that all the lists have, or 0 if they differ."""
    widths = lists.list.len().drop_nulls().unique()
    return widths[0] if len(widths) == 1 else 0


def _plain(cells: pl.Series) -> pl.Series:
    dtype = cells.dtype
    if dtype.is_float():
        return cells if dtype == pl.Float64 else cells.cast(pl.Float32)
    if dtype == pl.Boolean or (dtype.is_integer() and dtype not in (pl.Int128, pl.UInt128)):
        return cells
    if dtype == pl.Datetime and (cells.dt.time() == time()).all():  # pandas saves days so
        cells = cells.dt.date()
    try:
        return cells.cast(pl.String)
    except pl.exceptions.PolarsError:
        return _opaque(cells)


def _opaque(cells: pl.Series) -> pl.Series:
    """Stands in for cells that can be neither labels nor scores, such as images."""
    return pl.repeat(f"<{cells.dtype.base_type()}>", len(cells), eager=True)
