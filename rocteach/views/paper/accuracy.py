"""The one table of a paper: each marker's AUC, its cut-off, and its accuracy there."""

import math
from collections.abc import Callable, Iterator
from operator import attrgetter

from rocteach.evaluation.results import Evaluation, Result
from rocteach.evaluation.rules import OperatingPoint
from rocteach.evaluation.verdict import phrases as say
from rocteach.stats.intervals import Estimate, Write
from rocteach.views.blocks import Table
from rocteach.views.result_tables import Column, from_columns, name_cell
from rocteach.wording import amount, decimal, given_percent, in_percent, listing

_NONE = "–"
_RATES = {"Sensitivity": "tpr", "Specificity": "tnr", "PPV": "precision", "NPV": "npv"}


def markers(evaluation: Evaluation) -> list[tuple[str, Result]]:
    """Each curve's name and result: a marker, or one marker's score for one class or label."""
    if evaluation.data.kind == "binary":
        return [(model.name, model) for model in evaluation.models]
    several = len(evaluation.models) > 1
    return [
        (f"{model.name}: {part.name}" if several else part.name, part)
        for model in evaluation.models
        for part in model.classes
    ]


def accuracy_table(evaluation: Evaluation) -> Table:
    """A row for each marker and cut-off. A line break in a cell comes before its interval."""
    rows: list[tuple[str, Result, OperatingPoint | None]] = [
        (name, result, point)
        for name, result in markers(evaluation)
        for point in result.points or [None]
    ]
    ci = f"\n({say.level(evaluation)} CI)"

    def cells(cell: Callable[[Result, OperatingPoint], str]) -> list[str]:
        return [cell(result, point) if point else _NONE for _, result, point in rows]

    def rate(title: str, field: str) -> Column:
        return f"{title}, %{ci}", cells(lambda _, p: _cell(attrgetter(field)(p), 3, _without_sign))

    def ratio(title: str, field: str) -> Column:
        return title + ci, cells(lambda _, point: _cell(getattr(point, field), 2))

    def count(field: str) -> Column:
        return field.upper(), cells(lambda _, point: amount(getattr(point, field)))

    columns: list[Column] = [
        (_first_heading(evaluation), [name_cell(name) for name, _, _ in rows]),
        (f"AUC{ci}", [_cell(r.auc, say.area_places(r.auc)) for _, r, _ in rows]),
    ]
    if evaluation.multiclass:
        columns.append(("Cases in class", [amount(result.cases) for _, result, _ in rows]))
    else:
        columns += [("Cut-off", cells(_cut_off_cell)), *map(count, ("tp", "fn", "fp", "tn"))]
        columns += [rate(title, field) for title, field in _RATES.items()]
        columns += [ratio("LR+", "lr_positive"), ratio("LR−", "lr_negative")]
    if prevalence := evaluation.options.prevalence:
        where = f"at {given_percent(prevalence)}"
        columns.append(rate(f"PPV {where}", "at_prevalence.precision"))
        columns.append(rate(f"NPV {where}", "at_prevalence.npv"))
    caption = " ".join(_caption(evaluation))
    return from_columns(columns, caption, "l" + "c" * (len(columns) - 1))


def _first_heading(evaluation: Evaluation) -> str:
    if evaluation.data.kind == "binary":
        return "Marker"
    noun = say.class_noun(evaluation)[0]
    return f"Marker and {noun}" if evaluation.comparisons else noun.capitalize()


def _cut_off_cell(result: Result, point: OperatingPoint) -> str:
    text = point.cut_off.bound if point.cut_off.digits else "none"
    if len(result.points) == 1:
        return text
    if point is result.points[1]:
        return f"{text}\n(rule in)"
    return f"{text}\n(rule out if {point.cut_off.opposite})"


def _cell(estimate: Estimate, places: int, write: Write = decimal) -> str:
    value = _NONE if math.isnan(estimate.value) else estimate.figure(places, write)
    return value if math.isnan(estimate.low) else f"{value}\n({estimate.span(places, write, '–')})"


def _without_sign(value: float, places: int) -> str:
    return in_percent(value, places).removesuffix("%")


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
        if names := [name for name, r in found if any(getattr(p, field) for p in r.points)]:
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
