"""The one table of a paper: each marker's AUC, its cut-off, and its accuracy there."""

import math
from collections.abc import Iterator
from dataclasses import replace

from rocteach.evaluation.results import Evaluation, Result
from rocteach.evaluation.rules import OperatingPoint
from rocteach.evaluation.verdict import phrases as say
from rocteach.stats.intervals import Estimate, Write
from rocteach.views.blocks import Table
from rocteach.views.cells import Cells, Row, tabulate
from rocteach.wording import amount, decimal, given_percent, in_percent, listing


def markers(evaluation: Evaluation) -> list[Result]:
    """Each result that has its own curve: a marker, or one marker's score for a class or label."""
    if not evaluation.comparisons:
        return list(evaluation.models[0].classes or evaluation.models)
    return [
        part if part is model else replace(part, name=f"{model.name}: {part.name}")
        for model in evaluation.models
        for part in model.classes or [model]
    ]


def accuracy_table(evaluation: Evaluation) -> Table:
    """A row for each marker and cut-off. A line break in a cell comes before its interval."""
    rows = (row for marker in markers(evaluation) for row in _rows(evaluation, marker))
    return tabulate(_first_heading(evaluation), rows, " ".join(_caption(evaluation)), "lc")


def _first_heading(evaluation: Evaluation) -> str:
    if evaluation.data.kind == "binary":
        return "Marker"
    noun = say.class_noun(evaluation)[0]
    return f"Marker and {noun}" if evaluation.comparisons else noun.capitalize()


def _rows(evaluation: Evaluation, marker: Result) -> Iterator[Row]:
    ci = f"\n({say.level(evaluation)} CI)"
    cells = {
        f"AUC{ci}": _cell(marker.auc, say.area_places(marker.auc)),
        "Cases in class": amount(marker.cases) if evaluation.multiclass else None,
    }
    if not marker.points:
        yield marker.name, cells
    for point in marker.points:
        yield marker.name, {**cells, "Cut-off": _cut_off(marker, point), **_accuracy(point, ci)}


def _cut_off(marker: Result, point: OperatingPoint) -> str:
    text = point.cut_off.bound if point.cut_off.digits else "none"
    if len(marker.points) == 1:
        return text
    if point is marker.points[1]:
        return f"{text}\n(rule in)"
    return f"{text}\n(rule out if {point.cut_off.opposite})"


def _accuracy(point: OperatingPoint, ci: str) -> Cells:
    def rate(estimate: Estimate) -> str:
        return _cell(estimate, 3, lambda *number: in_percent(*number).removesuffix("%"))

    cells = {
        **{name.upper(): amount(count) for name, count in vars(point.matrix).items()},
        f"Sensitivity, %{ci}": rate(point.tpr),
        f"Specificity, %{ci}": rate(point.tnr),
        f"PPV, %{ci}": rate(point.precision),
        f"NPV, %{ci}": rate(point.npv),
        f"LR+{ci}": _cell(point.lr_positive, 2),
        f"LR−{ci}": _cell(point.lr_negative, 2),
    }
    if use := point.at_prevalence:
        cells[f"PPV at {given_percent(use.prevalence)}, %{ci}"] = rate(use.precision)
        cells[f"NPV at {given_percent(use.prevalence)}, %{ci}"] = rate(use.npv)
    return cells


def _cell(estimate: Estimate, places: int, write: Write = decimal) -> str:
    value = "–" if math.isnan(estimate.value) else estimate.figure(places, write)
    return value if math.isnan(estimate.low) else f"{value}\n({estimate.span(places, write, '–')})"


def _caption(evaluation: Evaluation) -> Iterator[str]:
    found = markers(evaluation)
    if evaluation.multiclass:
        yield "Discrimination of each class from all the others."
        yield "AUC, area under the curve; CI, confidence interval."
        return
    target = say.positive_class(evaluation) if evaluation.data.kind == "binary" else "each label"
    yield f"Diagnostic accuracy for {target}. A result is positive if it meets the cut-off."
    for field, how in (
        ("tuning", "on separate tuning data"),
        ("out_of_sample", "on these cases, so their accuracy is optimistic"),
    ):
        if names := [r.name for r in found if any(getattr(p, field) for p in r.points)]:
            whose = "" if len(names) == len(found) else f" for {listing(map(say.name, names))}"
            yield f"The cut-offs{whose} were chosen {how}."
    if evaluation.options.prevalence:
        yield "Predictive values are at the sample's prevalence unless another is stated."
    if evaluation.data.weight:
        yield "Counts are sums of sampling weights."
    if not evaluation.independent:
        yield "A CI is left out where it would assume independent, unweighted cases."
    yield (
        "AUC, area under the curve; CI, confidence interval; TP, FN, FP and TN, true positives,"
        " false negatives, false positives and true negatives; PPV and NPV, positive and negative"
        " predictive values; LR+ and LR−, positive and negative likelihood ratios."
    )
