"""Beyond ranking: precision and recall, calibration, and the decision curve."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
from matplotlib.axes import Axes

from rocteach.evaluation.results import Evaluation, Result
from rocteach.evaluation.verdict import phrases as say
from rocteach.views import listings
from rocteach.views.blocks import Heading, Paragraph, Picture, Section, side_by_side
from rocteach.views.figures import GUIDE, INK, Entry, key, panel, picture
from rocteach.views.fit_tables import calibration_tables, ranking_tables
from rocteach.views.report.intervals import whiskers
from rocteach.views.report.plots import styled
from rocteach.views.roc_plots import unit_square
from rocteach.wording import decimal, places_to_show


def beyond_ranking(evaluation: Evaluation) -> Section:
    """What Az cannot say: how many alarms are false, and whether probabilities are honest."""
    if evaluation.multiclass:
        return Section()
    best = evaluation.ranked[0]
    shown = listings.curves(evaluation, best)
    caption = "Precision against recall."
    if best.prevalence:  # labels each have their own
        caption += " The level grey line is guessing."
    draw = partial(_precision_recall, shown.results, best.prevalence)
    text = Section(
        map(Paragraph, _reading(evaluation, shown.results)),
        ranking_tables(evaluation) if best.classes or evaluation.comparisons else None,
    )
    return Section(
        Heading("Beyond ranking"),
        side_by_side(text, picture("precision-recall", caption + shown.note, draw)),
        _probabilities(evaluation, shown),
        calibration_tables(evaluation),
    )


def _reading(evaluation: Evaluation, results: Sequence[Result]) -> Iterator[str]:
    def whose(model: Result) -> str:
        return f"For {say.name(model)}, the" if evaluation.comparisons else "The model's"

    best = evaluation.ranked[0]
    guessing = (
        "Az ignores how rare positives are, and precision does not. Guessing has an average"
        " precision equal to the share of positives"
    )
    if best.prevalence is None or best.average_precision is None:
        yield f"{guessing}: the cases that have the label."
        return
    yield (
        f"{guessing}, {decimal(best.prevalence, _places(best.prevalence))}."
        f" {whose(best)} average precision is {decimal(best.average_precision)}."
    )
    if model := next((result for result in results if result.calibration), None):
        assert model.prevalence is not None and model.brier is not None
        places = _places(model.prevalence) + 1
        yield (
            f"Scores between 0 and 1 are read here as probabilities. {whose(model)}"
            f" Brier score, the mean squared error, is {decimal(model.brier, places)}."
            " Lower is better, and giving every case the same probability would score"
            f" {decimal(model.brier_of_guessing, places)}. The decision curve is"
            " for someone who would act at a given risk: a model is worth using where its line is"
            " above both acting on everyone and acting on no one."
        )


def _places(prevalence: float) -> int:
    """Decimal places that keep two digits of a prevalence, however small."""
    return places_to_show(prevalence / 5)


def _probabilities(evaluation: Evaluation, shown: listings.Listing) -> Picture | None:
    first = next((result for result in shown.results if result.calibration), None)
    if first is None:
        return None
    caption = "Calibration, in bins of about equal size: honest probabilities lie on the diagonal."
    if evaluation.independent:
        caption += (
            f" Bars are {say.level(evaluation)} intervals for {say.called(evaluation, first)}."
        )
    else:
        caption += (
            " There are no intervals, because they would assume independent, unweighted rows."
        )
    panels = [panel(partial(_calibration, shown.results), 2.78, 2.45, left=0.73)]
    if evaluation.data.kind == "binary":
        panels.append(panel(partial(_decision, shown.results, first), height=2.45, left=0.8))
        caption += " Then the decision curve, in true positives gained per case."
    return picture("calibration", caption + shown.note, *panels)


def _precision_recall(results: Sequence[Result], prevalence: float | None, ax: Axes) -> None:
    unit_square(ax, "Recall (C.3)", "Precision (C.7)")
    if prevalence:
        ax.plot([0, 1], [prevalence] * 2, **GUIDE)
    entries = [
        (ax.plot(line.x, line.y, drawstyle="steps-pre", **style)[0], result.name)
        for result, style in styled(results)
        if (line := result.precision_recall)
    ]
    key(ax, entries)


def _calibration(results: Sequence[Result], ax: Axes) -> None:
    ax.set(xlabel="Mean probability", ylabel="Share that were positive", aspect="equal")
    entries: list[Entry] = []
    top = 0.0
    for result, style in styled(results):
        if result.calibration:
            bins = [(part.expected, part.observed) for part in result.calibration.bins]
            x, y, low, high = np.array([(mean, e.value, e.low, e.high) for mean, e in bins]).T
            if not entries:
                whiskers(ax, x, x, low, high, style["color"])
            line = ax.plot(x, y, marker="o", markersize=3, linewidth=1.2, **style)[0]
            entries.append((line, result.name))
            top = np.nanmax([top, *x, *y, *high])
    top = 1 if top > 0.6 else 1.1 * top
    ax.plot([0, top], [0, top], **GUIDE)
    ax.set(xlim=(-0.02 * top, 1.02 * top), ylim=(-0.02 * top, 1.02 * top))
    ax.locator_params(nbins=4, steps=[1, 2, 5, 10])
    ax.grid(True)
    key(ax, entries)


def _decision(results: Sequence[Result], first: Result, ax: Axes) -> None:
    """Each net benefit, against acting on all or none of the cases that the `first` scored."""
    assert first.net_benefit_of_all and first.prevalence
    for result, style in styled(results):
        if benefit := result.net_benefit:
            ax.plot(benefit.x, benefit.y, **style)
    risks = first.net_benefit_of_all.x
    everyone = ax.plot(risks, first.net_benefit_of_all.y, **GUIDE)[0]
    no_one = ax.plot(risks[[0, -1]], [0, 0], color=INK, linewidth=0.8)[0]
    ax.set(xlabel="Risk at which you would act", ylabel="Net benefit")
    ax.set(xlim=(0, risks[-1]), ylim=(-0.12 * first.prevalence, 1.28 * first.prevalence))
    ax.locator_params(nbins=5, steps=[1, 2, 5, 10])
    ax.grid(True)
    key(ax, [(everyone, "Act on everyone"), (no_one, "Act on no one")])
