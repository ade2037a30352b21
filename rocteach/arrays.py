"""What a caller passes, checked and turned into plain arrays with no value changed."""

from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from rocteach.errors import InputError
from rocteach.labels import canonical, evident_positive
from rocteach.stats.sample import Sample
from rocteach.wording import listing, quote


def column(values: ArrayLike, name: str, length: int | None = None) -> np.ndarray:
    """One value a case, from a list, an array, or a pandas or polars column."""
    try:
        array = np.asarray(values)
    except ValueError:
        raise InputError(
            f"{name} holds lists of differing lengths. Give one value a case."
        ) from None
    if isinstance(values, list | tuple) and _changed_by_numpy(array):
        array = np.array(values, dtype=object)
    if array.ndim == 2 and 1 in array.shape:
        array = array.ravel()
    if array.ndim != 1:
        raise InputError(
            f"{name} has shape {array.shape}, but one value a case is needed. "
            "From predict_proba, pass the positive class's column, such as [:, 1]."
        )
    if length is not None and len(array) != length:
        raise InputError(
            f"There are {length:,} labels but {len(array):,} {name}. Give one of each for every"
            " case."
        )
    if not len(array):
        raise InputError(f"{name} is empty. A ROC curve needs positive and negative cases.")
    can_be_missing = array.dtype.kind in "fO" or hasattr(values, "mask")
    if can_be_missing and (missing := _missing(values, array)).any():
        _refuse(missing, array, name, "is missing", "Leave that case out.")
    return array


def _changed_by_numpy(array: np.ndarray) -> bool:
    """A list that mixes types is cast to text, or to floats that cannot hold a large integer."""
    if array.dtype.kind == "f":
        return bool(np.any(np.isfinite(array) & (np.abs(array) >= np.float64(2**53))))
    return array.dtype.kind == "U"


def _missing(values: ArrayLike, array: np.ndarray) -> np.ndarray:
    if isinstance(values, np.ndarray) and np.any(getattr(values, "mask", False)):
        return np.ma.getmaskarray(values).ravel()
    try:
        missing: np.ndarray = array != array
    except TypeError:  # pandas' NA refuses to be true or false
        return np.array([str(value) in ("<NA>", "nan", "None") for value in array])
    return missing | np.equal(array, None) if array.dtype == object else missing


def _refuse(bad: np.ndarray, array: np.ndarray, name: str, fault: str, remedy: str) -> None:
    """Raise an error that names the first bad value, if there is one."""
    if bad.any():
        at = int(bad.argmax())
        value = "NaN" if str(array[at]) == "nan" else quote(array[at])
        raise InputError(f"{name}: the value at position {at} {fault} ({value}). {remedy}")


def numbers(values: ArrayLike, name: str, length: int | None = None) -> np.ndarray:
    """A column of numbers, kept in its own type."""
    array = column(values, name, length)
    if array.dtype.kind not in "biuf":
        bad = np.array([not isinstance(value, Real | Decimal | np.bool_) for value in array])
        _refuse(bad, array, name, "is not a number", "Correct it, or leave that case out.")
    return array.view(np.uint8) if array.dtype == bool else array


def truth_of(labels: ArrayLike, positive: Any) -> tuple[np.ndarray, tuple[str, str]]:
    """Whether each case is positive, and the names of the (negative, positive) classes."""
    array = column(labels, "labels")
    is_first = array == array[0]
    other = array[is_first.argmin()]
    if is_first.all():
        raise InputError(
            f"labels: every case is {quote(other)}. A ROC curve needs positive and negative cases."
        )
    if not (is_first | (array == other)).all():
        found = listing(map(quote, sorted(set(map(str, array.tolist())))))
        raise InputError(
            f"labels holds more than two classes: {found}. For one against the rest, pass labels =="
            " that class; for all of them, use rocteach.evaluate. If these are scores, swap the"
            " arguments."
        )
    names = str(array[0]), str(other)
    if positive is None:
        which = evident_positive(*names)
    else:
        equal = [bool(label == positive) for label in (array[0], other)]
        alike = [canonical(name) == canonical(positive) for name in names]
        which = next((match.index(True) for match in (equal, alike) if sum(match) == 1), None)
    if which is None:
        choices = sorted(array[[0, is_first.argmin()]].tolist(), key=str)
        doubt = "Which is positive?" if positive is None else f"Neither is {quote(positive)}."
        raise InputError(
            f"labels holds {listing(map(quote, choices))}. {doubt} "
            f"Pass positive={choices[0]!r} or positive={choices[1]!r}."
        )
    return (~is_first, names) if which else (is_first, names[::-1])


def sample_of(truth: np.ndarray, weights: ArrayLike | None, counts: ArrayLike | None) -> Sample:
    """The weights and counts of these cases, in 64 bits."""
    sample = Sample(
        counts=None if counts is None else _amounts(counts, "counts", len(truth)),
        weights=None if weights is None else _amounts(weights, "weights", len(truth)),
    )
    if sample.mass is not None:
        for name, members in (("positive", truth), ("negative", ~truth)):
            if not sample.mass[members].any():
                raise InputError(
                    f"Every {name} case has a weight or count of 0. A ROC curve needs both classes."
                )
            if not 1e-250 < (largest := sample.mass[members].max()) < 1e250:
                raise InputError(
                    f"weights: the largest among the {name} cases is {largest:.3g}, which is too"
                    " extreme to add up safely. Rescale them."
                )
    return sample


def _amounts(values: ArrayLike, name: str, length: int) -> np.ndarray:
    given = numbers(values, name, length)
    array = given.astype(np.float64)
    _refuse(array < 0, given, name, "is negative", "Use numbers that are 0 or more.")
    _refuse(np.isinf(array), given, name, "is infinite", "Use finite numbers.")
    if name == "weights":
        return array
    _refuse(array % 1 != 0, given, name, "is a fraction", "Pass sampling weights as weights=.")
    if array.sum() >= 2**62:
        raise InputError("counts add up to more than 2**62 cases, which is the limit.")
    return given.astype(np.int64)
