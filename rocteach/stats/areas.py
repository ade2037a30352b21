"""How uncertain an area is: each case's influence on it, its standard error and its interval.

A curve arrives as `tp` and `fp`, its running totals. `cells` places each row on it, as twice the
row's step, plus 1 if it is positive.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Protocol

import numpy as np

from rocteach.errors import InputError
from rocteach.stats.intervals import Estimate, critical_t, critical_z, expit, furthest, logit
from rocteach.stats.sample import Sample, small_sample_factor, standard_error
from rocteach.stats.sums import stretches

FEW_OUT_OF_ORDER = 5

# From a curve's tp and fp: the influence of one positive, and of one negative, on each step.
type OfCases = Callable[[np.ndarray, np.ndarray], tuple[np.ndarray, np.ndarray]]


@dataclass(frozen=True)
class Area:
    """An area, or a mean of areas, with all that its interval and its tests need.

    m and n say how many independent cases the positives and the negatives are worth. A paired
    test needs `influence`, which has an entry for each row or cluster, and its `repeats`.
    """

    value: float
    se: float
    m: float
    n: float
    influence: np.ndarray | None = field(default=None, repr=False, compare=False)
    repeats: np.ndarray | None = field(default=None, repr=False, compare=False)
    caution: float = 1.0  # how many times less the cases are worth if errors fall on heavy ones
    degrees: float = math.inf  # of freedom, where `se` rests on a few heavy or large units

    @property
    def smaller(self) -> float:
        """The size of the smaller class, which limits how well the area is known."""
        return min(self.m, self.n)

    @property
    def out_of_order(self) -> float:
        """About how many cases of the smaller class the standard error rests on."""
        return self.smaller * min(self.value, 1 - self.value) / self.caution

    @property
    def fragile(self) -> bool:
        """Whether so few cases are out of order that the standard error cannot be trusted."""
        return self.out_of_order < FEW_OUT_OF_ORDER or self.se == 0

    def interval(self, confidence: float = 0.95, method: str = "default") -> Estimate:
        """DeLong's interval on the logit scale, widened to Newcombe's when the area is fragile.

        `method="delong"` gives the plain Az ± z·SE that most papers print.
        """
        if method not in ("default", "delong"):
            raise InputError(f'method is {method!r}. Use "default" or "delong".')
        z, az, se = critical_z(confidence), self.value, self.se
        if math.isnan(se):
            return Estimate(az, se=se)
        if method == "delong":
            return Estimate(az, max(az - z * se, 0.0), min(az + z * se, 1.0), se)
        low = high = az
        if 0 < az < 1:
            reach = critical_t(confidence, self.degrees) * se / (az * (1 - az))
            low, high = expit(logit(az) - reach), expit(logit(az) + reach)
        if self.fragile:

            def near(theta: float) -> bool:
                return (az - theta) ** 2 <= z * z * self.variance_if(theta)

            low, high = min(low, furthest(near, az, 0.0)), max(high, furthest(near, az, 1.0))
        return Estimate(az, low, high, se)

    def variance_if(self, theta: float) -> float:
        """The variance that Az would have if the true area were theta (Newcombe 2006)."""
        half = (self.m + self.n) / 2 - 1
        shape = 1 + half * (1 - theta) / (2 - theta) + half * theta / (1 + theta)
        return self.caution * theta * (1 - theta) * shape / (self.m * self.n)


NO_AREA = Area(math.nan, math.nan, 0, 0)  # for cases that are all of one class


class Steps(Protocol):
    """What is needed of a curve to say how uncertain any measure of it is."""

    @property
    def tp(self) -> np.ndarray: ...
    @property
    def fp(self) -> np.ndarray: ...
    @property
    def cells(self) -> np.ndarray | None: ...
    @property
    def sample(self) -> Sample: ...
    @property
    def area(self) -> Area: ...


def placements(
    tp: np.ndarray, fp: np.ndarray, positives: float, negatives: float
) -> tuple[np.ndarray, np.ndarray]:
    """At each step: the share of negatives that a positive beats, and of positives ahead.

    Each class's placements average to Az, and their spread is its uncertainty (DeLong 1988).
    """
    return 1 - (fp[1:] + fp[:-1]) / (2 * negatives), (tp[1:] + tp[:-1]) / (2 * positives)


def area_of(
    az: float, tp: np.ndarray, fp: np.ndarray, cells: np.ndarray | None, sample: Sample
) -> Area:
    """A curve's Az with DeLong's standard error, which needs two cases of each class."""
    totals = m, n = tp.item(-1), fp.item(-1)
    caution, degrees = 1.0, math.inf
    if cells is not None and not sample.independent:
        classes = (cells & 1) == 1, (cells & 1) == 0
        m, n = map(sample.size, classes)
        if not sample.plain:
            degrees = min(_degrees(sample, members) for members in classes)
            if sample.weights is not None:
                caution = min(m, n) / min(sample.size(c, cautious=True) for c in classes)

    def of_cases(tp: np.ndarray, fp: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        beats, beaten_by = placements(tp, fp, *totals)
        return beats - az, beaten_by - az

    se, influence = spread(of_cases, (m, n), tp, fp, cells, sample)
    if az in (0, 1) and min(m, n) >= 2:
        se = 0.0  # exactly, however the weights round
    return Area(az, se, m, n, influence, sample.repeats, caution, degrees)


def _degrees(sample: Sample, among: np.ndarray) -> float:
    """Degrees of freedom for what unequal units add to a variance's noise. Equal ones add none."""
    lost = 1 / max(sample.units(among) - 1, 1) - 1 / max(
        replace(sample, weights=None).size(among) - 1, 1
    )
    return 1 / lost if lost > 1e-12 else math.inf


