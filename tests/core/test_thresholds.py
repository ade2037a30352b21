"""Each rule against trying every point in exact fractions. `min` and `max` keep the first tie."""

from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest

from rocteach import roc
from rocteach.core import thresholds


@pytest.fixture(scope="module", params=[None, 0.1], ids=["plain", "weights that round"])
def curves(request):
    """Small curves full of equally good points, each with its exact (tp, fp)."""
    rng, found = np.random.default_rng(0), []
    for _ in range(120):
        labels = np.repeat([1, 0], rng.choice([1, 3, 5, 10], 2))
        scores = rng.integers(0, 9, len(labels)) + labels * rng.integers(-2, 3)
        calls = [scores >= t for t in (np.inf, *np.unique(scores)[::-1])]
        exact = [tuple(Fraction(int(c[labels == k].sum())) for k in (1, 0)) for c in calls]
        weights = request.param and np.full(len(labels), request.param)
        found.append((roc(labels, scores, weights=weights), exact))
    return found


def test_youden(curves):
    for curve, points in curves:
        m, n = points[-1]
        gains = [tp / m - fp / n for tp, fp in points]
        assert thresholds.youden(curve) == gains.index(max(gains[1:]), 1)


@pytest.mark.parametrize("ratio", ["1/10", "1/3", "1", "3"])
@pytest.mark.parametrize("prevalence", [None, Fraction(1, 10), Fraction(1, 2)])
def test_cheapest(curves, ratio, prevalence):
    price = Fraction(ratio)
    for curve, points in curves:
        m, n = points[-1]
        p = prevalence or m / (m + n)
        costs = [price * p * (1 - tp / m) + (1 - p) * fp / n for tp, fp in points]
        found = thresholds.cheapest(curve, float(price), prevalence and float(prevalence))
        assert found == costs.index(min(costs))


@pytest.mark.parametrize("least", ["0.1", "0.6", "0.7", "0.8", "0.9", "1"])
def test_least_sensitivity_and_specificity(curves, least):
    for curve, points in curves:
        m, n = points[-1]
        sensitive = [point for point in points if point[0] / m >= Fraction(least)]
        specific = [point for point in points if 1 - point[1] / n >= Fraction(least)]
        found = thresholds.with_sensitivity(curve, float(least))
        assert points[found] == min(sensitive, key=lambda point: point[1])
        found = thresholds.with_specificity(curve, float(least))
        assert points[found] == max(specific, key=lambda point: point[0])


def test_the_hull_has_the_points_that_no_chord_reaches(curves):
    for curve, points in curves:
        hidden = set()
        for (_, (y0, x0)), (k, (y, x)), (_, (y1, x1)) in combinations(enumerate(points), 3):
            if (y - y0) * (x1 - x0) <= (x - x0) * (y1 - y0):
                hidden.add(k)
        assert thresholds.convex_hull(curve).tolist() == sorted(set(range(len(points))) - hidden)
