"""Panels of one measure with its intervals: a row for each result, or a line through time.

Each series is named, usually after a model, and holds that model's results for the same parts.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from rocteach.evaluation.results import Evaluation, Result
from rocteach.views import names
from rocteach.views.cells import TITLES, estimate_of, flagged_measures
from rocteach.views.figures import COLOURS, GUIDE, HALF, INK, LETTER, PAPER, key, line_style, panel
from rocteach.wording import shorten

type Series = Mapping[str, Sequence[Result]]


def forest(series: Series, measure: str = "auc", reference: float | None = None) -> str:
    """A row for each part, and a colour for each series."""
    parts = [part.name for part in next(iter(series.values()))]
    labels = names.labels(parts, 17, lines=3 if len(parts) <= 6 else 2 if len(parts) <= 10 else 1)
    tallest = max(label.count("\n") for label in labels) + 1
    row_height = max(0.1 + 0.08 * len(series), 0.16 * tallest + 0.05 * (tallest - 1) + 0.02)
    dot: Any = {"markersize": 4.6, "markeredgecolor": PAPER, "markeredgewidth": 0.5}

    def draw(ax: Axes) -> None:
        entries = []
        for i, (name, results) in enumerate(series.items()):
            rows = np.arange(len(parts)) + (i - (len(series) - 1) / 2) * 0.7 / len(series)
            value, low, high = _estimates(results, measure)
            whiskers(ax, low, high, rows, rows, COLOURS[i])
            entries.append((ax.plot(value, rows, "osD"[i], color=COLOURS[i], **dot)[0], name))
        if reference is not None:
            ax.axvline(reference, **GUIDE)
        left, right = ax.get_xlim()
        room = 0.02 * (right - left)
        ax.set_xlim(max(left, -room), min(right, 1 + room))
        ax.set(ylim=(len(parts) - 0.5, -0.5), xlabel=TITLES[measure])
        ax.set_yticks(range(len(parts)), labels)
        ax.locator_params(axis="x", nbins=4)
        ax.ticklabel_format(axis="x", useOffset=False)
        ax.grid(axis="x")
        if len(series) > 1:
            key(ax, entries)

    left = 0.15 + LETTER * max(map(names.width, labels))
    return panel(draw, HALF, 0.6 + row_height * len(parts), left=left, top=0.08)


def trend(
    evaluation: Evaluation, periods: Sequence[str], series: Series, measure: str, reference: float
) -> str:
    """A line for each series. The first has its intervals, and rings mark findings."""
    x = np.arange(len(periods))

    def draw(ax: Axes) -> None:
        entries = []
        for i, (name, results) in enumerate(series.items()):
            (value, low, high), style = _estimates(results, measure), line_style(i)
            if i == 0:
                ax.fill_between(x, low, high, color=style["color"], alpha=0.14, linewidth=0)
            dots = 3 if len(x) <= 40 else 1.2  # a period between two undefined ones has no line
            line = ax.plot(x, value, marker="o", markersize=dots, zorder=3 - i / 10, **style)[0]
            entries.append((line, name))
            rings = [measure in flagged_measures(evaluation, part) for part in results]
            if any(rings):
                ax.plot(x[rings], value[rings], "o", color=INK, fillstyle="none", markersize=8)
        ax.axhline(reference, **GUIDE)
        bottom, top = ax.get_ylim()
        room = 0.05 * (top - bottom)
        ax.set(ylim=(max(bottom - room, -room), min(top + room, 1 + room)), ylabel=TITLES[measure])
        ticks = x[:: -(-len(x) // (3 if len(periods[0]) > 6 else 4))]
        ax.set_xticks(ticks, [shorten(periods[i], 12) for i in ticks.tolist()])
        ax.tick_params(axis="x", length=2.5, pad=2)
        ax.locator_params(axis="y", nbins=4)
        ax.ticklabel_format(axis="y", useOffset=False)
        ax.grid(axis="y")
        if len(series) > 1 and measure in ("auc", "tpr"):  # the first rate's key serves the others
            key(ax, entries)

    return panel(draw, HALF, 1.75, left=0.65, bottom=0.28, top=0.12, right=0.25)


def _estimates(results: Sequence[Result], measure: str) -> np.ndarray:
    """The values, the lower limits and the upper limits."""
    found = (estimate_of(result, measure) for result in results)
    return np.array([(one.value, one.low, one.high) for one in found]).T


def whiskers(
    ax: Axes, x0: np.ndarray, x1: np.ndarray, y0: np.ndarray, y1: np.ndarray, colour: str
) -> None:
    """Separate straight lines, drawn as one path."""
    gaps = np.full(len(x0), np.nan)
    x, y = (np.column_stack((*ends, gaps)).ravel() for ends in ((x0, x1), (y0, y1)))
    ax.plot(x, y, color=colour, linewidth=1.1)
