"""Data that Python already holds: frames, arrays, lists and records."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, repeat
from typing import Any

import numpy as np
import polars as pl

from rocteach.tables.origin import Origin
from rocteach.tables.read.nested import columns_of
from rocteach.tables.table import Table
from rocteach.wording import listing, plural, quote

PLAIN_TYPES = {int: pl.Int64, float: pl.Float64, str: pl.String, bool: pl.Boolean, bytes: pl.Binary}


def read_memory(data: Any, origin: Origin) -> Table:
    """A pandas or polars frame, a dict of columns, or a list of records."""
    if isinstance(data, pl.LazyFrame):
        data = data.collect()
    if isinstance(data, pl.DataFrame):
        return table_from(((cells.name, cells) for cells in data), origin)
    if isinstance(data, Mapping):
        return table_from(data.items(), origin)
    if hasattr(data, "columns") and hasattr(data, "iloc"):
        index = [(n, data.index.get_level_values(n)) for n in data.index.names if n is not None]
        return table_from([*(i for i in index if i[0] not in data), *data.items()], origin)
    if isinstance(data, list) and data and set(map(type, data)) == {dict}:
        return table_from(fields(data, origin), origin)
    raise origin.error(
        f"got a {type(data).__name__}, where a path, a data frame or a dict of columns is needed, "
        'such as {"label": labels, "score": scores}.'
    )


def table_from(items: Iterable[tuple[Any, Any]], origin: Origin) -> Table:
    """A table of anything that is a sequence of cells, each with its name."""
    named = [(_name(key), series(values, _name(key), origin)) for key, values in items]
    lengths = {len(cells): name for name, cells in reversed(named)}
    if len(lengths) > 1:
        found = listing(f"{quote(name)} has {plural(n, 'value')}" for n, name in lengths.items())
        raise origin.error(f"the columns differ in length: {found}. Give one value for each case.")
    return Table(origin, columns_of(named, origin))


def fields(records: Sequence[dict[str, Any]], origin: Origin) -> list[tuple[str, list[Any]]]:
    """Records turned into columns. A record that lacks a field has a missing value there."""
    keys = dict.fromkeys(chain.from_iterable(records))
    origin.check_size(len(records), len(keys))
    return [(key, list(map(dict.get, records, repeat(key)))) for key in keys]


def series(values: Any, name: str, origin: Origin) -> pl.Series:
    """One column's cells in their own type. Rows of numbers become one column of arrays."""
    if isinstance(values, pl.Series):
        return _from_list(values.to_list(), name, origin) if values.dtype == pl.Object else values
    if hasattr(values, "columns") and len(values.columns) > 1:
        # A frame's columns have names, which say more about their classes than their order does.
        parts = read_memory(values, origin).columns
        return pl.DataFrame({part.name: part.cells for part in parts}).to_struct()
    if isinstance(values, np.ma.MaskedArray):
        values = values.tolist()
    elif hasattr(values, "isna") and not isinstance(getattr(values, "dtype", 0), np.dtype | int):
        # pandas would turn integers with a missing value into floats.
        values = values.to_numpy(dtype=object, na_value=None)
    if hasattr(values, "__array__") and np.ndim(values):
        return _from_array(np.asarray(values), name, origin)
    if isinstance(values, str | bytes | Mapping | set) or not np.iterable(values):
        raise origin.error(f"{quote(name)} must hold a list with one value for each case.")
    return _from_list(list(values), name, origin)


def _name(key: Any) -> str:
    return "_".join(map(str, key)).strip("_") if isinstance(key, tuple) else str(key)


def _from_array(array: np.ndarray, name: str, origin: Origin) -> pl.Series:
    if array.ndim > 2 or 0 in array.shape[1:]:
        raise origin.error(
            f"{quote(name)} has the shape {array.shape}. Give it one row for each case."
        )
    if array.ndim == 2 and array.shape[1] == 1:
        array = array[:, 0]
    if array.dtype.kind in "mM" or (array.dtype.kind == "f" and array.itemsize > 8):
        # As text, times are not taken for scores, and extended precision is a long decimal.
        array = array.astype(str)
    if array.dtype.kind not in "biuf":
        return _from_list(array.tolist(), name, origin)
    return pl.Series(np.ascontiguousarray(array, array.dtype.newbyteorder("=")))


def _from_list(values: list[Any], name: str, origin: Origin) -> pl.Series:
    kinds = set(map(type, values)) - {type(None)}
    if np.ndarray in kinds:  # one with no dimensions stands for its number
        values = [v[()] if type(v) is np.ndarray and not v.ndim else v for v in values]
        kinds = set(map(type, values)) - {type(None)}
    if kinds == {dict} and (parts := fields([value or {} for value in values], origin)):
        inner = [_from_list(cells, name, origin).rename(str(key)) for key, cells in parts]
        return pl.DataFrame(inner).to_struct()
    if kinds and kinds <= {list, tuple, np.ndarray}:
        return _from_rows(values, name, origin)
    if kinds == {int, float} and all(abs(v) < 2**53 for v in values if type(v) is int):
        return pl.Series(values, dtype=pl.Float64, strict=False)
    try:
        if len(kinds) == 1 and (kind := next(iter(kinds))) in PLAIN_TYPES:
            return pl.Series(values, dtype=PLAIN_TYPES[kind])
    except (TypeError, OverflowError, UnicodeError):
        pass  # an integer past 64 bits, or a lone surrogate
    if len(kinds) == 1 and all(isinstance(v, np.number) for v in values):
        return _from_array(np.array(values), name, origin)
    # Text keeps every digit of a mixed column, and lets a stray word be pointed out later.
    text = [None if v is None else str(v).encode(errors="replace").decode() for v in values]
    return pl.Series(text, dtype=pl.String)


def _from_rows(rows: list[Any], name: str, origin: Origin) -> pl.Series:
    """Rows of one length become arrays. Others, and those that are matrices, become text."""
    widths = {len(row) for row in rows if row is not None}
    if len(widths) == 1 and (width := widths.pop()):
        cells = list(chain.from_iterable([None] * width if row is None else row for row in rows))
        flat = _from_list(cells, name, origin)
        if width == 1:
            return flat
        if flat.dtype != pl.Array:
            return flat.reshape((len(rows), width))
    return pl.Series([str(row) for row in rows])
