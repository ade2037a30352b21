"""Confidence intervals for areas, rates and likelihood ratios."""

import math
from dataclasses import dataclass
from statistics import NormalDist
from typing import Any

import numpy as np

from rocteach.core.confusion import share
from rocteach.errors import InputError
from rocteach.wording import decimal


@dataclass(frozen=True)
class Estimate:
    """A value and its confidence interval. Whatever is undefined is NaN."""

    value: float
    low: float = math.nan
    high: float = math.nan
    se: float | None = None

    def __str__(self) -> str:
        return self.text()

    def span(self, places: int = 3) -> str:
        """The interval's two ends, or a dash where there is none."""
        if math.isnan(self.low):
            return "–"
        return f"{decimal(self.low, places)} to {decimal(self.high, places)}"

    def text(self, places: int = 3) -> str:
        """The value, then its interval in brackets if it has one."""
        value = decimal(self.value, places)
        return value if math.isnan(self.low) else f"{value} ({self.span(places)})"


def critical_z(confidence: float) -> float:
    """How many standard errors reach either end of a normal interval: 1.96 for 0.95."""
    if not 0 < confidence < 1:
        raise InputError(f"confidence is {confidence}. It must lie between 0 and 1, as 0.95 does.")
    return -NormalDist().inv_cdf((1 - confidence) / 2)


def logit(p: float) -> float:
    """The log of the odds, which stretches (0, 1) over the whole line."""
    return math.log(p / (1 - p))


def expit(x: float) -> float:
    """The inverse of `logit`."""
    return 1 / (1 + math.exp(min(-x, 700)))


@dataclass(frozen=True)
class Area:
    """Az with all that its interval needs: DeLong's standard error and the class sizes m and n."""

    value: float
    se: float
    m: float
    n: float

    @property
    def smaller(self) -> float:
        """The size of the smaller class, which limits how well the area is known."""
        return min(self.m, self.n)

    @property
    def fragile(self) -> bool:
        """Whether so few cases are out of order that the standard error cannot be trusted."""
        return self.smaller * min(self.value, 1 - self.value) < 5 or self.se == 0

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
            reach = z * se / (az * (1 - az))
            low, high = expit(logit(az) - reach), expit(logit(az) + reach)
        if self.fragile:
            low, high = min(low, self._score_limit(0.0, z)), max(high, self._score_limit(1.0, z))
        return Estimate(az, low, high, se)

    def variance_if(self, theta: float) -> float:
        """The variance that Az would have if the true area were theta (Newcombe 2006)."""
        half = (self.m + self.n) / 2 - 1
        shape = 1 + half * (1 - theta) / (2 - theta) + half * theta / (1 + theta)
        return theta * (1 - theta) * shape / (self.m * self.n)

    def _score_limit(self, outside: float, z: float) -> float:
        """The true area furthest toward `outside` from which this one is within z errors."""
        inside = self.value
        for _ in range(52):
            theta = (inside + outside) / 2
            if (self.value - theta) ** 2 <= z * z * self.variance_if(theta):
                inside = theta
            else:
                outside = theta
        return inside


def wilson_limits(rate: Any, size: Any, z: float) -> tuple[Any, Any]:
    """Wilson's (1927) score limits for one rate or an array of them."""
    centre = rate + z * z / (2 * size)
    reach = z * np.sqrt(rate * (1 - rate) / size + (z / (2 * size)) ** 2)
    low, high = ((centre + sign * reach) / (1 + z * z / size) for sign in (-1, 1))
    return np.minimum(np.maximum(low, 0), rate), np.minimum(np.maximum(high, rate), 1)


def wilson(rate: float, size: float, confidence: float = 0.95) -> Estimate:
    """A rate among `size` cases, with Wilson's interval.

    >>> print(wilson(81 / 263, 263))
    0.308 (0.255 to 0.366)
    """
    if math.isnan(rate) or not size > 0:
        return Estimate(rate)
    low, high = wilson_limits(rate, size, critical_z(confidence))
    return Estimate(rate, float(low), float(high))


def rate_ratio(a: float, m: float, c: float, n: float, confidence: float) -> Estimate:
    """(a/m) / (c/n), such as a likelihood ratio, with the log interval of Simel et al. (1991).

    An empty cell has no logarithm, so then the interval counts half a case more in each cell.
    """
    value = ratio(share(a, m), share(c, n))
    if math.isnan(value):
        return Estimate(value)
    if min(a, c, m - a, n - c) == 0:
        a, m, c, n = a + 0.5, m + 1, c + 0.5, n + 1
    reach = math.exp(critical_z(confidence) * math.sqrt(1 / a - 1 / m + 1 / c - 1 / n))
    centre = (a / m) / (c / n)
    return Estimate(value, min(centre / reach, value), max(centre * reach, value))


def ratio(top: float, bottom: float) -> float:
    """top / bottom: infinite if only the bottom is 0, undefined if both are."""
    return math.inf if top > 0 and bottom == 0 else share(top, bottom)
