"""The binormal curve, fitted to the ranks by maximum likelihood (Dorfman and Alf 1969).

It assumes only that some rescaling of the scores makes both classes normal. Each cut-off t then
gives FPR = Φ(t) and TPR = Φ(a + b·t), and the cut-offs are fitted along with a and b.
"""

import math
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from rocteach.stats.areas import Steps
from rocteach.stats.fitting import Tallies, climb
from rocteach.stats.intervals import Estimate
from rocteach.stats.sums import dot

CATEGORIES = 200  # a curve with more corners than this is fitted through this many of them
_TRIFLE = 0.001  # of an area


@dataclass(frozen=True)
class SmoothCurve:
    """TPR = Φ(a + b·Φ⁻¹(FPR)), and its area, Φ(a / √(1 + b²))."""

    a: float
    b: float
    auc: Estimate
    misfits: bool  # whether the cases themselves tell against that area


def smooth_curve(steps: Steps, confidence: float, method: str) -> SmoothCurve | None:
    """The fit, or None for degenerate data, which a limit of the model fits best."""
    from scipy.special import ndtr

    points = _corners(steps.tp, steps.fp)
    if _degenerate(steps.tp[points], steps.fp[points]):
        return None
    tallies = Tallies(steps, points)
    cases = tallies.cases
    if (top := climb(partial(_likelihood, cases), _start(cases, steps.area.value))) is None:
        return None
    parameters, covariance = top
    a, b = parameters[:2].tolist()
    root = math.hypot(1, b)
    gradient = np.zeros(len(parameters))  # of Az
    gradient[:2] = _density(a / root) * np.array([1 / root, -a * b / root**3])
    shares, slopes, _ = _model(parameters)
    of_case = (slopes @ (covariance @ gradient)).reshape(-1, 2) / shares
    expected = _expected_information(cases, shares, slopes)
    se, degrees = tallies.error(dot(gradient, np.linalg.solve(expected, gradient)), of_case, method)
    area = replace(steps.area, value=float(ndtr(a / root)), se=se, degrees=degrees)
    return SmoothCurve(a, b, area.interval(confidence, method), _misfits(steps, area.value))


def _misfits(steps: Steps, az: float) -> bool:
    """Whether an area lies outside the empirical one's interval, however the ties were broken."""
    tied = dot(np.diff(steps.tp) / steps.tp[-1], np.diff(steps.fp) / steps.fp[-1])
    own, slack = steps.area.interval(), max(tied / 2, _TRIFLE)
    return az < own.low - slack or az > own.high + slack


def _corners(tp: np.ndarray, fp: np.ndarray) -> np.ndarray:
    """The points that bound the categories. A run of one class loses nothing by being merged."""
    up, across = tp[1:] != tp[:-1], fp[1:] != fp[:-1]
    turns = (up[1:] | up[:-1]) & (across[1:] | across[:-1])
    corners = np.flatnonzero(np.concatenate(([True], turns, [True])))
    count = min(len(corners), CATEGORIES + 1)
    kept: np.ndarray = corners[np.linspace(0, len(corners) - 1, count).round().astype(np.intp)]
    return kept


def _degenerate(tp: np.ndarray, fp: np.ndarray) -> bool:
    """Whether one level or upright line, with the square's edges, passes through every point."""
    return any(
        len(np.unique(other[(one > 0) & (one < one[-1])])) < 2
        for one, other in ((tp, fp), (fp, tp))
    )


def _start(cases: np.ndarray, az: float) -> np.ndarray:
    """Equal spreads with the curve's own area, and cut-offs that call as many cases positive."""
    from scipy.special import ndtr, ndtri

    a, grid = math.sqrt(2) * ndtri(np.clip(az, 1e-9, 1 - 1e-9)), np.linspace(-16, 16, 3201)
    passed = (cases / cases.sum(axis=0)).sum(axis=1).cumsum()[:-1]
    return np.concatenate(([a, 1], np.interp(passed, ndtr(grid) + ndtr(a + grid), grid)))


def _likelihood(cases: np.ndarray, parameters: np.ndarray) -> tuple[float, np.ndarray, np.ndarray]:
    """The log-likelihood of (a, b, cut-offs...), with its gradient and its information."""
    a, b, cuts = parameters[0], parameters[1], parameters[2:]
    if b <= 0 or np.diff(cuts).min() <= 0:
        return -math.inf, parameters, parameters
    shares, slopes, moves = _model(parameters)
    deviates = np.column_stack((cuts, a + b * cuts))
    pull = -np.diff(cases / shares, axis=0) * _density(deviates)  # the gradient in each deviate
    information = _squares(slopes / shares.reshape(-1, 1), cases) + _squares(moves, pull * deviates)
    information[1, 2:] -= pull[:, 1]
    information[2:, 1] -= pull[:, 1]
    try:
        np.linalg.cholesky(information)
    except np.linalg.LinAlgError:  # far from the top it may not point uphill, and this always does
        information = _expected_information(cases, shares, slopes)
    return float(np.sum(cases * np.log(shares))), pull.ravel() @ moves, information


def _expected_information(cases: np.ndarray, shares: np.ndarray, slopes: np.ndarray) -> np.ndarray:
    return _squares(slopes, cases.sum(axis=0) / shares)


def _squares(rows: np.ndarray, weights: np.ndarray) -> np.ndarray:
    total: np.ndarray = (rows.T * weights.ravel()) @ rows
    return total


def _model(parameters: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The share of a class at each [category, class], and the derivatives of each share.

    Last come the derivatives of the normal deviate at each [cut-off, class].
    """
    from scipy.special import ndtr

    a, b, cuts = parameters[0], parameters[1], parameters[2:]
    deviates = np.column_stack((cuts, a + b * cuts))
    edges = np.pad(deviates, ((1, 1), (0, 0)), constant_values=(-math.inf, math.inf))
    # Subtracting within the nearer tail keeps a tiny share exact.
    shares = np.where(edges[:-1] > 0, -np.diff(ndtr(-edges), axis=0), np.diff(ndtr(edges), axis=0))
    moves, each = np.zeros((len(cuts), 2, len(parameters))), np.arange(len(cuts))
    moves[:, 1, 0], moves[:, 1, 1], moves[each, :, each + 2] = 1, cuts, (1, b)
    slopes = np.diff(moves * _density(deviates)[..., None], axis=0, prepend=0, append=0)
    rows = -1, len(parameters)
    return np.maximum(shares, 1e-250), slopes.reshape(rows), moves.reshape(rows)


def _density(x: np.ndarray | float) -> np.ndarray:
    return np.asarray(np.exp(-np.square(x) / 2) / math.sqrt(2 * math.pi))
