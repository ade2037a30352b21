"""Panels of results' curves, and of the scores behind them."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from rocteach.evaluation.results import Result
from rocteach.views import names
from rocteach.views.distributions import histogram
from rocteach.views.figures import (
    GUIDE,
    HALF,
    INK,
    LETTER,
    MUTED,
    NEGATIVE,
    POSITIVE,
    key,
    line_style,
    panel,
)
from rocteach.views.roc_plots import draw_curve, mark_point


def styled(results: Sequence[Result]) -> Iterator[tuple[Result, dict[str, Any]]]:
    """Each result with the line style that it keeps in every figure. The first lies on top."""
    return ((result, line_style(i) | {"zorder": 3 - i / 10}) for i, result in enumerate(results))


def draw_results(ax: Axes, results: Sequence[Result], areas: Sequence[str]) -> None:
    """Each result's curve with its thresholds and any binormal fit, and a key with these areas."""
    entries = []
    for result, style in styled(results):
        assert result.curve is not None
        entries.append((draw_curve(ax, result.curve, **style), result.name))
        if smooth := result.smoothed:
            ax.plot(smooth.x, smooth.y, linewidth=0.8, **style)
        for point in result.points:
            mark_point(ax, point.fpr.value, point.tpr.value, style["color"])
    key(ax, entries, areas)


def about_marks(results: Sequence[Result]) -> str:
    """The sentences of a caption that explain `draw_results`."""
    points = sum(len(result.points) for result in results)
    dots = {0: "", 1: " A dot marks the threshold."}.get(points, " Dots mark thresholds.")
    fits = " Thin lines are binormal fits." if any(result.smoothed for result in results) else ""
    return dots + fits


def zoom(results: Sequence[Result], max_fpr: float) -> str:
    """A panel of each result's curve as far as `max_fpr`, with any threshold there."""

    def draw(ax: Axes) -> None:
        ax.plot([0, max_fpr], [0, max_fpr], **GUIDE)
        top, entries = max_fpr, []
        for result, style in styled(results):
            assert result.zoomed is not None
            entries.append((ax.plot(result.zoomed.x, result.zoomed.y, **style)[0], result.name))
            top = max(top, float(np.interp(max_fpr, result.zoomed.x, result.zoomed.y)))
            if (point := result.points[0]).fpr.value <= max_fpr:
                mark_point(ax, point.fpr.value, point.tpr.value, style["color"])
        top = min(1.1 * top, 1.02)
        ax.set(xlim=(-0.02 * max_fpr, max_fpr), ylim=(-0.02 * top, top))
        ax.set(xlabel=f"False positive rate, up to {max_fpr:g}", ylabel="True positive rate")
        ax.locator_params(nbins=4)
        ax.xaxis.set_major_formatter("{x:g}")
        ax.grid(True)
        key(ax, entries)

    return panel(draw, height=2.5, left=0.62, right=0.25)


def score_strips(results: Sequence[Result], classes: tuple[str, str]) -> list[str]:
    """A panel of score histograms for each result, in its own units."""
    width = 2.45 if len(results) % 3 == 0 else HALF  # so that a line of them is full
    rules = [f" {r.points[0].cut_off.bound}" if r.points and r.point else "" for r in results]
    room = (width - 0.3) / LETTER - max(map(names.width, rules))
    titles = names.labels([result.name for result in results], max(room, 12), lines=2)
    tall = 0.14 * max(title.count("\n") for title in titles)
    margins = {"left": 0.25, "bottom": 0.2, "top": 0.22 + tall, "right": 0.2}
    return [
        panel(partial(_draw_strip, result, title + rule, classes), width, 1.15 + tall, **margins)
        for result, title, rule in zip(results, titles, rules, strict=True)
    ]


def _draw_strip(result: Result, title: str, classes: tuple[str, str], ax: Axes) -> None:
    assert result.curve is not None
    bins, shapes = histogram(result.curve), []
    for shares, colour, dashes in (
        (bins.negatives, NEGATIVE, "--"),
        (bins.positives, POSITIVE, "-"),
    ):
        x, y = np.repeat(bins.edges, 2), np.pad(np.repeat(shares, 2), 1)
        shapes += ax.fill(x, y, edgecolor=colour, facecolor=(colour, 0.22), linestyle=dashes)
    if result.operating_point:
        ax.axvline(bins.position(result.curve, result.point), color=INK, linewidth=0.9)
    ax.set(xlim=(-0.01, 1.01), ylim=(0, None), yticks=[], ylabel="Share")
    ticks = bins.ticks[:: 2 if sum(len(text) + 1 for _, text in bins.ticks) > 28 else 1]
    ax.set_xticks([place for place, _ in ticks], [text for _, text in ticks])
    ax.set_title(title, loc="left", fontsize=8.5, pad=3)
    if bins.log:
        ax.text(1, 1, "log scale", transform=ax.transAxes, ha="right", va="top", color=MUTED)
    ax.spines["left"].set_visible(False)
    key(ax, list(zip(shapes, classes, strict=True))[::-1])
