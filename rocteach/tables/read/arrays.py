"""NumPy's and MATLAB's files of named arrays."""

import io
import struct
import zlib
from typing import Any, BinaryIO

import numpy as np

from rocteach.options import Options
from rocteach.tables import conventions
from rocteach.tables.origin import Origin
from rocteach.tables.read.content import check_archive
from rocteach.tables.read.memory import series, table_from
from rocteach.tables.read.nested import block
from rocteach.tables.table import Table
from rocteach.wording import listing, quote


def read_numpy(file: BinaryIO, origin: Origin, _: Options) -> Table:
    check_archive(file, origin)
    try:
        loaded = np.load(file, allow_pickle=False)
        arrays = {"": loaded} if isinstance(loaded, np.ndarray) else dict(loaded)
    except ValueError as error:
        if "pickle" not in str(error):
            raise
        raise origin.error(
            "it holds pickled Python objects, which are never loaded because they can run code. "
            "Save arrays of numbers or of strings, as with labels.astype(str)."
        ) from None
    return _from_arrays(arrays, origin, first=0)


def read_matlab(file: BinaryIO, origin: Origin, _: Options) -> Table:
    from scipy.io import loadmat, matlab

    if (version := matlab.matfile_version(file)[0]) == 2:
        raise origin.error("it is a MATLAB 7.3 file, which is HDF5. Save it with -v7.")
    origin.check_unpacked(file.seek(0, io.SEEK_END), _unpacked_size(file) if version else 0)
    pending = list(loadmat(file, simplify_cells=True).items())
    arrays = {}
    for name, value in pending:
        if isinstance(value, dict):
            pending.extend((f"{name}_{field}", inner) for field, inner in value.items())
        elif not name.startswith("__") and not isinstance(value, matlab.MatlabOpaque):
            arrays[name] = value.toarray() if hasattr(value, "toarray") else value
    return _from_arrays(arrays, origin, first=1)


def _unpacked_size(file: BinaryIO) -> int:
    """The sizes in the variables' tags. scipy's whosmat raises on a string or a table."""
    file.seek(126)
    tag, total = struct.Struct("<II" if file.read(2) == b"IM" else ">II"), 0
    while len(head := file.read(8)) == 8:
        (kind, size), start = tag.unpack(head), file.tell()
        if kind == 15:  # compressed
            total += tag.unpack(zlib.decompressobj().decompress(file.read(1024), 8))[1]
        file.seek(start + size)
    return total


def _from_arrays(found: dict[str, Any], origin: Origin, first: int) -> Table:
    """Arrays with an entry for each case, along either axis, numbering classes from `first`."""
    arrays = {k: a.squeeze() for k, a in found.items() if isinstance(a, np.ndarray) and a.size > 1}
    arrays = {name: array for name, array in arrays.items() if array.ndim <= 2}
    if not arrays:
        raise origin.error("it holds no plain array. Save the labels and the scores as numbers.")
    if len(arrays) == 1:
        ((name, array),) = arrays.items()
        if array.dtype.names:
            return table_from(((field, array[field]) for field in array.dtype.names), origin)
        if array.ndim == 2 and not conventions.has_output_word(name):
            columns = array.T if len(array) >= array.shape[1] else array
            return table_from((("", cells) for cells in columns), origin)

    labels = [a for name, a in arrays.items() if conventions.is_truth(name)]
    vectors = [a for a in labels if a.ndim == 1]
    cases = max(max(a.shape) for a in vectors or labels or arrays.values())
    parts, others = [], []
    for name, array in arrays.items():
        if cases in array.shape:
            # MATLAB keeps a case in each column, and numpy one in each row.
            across = array.ndim == 2 and array.shape[1] == cases and (first or len(array) != cases)
            rows = np.atleast_2d(array if across else array.T)
            origin.check_size(cases, len(rows))
            parts += block(
                name or "column 1", [series(r, name, origin) for r in rows], origin, first
            )
        elif conventions.has_possible_score_word(name) or len(arrays) == 2:
            raise origin.error(
                f"the arrays differ in length: {quote(name)} has the shape {array.shape}, "
                f"but there are {cases:,} cases. Give one value for each case."
            )
        else:
            others.append(quote(name))
    skipped = (f"Skipped arrays of another length: {listing(others)}.",)
    return Table(origin, tuple(parts), skipped if others else ())
