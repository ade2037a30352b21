"""What a confidence interval is made of, and the intervals for rates and their ratios."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from statistics import NormalDist
from typing import Any

import numpy as np

from rocteach.errors import InputError
from rocteach.stats.sums import ratio
from rocteach.wording import decimal, places_to_show

type Write = Callable[[float, int], str]  # a number as text, to so many decimal places


@dataclass(frozen=True)
class Estimate:
    """A value and its confidence interval. Whatever is undefined is NaN."""

    value: float
    low: float = math.nan
    high: float = math.nan
    se: float | None = None

    def __str__(self) -> str:
        return self.text()

    def figure(self, places: int = 3, write: Write = decimal) -> str:
        """The value to these places, or to as many more as tell the interval's ends apart."""
        return write(self.value, places_to_show(self.high - self.low, places))

    def span(self, places: int = 3, write: Write = decimal, to: str = " to ") -> str:
        """The interval's two ends to the same places, or a dash where there is none."""
        if math.isnan(self.low):
            return "–"
        places = places_to_show(self.high - self.low, places)
        return f"{write(self.low, places)}{to}{write(self.high, places)}"

    def text(self, places: int = 3, write: Write = decimal, label: str = "") -> str:
        """The value, then its interval in brackets if it has one.

        >>> Estimate(0.5, 0.25, 0.75).text(2, label="95% CI ")
        '0.50 (95% CI 0.25 to 0.75)'
        """
        value = self.figure(places, write)
        return value if math.isnan(self.low) else f"{value} ({label}{self.span(places, write)})"


@lru_cache
def critical_z(confidence: float) -> float:
    """How many standard errors reach either end of a normal interval: 1.96 for 0.95."""
    if not 0 < confidence < 1:
        raise InputError(f"confidence is {confidence}. It must lie between 0 and 1, as 0.95 does.")
    return -NormalDist().inv_cdf((1 - confidence) / 2)


def two_sided_p(z: float, degrees: float = math.inf) -> float:
    """The chance of a result at least z standard errors from 0: normal, or Student's t.

    scipy is slow to load, and Python in a browser lacks it, so t comes from Hill's (1970) series.
    """
    if math.isinf(degrees) or math.isinf(z * z):
        return math.erfc(abs(z) / math.sqrt(2))
    if degrees < 12:  # too few for the series, so add two by the beta function's exact recurrence
        half, x = degrees / 2, degrees / (degrees + z * z)
        scale = math.gamma(half + 0.5) / math.gamma(half + 1) / math.sqrt(math.pi)
        rest = two_sided_p(z * math.sqrt(1 + 2 / degrees), degrees + 2)
        return rest + scale * x**half * math.sqrt(1 - x)
    a = degrees - 0.5
    b, y = 48 * a * a, a * math.log1p(z * z / degrees)
    rest = (((0.4 * y + 3.3) * y + 24) * y + 85.5) / (0.8 * y * y + 100 + b)
    return two_sided_p((1 + (y + 3 - rest) / b) * math.sqrt(y))


@lru_cache
def critical_t(confidence: float, degrees: float) -> float:
    """`critical_z` for a standard error that rests on few units."""
    z = critical_z(confidence)
    if not math.isfinite(degrees):
        return z if degrees > 0 else math.nan
    return z / furthest(lambda part: two_sided_p(z / part, degrees) < 1 - confidence, 0.0, 1.0)


def furthest(holds: Callable[[float], bool], inside: float, outside: float) -> float:
    """How far from `inside` toward `outside` a condition still holds, by bisection."""
    for _ in range(52):
        middle = (inside + outside) / 2
        inside, outside = (middle, outside) if holds(middle) else (inside, middle)
    return inside


def score_reach(z: float, se: float, growth: float) -> float:
    """How far a limit lies from an estimate, if the variance gains `growth` per unit of the way."""
    return z * (z * growth / 2 + math.hypot(z * growth / 2, se))


def logit(p: float) -> float:
    """The log of the odds, which stretches (0, 1) over the whole line."""
    return math.log(p / (1 - p))


def expit(x: float) -> float:
    """The inverse of `logit`."""
    return 1 / (1 + math.exp(min(-x, 700)))


def wilson_limits(rate: Any, size: Any, z: float) -> tuple[Any, Any]:
    """Wilson's (1927) score limits for one rate or an array of them, before any clipping."""
    centre = rate + z * z / (2 * size)
    reach = z * (rate * (1 - rate) / size + (z / (2 * size)) ** 2) ** 0.5
    return (centre - reach) / (1 + z * z / size), (centre + reach) / (1 + z * z / size)


def wilson(rate: float, size: float, confidence: float = 0.95) -> Estimate:
    """A rate among `size` cases, with Wilson's interval.

    >>> print(wilson(81 / 263, 263))
    0.308 (0.255 to 0.366)
    """
    if math.isnan(rate) or not size > 0:
        return Estimate(rate)
    low, high = wilson_limits(rate, size, critical_z(confidence))
    return Estimate(rate, min(max(low, 0.0), rate), min(max(high, rate), 1.0))


def rate_ratio(a: float, m: float, c: float, n: float, confidence: float) -> Estimate:
    """(a/m) / (c/n), such as a likelihood ratio, with the log interval of Simel et al. (1991).

    An empty cell has no logarithm, so then the interval counts half a case more in each cell.
    """
    value = ratio(ratio(a, m), ratio(c, n))
    if math.isnan(value):
        return Estimate(value)
    if min(a, c, m - a, n - c) == 0:
        a, m, c, n = a + 0.5, m + 1, c + 0.5, n + 1
    reach = math.exp(critical_z(confidence) * math.sqrt(1 / a - 1 / m + 1 / c - 1 / n))
    centre = (a / m) / (c / n)
    return Estimate(value, min(centre / reach, value), max(centre * reach, value))


def band(
    tp: np.ndarray, fp: np.ndarray, fpr: np.ndarray, confidence: float
) -> tuple[np.ndarray, np.ndarray]:
    """Pointwise (low, high) limits for a curve's height at each false positive rate.

    Both rates at a threshold are uncertain, so each point gets an ellipse whose half-axes are
    its two Wilson intervals. The band is their outline.
    """
    z, x, y = critical_z(confidence), fp / fp[-1], tp / tp[-1]
    left, right = np.clip(wilson_limits(x, fp.item(-1), z), 0, 1)
    down, up = np.clip(wilson_limits(y, tp.item(-1), z), 0, 1)

    def outline(to_x: np.ndarray, to_y: np.ndarray) -> list[np.ndarray]:
        return [
            np.interp(fpr, x + np.cos(t) * (to_x - x), y + np.sin(t) * (to_y - y), 0, 1)
            for t in np.linspace(0, np.pi / 2, 9)
        ]

    return np.min(outline(right, down), axis=0), np.max(outline(left, up), axis=0)
