"""Comparing models on the same cases: the paired DeLong test."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from rocteach.core import arrays, shape
from rocteach.core.curve import Curve, curve_of
from rocteach.core.display import Displayable
from rocteach.core.intervals import Area, Estimate, critical_z
from rocteach.core.sample import standard_error
from rocteach.core.sweep import each
from rocteach.errors import InputError


@dataclass(frozen=True)
class Pair:
    """Model a's area minus model b's, and how surprising that gap would be between equals."""

    a: str
    b: str
    difference: Estimate
    z: float
    p: float
    p_adjusted: float  # Holm's, which allows for every pair that was tested

    def led_by(self, name: str) -> "Pair":
        """The same test, with this one of its two models as a."""
        if name == self.a:
            return self
        gap = self.difference
        turned = Estimate(-gap.value, -gap.high, -gap.low, gap.se)
        return replace(self, a=self.b, b=self.a, difference=turned, z=-self.z)


@dataclass(frozen=True)
class Comparison(Displayable):
    """Each model's curve, and a test of every pair. Make one with `compare`."""

    curves: dict[str, Curve]
    pairs: tuple[Pair, ...]
    confidence: float
    method: str


@dataclass(frozen=True, eq=False)
class Contender:
    """A model's area, and each unit's influence on it."""

    name: str
    area: Area
    influence: np.ndarray


def two_sided_p(z: float, degrees: float = math.inf) -> float:
    """The chance of a result at least z standard errors from 0: normal, or Student's t."""
    if math.isinf(degrees):
        return math.erfc(abs(z) / math.sqrt(2))
    from scipy.special import stdtr

    return float(2 * stdtr(degrees, -abs(z)))


def critical_t(confidence: float, degrees: float) -> float:
    """`critical_z` for a standard error that rests on few units."""
    if math.isinf(degrees):
        return critical_z(confidence)
    from scipy.special import stdtrit

    return float(stdtrit(degrees, (1 + confidence) / 2))


def paired_test(a: Contender, b: Contender, plain: bool, confidence: float, method: str) -> Pair:
    """DeLong's test of two areas from the same cases. Its p is not yet adjusted.

    Unless the sample is `plain`, its standard error rests on fewer units, and Student's t is used.
    """
    degrees = math.inf if plain else max(a.area.smaller - 1, 1)
    gap, se = a.area.value - b.area.value, standard_error(a.influence - b.influence)
    if se < 1e-14:  # no case tells them apart, so they are the same or there is nothing to test by
        se, z = 0.0, 0.0 if abs(gap) < 1e-14 else math.nan
    else:
        z = gap / se
    reach = critical_t(confidence, degrees) * se
    low, high = gap - reach, gap + reach
    if method == "default" and (a.area.fragile or b.area.fragile) and not math.isnan(se):
        wide_low, wide_high = _recovered_limits(a.area, b.area, se, confidence)
        # An end that the test keeps clear of 0 stays, so that interval and test never disagree.
        low = low if se and low > 0 else min(low, wide_low)
        high = high if se and high < 0 else max(high, wide_high)
    if math.isnan(z) and method != "default":
        low = high = math.nan
    p = two_sided_p(z, degrees)
    return Pair(a.name, b.name, Estimate(gap, max(low, -1.0), min(high, 1.0), se), z, p, p)


def _recovered_limits(a: Area, b: Area, se: float, confidence: float) -> tuple[float, float]:
    """Limits for a − b built from each area's own lopsided interval (Zou and Donner 2008)."""
    one, other = a.interval(confidence), b.interval(confidence)
    correlation = (a.se**2 + b.se**2 - se**2) / (2 * a.se * b.se) if a.se and b.se else 0.0

    def reach(x: float, y: float) -> float:
        return math.sqrt(max(x * x + y * y - 2 * correlation * x * y, 0))

    gap = a.value - b.value
    return (
        gap - reach(one.value - one.low, other.high - other.value),
        gap + reach(one.high - one.value, other.value - other.low),
    )


def holm_degrees(areas: Sequence[Area]) -> float:
    """The degrees of freedom for `holm`: finite only for many models on one small, rare class.

    Many pairs push the test far into its tail. The normal is too thin there when the standard
    error rests on a few cases of one class.
    """
    few, many = min(sorted((area.m, area.n)) for area in areas)
    return max(few - 1, 1) if len(areas) >= 6 and few < 50 and many > 3 * few else math.inf


