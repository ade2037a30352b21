"""Each group against the others: the gap in its area, and which groups really stand apart.

Groups are treated as independent. Every group is worked on at once, since there can be thousands.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from rocteach.stats.areas import FEW_OUT_OF_ORDER, Area
from rocteach.stats.intervals import Estimate, critical_t, critical_z, two_sided_p

# From some groups' positions: each one's z among them.
type _Test = Callable[[np.ndarray], np.ndarray]


@dataclass(frozen=True)
class _Areas:
    """An `Area` for each group, as arrays."""

    value: np.ndarray
    se: np.ndarray
    m: np.ndarray
    n: np.ndarray
    caution: np.ndarray

    @classmethod
    def of(cls, areas: Sequence[Area]) -> "_Areas":
        return cls(*np.array([(a.value, a.se, a.m, a.n, a.caution) for a in areas], float).T)

    def take(self, groups: np.ndarray) -> "_Areas":
        return _Areas(*(column[groups] for column in vars(self).values()))

    @property
    def weight(self) -> np.ndarray:
        weight: np.ndarray = self.m * self.n / (self.m + self.n)
        return weight

    @property
    def fragile(self) -> np.ndarray:
        misplaced = np.minimum(self.m, self.n) * np.minimum(self.value, 1 - self.value)
        return np.logical_or(misplaced / self.caution < FEW_OUT_OF_ORDER, self.se == 0)

    @property
    def others(self) -> "_Areas":
        """For each group, the mean area of all the others, weighted by their sizes."""
        total = _without_each(self.weight)
        means = np.minimum(_without_each(self.weight * self.value) / total, 1)
        errors = np.sqrt(_without_each((self.weight * self.se) ** 2)) / total
        caution = _without_each(self.weight * self.caution) / total
        return _Areas(means, errors, _without_each(self.m), _without_each(self.n), caution)

    @property
    def logit(self) -> tuple[np.ndarray, np.ndarray]:
        """The areas and their errors on the logit scale. NaN where that has no meaning."""
        usable = (self.value > 0) & (self.value < 1) & (self.se > 0)
        value = np.where(usable, self.value, np.nan)
        return np.log(value / (1 - value)), self.se / (value * (1 - value))

    def variance_if(self, theta: Any) -> Any:
        columns: dict[str, Any] = vars(self)  # that formula is plain arithmetic, so it takes arrays
        return Area(**columns).variance_if(theta)


def _without_each(terms: np.ndarray) -> np.ndarray:
    """For each term, the sum of the others. Taking it from the total could lose every digit."""
    before = np.append(0, np.cumsum(terms)[:-1])
    after = np.append(np.cumsum(terms[::-1])[::-1][1:], 0)
    total: np.ndarray = before + after
    return total


def mean_area(areas: Sequence[Area]) -> float:
    """The mean of some groups' areas, weighted by their sizes."""
    groups = _Areas.of(areas)
    return float(np.average(groups.value, weights=groups.weight))


def differing(areas: Sequence[Area], alpha: float, in_time: bool = False) -> set[int]:
    """The positions of the groups whose areas stand apart, with an `alpha` chance of any alarm."""
    groups = _Areas.of(areas)

    def z_of(left: np.ndarray) -> np.ndarray:
        return _area_z(remaining := groups.take(left), remaining.others)

    tested = np.flatnonzero(~np.isnan(groups.se))
    apart = _set_apart(z_of, tested, alpha)
    return _changed(apart, z_of, tested, groups.m + groups.n, alpha) if in_time else apart


