"""How far probabilities are from honest, in three numbers: slope, intercept and O/E."""

import math

import numpy as np

from rocteach.stats.areas import Steps
from rocteach.stats.fitting import Tallies, climb
from rocteach.stats.intervals import Estimate, critical_t, logit

CLIP = 1e-6  # a probability of exactly 0 or 1 has no logit, so it is moved this far inward
_EXACT = 50_000  # more distinct scores than this are pooled into at most as many narrow bins
_OUTCOME = np.array([0.0, 1.0])


def recalibration(
    scores: np.ndarray, steps: Steps, expected: float, confidence: float, method: str
) -> tuple[Estimate, Estimate, Estimate]:
    """The slope, the intercept with the slope held at 1, and observed over expected positives.

    The first two come from logistic regression of the outcome on the logit of the score (Cox
    1958). `scores` are a curve's, highest first, and `expected` is their mean over the cases.
    """
    points = _cuts(scores)
    tallies = Tallies(steps, points)
    p = scores[(points[:-1] + points[1:] - 1) // 2].astype(float)
    x, observed = _logits(p), tallies.cases[:, 1].sum() / tallies.size

    def estimate(value: float, variance: float, of_case: np.ndarray, terms: int = 1) -> Estimate:
        se, degrees = tallies.error(variance, of_case, method, terms)
        reach = critical_t(confidence, degrees) * se
        return Estimate(value, value - reach, value + reach, se)

    slope = intercept = ratio = Estimate(math.nan)
    if not 0 < observed < 1:  # one class weighs nothing beside the other
        return slope, intercept, ratio
    centred = x - np.average(x, weights=tallies.cases.sum(axis=1))
    negatives, positives = (x[of_class > 0] for of_class in tallies.cases.T)
    # Where the classes do not overlap, a steeper slope always fits better.
    if negatives.max() > positives.min() and positives.max() > negatives.min():
        terms = np.array([np.ones(len(x)), centred])
        if fit := _logistic(tallies, terms, np.zeros(len(x)), [logit(observed), 0]):
            slope = estimate(*fit, terms=2)
    if fit := _logistic(tallies, np.ones((1, len(x))), x, [logit(observed) - x[0] + centred[0]]):
        intercept = estimate(*fit)
    if expected > 0:
        of_case = (_OUTCOME / observed - p[:, None] / expected) / tallies.size
        variance = (1 - observed) / (observed * tallies.size)
        log = estimate(math.log(observed / expected), variance, of_case)
        ratio = Estimate(*(math.exp(min(end, 700)) for end in (log.value, log.low, log.high)))
    return slope, intercept, ratio


def _logits(p: np.ndarray) -> np.ndarray:
    inside = np.where(p == 0, CLIP, np.where(p == 1, 1 - CLIP, p))
    logits: np.ndarray = np.log(inside) - np.log1p(-inside)
    return logits


def _cuts(scores: np.ndarray) -> np.ndarray:
    """The curve's points that bound each bin. Bins are narrow in both rank and logit."""
    last = len(scores)
    if last <= _EXACT:
        return np.arange(last + 1)
    # The two ends stand alone, since either may be clipped.
    lowest, highest = _logits(scores[[-2, 1]].astype(float))
    grid = np.linspace(lowest, highest, _EXACT // 4)
    edges = np.exp(-np.logaddexp(0, -grid)).astype(scores.dtype)
    kept = np.zeros(last + 1, bool)
    kept[last - scores[::-1].searchsorted(edges)] = True
    kept[:: -(-last // (_EXACT // 4))] = kept[:2] = kept[-2:] = True
    return np.flatnonzero(kept)


def _logistic(
    tallies: Tallies, terms: np.ndarray, offset: np.ndarray, start: list[float]
) -> tuple[float, float, np.ndarray] | None:
    """The last term's coefficient, its variance, and each case's influence on it."""
    positives, cases = tallies.cases[:, 1], tallies.cases.sum(axis=1)

    def fitted(coefficients: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The log odds, and the log of the chance of being negative."""
        odds = offset + np.einsum("i,ik->k", coefficients, terms)
        return odds, -np.maximum(odds, 0) - np.log1p(np.exp(-abs(odds)))

    def likelihood(coefficients: np.ndarray) -> tuple[float, np.ndarray, np.ndarray]:
        odds, log_rest = fitted(coefficients)
        p = np.exp(odds + log_rest)
        return (
            float(np.sum(positives * odds + cases * log_rest)),
            np.einsum("ik,k->i", terms, positives - cases * p),
            np.einsum("ik,jk->ij", terms * (cases * p * np.exp(log_rest)), terms),
        )

    if (top := climb(likelihood, np.array(start))) is None:
        return None
    coefficients, covariance = top
    residuals = _OUTCOME - np.exp(np.add(*fitted(coefficients)))[:, None]
    of_case = residuals * np.einsum("i,ik->k", covariance[-1], terms)[:, None]
    return coefficients.item(-1), covariance.item(-1), of_case
