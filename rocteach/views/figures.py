"""The house style for figures, and how one becomes a block of SVG."""

import io
import math
import re
import warnings
from collections.abc import Callable, Sequence
from typing import Any

import matplotlib
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler

from rocteach.views import names
from rocteach.views.blocks import Picture

# The style sheet swaps these for dark pages, so it lists the same values.
INK, MUTED, FAINT, PAPER = "#1f2328", "#6a737d", "#e4e7eb", "#ffffff"
BLUE, RED, GREEN = "#0072b2", "#d55e00", "#009e73"
POSITIVE, NEGATIVE = RED, BLUE

# Okabe and Ito's colours, which the colour-blind can tell apart, with dashes for a grey printer.
COLOURS = (BLUE, RED, GREEN, "#cc79a7", "#e69f00", "#56b4e9")
DASHES = ("-", (0, (5, 1.6)), (0, (1.2, 1.2)), (0, (5, 1.4, 1.2, 1.4)), (0, (9, 2)), (0, (3, 3)))

GUIDE: Any = {"color": MUTED, "linewidth": 0.8, "linestyle": (0, (2, 3))}  # chance, or a target

STYLE: Any = {
    "font.family": "DejaVu Sans",
    "font.size": 8.5,
    "text.color": INK,
    "text.parse_math": False,
    "text.usetex": False,
    "figure.autolayout": False,
    "figure.constrained_layout.use": False,
    "savefig.bbox": None,
    "axes.edgecolor": MUTED,
    "axes.labelcolor": INK,
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlesize": 9,
    "axes.titley": 1.0,
    "axes.axisbelow": True,
    "axes.prop_cycle": cycler(color=COLOURS),
    "xtick.color": MUTED,
    "ytick.color": MUTED,
    "xtick.major.size": 0,
    "ytick.major.size": 0,
    "grid.color": FAINT,
    "grid.linewidth": 0.6,
    "lines.linewidth": 1.6,
    "legend.fontsize": 8,
    "legend.facecolor": PAPER,
    "legend.edgecolor": "none",
    "legend.framealpha": 0.8,
    "legend.fancybox": False,
    "legend.handlelength": 2.4,
    "path.simplify_threshold": 0.3,  # points: under a fifth of a line's width
    "svg.fonttype": "none",
}

type Draw = Callable[[Axes], object]
_FONTS = "'DejaVu Sans', Verdana, sans-serif"
_NEEDLESS = re.compile(r"""; font-family: 'DejaVu Sans'(?=[;"])| transform="rotate\(-0 .*?\)\"""")
_DRAWN_AT = re.compile(r' [dxy]="[^"]*"')
HALF = 3.2  # inches: two such panels fit on a line, and one fits a phone at its full size
LETTER = 0.075  # inches: the room to allow for each of a label's letters
type Entry = tuple[Artist, str]  # what was drawn, and its name in a legend


def line_style(index: int) -> dict[str, Any]:
    """The colour and dashes of the index-th line in a figure."""
    return {"color": COLOURS[index % len(COLOURS)], "linestyle": DASHES[index % len(DASHES)]}


def legend(
    ax: Axes, entries: Sequence[Entry], where: Any = "lower right", columns: int = 1
) -> None:
    """A legend inside any axes, which shows users' names as they are, even `_name` and `$x$`."""
    labels = names.labels([name for _, name in entries], 44)
    box = ax.legend([drawn for drawn, _ in entries], labels, loc=where, ncols=columns)
    for text in box.get_texts():
        text.set_parse_math(False)


