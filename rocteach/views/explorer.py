"""The threshold explorer. Its script looks up the counts that are found here, and divides them."""

import json
import zlib
from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from rocteach.core.curve import Curve
from rocteach.core.thresholds import youden
from rocteach.evaluation.cut_off import CutOff
from rocteach.stats.thinning import spaced
from rocteach.views.blocks import Block
from rocteach.views.distributions import Histogram, histogram
from rocteach.views.equations import EQUATIONS, LETTERS
from rocteach.views.markup import templates
from rocteach.views.names import labels
from rocteach.wording import amount, class_words, decimal, printable

MOST_SCORES = 20_000  # a page holds the counts at this many distinct scores, and beyond it at stops
MOST_MODELS = 12
_STOPS = 400  # along one curve; with many models each has fewer


@dataclass(frozen=True)
class Explorer(Block):
    """A frame is one model at one threshold: its two panels as SVG, and its texts."""

    caption: str
    classes: list[str]
    rates: list[str]
    way_back: str  # the words on the button that returns to the first threshold
    models: list[str]
    packed: list[list[str]] = field(repr=False)  # for the script: see `Explored.packed`
    first: dict[str, Any] = field(repr=False)  # the frame to show until the script runs
    printed: list[dict[str, Any]] = field(repr=False)  # the frames that paper shows

    def __str__(self) -> str:
        return "[Threshold explorer]"


