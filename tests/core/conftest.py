"""Slow, obvious definitions that share no code with the package."""

from fractions import Fraction
from types import SimpleNamespace

import numpy as np
import pytest


def pair_count(labels, scores, weights=None):
    rows = list(zip(labels, scores, weights or [1] * len(labels), strict=True))
    won = possible = Fraction(0)
    for x, u in ((score, weight) for label, score, weight in rows if label):
        for y, v in ((score, weight) for label, score, weight in rows if not label):
            possible += u * v
            won += u * v * (1 if x > y else Fraction(1, 2) if x == y else 0)
    return won / possible


def wins(labels, scores):
    """A row for each positive and a column for each negative."""
    x, y = scores[labels == 1, None], scores[labels == 0]
    return (x > y) + 0.5 * (x == y)


def delong_variance(table):
    """From `wins`, or from the difference of two such tables."""
    m, n = table.shape
    return table.mean(axis=1).var(ddof=1) / m + table.mean(axis=0).var(ddof=1) / n


def slopes(statistic, weights, step=1e-6):
    """How a statistic moves as each row's weight grows in proportion."""
    nudges = np.diag(weights * step)
    return np.array([statistic(weights + d) - statistic(weights - d) for d in nudges]) / (2 * step)


@pytest.fixture(scope="session")
def slow():
    return SimpleNamespace(
        pair_count=pair_count, wins=wins, delong_variance=delong_variance, slopes=slopes
    )


@pytest.fixture(params=range(4))
def tied(request):
    """Labels, two heavily tied scores, and uneven weights."""
    rng = np.random.default_rng(request.param)
    labels = rng.permutation(np.repeat([1, 0], [17, 26]))
    shared = labels + rng.normal(size=43)
    a, b = np.round(shared + rng.normal(size=(2, 43)))
    return SimpleNamespace(labels=labels, a=a, b=b, weights=rng.lognormal(size=43), rng=rng)
