"""The chosen threshold: its rates, the equations worked for each model, and the explorer."""

import math
from dataclasses import replace

from rocteach.core.confusion import FRACTIONS
from rocteach.evaluation import phrases as say
from rocteach.evaluation.results import Evaluation, ModelResult
from rocteach.views import summary
from rocteach.views.blocks import Heading, Math, Paragraph, Section
from rocteach.views.equations import equations_table, matrix_table, places_for
from rocteach.views.explorer import explorer
from rocteach.views.report.plots import MOST_LINES
from rocteach.wording import decimal, percent

_FORMULAS = (
    r"\text{C.3} \,/\, \text{C.5}",
    r"\text{C.6} \,/\, \text{C.4}",
    r"\dfrac{p \cdot \text{C.3}}{p \cdot \text{C.3} + (1 - p) \cdot \text{C.5}}",
    r"\dfrac{(1 - p) \cdot \text{C.4}}{(1 - p) \cdot \text{C.4} + p \cdot \text{C.6}}",
)


def thresholds(evaluation: Evaluation) -> Section:
    """Each model at its threshold."""
    best = evaluation.ranked[0]
    if not (best.curve and best.operating_point):
        return Section()
    picked = best.operating_point.out_of_sample is not None
    reading = f"{say.threshold_aim(evaluation)} turns each score into a call."
    caption = f"Rates at the threshold, with {say.level(evaluation)} intervals."
    if picked:
        reading += (
            " A threshold picked on these cases flatters itself on them. The out-of-sample rates "
            "come from choosing it again on nine tenths of the cases and trying it on the rest, "
            "so they are the ones to expect on new cases like these."
        )
        caption = f"Apparent rates with {say.level(evaluation)} intervals, and out-of-sample rates."
    return Section(
        Heading("The threshold"),
        Paragraph(reading),
        summary.thresholds_table(evaluation, caption),
        explorer(
            best.curve,
            best.name,
            best.operating_point.index,
            f"Other thresholds for {say.name(best)}.",
        ),
    )


def equations(evaluation: Evaluation) -> Section:
    """Each model's confusion matrix, and equations C.2 to C.7 worked with its counts."""
    if evaluation.multiclass:
        return Section()
    detailed = evaluation.ranked[: MOST_LINES if len(evaluation.models) <= MOST_LINES else 1]
    rest = (
        "The other models' counts and rates are in the JSON. Name a few with --score to see them"
        " worked."
    )
    return Section(
        Heading("Counts and rates"),
        (_worked(evaluation, model, model is detailed[0]) for model in detailed),
        Paragraph(rest, tone="aside") if len(detailed) < len(evaluation.models) else None,
    )


def _worked(evaluation: Evaluation, model: ModelResult, explain: bool) -> Section:
    point = model.operating_point
    assert point is not None and model.curve is not None
    apparent = "Apparent rates" if point.out_of_sample else "Rates"
    caption = f"{apparent} for {say.name(model)}: equations C.2 to C.7 with the counts above."
    if not evaluation.independent:
        caption += (
            " The last rows have no interval, because theirs would assume independent, unweighted"
            " rows."
        )
    intervals = {rate: getattr(point, rate) for rate in FRACTIONS}
    heading, places = (
        f"{say.level(evaluation)} interval",
        places_for(model.area.smaller),
    )
    table = equations_table(point.matrix, caption, intervals, heading, places)
    extras: list[list[str | Math]] = [
        [name, Math(formula), decimal(estimate.value, places), estimate.span(places)]
        for (name, estimate, places), formula in zip(
            summary.extra_rates(model), _FORMULAS, strict=False
        )
    ]
    text = f"Az (AUC) is {say.with_interval(model.auc, evaluation)}."
    if not math.isnan(point.precision.value):
        text += (
            f" At {say.rule(model)}, {percent(point.precision.value, 0)} of the cases called "
            f"{say.classes(model.curve)[1]} really are."
        )
    if explain:
        text += (
            " Precision, the negative predictive value and accuracy all depend on how common"
            f" positives are, here {percent(point.matrix.prevalence)}. The other rates do not. A"
            " likelihood ratio says how much a call multiplies the odds of being positive."
        )
    return Section(
        Heading(say.name(model), 3) if len(evaluation.models) > 1 else None,
        Paragraph(text),
        matrix_table(point.matrix, f"Confusion matrix at {say.rule(model)}.", model.curve.classes),
        replace(table, rows=[*table.rows, *extras]),
    )
