"""The counts behind every rate, and equations C.2 to C.7 worked once."""

import math

from rocteach.evaluation.results import Evaluation, Result, lowest_first
from rocteach.evaluation.rules import OperatingPoint
from rocteach.evaluation.verdict import phrases as say
from rocteach.views import listings
from rocteach.views.blocks import Cell, Heading, Math, Paragraph, Section, Table
from rocteach.views.cells import Cells, rate_places
from rocteach.views.equations import EQUATIONS, RATES, equations_table, matrix_table, worked
from rocteach.views.rate_tables import count_cells, counts_table, every_rate, predictive_values
from rocteach.wording import decimal, quote

_MOST_OTHERS = 4
_WHAT = (
    "Every rate in this report is a fraction of four counts: the hits (a), misses (b), false"
    " alarms (c) and correct rejections (d). C.2 to C.7 are the numbers of the equations that"
    " define the rates, here and in rocteach's lessons."
)
# The likelihood ratios, and the predictive values at a prevalence of p.
_FORMULAS = (
    r"\text{C.3} \,/\, \text{C.5}",
    r"\text{C.6} \,/\, \text{C.4}",
    r"\dfrac{p \cdot \text{C.3}}{p \cdot \text{C.3} + (1 - p) \cdot \text{C.5}}",
    r"\dfrac{(1 - p) \cdot \text{C.4}}{(1 - p) \cdot \text{C.4} + p \cdot \text{C.6}}",
)
_SHORT_NAMES = ("Accuracy", "TPR", "TNR", "FPR", "FNR", "Precision")


def equations(evaluation: Evaluation) -> Section:
    """The counts and rates of the leading models, with the equations worked for the first."""
    details = _of_classes if evaluation.featured[0].classes else _of_models
    return Section(Heading("Appendix: Counts and rates"), details(evaluation))


def _of_models(evaluation: Evaluation) -> Section:
    (model, point), *others = [(m, point) for m in evaluation.featured for point in m.points]
    assert model.curve is not None
    text = (
        f"{_WHAT} Precision, the negative predictive value and accuracy depend on how common"
        f" positives are, here {say.small_rate(point.matrix.prevalence, model.cases)}. The other"
        " rates do not. A likelihood ratio says how much a call multiplies the odds of being"
        " positive."
    )
    matrix = f"Confusion matrix at {point.cut_off.rule()}."
    caption = f"The same for each other model or cut-off, with {say.level(evaluation)} intervals."
    if len(others) > _MOST_OTHERS:
        caption += " The JSON has the rest."
    return Section(
        Paragraph(text),
        matrix_table(point.matrix, matrix, model.curve.classes),
        _worked(evaluation, model, point),
        counts_table(others[:_MOST_OTHERS], caption) if others else None,
    )


def _worked(evaluation: Evaluation, model: Result, point: OperatingPoint) -> Table:
    apparent = "Apparent rates" if point.out_of_sample else "Rates"
    caption = f"{apparent} at {point.cut_off.rule()}: equations C.2 to C.7 with those counts."
    if not evaluation.independent and math.isnan(point.lr_positive.low):
        caption += " The last rows have no interval, as the rows are weighted or clustered."
    formulas = [*(worked(point.matrix, rate) for rate in RATES), *map(Math, _FORMULAS)]
    rows: list[list[Cell]] = [
        [name, formula, value]
        for (name, value), formula in zip(every_rate(model, point).items(), formulas, strict=False)
    ]
    header = ["Rate", "Worked out", f"Value ({say.level(evaluation)} interval)"]
    return Table(header, rows, caption, "llr")


def _of_classes(evaluation: Evaluation) -> Section:
    models, noun = evaluation.featured[: listings.MOST_DETAILED], say.class_noun(evaluation)[0]
    hardest = lowest_first(models[0].classes)[0].name
    caption = f"Equations C.2 to C.7 for {quote(hardest)}, the {noun} with the lowest area."
    first, *others = (_class_counts(evaluation, model) for model in models)
    equations = equations_table(models[0].matrices[hardest], caption)
    return Section(Paragraph(_WHAT), first, equations, others)


def _class_counts(evaluation: Evaluation, model: Result) -> Section:
    """Each class's or label's counts and rates."""
    matrices = model.matrices

    def cells(part: Result) -> Cells:
        if not (matrix := matrices.get(part.name)):
            return {}
        rates = (decimal(getattr(matrix, rate), rate_places(part)) for rate in EQUATIONS)
        return count_cells(matrix) | dict(zip(_SHORT_NAMES, rates, strict=True))

    subject = "Each label at its threshold"
    if evaluation.multiclass:
        subject = "Each class against the rest, when the best score is predicted"
    return Section(
        listings.classes(evaluation, model).table(cells, f"{subject}: the counts and C.2 to C.7."),
        predictive_values(evaluation, model),
    )
