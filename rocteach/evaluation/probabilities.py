"""Beyond ranking: precision and recall, and for probabilities, calibration and net benefit."""

import math
from itertools import pairwise

import numpy as np

from rocteach.core.curve import Curve
from rocteach.core.intervals import Estimate, wilson
from rocteach.core.sample import dot


def average_precision(curve: Curve) -> float:
    """The mean of the precisions at each threshold, weighted by the recall gained there."""
    parts = (dot(np.diff(tp), tp[1:] / (tp[1:] + fp[1:])) for _, tp, fp in curve.blocks())
    return math.fsum(parts) / curve.positives


def precision_recall(curve: Curve, points: int = 1000) -> tuple[np.ndarray, np.ndarray]:
    """Recall and precision along the curve. The first precision is repeated at recall 0."""
    light = curve.thinned(points)
    precision = light.tp[1:] / (light.tp[1:] + light.fp[1:])
    return light.tpr, np.append(precision[0], precision)


def is_probability(curve: Curve) -> bool:
    """Whether the scores can be read as the chance of being positive. Hard 0s and 1s are not."""
    within = curve.scores[-1] >= 0 and curve.scores[0] <= 1
    return bool(not curve.lower and within and len(curve.scores) > 2)


def brier(curve: Curve) -> float:
    """The mean squared gap between probability and outcome. 0 is perfect."""
    parts = (
        dot(np.diff(tp), (1 - p) ** 2) + dot(np.diff(fp), p**2)
        for scores, tp, fp in curve.blocks()
        for p in [scores.astype(float)]
    )
    return math.fsum(parts) / (curve.positives + curve.negatives)


def calibration(curve: Curve, confidence: float | None) -> list[tuple[float, Estimate]]:
    """(mean probability, share positive) in up to ten bins of about equal size."""
    points = curve.spaced(4000)
    called = curve.tp[points] + curve.fp[points]
    bins = int(np.clip(sum(curve.sizes) // 25, 3, 10))
    cuts = points[called.searchsorted(called[-1] * np.arange(1, bins) / bins)]
    found = []
    for first, last in pairwise(sorted({0, *cuts.tolist(), len(curve.scores)})):
        tp, fp = curve.tp[first : last + 1], curve.fp[first : last + 1]
        positives, cases = float(tp[-1] - tp[0]), float(tp[-1] - tp[0] + fp[-1] - fp[0])
        mean = sum(dot(curve.scores[first:last], np.diff(total)) for total in (tp, fp)) / cases
        rate = positives / cases
        found.append((mean, wilson(rate, cases, confidence) if confidence else Estimate(rate)))
    return found[::-1]


def net_benefit(curve: Curve, risks: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """True positives per case, less false ones priced at each risk's odds (Vickers and Elkin 2006).

    Returns the model's net benefit, and that of calling every case positive.
    """
    points = [curve.index(risk) for risk in risks.tolist()]
    odds, cases = risks / (1 - risks), curve.positives + curve.negatives
    everyone = (curve.positives - odds * curve.negatives) / cases
    return (curve.tp[points] - odds * curve.fp[points]) / cases, everyone
