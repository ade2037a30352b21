"""Beyond ranking: precision and recall, calibration, and the decision curve."""

from functools import partial

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes

from rocteach.core.curve import Curve
from rocteach.evaluation import phrases as say
from rocteach.evaluation import probabilities
from rocteach.evaluation.results import Evaluation
from rocteach.views import summary
from rocteach.views.blocks import Heading, Paragraph, Section
from rocteach.views.figures import GUIDE, INK, legend, panel, picture
from rocteach.views.report.plots import only_leading, styled, whiskers
from rocteach.views.roc_plots import unit_square
from rocteach.wording import decimal

Lines = list[tuple[str, Curve, dict]]


def beyond_ranking(evaluation: Evaluation) -> Section:
    """What Az cannot say: how many alarms are false, and whether probabilities are honest."""
    best = evaluation.ranked[0]
    if not (best.curve and best.average_precision is not None):
        return Section()
    prevalence = best.curve.point(0).prevalence
    lines = [(name, m.curve, style) for m, name, style in styled(evaluation) if m.curve]
    reading = (
        "Az ignores how rare positives are, and precision does not. Guessing has an average"
        f" precision equal to the share of positives, {decimal(prevalence)}; {say.name(best)} has"
        f" {decimal(best.average_precision)}."
    )
    caption = "Precision against recall. The level grey line is guessing." + only_leading(
        evaluation
    )
    figure = picture("precision-recall", caption, partial(_precision_recall, lines, prevalence))
    return Section(
        Heading("Beyond ranking"),
        Paragraph(reading),
        figure,
        _probabilities(
            evaluation, [line for line in lines if probabilities.is_probability(line[1])]
        ),
        summary.ranking_table(evaluation, "Measures that depend on more than the ranking.")
        if evaluation.comparisons
        else None,
    )


def _probabilities(evaluation: Evaluation, lines: Lines) -> Section | None:
    if not lines:
        return None
    model = next(model for model in evaluation.ranked if model.brier is not None)
    assert model.curve is not None and model.brier is not None
    prevalence = model.curve.point(0).prevalence
    reading = (
        f"The scores of {say.name(model)} lie between 0 and 1, so they are read here as"
        f" probabilities. Their Brier score, the mean squared error, is {decimal(model.brier, 4)}."
        " Lower is better, and giving every case the same probability would score"
        f" {decimal(prevalence * (1 - prevalence), 4)}. The decision curve is for someone who would"
        " act at a given risk: a model is worth using where its line is above both acting on"
        " everyone and acting on no one."
    )
    level = evaluation.options.confidence if evaluation.independent else None
    bars = f"Bars are {say.level(evaluation)} intervals for {say.name(model)}."
    if not level:
        bars = "There are no intervals, because they would assume independent, unweighted rows."
    caption = (
        "Calibration, in bins of about equal size: honest probabilities lie on the diagonal."
        f" {bars} "
    )
    caption += "Then the decision curve, in true positives gained per case."
    panels = (
        panel(partial(_calibration, lines, level)),
        panel(partial(_decision, lines, prevalence), left=0.62),
    )
    return Section(Paragraph(reading), picture("calibration", caption, *panels))


def _precision_recall(lines: Lines, prevalence: float, ax: Axes) -> None:
    unit_square(ax, "Recall (C.3)", "Precision (C.7)")
    ax.plot([0, 1], [prevalence] * 2, **GUIDE)
    drawn = [
        (name, *probabilities.precision_recall(curve, 600), style) for name, curve, style in lines
    ]
    entries = [
        (ax.plot(x, y, drawstyle="steps-pre", **style)[0], name) for name, x, y, style in drawn
    ]
    high = np.interp(0.5, *drawn[0][1:3]) > 0.45
    legend(ax, entries, "lower left" if high else "upper right")


def _calibration(lines: Lines, confidence: float | None, ax: Axes) -> None:
    ax.set(xlabel="Mean probability", ylabel="Share that were positive", aspect="equal")
    entries: list[tuple[Artist, str]] = []
    top = 0.0
    for name, curve, style in lines:
        bins = probabilities.calibration(curve, confidence)
        x, y, low, high = np.array([(mean, e.value, e.low, e.high) for mean, e in bins]).T
        if not entries:
            whiskers(ax, x, x, low, high, style["color"])
        entries.append((ax.plot(x, y, marker="o", markersize=3, linewidth=1.2, **style)[0], name))
        top = np.nanmax([top, *x, *y, *high])
    top = 1 if top > 0.6 else 1.1 * top
    ax.plot([0, top], [0, top], **GUIDE)
    ax.set(xlim=(-0.02 * top, 1.02 * top), ylim=(-0.02 * top, 1.02 * top))
    ax.locator_params(nbins=4, steps=[1, 2, 5, 10])
    ax.grid(True)
    legend(ax, entries, "upper left")


def _decision(lines: Lines, prevalence: float, ax: Axes) -> None:
    risks = np.linspace(0, min(0.95, 10 * prevalence), 77)
    entries: list[tuple[Artist, str]] = []
    for _, curve, style in lines:
        ax.plot(risks, probabilities.net_benefit(curve, risks)[0], **style)
    everyone = probabilities.net_benefit(lines[0][1], risks)[1]
    entries.append((ax.plot(risks, everyone, **GUIDE)[0], "Act on everyone"))
    entries.append((ax.plot(risks[[0, -1]], [0, 0], color=INK, linewidth=0.8)[0], "Act on no one"))
    ax.set(xlabel="Risk at which you would act", ylabel="Net benefit")
    ax.set(xlim=(0, risks[-1]), ylim=(-0.12 * prevalence, 1.28 * prevalence))
    ax.locator_params(nbins=5, steps=[1, 2, 5, 10])
    ax.grid(True)
    legend(ax, entries, "upper right")
