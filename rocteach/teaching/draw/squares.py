"""Points, curves and lines of equal cost in the ROC square."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Rectangle

from rocteach.core.binormal import Binormal
from rocteach.core.confusion import Confusion
from rocteach.core.curve import Curve
from rocteach.core.shape import tpr_at
from rocteach.core.thresholds import convex_hull
from rocteach.teaching.draw.cases import counts
from rocteach.views.blocks import Picture
from rocteach.views.equations import LETTERS
from rocteach.views.figures import BLUE, GREEN, INK, MUTED, RED, legend, line_style, panel, picture
from rocteach.views.roc_plots import draw_curve, mark_point, roc_axes
from rocteach.wording import amount, decimal, listing

type Line = Curve | Binormal
SMOOTH = np.linspace(0, 1, 150) ** 3  # false positive rates: curves bend most on the left


def _panels(name: str, caption: str, draw: Any, parts: Mapping[str, Any], told: Any) -> Picture:
    """A titled ROC square for each part. `told` gives a part's alt text."""

    def titled(title: str, part: Any, ax: Axes) -> None:
        ax.set_title(title)
        draw(part, ax, roc_axes(ax))

    side = 3.9 if len(parts) == 1 else 3.2
    top = 0.3 if any(parts) else 0.14
    drawn = (panel(partial(titled, *p), side, side - 0.19 + top, top=top) for p in parts.items())
    alt = " ".join(f"{title or 'The ROC square'}: {told(part)}." for title, part in parts.items())
    return picture(name, caption, *drawn, alt=alt)


def _placed(classifiers: Mapping[str, Confusion]) -> str:
    places = (f"{name} at ({m.fpr:.2f}, {m.tpr:.2f})" for name, m in classifiers.items())
    return listing(places, most=len(classifiers))


def _label(ax: Axes, m: Confusion, text: str) -> None:
    """Text beside a point, on a side that is clear of the diagonal and inside the square."""
    right = m.fpr < 0.2 or (m.fpr < 0.8 and m.tpr < m.fpr)
    ax.annotate(
        text,
        (m.fpr, m.tpr),
        (7, -2) if right else (-7, 2),
        textcoords="offset points",
        ha="left" if right else "right",
        va="center",
    )


