"""Comparing models on the same cases: the paired DeLong test, and Holm's adjustment."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from rocteach.stats.areas import Area
from rocteach.stats.intervals import Estimate, critical_t, score_reach, two_sided_p
from rocteach.stats.sample import standard_error
from rocteach.stats.sums import dot


@dataclass(frozen=True)
class Pair:
    """Model a's area minus model b's, and how surprising that gap would be between equals."""

    a: str
    b: str
    difference: Estimate
    z: float
    p: float
    p_adjusted: float  # Holm's, which allows for every pair that was tested

    def is_real(self, confidence: float) -> bool:
        """Whether the test supports a difference, allowing for every pair tested."""
        return self.p_adjusted < 1 - confidence

    def led_by(self, name: str) -> "Pair":
        """The same test, with this one of its two models as a."""
        if name == self.a:
            return self
        gap = self.difference
        turned = Estimate(-gap.value, -gap.high, -gap.low, gap.se)
        return replace(self, a=self.b, b=self.a, difference=turned, z=-self.z)


def led_by(name: str, pairs: Iterable[Pair]) -> list[Pair]:
    """One model's tests against each of the others."""
    return [pair.led_by(name) for pair in pairs if name in (pair.a, pair.b)]


def paired_test(
    names: tuple[str, str], a: Area, b: Area, plain: bool, confidence: float, method: str
) -> Pair:
    """The test of two areas from the same cases. Its p is not yet adjusted.

    The interval holds just those differences that the test would not reject. The method "delong"
    is the test as published, with Student's t unless the sample is `plain`.
    """
    if a.influence is None or b.influence is None:  # the cases were all of one class
        return Pair(*names, Estimate(math.nan, se=math.nan), math.nan, math.nan, math.nan)
    gap, influence = a.value - b.value, a.influence - b.influence
    se = standard_error(influence)
    if se < 1e-14:  # no case tells them apart
        se = 0.0
    degrees = math.inf if plain and method == "delong" else max(a.smaller - 1, 1)
    error, skew = se, 0.0
    if method == "default":
        degrees = min(degrees, a.degrees)
        error = max(se, _least_error(a, b)) if a.fragile or b.fragile else se
        skew = _third_moment(influence, a.repeats) / se**2 if se > 0 else 0.0
    # A sample that lacks the rare cases of a long tail also looks too certain. So toward that
    # tail the variance grows with the distance, as it does in a score interval for a count.
    down, up = max(-skew, 0), max(skew, 0)
    t = critical_t(confidence, degrees)
    low, high = gap - score_reach(t, error, down), gap + score_reach(t, error, up)
    if error:
        z = gap / math.sqrt(error**2 + abs(gap) * (down if gap > 0 else up))
    elif abs(gap) < 1e-14:
        z = 0.0
    else:  # they differ, and there is nothing to test that by
        z = low = high = math.nan
    p = two_sided_p(z, degrees)
    return Pair(*names, Estimate(gap, max(low, -1.0), min(high, 1.0), se), z, p, p)


def _least_error(a: Area, b: Area) -> float:
    """The standard error to expect of the gap between two areas of about this size."""
    assert a.influence is not None and b.influence is not None
    both = standard_error(a.influence) * standard_error(b.influence)
    correlation = dot(a.influence, b.influence) / both if both > 1e-28 else 0.0
    # With few cases out of order, those on which the models part may not have been seen.
    seen = max(a.out_of_order, b.out_of_order)
    correlation *= seen / (seen + 0.25)
    edge = 0.5 / (a.smaller + 1)  # two perfect samples do not show two perfect models
    mean = min(max((a.value + b.value) / 2, edge), 1 - edge)
    return math.sqrt((a.variance_if(mean) + b.variance_if(mean)) * (1 - correlation))


def _third_moment(influence: np.ndarray, repeats: np.ndarray | None) -> float:
    """The sum of the units' cubed influences. An entry for k like units is √k times that of one."""
    return dot(
        influence,
        influence,
        influence if repeats is None else influence / np.sqrt(np.maximum(repeats, 1)),
    )


def holm(pairs: Sequence[Pair]) -> tuple[Pair, ...]:
    """The pairs with Holm's (1979) adjustment: the k-th smallest of n p-values times n − k + 1."""
    tested = sorted((pair.p, i) for i, pair in enumerate(pairs) if not math.isnan(pair.p))
    adjusted, highest = list(pairs), 0.0
    for rank, (p, i) in enumerate(tested):
        highest = max(highest, min(p * (len(tested) - rank), 1.0))
        adjusted[i] = replace(pairs[i], p_adjusted=highest)
    return tuple(adjusted)
