"""Several classes: each against the rest, the macro mean, and Hand and Till's measure."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from rocteach.core.curve import Curve, curve_of
from rocteach.core.intervals import Area
from rocteach.core.sample import Sample, small_sample_factor, standard_error, tally
from rocteach.core.sweep import each


@dataclass(frozen=True, eq=False)
class OneVsRest:
    """Classes with no cases have None for a curve and an area, and are left out of the means."""

    curves: list[Curve | None]  # thinned for drawing
    areas: list[Area | None]
    macro: Area
    influence: np.ndarray  # on the macro mean
    hand_till: Area


def one_vs_rest(
    truth: np.ndarray,
    scores: Sequence[np.ndarray],
    sample: Sample,
    classes: Sequence[str],
    lower: bool = False,
) -> OneVsRest:
    """Each class's own score tried against all the other classes. Two classes must have cases.

    The macro mean gives each class's area equal say. Hand and Till (2001) average over pairs of
    classes, which is the same as weighing the classes within "the rest" equally.
    """
    totals = tally(truth, sample.mass, len(classes))
    present = np.flatnonzero(totals)
    share = 1 / totals[truth]
    balanced = share if sample.mass is None else share * sample.mass

    def against_rest(k: int) -> tuple[Curve, Area, np.ndarray, np.ndarray]:
        names = "the rest", classes[k]
        curve = curve_of(truth == k, scores[k], sample, names, lower, keep_rows=True)
        assert curve.rows is not None
        cell = 2 * curve.rows.step + curve.rows.truth
        rest = np.append(0, tally(cell, balanced, 2 * len(curve.scores))[::2].cumsum())
        beats, beaten_by = Curve(curve.scores, curve.tp, rest).placements(curve.tp, rest)
        placement = np.column_stack((beaten_by / (len(present) - 1), beats)).take(cell)
        light = curve.thinned(600 if len(present) <= 30 else 60)
        return light, curve.area, curve.area_influence(), placement

    curves: list[Curve | None] = [None] * len(classes)
    areas: list[Area | None] = [None] * len(classes)
    influence, placements = np.zeros(1), np.zeros(len(truth))
    for start in range(0, len(present), 8):  # a few at a time, or memory would grow with classes
        some = present[start : start + 8].tolist()
        for k, found in zip(some, each(against_rest, some, 4 * len(truth)), strict=True):
            curves[k], areas[k] = found[:2]
            influence = influence + found[2] / len(present)
            placements += found[3] / len(present)

    defined = [area for area in areas if area is not None]
    # The size of each of two equal classes that would pin down one area as well.
    size = len(defined) ** 2 / sum(2 / area.m for area in defined)
    macro = math.fsum(area.value for area in defined) / len(defined)
    means = tally(truth, placements * balanced, len(classes))
    factors = np.array([small_sample_factor(area.m) if area else 0 for area in areas])
    paired = sample.gather((placements - means[truth]) * share * factors[truth], truth)

    def mean_area(value: float, influence: np.ndarray) -> Area:
        if macro in (0, 1):  # exactly, however the sums round
            value, influence = macro, influence * 0
        return Area(value, standard_error(influence), size, size)

    # Each pair's area was counted twice: once from its positives and once from its negatives.
    hand_till = mean_area(float(means.sum()) / 2, paired)
    return OneVsRest(curves, areas, mean_area(macro, influence), influence, hand_till)


def predictions(scores: Sequence[np.ndarray], lower: bool = False) -> np.ndarray:
    """Each case's class with the highest score. In a tie, the earlier class is predicted."""
    best, predicted = scores[0], np.zeros(len(scores[0]), np.intp)
    for k, column in enumerate(scores[1:], start=1):
        better = column < best if lower else column > best
        best, predicted[better] = np.where(better, column, best), k
    return predicted


def confusion_table(
    truth: np.ndarray, predicted: np.ndarray, classes: int, mass: np.ndarray | None = None
) -> np.ndarray:
    """The S×S confusion matrix, with the truth in rows."""
    cell = truth.astype(np.intp) * classes + predicted
    return tally(cell, mass, classes * classes).reshape(classes, classes)