def differing_rates(
    rates: np.ndarray, cases: np.ndarray, sizes: np.ndarray, alpha: float, in_time: bool = False
) -> dict[int, list[int]]:
    """The groups that stand apart in any rate, each with its rates that differ from the rest's.

    The arrays have a row for each rate and a column for each group. `sizes` say how many
    independent cases each rate's `cases` are worth.
    """
    # A group that chanced to get few heavy cases looks both unusual and precise. So its cases are
    # taken to be worth no more than the average group's.
    worth = sizes.sum(axis=1, keepdims=True) / np.maximum(cases.sum(axis=1, keepdims=True), 1)
    rates, sizes = np.nan_to_num(rates), np.minimum(sizes, cases * worth)
    totals, alpha = cases.sum(axis=0), alpha / len(rates)

    def of_each_rate(left: np.ndarray) -> np.ndarray:
        return abs(np.array(list(map(_rate_z, rates[:, left], sizes[:, left]))))

    def z_of(left: np.ndarray) -> np.ndarray:
        z: np.ndarray = of_each_rate(left).max(axis=0)
        if len(left) == 2:  # neither is the lower in every rate, so the smaller is the one to name
            z[int(totals[left[1]] <= totals[left[0]])] *= -1
        return z

    tested = np.flatnonzero(totals)
    apart = _set_apart(z_of, tested, alpha)
    if in_time:
        apart = _changed(apart, z_of, tested, totals, alpha)
    usual, found = np.setdiff1d(tested, list(apart)), {}
    for i in apart:
        z = of_each_rate(np.append(i, usual))[:, 0]
        found[i] = np.flatnonzero(z >= min(critical_z(1 - alpha), z.max())).tolist()
    return found


def _changed(
    apart: set[int], z_of: _Test, tested: np.ndarray, cases: np.ndarray, alpha: float
) -> set[int]:
    """The periods to name. Of two like-sized states, the earlier is taken for the usual one."""
    named = np.array(sorted(apart), int)
    if not apart or named[0] != tested[0] or cases[named].sum() < 0.4 * cases[tested].sum():
        return apart
    return apart if _set_apart(z_of, named, alpha) else {*tested.tolist()} - apart


