"""The ROC curve and its area, Az."""

import math
from bisect import bisect_left
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from rocteach import arrays
from rocteach.core.confusion import Confusion
from rocteach.core.sweep import gaps, in_rank_order, pairs_won, sweep
from rocteach.display import Displayable
from rocteach.errors import InputError
from rocteach.stats.areas import Area, area_of
from rocteach.stats.intervals import Estimate
from rocteach.stats.sample import Sample
from rocteach.stats.sums import dot
from rocteach.stats.thinning import spaced

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from rocteach.views.blocks import Block


def auc(
    labels: ArrayLike,
    scores: ArrayLike,
    positive: Any = None,
    weights: ArrayLike | None = None,
    counts: ArrayLike | None = None,
) -> float:
    """Az (AUC): the chance that a random positive outscores a random negative, a tie counting half.

    1 is perfect and 0.5 is chance. A score that points the wrong way gives less, and is never
    flipped. The arguments are as for `roc`. Without weights or counts the pairs are counted
    directly, which is quicker than building the curve and gives the same area.

    >>> auc(["no", "yes", "no", "yes"], [1, 2, 2, 3])
    0.875
    """
    if weights is not None or counts is not None:
        return roc(labels, scores, positive, weights, counts).auc
    truth, _ = arrays.truth_of(labels, positive)
    return pairs_won(truth, arrays.numbers(scores, "scores", len(truth)))


az = auc


def roc(
    labels: ArrayLike,
    scores: ArrayLike,
    positive: Any = None,
    weights: ArrayLike | None = None,
    counts: ArrayLike | None = None,
    lower: bool = False,
) -> "Curve":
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
    sample: Sample = field(default_factory=Sample)  # the rows' counts, weights and clusters
    cells: np.ndarray | None = None  # where each row went: twice its step, plus 1 if it is positive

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

    @cached_property
    def auc(self) -> float:
        """Az: the area under the curve, as a sum of trapezoids, from 0 to 1."""
        if self.tp[self.fp.searchsorted(0, "right") - 1] == self.positives:
            return 1.0  # it reaches the top left corner, so no rounding of weights may spoil that
        # Scaling by a power of two is exact, and keeps huge or tiny weights from overflowing.
        scale = 2.0 ** -math.frexp(self.negatives)[1]
        widths = np.diff(self.fp) * scale
        area = (dot(widths, self.tp[:-1]) + dot(widths, self.tp[1:])) / 2
        return min(area / (self.negatives * scale * self.positives), 1.0)

    @cached_property
    def area(self) -> Area:
        """Az with its standard error."""
        return area_of(self.auc, self.tp, self.fp, self.cells, self.sample)

    def interval(self, confidence: float = 0.95, method: str = "default") -> Estimate:
        """Az with its confidence interval. `method="delong"` gives the plain Az ± z·SE."""
        return self.area.interval(confidence, method)

    def through(self, points: np.ndarray) -> "Curve":
        """A lighter curve, for drawing, through only these points, from the first to the last."""
        scores = self.scores[points[1:] - 1]
        return Curve(scores, self.tp[points], self.fp[points], self.lower, self.classes)

    def thinned(self, points: int) -> "Curve":
        """A lighter curve, for drawing, through about this many of the points."""
        return self.through(spaced(self.tp, self.fp, points))

    def plot(self, ax: "Axes | None" = None, label: str | None = None) -> "Axes":
        """Draw the curve over the chance diagonal. Pass the returned axes to add another."""
        from rocteach.views.single_curve import plot_curve

        return plot_curve(self, ax, label)

    def view(self, rich: bool) -> "Block":
        from rocteach.views.single_curve import curve_view

        return curve_view(self, rich)


def curve_of(
    truth: np.ndarray,
    scores: np.ndarray,
    sample: Sample,
    classes: tuple[str, str] = ("negative", "positive"),
    lower: bool = False,
    keep_rows: bool = False,
) -> Curve:
    """The curve of arrays that are already checked.

    Paired tests need `keep_rows`, to know where each row went. So do weights and clusters.
    """
    if not keep_rows and sample.mass is None and sample.clusters is None:
        return Curve(*sweep(*in_rank_order(truth, scores, lower)), lower, classes)
    order = scores.argsort()[:: 1 if lower else -1]
    truth, ranked = truth[order], scores[order]
    swept = sweep(truth, ranked, None if sample.mass is None else sample.mass[order])
    if not keep_rows and sample.independent:
        return Curve(*swept, lower, classes)
    cells = np.empty(len(order), np.intp)
    cells[order] = 2 * (gaps(ranked)[:-1].cumsum() - 1) + truth
    return Curve(*swept, lower, classes, sample, cells)