def spread(
    of_cases: OfCases,
    sizes: tuple[float, float],
    tp: np.ndarray,
    fp: np.ndarray,
    cells: np.ndarray | None,
    sample: Sample,
) -> tuple[float, np.ndarray | None]:
    """The standard error of any measure of a curve, and with `cells`, each unit's influence."""
    up, across = (
        small_sample_factor(k) / total.item(-1) for k, total in zip(sizes, (tp, fp), strict=True)
    )
    if cells is not None:
        of_positives, of_negatives = of_cases(tp, fp)
        of_positives *= up
        of_negatives *= across
        of_case = np.column_stack((of_negatives, of_positives)).take(cells)
        influence = sample.influence(of_case, None if sample.clusters is None else cells & 1)
        return standard_error(influence), influence
    se = 0.0
    for _, a, c in stretches(tp, fp):
        # The cases of one class on one step are alike, so they make one counted row.
        for of_case, scale, total in zip(of_cases(a, c), (up, across), (a, c), strict=True):
            counted = Sample(counts=np.diff(total))
            se = math.hypot(se, scale * standard_error(counted.influence(of_case)))
    return se, None


def macro_mean(
    areas: Sequence[Area], total_influence: np.ndarray, exclusive: bool, sample: Sample
) -> Area:
    """The plain mean of some classes' areas, given the sum of their influences.

    Its m and n are the size of two equal classes that would pin down one area as well. Classes
    that are not `exclusive` can hold the same cases, so they are worth no more than those cases.
    """
    count = len(areas)
    if exclusive:
        size = count**2 / sum(2 / area.m for area in areas)
    else:
        cases = max(area.m + area.n for area in areas)
        size = min(count**2 / sum(2 / area.smaller for area in areas), cases / 2)
    value = math.fsum(area.value for area in areas) / count
    influence = total_influence * (0 if value in (0, 1) else 1 / count)  # however the sums round
    caution, degrees = max(area.caution for area in areas), min(area.degrees for area in areas)
    se = standard_error(influence)
    return Area(value, se, size, size, influence, sample.repeats, caution, degrees)
