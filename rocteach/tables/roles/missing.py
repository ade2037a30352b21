"""Extreme scores that look like a code for a missing value, such as -999."""

import re
from itertools import chain

import numpy as np
import polars as pl

from rocteach.options import NONE
from rocteach.tables.column import Column, names
from rocteach.tables.origin import cell, option
from rocteach.tables.roles import Roles
from rocteach.wording import listing

_NINES = re.compile(r"-?(9+(\.9+)?|777+|888+)(\.0)?")
_SISTERS = re.compile(r"-?(9*[6-9]|(\d)\2+)\.0|-[12]\.0")  # such as 97 and 98, or 777 and 888


def check_missing_codes(roles: Roles) -> None:
    scores = [] if NONE in roles.options.missing else roles.scores
    found = {c: codes for c in scores if c.is_numeric and (codes := _codes(roles.rows[c]))}
    if found:
        codes = list(dict.fromkeys(chain.from_iterable(found.values())))
        holders = {code: [c for c in found if code in found[c]] for code in codes}
        advice = " ".join(missing_option(roles, code, holders[code]) for code in codes)
        raise roles.table.origin.error(
            f"{listing(map(cell, codes))} in {names(found)} {'lie' if codes[1:] else 'lies'} apart "
            f"from the other scores. If that means missing, add {advice}. If the scores are real, "
            "add --missing none."
        )


def missing_option(roles: Roles, code: str, columns: list[Column]) -> str:
    """The option that makes a code missing in these columns, and keeps it where it is real."""
    others = [c for role in ("label", "score", "lower") for c in roles[role] if c.is_numeric]
    others = [c for c in others if c.name not in {column.name for column in columns}]
    value = pl.Series([code]).cast(pl.Float64, strict=False)[0]
    if value is None or not any(
        (c.numbers.values == value).any() for c in others if c.distinct > 2
    ):
        return option("--missing", code, True)
    return " ".join(option("--missing", f"{column.name}={code}", True) for column in columns)


@np.errstate(over="ignore")
def _codes(column: Column) -> list[str]:
    values = column.numbers.values.drop_nulls()
    if len(values) < 4:
        return []
    low, high = (float(str(end)) for end in (values.min(), values.max()))
    head = values.head(1000).to_numpy().astype(float)
    inner = head[(head > low) & (head < high)]
    usual = low == -1 or (low < 0 <= inner.min(initial=np.inf) + 2 and low.is_integer())
    usual |= any(_NINES.fullmatch(str(end)) for end in (low, high))
    if not usual and len(inner) and 11 * np.ptp(inner) > high - low:  # the first rows settle it
        return []
    rising, counts = np.unique(values.filter(values.is_finite()).to_numpy(), return_counts=True)
    rising, codes = rising.astype(float), []
    while size := _codes_at(rising, counts, 1) or -_codes_at(-rising[::-1], counts[::-1], -1):
        found = slice(size) if size > 0 else slice(size, None)
        codes += [_text(code) for code in rising[found]]
        rising, counts = np.delete(rising, found), np.delete(counts, found)
    return codes


def _text(value: float) -> str:
    """A value as it was written, although a 32-bit float may have held it."""
    narrow = abs(value) < 1e7 and np.float32(value) == value
    return str(np.float32(value) if narrow else value).removesuffix(".0")


def _codes_at(rising: np.ndarray, counts: np.ndarray, sign: int) -> int:
    """How many of the lowest values are codes. With `sign` -1 they are the highest, negated."""
    for size in range(1, min(5 if counts.max(initial=0) > 1 else 2, len(rising) - 1)):
        codes, rest = sign * rising[:size], rising[size:]
        if not all(_SISTERS.fullmatch(str(code)) for code in codes[1:]):
            break
        gap, span = rest[0] - rising[size - 1], rest[-1] - rest[0]
        nines = _NINES.fullmatch(_text(codes[0]))
        only_negatives = sign > 0 and codes[-1] < 0 <= rest[0]
        apart = counts[0] > 1 and codes[0] % 1 == 0 and (rest[:50] % 1 != 0).mean() > 0.5
        if (only_negatives and (nines or codes[0] == -1 or apart)) or (
            nines and gap >= (span / 2 if codes[0] < 0 else span)
        ):
            return size
        probability = 0 <= codes[0] <= 1 and abs(rest[-1]) <= 1  # a tree's leaves can lie far apart
        if size == 1 and counts[0] > 1 and gap >= 10 * span and not probability:
            return size
    return 0