def holm(pairs: Sequence[Pair], degrees: float = math.inf) -> tuple[Pair, ...]:
    """The pairs with Holm's (1979) adjustment: the k-th smallest of n p-values times n − k + 1.

    With finite `degrees`, each p-value is first raised to that of Student's t.
    """
    tested = sorted(
        (pair.p if math.isinf(degrees) else max(pair.p, two_sided_p(pair.z, degrees)), i)
        for i, pair in enumerate(pairs)
        if not math.isnan(pair.p)
    )
    adjusted, highest = list(pairs), 0.0
    for rank, (p, i) in enumerate(tested):
        highest = max(highest, min(p * (len(tested) - rank), 1.0))
        adjusted[i] = replace(pairs[i], p_adjusted=highest)
    return tuple(adjusted)


@dataclass(frozen=True)
class Crossing:
    """Two curves that swap places by more than noise."""

    fpr: float
    left: str  # the better model at lower false positive rates
    right: str


@dataclass(frozen=True, eq=False)
class Rival:
    """A curve that kept its rows, ready to meet others on the same rows."""

    name: str
    curve: Curve

    @cached_property
    def contender(self) -> Contender:
        return Contender(self.name, self.curve.area, self.curve.area_influence())

    @cached_property
    def areas(self) -> np.ndarray:
        """The partial area up to the end of each strip of `shape.GRID`."""
        return np.cumsum(shape.tpr_at(self.curve, shape.GRID)) / len(shape.GRID)


def real_crossing(a: Rival, b: Rival, z: float) -> Crossing | None:
    """Where the curves cross, if each leads on its own side by more than z standard errors."""
    left = a.areas - b.areas
    right = left[-1] - left
    smaller_lead = np.where(left * right < 0, np.minimum(abs(left), abs(right)), 0)
    at = int(smaller_lead.argmax())
    # The sides are tested only if they stand clear of the noise that separate areas would have.
    if not smaller_lead[at] > z * min(a.curve.area.se, b.curve.area.se) / 50:
        return None
    fpr = (at + 1) / len(shape.GRID)
    on_left = shape.partial_influence(a.curve, fpr) - shape.partial_influence(b.curve, fpr)
    on_right = a.contender.influence - b.contender.influence - on_left
    # The strips only find the place. Their error would outweigh a large sample's noise.
    lead = shape.partial_area(a.curve, fpr).raw - shape.partial_area(b.curve, fpr).raw
    rest = a.curve.auc - b.curve.auc - lead
    clear = abs(lead) > z * standard_error(on_left) and abs(rest) > z * standard_error(on_right)
    if clear and lead * rest < 0:
        return Crossing(fpr, *((a.name, b.name) if lead > 0 else (b.name, a.name)))
    return None


def compare(
    labels: ArrayLike,
    scores: Mapping[str, ArrayLike],
    positive: Any = None,
    weights: ArrayLike | None = None,
    counts: ArrayLike | None = None,
    confidence: float = 0.95,
    method: str = "default",
) -> Comparison:
    """Is one model really better? Tests every pair of models on the same cases (DeLong 1988).

    Models that meet the same hard cases err together, so their difference is known far better
    than their two intervals suggest.

    >>> pair = compare([0, 0, 1, 1], {"C1": [1, 3, 2, 4], "C2": [1, 2, 3, 4]}).pairs[0]
    >>> pair.difference.value, round(pair.p, 2)
    (-0.25, 0.48)
    """
    if not hasattr(scores, "keys") or len(scores.keys()) < 2:
        raise InputError('compare needs two or more models, as in {"C1": scores1, "C2": scores2}.')
    truth, classes = arrays.truth_of(labels, positive)
    sample = arrays.sample_of(truth, weights, counts)
    rows = sample.present
    present = sample.take(rows)

    def enter(name: str) -> tuple[Curve, Contender]:
        values = arrays.numbers(scores[name], f"scores of {name}", len(truth))
        curve = curve_of(truth[rows], values[rows], present, classes, keep_rows=True)
        curve.interval(confidence, method)  # refuses a bad level or method
        return curve, Rival(str(name), curve).contender

    entries = each(enter, list(scores.keys()), len(truth))
    pairs = [
        paired_test(a, b, present.plain, confidence, method)
        for (_, a), (_, b) in combinations(entries, 2)
    ]
    adjusted = holm(pairs, holm_degrees([entry.area for _, entry in entries]))
    return Comparison({c.name: curve for curve, c in entries}, adjusted, confidence, method)
