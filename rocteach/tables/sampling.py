"""The columns that say how rows were sampled: groups, folds, clusters, counts and weights."""

import numpy as np
import polars as pl

from rocteach.tables import vocabulary
from rocteach.tables.cases import Factor
from rocteach.tables.column import Column
from rocteach.tables.origin import LIMITS
from rocteach.tables.scores import is_identifier
from rocteach.wording import quote

MISSING_LEVEL = "(missing)"


def factor(column: Column, things: str) -> Factor:
    """Groups or folds. Rows with no value are a level of their own."""
    advice = f"Column {quote(column.name)} should have a few values that many rows share."
    column.check_levels(things, advice)
    levels, codes = column.levels.names, column.levels.codes.astype(np.intp)
    if (missing := codes < 0).any():
        codes[missing] = len(levels)
        levels += (MISSING_LEVEL,)
    return Factor(column.name, levels, codes)


def clusters(column: Column) -> Factor:
    text = column.cells.dtype == pl.String
    keys = column.keys.str.to_lowercase() if text else column.numbers.values
    if keys.has_nulls():
        raise column.error_at(keys.is_null().arg_true()[0], "but --cluster needs one on every row.")
    return Factor(column.name, (), keys.rank("dense").to_numpy().astype(np.intp) - 1)


def weights(column: Column) -> np.ndarray:
    values = _amounts(column, "--weight").astype(np.float64)
    if values.max() > 1e100:
        raise column.error_at(int(values.argmax()), "which is too large a weight. Scale them down.")
    return values


def counts(column: Column) -> np.ndarray:
    values = _amounts(column, "--count")
    if (fractional := values % 1 != 0).any():
        raise column.error_at(
            int(fractional.argmax()),
            "but --count needs whole numbers. For sampling weights use --weight.",
        )
    if values.sum(dtype=np.float64) >= 2**53:
        raise column.error_at(int(values.argmax()), "and the counts may add up to 2^53 at most.")
    return values.astype(np.int64)


def _amounts(column: Column, flag: str) -> np.ndarray:
    values, present = column.values()
    if present is not None:
        raise column.error_at(int(present.argmin()), f"but {flag} needs a number on every row.")
    if (wrong := (values < 0) | np.isinf(values)).any():
        raise column.error_at(int(wrong.argmax()), f"but {flag} needs finite numbers of 0 or more.")
    return values


def evident_fold(free: list[Column]) -> Column | None:
    found = [
        column
        for column in free
        if vocabulary.is_fold(column.name)
        and not column.is_fractional
        and 1 < column.distinct <= min(LIMITS["folds"], len(column.cells) // 2)
    ]
    return found[0] if len(found) == 1 else None


def unused_amounts(unused: list[Column], used: list[Column], scores: list[Column]) -> list[str]:
    """Stop at a table of counts that has no --count, and point out other counts and weights."""
    notes = []
    for column in unused:
        counted = vocabulary.is_count(column.name)
        if not (counted or vocabulary.is_weight(column.name)) or not column.is_numeric:
            continue
        if column.span == (1, 1):
            continue
        others = [c for c in unused if c is not column and not vocabulary.is_unnamed(c.name)]
        # Whole numbers called "weight" are as likely to be kilograms, unless the scores are few.
        tied = all(score.distinct <= 0.75 * len(score.cells) for score in scores)
        if (counted or tied) and _is_count_table(column, used, others):
            raise column.origin.error(
                f"column {quote(column.name)} seems to say how many cases each row stands for. "
                f"Add --count {quote(column.name)}, or --weight if they are sampling weights. "
                "If it is neither, rename it."
            )
        flag = "--count" if counted and not column.is_fractional else "--weight"
        notes.append(f"Each row counts once: {quote(column.name)} would apply only with {flag}.")
    return notes


def _is_count_table(column: Column, used: list[Column], others: list[Column]) -> bool:
    """Whole numbers, beside no identifier or measurement, in rows that all differ."""
    if column.is_fractional or column.span[0] < 0:
        return False
    if any(is_identifier(c) and not vocabulary.is_row_number(c.name) for c in others):
        return False
    if vocabulary.is_count(column.name) and not others:
        return True
    rows = pl.DataFrame({str(i): c.cells for i, c in enumerate(used + others)})
    return sum(c.is_fractional for c in others) < 2 and not rows.is_duplicated().any()