def _set_apart(z_of: _Test, left: np.ndarray, alpha: float) -> set[int]:
    """Test each group against the others, at Bonferroni's level, until none stands out.

    The one furthest out is set aside before testing again, so that one bad group does not make all
    the rest look good. Of hundreds, 1% go at a time, which bounds the work.
    """
    found: set[int] = set()
    while len(left) > 1:
        z = z_of(left)
        if len(left) == 2:  # they make one comparison, and the lower is the one to name
            furthest, tests = z.argsort()[:1], 1
        else:
            furthest, tests = (-abs(z)).argsort(kind="stable")[: max(len(z) // 100, 1)], len(z)
        clear = furthest[abs(z[furthest]) > critical_z(1 - alpha / tests)]
        if not len(clear):
            break
        found.update(left[clear].tolist())
        left = np.delete(left, clear)
    return found


def _rate_z(rates: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Each rate against the others', as the signed root of the likelihood ratio statistic.

    Half a case is moved toward equality, which keeps it near Fisher's exact test in small groups.
    """
    hits, others = rates * sizes, _without_each(sizes)
    shared = min(hits.sum() / sizes.sum(), 1.0) if sizes.any() else 0.0
    excess = hits - shared * sizes
    excess = np.sign(excess) * np.maximum(abs(excess) - 0.5, 0)
    expected = np.array([sizes, sizes, others, others]) * np.c_[[shared, 1 - shared] * 2]
    seen = expected + np.array([excess, -excess, -excess, excess])
    ratio = np.divide(seen, expected, out=np.ones_like(seen), where=(seen > 0) & (expected > 0))
    z: np.ndarray = np.sign(excess) * np.sqrt(np.maximum(2 * (seen * np.log(ratio)).sum(0), 0))
    return z


def _area_z(a: _Areas, b: _Areas) -> np.ndarray:
    """The gap in standard errors on the logit scale, where areas near 1 are not overconfident."""
    (x, x_error), (y, y_error), degrees = a.logit, b.logit, _logit_degrees(a, b)
    t = (x - y) / np.hypot(x_error, y_error)
    # Nearly the z with the same tail as Welch's t, which spares loading scipy.
    welch = np.sqrt((degrees - 0.5) * np.log1p(t * t / degrees))
    # A fragile area's own error cannot be trusted, so the gap must be large for a shared area too.
    gap, error = a.value - b.value, np.sqrt(_variance_if_gap(a, b, 0.0))
    score = np.divide(abs(gap), error, out=np.zeros(len(gap)), where=error > 0)
    z: np.ndarray = np.sign(gap) * np.fmin(welch, np.where(a.fragile | b.fragile, score, np.nan))
    return z


def _logit_degrees(a: _Areas, b: _Areas) -> np.ndarray:
    return _welch_degrees(a.logit[1], np.minimum(a.m, a.n), b.logit[1], np.minimum(b.m, b.n))


def _welch_degrees(error: Any, size: Any, other_error: Any, other_size: Any) -> Any:
    part = error**2 / (error**2 + other_error**2)
    return 1 / (part**2 / (size - 1) + (1 - part) ** 2 / (other_size - 1))


def _variance_if_gap(a: _Areas, b: _Areas, gap: Any) -> Any:
    """The variance of a − b if the true areas were this far apart, about the same mean."""
    share = a.weight / (a.weight + b.weight)
    theta = share * a.value + (1 - share) * b.value - share * gap
    theta = np.clip(theta, np.maximum(-gap, 0), np.minimum(1 - gap, 1))
    return np.maximum(a.variance_if(theta + gap) + b.variance_if(theta), 0)


def differences(
    areas: Sequence[Area], confidence: float, method: str
) -> dict[int, tuple[Estimate, float]]:
    """By position, each area minus the mean of the others, and its p. Neither is adjusted.

    The interval leaves out 0 just when p is significant. For two groups, `method="delong"` is
    DeLong's unpaired test as pROC has it.
    """
    groups = _Areas.of(areas)
    tested = np.flatnonzero(~np.isnan(groups.se))
    if len(tested) < 2:
        return {}
    a = groups.take(tested)
    b = a.others
    gap, se = a.value - b.value, np.hypot(a.se, b.se)
    if method == "delong":
        with np.errstate(invalid="ignore", divide="ignore"):  # with no error there is no test
            degrees, t = _welch_degrees(a.se, a.m + a.n, b.se, b.m + b.n), gap / se
        reach = se * [critical_t(confidence, free) for free in degrees.tolist()]
        low, high = np.maximum(gap - reach, -1), np.minimum(gap + reach, 1)
        p = list(map(two_sided_p, t.tolist(), degrees.tolist()))
    else:
        z = critical_z(confidence)
        low, high = -_upper_limit(b, a, z), _upper_limit(a, b, z)
        p = list(map(two_sided_p, _area_z(a, b).tolist()))
    estimates = (Estimate(*row) for row in np.column_stack((gap, low, high, se)).tolist())
    return dict(zip(tested.tolist(), zip(estimates, p, strict=True), strict=True))


def _upper_limit(a: _Areas, b: _Areas, z: float) -> np.ndarray:
    """The largest true a − b that either of the tests in `_area_z` leaves within z errors."""
    (x, x_error), (y, y_error), degrees = a.logit, b.logit, _logit_degrees(a, b)
    t = np.sqrt(degrees * np.expm1(np.minimum(z * z / (degrees - 0.5), 50)))
    # The two logits share the t errors in any proportion. The last angle is the test's own.
    angles = np.linspace(np.zeros(len(x)), np.pi / 2, 33)
    angles = np.vstack((angles, np.arctan2(y_error, x_error)))
    raised, lowered = x + t * x_error * np.cos(angles), y - t * y_error * np.sin(angles)
    limit: np.ndarray = (np.tanh(raised / 2) - np.tanh(lowered / 2)).max(axis=0) / 2
    fragile = a.fragile | b.fragile
    if fragile.any():
        inside = gap = a.value - b.value
        outside = np.ones(len(gap))
        for _ in range(30):
            middle = (inside + outside) / 2
            near = (middle - gap) ** 2 <= z * z * _variance_if_gap(a, b, middle)
            inside, outside = np.where(near, middle, inside), np.where(near, outside, middle)
        limit = np.fmax(limit, np.where(fragile, inside, np.nan))
    return limit