@dataclass(frozen=True)
class Explored:
    """One model's curve, and the threshold to start from and return to."""

    curve: Curve
    start: CutOff

    @cached_property
    def home(self) -> int:
        return self.start.point_on(self.curve)

    @cached_property
    def bins(self) -> Histogram:
        return histogram(self.curve)

    def cut_off(self, index: int) -> CutOff:
        """A point's threshold. The first one stays as it was stated, which need not be a score."""
        return self.start if index == self.home else CutOff.at(self.curve, index, self.start.score)

    def place(self, index: int) -> float:
        """Where a point's threshold lies on the score axis, as a percentage."""
        return round(100 * self.bins.position(self.curve, index), 2)

    def stops(self, about: int) -> list[int]:
        """The points that the slider visits: evenly along the curve, and densely at its ends."""
        curve, last = self.curve, len(self.curve.scores)
        along = spaced(curve.tp, curve.fp, 2 * about)
        if last >= 2 * about:  # these come in neighbouring pairs, which only a leap needs
            leaps = np.diff(curve.tp[along] / curve.positives + curve.fp[along] / curve.negatives)
            along = along[np.append((np.diff(along) > 1) | (leaps > 1 / about), True)]
        strict, lenient = (np.geomspace(1, last, about // n).round().astype(int) for n in (4, 12))
        return sorted({0, self.home, *along.tolist(), *strict.tolist(), *(last - lenient).tolist()})

    def panels(self, index: int, label: str) -> list[str]:
        """The histogram and the ROC square at a point. Places are percentages from the top left."""
        curve, bins, light = self.curve, self.bins, self.curve.thinned(240)
        tallest = max(bins.positives.max(), bins.negatives.max())
        draw: Any = templates().get_template("explorer.svg.j2").module
        at, home = (curve.point(i) for i in (index, self.home))
        scores = draw.scores(
            f"{label} (log scale)" if bins.log else label,
            labels(class_words(curve.classes), 15),
            [_bars(bins, -bins.negatives / tallest), _bars(bins, bins.positives / tallest)],
            [(round(100 * place, 2), text) for place, text in bins.ticks],
            curve.lower,
            self.place(index),
            self.place(self.home),
        )
        line = " ".join(map(_in_square, light.fpr, light.tpr))
        square = draw.square(line, _in_square(at.fpr, at.tpr), _in_square(home.fpr, home.tpr))
        return [str(scores).strip(), str(square).strip()]

    def frame(self, index: int, label: str) -> dict[str, Any]:
        matrix, cut_off = self.curve.point(index), self.cut_off(index)
        return {
            "panels": self.panels(index, label),
            "threshold": cut_off.digits,
            "is_home": index == self.home,
            "rule": printable(cut_off),
            "counts": [amount(getattr(matrix, cell)) for cell in LETTERS],
            "rates": [decimal(getattr(matrix, rate)) for rate in EQUATIONS],
        }

    def packed(self, label: str, stops: list[int], exact: bool) -> list[str]:
        """What the script needs: the counts at every score if `exact`, and else at the stops."""
        curve, texts = self.curve, [self.cut_off(index).digits for index in stops]
        held = curve if exact else curve.through(np.array(stops))
        scores = held.scores if exact else [float(text) for text in texts[1:]]
        about = {
            "name": printable(self.start.score),
            "sign": -1 if curve.lower else 1,
            "exact": exact,
            "float32": bool(curve.scores.dtype == np.float32),
            "strictest": str(float(curve.scores[0])).replace("inf", "Infinity"),
            "home": stops.index(self.home),
            "points": stops if exact else list(range(len(stops))),
            "thresholds": texts,
            "places": [self.place(index) for index in stops],
            "panels": "".join(self.panels(self.home, label)),
        }
        # Most steps hold one class, so what the two share is nearly always 0, and takes no room.
        up, across = (np.diff(total).astype(float) for total in (held.tp, held.fp))
        steps = [_rounded(up - across), _rounded(np.minimum(up, across))]
        # Like bytes compress best side by side, so the numbers go one byte of each at a time.
        planes = np.array([scores, *steps], "<f8").reshape(-1, 1).view(np.uint8).T
        return [_deflated(json.dumps(about).encode()), _deflated(planes.tobytes())]


def explorer(
    curve: Curve, name: str = "score", start: int | None = None, caption: str = ""
) -> Explorer:
    """A curve to drag a threshold along, starting at one of its points (Youden's by default)."""
    model = Explored(curve, CutOff.at(curve, youden(curve) if start is None else start, name))
    caption = caption or f"What the threshold on {printable(name)} does."
    return explorer_of([model], caption, "Back to the start")


def explorer_of(models: Sequence[Explored], caption: str, way_back: str) -> Explorer:
    """An explorer with a choice of models. It opens on the first."""
    models = models[:MOST_MODELS]
    names = labels([model.start.score for model in models], 36)
    stops = [model.stops(min(_STOPS, 3 * _STOPS // len(models))) for model in models]
    first, exact = models[0], _held_whole([model.curve for model in models])
    frames = {index: first.frame(index, names[0]) for index in _printed(first, stops[0])}
    return Explorer(
        caption,
        [printable(name) for name in class_words(first.curve.classes)],
        [f"{number} {title.split(' (')[0]}" for number, title, _ in EQUATIONS.values()],
        way_back,
        [printable(model.start.score) for model in models],
        list(map(Explored.packed, models, names, stops, exact)),
        frames[first.home],
        list(frames.values()),
    )


def _held_whole(curves: Sequence[Curve]) -> list[bool]:
    """Which curves a page has room for, first come first served, and a browser's numbers hold."""
    room, whole = MOST_SCORES, []
    for curve in curves:
        kind, ends = curve.scores.dtype, curve.scores[[0, -1]].tolist()
        same = kind in (np.float32, np.float64) if kind.kind == "f" else max(map(abs, ends)) < 2**53
        whole.append(bool(same and len(curve.scores) <= room))
        room -= len(curve.scores) if whole[-1] else 0
    return whole


def _printed(model: Explored, stops: list[int]) -> list[int]:
    """The first point, with a stricter and a more lenient one where the curve has them."""
    curve, at = model.curve, stops.index(model.home)
    along = curve.tp[stops] / curve.positives + curve.fp[stops] / curve.negatives
    aims = along[at] * 0.55, along[at] * 0.6 + 0.8
    strict, lenient = (int(np.abs(along - aim).argmin()) for aim in aims)
    chosen = {min(strict, max(at - 1, 0)), at, min(max(lenient, at + 1), len(stops) - 1)}
    spare = [i for i in (at + 2, at - 2) if 0 <= i < len(stops)]
    return [stops[i] for i in sorted([*chosen, *spare][:3])]


def _rounded(steps: np.ndarray) -> np.ndarray:
    """Counts as they are, and sums of weights to 7 digits, which is more than a page shows."""
    fractions, powers = np.frexp(steps)
    return np.where(steps % 1 == 0, steps, np.ldexp(np.round(fractions * 2**24) / 2**24, powers))


def _deflated(content: bytes) -> str:
    return b64encode(zlib.compress(content)).decode()


def _in_square(fpr: float, tpr: float) -> str:
    return f"{round(100 * fpr, 2):g},{round(100 - 100 * tpr, 2):g}"


def _bars(bins: Histogram, heights: np.ndarray) -> str:
    """Bars that rise from the middle of the panel, or hang from it."""
    width = 100 / len(heights)
    gap = width * (0.12 if bins.span is None else 0.04)
    return "".join(
        f"M{100 * left + gap:.2f} 50v{-40 * height:.2f}h{width - 2 * gap:.2f}V50z"
        for left, height in zip(bins.edges, heights, strict=False)
        if height
    )
