"""The ROC curve, its area Az, and how uncertain that area is."""

import math
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from rocteach.core import arrays
from rocteach.core.confusion import Confusion
from rocteach.core.display import Displayable, views
from rocteach.core.intervals import Area, Estimate
from rocteach.core.sample import Sample, dot, small_sample_factor, standard_error
from rocteach.core.sweep import pairs_won, sweep_rows, sweep_values
from rocteach.errors import InputError

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class Rows(NamedTuple):
    """The rows behind a curve: their classes, their steps along it, and how they were sampled."""

    truth: np.ndarray
    step: np.ndarray
    sample: Sample


@dataclass(frozen=True, eq=False, repr=False)
class Curve(Displayable):
    """The true and false positives at every threshold. Make one with `roc`.

    Point 0 is (0,0), where nothing is called positive. Point i calls positive every case with
    score ≥ scores[i − 1], or ≤ if `lower`. Tied scores make one diagonal step.
    """

    scores: np.ndarray
    tp: np.ndarray
    fp: np.ndarray
    lower: bool = False
    classes: tuple[str, str] = ("negative", "positive")
    rows: Rows | None = None

    def __repr__(self) -> str:
        return f"Curve(auc={self.auc:.4f}, points={len(self.tp)}, positive={self.classes[1]!r})"

    @property
    def positives(self) -> float:
        """The number of positive cases, a + b, or their total weight."""
        return self.tp.item(-1)

    @property
    def negatives(self) -> float:
        """The number of negative cases, c + d, or their total weight."""
        return self.fp.item(-1)

    @property
    def tpr(self) -> np.ndarray:
        """The true positive rate (C.3) at each point."""
        return self.tp / self.positives

    @property
    def fpr(self) -> np.ndarray:
        """The false positive rate (C.5) at each point."""
        return self.fp / self.negatives

    @property
    def thresholds(self) -> np.ndarray:
        """The threshold at each point. The first is infinite and calls nothing positive."""
        whole = self.scores.dtype.kind in "iu"
        too_big = whole and max(abs(self.scores.item(0)), abs(self.scores.item(-1))) > 2**53
        scores = self.scores.astype(object) if too_big else self.scores
        first = np.array([-math.inf if self.lower else math.inf], np.result_type(scores, 0.0))
        return np.concatenate((first, scores))

    def point(self, index: int) -> Confusion:
        """The confusion matrix at one of the curve's points."""
        tp, fp = self.tp.item(index), self.fp.item(index)
        return Confusion(tp=tp, fn=self.positives - tp, fp=fp, tn=self.negatives - fp)

    def index(self, threshold: float) -> int:
        """The point that a threshold gives."""
        if threshold != threshold:
            raise InputError("The threshold is NaN. Give a number.")
        with np.errstate(over="ignore"):
            return bisect_left(range(len(self.scores)), True, key=partial(self.excludes, threshold))

    def excludes(self, threshold: float, step: int) -> bool:
        """Whether a threshold calls the cases on this step negative."""
        # Floats compare as numpy compares them; Python compares its integers exactly.
        score = self.scores[step] if self.scores.dtype.kind == "f" else self.scores.item(step)
        return bool(score > threshold if self.lower else score < threshold)

    def at(self, threshold: float) -> Confusion:
        """The confusion matrix when every score ≥ threshold is called positive.

        >>> roc([0, 1, 0, 1], [0.2, 0.6, 0.65, 0.9]).at(0.6)
        Confusion(tp=2, fn=0, fp=1, tn=1)
        """
        return self.point(self.index(threshold))

    def blocks(self) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
        """(scores, tp, fp) in stretches, so that sums over a long curve need little memory."""
        size = 1 << 15
        for start in range(0, len(self.scores), size):
            points = slice(start, start + size + 1)
            yield self.scores[start : start + size], self.tp[points], self.fp[points]

    @cached_property
    def auc(self) -> float:
        """Az: the area under the curve, as a sum of trapezoids, from 0 to 1.

        It is the chance that a random positive outscores a random negative, a tie counting half.
        """
        if self.tp[self.fp.searchsorted(0, "right") - 1] == self.positives:
            return 1.0  # exactly, however the weights round
        # Scaling by a power of two is exact, and keeps huge or tiny weights from overflowing.
        scale = 2.0 ** -math.frexp(self.positives)[1]
        twice = math.fsum(
            dot(np.diff(fp), (tp[1:] + tp[:-1]) * scale) for _, tp, fp in self.blocks()
        )
        return min(twice / (2 * self.positives * scale * self.negatives), 1.0)

    def placements(self, tp: np.ndarray, fp: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """At each step: the share of negatives that a positive beats, and of positives ahead.

        Each class's placements average to Az, and their spread is its uncertainty (DeLong 1988).
        """
        return 1 - (fp[1:] + fp[:-1]) / (2 * self.negatives), (tp[1:] + tp[:-1]) / (
            2 * self.positives
        )

    @cached_property
    def sizes(self) -> tuple[float, float]:
        """How many independent cases the positives and the negatives are worth: m and n."""
        if self.rows is None:
            return self.positives, self.negatives
        return self.rows.sample.size(self.rows.truth), self.rows.sample.size(~self.rows.truth)

    def influence(self, of_positives: np.ndarray, of_negatives: np.ndarray) -> np.ndarray:
        """Each unit's influence on a mean of placements, given how far each step's lie from it."""
        assert self.rows is not None, "influences need a curve that was swept with its rows"
        m, n = self.sizes
        pull = np.empty((len(self.scores), 2))
        pull[:, 0] = of_negatives * (small_sample_factor(n) / self.negatives)
        pull[:, 1] = of_positives * (small_sample_factor(m) / self.positives)
        truth, step, sample = self.rows
        return sample.gather(pull.take(2 * step + truth), truth)

    def area_influence(self) -> np.ndarray:
        """Each unit's influence on Az."""
        return self.influence(*(p - self.auc for p in self.placements(self.tp, self.fp)))

    @cached_property
    def area(self) -> Area:
        """Az with DeLong's standard error, which needs two cases of each class."""
        m, n = self.sizes
        if min(m, n) >= 2 and self.auc in (0, 1):
            return Area(self.auc, 0.0, m, n)
        if self.rows is not None and not self.rows.sample.independent:
            return Area(self.auc, standard_error(self.area_influence()), m, n)
        # Independent cases on one step have one influence, so the counts are enough.
        squares = np.zeros(2)
        for _, tp, fp in self.blocks():
            up, across = (p - self.auc for p in self.placements(tp, fp))
            squares += dot(np.diff(tp), up, up), dot(np.diff(fp), across, across)
        variance = dot(squares, np.array([small_sample_factor(k) / k for k in (m, n)]) ** 2)
        return Area(self.auc, math.sqrt(variance), m, n)

    def interval(self, confidence: float = 0.95, method: str = "default") -> Estimate:
        """Az with its confidence interval. `method="delong"` gives the plain Az ± z·SE."""
        return self.area.interval(confidence, method)

    def spaced(self, points: int) -> np.ndarray:
        """About this many points, evenly spaced along the curve, with both ends of any leap."""
        last = len(self.scores)
        if last < points:
            return np.arange(last + 1)
        marks = np.linspace(0, 2, points // 2)[1:-1]
        low, high = np.zeros(len(marks), np.intp), np.full(len(marks), last)
        for _ in range(last.bit_length()):  # every mark's binary search at once
            middle = (low + high) // 2
            past = self.tp[middle] / self.positives + self.fp[middle] / self.negatives >= marks
            low, high = np.where(past, low, middle), np.where(past, middle, high)
        chosen = np.sort(np.concatenate(([0, last], low, high)))
        return chosen[np.diff(chosen, prepend=-1) > 0]

    def through(self, points: np.ndarray) -> "Curve":
        """A lighter curve through only these points, which run in order from first to last."""
        scores = self.scores[points[1:] - 1]
        return replace(self, scores=scores, tp=self.tp[points], fp=self.fp[points], rows=None)

    def thinned(self, points: int) -> "Curve":
        """A lighter curve through about this many of the points."""
        return self.through(self.spaced(points))

    def plot(self, ax: "Axes | None" = None, label: str | None = None) -> "Axes":
        """Draw the curve over the chance diagonal. Pass the returned axes to add another."""
        drawn: Axes = views().plot_curve(self, ax, label)
        return drawn


def curve_of(
    truth: np.ndarray,
    scores: np.ndarray,
    sample: Sample,
    classes: tuple[str, str] = ("negative", "positive"),
    lower: bool = False,
    keep_rows: bool = False,
) -> Curve:
    """The curve of arrays that are already checked. Paired tests need `keep_rows`."""
    if keep_rows or sample.mass is not None or sample.clusters is not None:
        swept = sweep_rows(truth, scores, lower, sample.mass)
    else:
        swept = sweep_values(truth, scores, lower)
    rows = None if swept.step is None else Rows(truth, swept.step, sample)
    return Curve(swept.scores, swept.tp, swept.fp, lower, classes, rows)


def roc(
    labels: ArrayLike,
    scores: ArrayLike,
    positive: Any = None,
    weights: ArrayLike | None = None,
    counts: ArrayLike | None = None,
    lower: bool = False,
) -> Curve:
    """The ROC curve: every distinct score tried as the threshold.

    `positive` names the positive label where that is not evident. `weights` are sampling
    weights, and `counts` say how many cases each row stands for. `lower` declares that a lower
    score means positive.

    >>> curve = roc([0, 1, 0, 1], [0.2, 0.6, 0.65, 0.9])
    >>> curve.fpr.tolist(), curve.tpr.tolist()
    ([0.0, 0.0, 0.5, 0.5, 1.0], [0.0, 0.5, 0.5, 1.0, 1.0])
    """
    truth, classes = arrays.truth_of(labels, positive)
    values = arrays.numbers(scores, "scores", len(truth))
    sample = arrays.sample_of(truth, weights, counts)
    rows = sample.present
    return curve_of(truth[rows], values[rows], sample.take(rows), classes, lower)


def auc(
    labels: ArrayLike,
    scores: ArrayLike,
    positive: Any = None,
    weights: ArrayLike | None = None,
    counts: ArrayLike | None = None,
) -> float:
    """Az (AUC): the chance that a random positive outscores a random negative, a tie counting half.

    1 is perfect and 0.5 is chance. A score that points the wrong way gives less, and is never
    flipped. The arguments are those of `roc`.

    >>> auc(["no", "yes", "no", "yes"], [1, 2, 2, 3])
    0.875
    """
    if weights is not None or counts is not None:
        return roc(labels, scores, positive, weights, counts).auc
    truth, _ = arrays.truth_of(labels, positive)
    return pairs_won(truth, arrays.numbers(scores, "scores", len(truth)))


az = auc