def corners(classifiers: Mapping[str, Confusion], caption: str) -> Picture:
    """Classifiers at the corners, each with its own matrix."""
    width, height = 0.21, 0.075

    def draw(ax: Axes) -> None:
        roc_axes(ax).set_data([0.29, 0.71], [0.29, 0.71])  # clear of the matrices
        ax.grid(False)
        ax.spines[:].set_visible(True)
        ax.text(0.48, 0.52, "chance", rotation=45, ha="center", va="center", color=MUTED)
        for name, m in classifiers.items():
            mark_point(ax, m.fpr, m.tpr, RED).set_markersize(10)
            left, top = 0.96 - 2 * width if m.fpr else 0.04, 0.9 if m.tpr else 0.04 + 2 * height
            title = f"({m.fpr:g},{m.tpr:g}) {name}"
            ax.text(left + width, top + 0.025, title, ha="center", weight="bold", size=8)
            for k, (cell, letter) in enumerate(LETTERS.items()):
                x, y, count = left + width * (k % 2), top - height * (1 + k // 2), getattr(m, cell)
                fill = (BLUE, 0.25 if count else 0)
                ax.add_patch(Rectangle((x, y), width, height, fc=fill, ec=MUTED, lw=0.5))
                text = f"{letter} = {amount(count)}"
                ax.text(x + width / 2, y + height / 2, text, ha="center", va="center")

    told = (f"At ({m.fpr:g},{m.tpr:g}), {name}: {counts(m)}." for name, m in classifiers.items())
    alt = " ".join(["The ROC square, with a confusion matrix in each corner.", *told])
    return picture("corners", caption, panel(draw, 4.7, 4.65), alt=alt)


def points(classifiers: Mapping[str, Confusion], caption: str, joined: bool = False) -> Picture:
    """Named classifiers as points. `joined` links them through the centre of the square."""

    def draw(_: object, ax: Axes, chance: Line2D) -> None:
        named: list[Confusion] = []
        for name, m in classifiers.items():
            mark_point(ax, m.fpr, m.tpr, RED)
            # With few cases, points crowd onto one line, where their names would overprint.
            if all(abs(m.tpr - n.tpr) > 0.035 or abs(m.fpr - n.fpr) > 0.35 for n in named):
                _label(ax, m, name)
                named.append(m)
            if joined:
                ax.plot([m.fpr, 0.5], [m.tpr, 0.5], color=RED, linewidth=0.8)

    return _panels("points", caption, draw, {"": classifiers}, _placed)


def draw_line(ax: Axes, name: str, line: Line, index: int) -> tuple[Line2D, str]:
    """A measured or binormal curve. Returns its entry for a legend."""
    if isinstance(line, Curve):
        drawn = draw_curve(ax, line, **line_style(index))
    else:
        [drawn] = ax.plot(SMOOTH, line.tpr(SMOOTH), **line_style(index))
    return drawn, f"{name}: Az {decimal(line.auc)}"


def _heights(lines: Mapping[str, Line]) -> str:
    def told(name: str, line: Line) -> str:
        low, high = tpr_at(line, [0.1, 0.5]) if isinstance(line, Curve) else line.tpr([0.1, 0.5])
        return (
            f"the curve for {name} has an area of {decimal(line.auc)}, and reaches {low:.2f} at a "
            f"false positive rate of 0.1 and {high:.2f} at 0.5"
        )

    return "; ".join(told(*entry) for entry in lines.items())


def curves(caption: str, panels: Mapping[str, Mapping[str, Line]], budget: float = 0) -> Picture:
    """Named curves, measured or binormal, in titled panels. `budget` shades the low rates."""

    def draw(lines: Mapping[str, Line], ax: Axes, chance: Line2D) -> None:
        entries = [draw_line(ax, name, line, k) for k, (name, line) in enumerate(lines.items())]
        if budget:
            ax.axvspan(0, budget, color=GREEN, alpha=0.13, linewidth=0)
        low = all(line.auc < 0.4 for line in lines.values())
        legend(ax, [*entries, (chance, "Chance")], "upper left" if low else "lower right")

    return _panels("curves", caption, draw, panels, _heights)


def tangle(caption: str, panels: Mapping[str, Sequence[Curve]]) -> Picture:
    """Many unnamed curves in each of three small squares."""

    def draw(title: str, many: Sequence[Curve], ax: Axes) -> None:
        roc_axes(ax).set(color=INK, zorder=3)
        ax.set(title=title, xlabel="FPR", ylabel="TPR")
        for axis in (ax.xaxis, ax.yaxis):
            axis.set_ticks([0, 0.5, 1], ["0", "0.5", "1"])
        for curve in many:
            draw_curve(ax, curve.thinned(200), color=BLUE, linewidth=0.9, alpha=0.45)

    drawn = (panel(partial(draw, *p), 2.1, 2.25, 0.5, 0.45, 0.27, 0.07) for p in panels.items())
    areas = {title: [curve.auc for curve in many] for title, many in panels.items()}
    told = (f"{title}: areas from {min(az):.2f} to {max(az):.2f}." for title, az in areas.items())
    alt = " ".join(["Squares of ROC curves that wander round the diagonal.", *told])
    return picture("tangle", caption, *drawn, alt=alt)


def draw_hull(ax: Axes, curve: Curve) -> list[tuple[Line2D, str]]:
    """A curve and its convex hull. Returns their entries for a legend."""
    hull = convex_hull(curve)
    return [
        (draw_curve(ax, curve, color=BLUE, linewidth=1.2), "ROC curve"),
        (ax.plot(curve.fpr[hull], curve.tpr[hull], color=INK, linewidth=0.9)[0], "Convex hull"),
    ]


def equal_cost(curve: Curve, panels: Mapping[str, tuple[float, int]], caption: str) -> Picture:
    """The curve, its hull and a line of equal cost. Each panel gives (slope, touched point)."""

    def draw(touch: tuple[float, int], ax: Axes, chance: Line2D) -> None:
        slope, m = touch[0], curve.point(touch[1])
        reach = np.array([-2, 2]) / max(slope, 1)
        entries = [
            *draw_hull(ax, curve),
            (ax.plot(m.fpr + reach, m.tpr + slope * reach, **line_style(1))[0], "Equal cost"),
            (mark_point(ax, m.fpr, m.tpr, RED), "Cheapest point"),
        ]
        legend(ax, entries)

    def told(touch: tuple[float, int]) -> str:
        point = _placed({"the convex hull": curve.point(touch[1])})
        return f"a line of equal cost touches {point}"

    return _panels("cost", caption, draw, panels, told)