def key(ax: Axes, entries: Sequence[Entry], notes: Sequence[str] = ()) -> None:
    """A legend below a `panel`, which grows to hold it, so that it can cover no data.

    Each name may be followed by a note, such as its Az, which is never cut short.
    """
    figure: Any = ax.figure
    notes = [f": {note}" for note in notes] or [""] * len(entries)
    room = (figure.get_figwidth() - 0.15) / (0.94 * LETTER)  # a legend's type is a little smaller
    handle = 7  # the room for a sample of the line, and for the space after the name
    longest = room - handle - max(map(names.width, notes))
    labels = names.labels([name for _, name in entries], longest, 2 if len(entries) <= 3 else 1)
    labels = [label + note for label, note in zip(labels, notes, strict=True)]
    columns = int(room // (handle + max(map(names.width, labels)))) or 1
    spacing = {"borderpad": 0, "labelspacing": 0.3, "columnspacing": 1, "handletextpad": 0.5}
    drawn = [artist for artist, _ in entries]
    figure.legend(drawn, labels, loc="lower center", ncols=columns, **spacing)
    lines = sum(label.count("\n") for label in labels) + math.ceil(len(labels) / columns)
    old, added, place = figure.get_figheight(), 0.08 + 0.15 * lines, ax.get_position(original=True)
    figure.set_figheight(new := old + added)
    ax.set_position(
        (place.x0, (place.y0 * old + added) / new, place.width, place.height * old / new)
    )


def panel(
    draw: Draw,
    width: float = HALF,
    height: float = HALF - 0.05,
    left: float = 0.55,
    bottom: float = 0.48,
    top: float = 0.14,
    right: float = 0.12,
) -> str:
    """One set of axes as SVG. Size and margins are in inches.

    The margins are given because measuring them would draw every figure twice.
    """
    with matplotlib.rc_context(STYLE | {"svg.hashsalt": "rocteach"}), warnings.catch_warnings():
        # Text stays text in the SVG, so the reader's fonts supply what this one lacks.
        warnings.filterwarnings("ignore", "Glyph .* missing from|Matplotlib currently does not")
        figure = Figure(figsize=(width, height), frameon=False)
        inner = (width - left - right) / width, (height - bottom - top) / height
        ax = figure.add_axes((left / width, bottom / height, *inner), facecolor="none")
        ax.xaxis.set_label_coords(0.5, -0.28 / (height - bottom - top))
        ax.yaxis.set_label_coords(-(left - 0.17) / (width - left - right), 0.5)
        draw(ax)
        saved = io.StringIO()
        figure.savefig(
            saved, format="svg", metadata=dict.fromkeys(["Date", "Creator", "Format", "Type"])
        )
    return _tidied(saved.getvalue())


def _tidied(svg: str) -> str:
    """The same drawing, smaller and fit to sit inside a page."""
    svg = names.isolated(svg[svg.index("<svg") :])
    svg = re.sub(r"<defs>\s*<style.*?</style>\s*</defs>", "", svg, count=1, flags=re.DOTALL)
    svg = svg.replace("<svg ", f'<svg stroke-linejoin="round" font-family="{_FONTS}" ', 1)

    def tag(found: re.Match[str]) -> str:
        text = re.sub(r'^<g id="[^"]*"', "<g", " ".join(found[0].split()))
        return _DRAWN_AT.sub(lambda place: _shorter(place[0]), _NEEDLESS.sub("", text))

    svg = re.sub(r">\s+<", "><", re.sub(r"<[a-z][^>]*>", tag, svg)).replace("<g/>", "")
    return re.sub(r"<g>(<path [^>]*>|<text [^>]*>[^<]*</text>)</g>", r"\1", svg)


def _shorter(place: str) -> str:
    """Coordinates to a tenth of a point, without the L that each further line of a path implies."""
    rounded = re.sub(r"\d+\.\d+", lambda number: f"{round(float(number[0]), 1):g}", place)
    return re.sub(r"(?:L \S+ \S+ )+", lambda run: f"L {run[0].replace('L ', '')}", rounded)


def picture(name: str, caption: str, *panels: Draw | str, alt: str = "") -> Picture:
    """A figure from drawing functions, each given one half-width axes, or from finished panels."""
    return Picture(name, [p if isinstance(p, str) else panel(p) for p in panels], caption, alt)
