"""Parts of a curve: its height, its partial area, where it crosses another, and its band."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from rocteach.core.curve import Curve
from rocteach.errors import InputError
from rocteach.stats import intervals, parts
from rocteach.stats.sums import dot


def tpr_at(curve: Curve, fpr: ArrayLike) -> np.ndarray:
    """The curve's height at each false positive rate: the top of a riser, or along a slope."""
    return parts.height(curve.fp, curve.tp, fpr)


@dataclass(frozen=True)
class PartialArea:
    """The area left of a false positive rate."""

    raw: float  # at most max_fpr
    standardised: float  # McClish (1989): rescaled so that chance is 0.5 and perfect is 1
    low: float = math.nan  # the standardised area's interval, in an evaluation's results
    high: float = math.nan

    @property
    def estimate(self) -> intervals.Estimate:
        """The standardised area with its interval."""
        return intervals.Estimate(self.standardised, self.low, self.high)


def partial_area(curve: Curve, max_fpr: float) -> PartialArea:
    """The area from FPR 0 to `max_fpr`, for when more false alarms than that are of no use."""
    if not 0 < max_fpr <= 1:
        raise InputError(f"max_fpr is {max_fpr}. It must be above 0 and at most 1.")
    points = parts.last_point(curve.fp, max_fpr) + 1
    x = np.append(curve.fp[:points] / curve.negatives, max_fpr)
    y = np.append(curve.tp[:points] / curve.positives, tpr_at(curve, max_fpr))
    raw = dot(np.diff(x), y[1:] + y[:-1]) / 2
    return PartialArea(raw, parts.standardised(raw / max_fpr, max_fpr))


GRID = (np.arange(1000) + 0.5) / 1000  # the middles of 1,000 strips of false positive rate


def crossings(a: Curve, b: Curve) -> np.ndarray:
    """The false positive rates, to 0.001, at which one curve passes the other. Noise counts too."""
    lead = np.sign(np.round(tpr_at(a, GRID) - tpr_at(b, GRID), 12))
    apart = np.flatnonzero(lead)
    swaps = np.flatnonzero(np.diff(lead[apart]))
    places: np.ndarray = (GRID[apart[swaps]] + GRID[apart[swaps + 1]]) / 2
    return places


def band(curve: Curve, fpr: np.ndarray, confidence: float) -> tuple[np.ndarray, np.ndarray]:
    """Pointwise (low, high) confidence limits for the curve's height at each of these rates."""
    light = curve.thinned(400)
    return intervals.band(light.tp, light.fp, fpr, confidence)
