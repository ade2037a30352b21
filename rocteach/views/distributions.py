"""How each class's scores are spread, binned for drawing."""

import math
from dataclasses import dataclass

import numpy as np

from rocteach.core.curve import Curve


@dataclass(frozen=True, eq=False)
class Histogram:
    """Each class's share of its cases in each bin, on an axis that runs from 0 to 1."""

    edges: np.ndarray
    positives: np.ndarray
    negatives: np.ndarray
    ticks: list[tuple[float, str]]
    span: tuple[float, float] | None  # the scores at the ends; None if each score has its own bar
    clipped: bool = False  # the end bins also hold scores beyond the axis
    margin: float = 0.0  # from a whole-number threshold to the edge of its bar
    log: bool = False  # `span` is in powers of ten

    def position(self, curve: Curve, index: int) -> float:
        """Where on the axis the threshold of one of the curve's points lies."""
        if index == 0 or self.span is None:
            along = index / len(curve.scores)
            return along if curve.lower else 1 - along
        low, high = self.span
        threshold = float(curve.scores[index - 1]) + self.margin
        if self.log:
            threshold = math.log10(threshold) if threshold > 0 else -math.inf
        return min(max((threshold - low) / (high - low), 0), 1)


def histogram(curve: Curve) -> Histogram:
    """A bar for each score where there are few, and equal bins where there are many."""
    rising = slice(None, None, 1 if curve.lower else -1)
    steps = len(curve.scores)
    whole = steps <= 200 and np.all(curve.scores == np.floor(curve.scores))
    low, high, clipped, log = _span(curve) if steps > 12 else (0.0, 0.0, False, False)
    if whole and steps <= 12:
        least, most = float(curve.scores.min()), float(curve.scores.max())
        if steps <= most - least < 40:  # side by side, the bars would hide the gaps between them
            low, high = least, most
    if not high > low:
        light = curve.thinned(13)
        edges = np.linspace(0, 1, len(light.scores) + 1)
        names = [f"{float(score):.{3 if steps > 6 else 6}g}" for score in light.scores[rising]]
        ticks = list(zip(((edges[1:] + edges[:-1]) / 2).tolist(), names, strict=True))
        every = 2 if sum(map(len, names)) > 36 else 1
        return Histogram(
            edges, np.diff(light.tpr)[rising], np.diff(light.fpr)[rising], ticks[::every], None
        )
    bins, margin = int(np.clip(2 * np.sqrt(min(curve.area.smaller, steps)), 20, 40)), 0.0
    if whole and not log and max(-low, high) < 1e9:
        # Bins must hold equally many whole numbers, or some would stand taller for no reason.
        low, high = np.floor(low), np.ceil(high)
        width = np.ceil((high - low + 1) / 40)
        bins, margin = int(np.ceil((high - low + 1) / width)), 0.5 if curve.lower else -0.5
        low, high = float(low - 0.5), float(low - 0.5 + bins * width)
    edges = np.linspace(0, 1, bins + 1)
    inner = low * (1 - edges[1:-1]) + high * edges[1:-1]
    cuts = [curve.index(cut) for cut in (10**inner if log else inner).tolist()]
    points = np.array([0, *cuts[rising], steps])
    positives, negatives = (
        (np.diff(total[points]) / total[-1])[rising] for total in (curve.tp, curve.fp)
    )
    ticks = (_log_ticks if log else _ticks)(low, high)
    return Histogram(edges, positives, negatives, ticks, (low, high), clipped, margin, log)


def _span(curve: Curve) -> tuple[float, float, bool, bool]:
    """The ends of the axis, whether any score lies beyond them, and whether they are logarithms.

    Far, infinite or very skewed scores would otherwise squash all the others into one bar.
    """
    light = curve.thinned(400)
    scores = np.sort(np.append(light.scores, curve.scores[0]).astype(float))
    finite = scores[np.abs(scores) < 1e300]
    if not len(finite):
        return 0.0, 0.0, False, False
    if finite[0] >= 0 and finite[-1] <= 1 and finite[-1] - finite[0] > 0.5:
        return 0.0, 1.0, len(finite) < len(scores), False
    lowish, middle, highish = np.quantile(finite, [0.05, 0.5, 0.95]).tolist()
    log = lowish > 0 and highish - middle > 4 * (middle - lowish) and highish > 10 * lowish
    if log:
        finite, lowish, highish = np.log10(finite[finite > 0]), np.log10(lowish), np.log10(highish)
    reach = highish - lowish
    low, high = max(finite.item(0), lowish - reach), min(finite.item(-1), highish + reach)
    clipped = len(finite) < len(scores) or low > finite[0] or high < finite[-1]
    return float(low), float(high), bool(clipped), log


def _log_ticks(low: float, high: float) -> list[tuple[float, str]]:
    factors = (1, 2, 5) if high - low < 2.5 else (1,)
    powers = range(math.floor(low), math.ceil(high) + 1, math.ceil((high - low) / 6))
    marks = ((math.log10(f) + power, f"{f * 10.0**power:g}") for power in powers for f in factors)
    return [((at - low) / (high - low), name) for at, name in marks if low <= at <= high]


def _ticks(low: float, high: float) -> list[tuple[float, str]]:
    rough = (high - low) / 5
    power = 10 ** np.floor(np.log10(rough))
    step = next(power * factor for factor in (1, 2, 5, 10, 20) if power * factor >= rough * 0.999)
    values = np.arange(np.ceil(low / step), np.floor(high / step + 1e-9) + 1) * step
    names = [f"{value:z.10g}".replace("-", "−") for value in values]
    ticks = list(zip(((values - low) / (high - low)).tolist(), names, strict=True))
    return ticks[:: 2 if max(map(len, names), default=0) > 7 else 1]
