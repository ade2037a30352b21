"""The tables of thresholds, and of the counts and rates there."""

import math
from collections.abc import Iterator, Mapping, Sequence

from rocteach.core.confusion import Confusion
from rocteach.evaluation.results import Evaluation, Result
from rocteach.evaluation.rules import RATE_NAMES, OperatingPoint
from rocteach.evaluation.verdict import phrases as say
from rocteach.stats.intervals import Estimate
from rocteach.views import listings
from rocteach.views.blocks import Estimated, Table
from rocteach.views.cells import (
    LONGEST_NAME,
    TITLES,
    Cells,
    Row,
    estimate_cell,
    rate_cell,
    rate_cells,
    tabulate,
)
from rocteach.views.equations import LETTERS, RATES, rate_text, rate_title
from rocteach.views.listings import Listing
from rocteach.wording import amount, given_percent, shorten

type Chosen = tuple[Result, OperatingPoint]  # a model or a label, and one of its thresholds
_COUNTS = {
    "tp": "Hits (a)",
    "fn": "Misses (b)",
    "fp": "False alarms (c)",
    "tn": "Correct rejections (d)",
}


def threshold_tables(evaluation: Evaluation) -> Iterator[Table]:
    """Each model's or label's rules and their rates, and the zones between any two cut-offs."""
    for shown in listings.scores(evaluation):
        chosen = [(result, point) for result in shown.results for point in result.points]
        rows = [row for result, point in chosen for row in _rule_rows(shown, result, point)]
        caption = " ".join(_about_rules(evaluation, chosen)) + shown.note
        worded = sum(any(cells[name] for _, cells in rows) for name in ("Use", "Rates"))
        yield tabulate("Positive if", rows, caption, "l" * (1 + worded) + "r")
        zones = (row for result in shown.results for row in _zone_rows(result))
        caption = f"The cases{say.by_weight(evaluation)} on each side of the two cut-offs."
        yield tabulate("Zone", zones, caption + shown.note, "llr")


def _rule_rows(shown: Listing, result: Result, point: OperatingPoint) -> Iterator[Row]:
    """A rule's rates on the cases that chose it, and then on others."""
    rule, aim = point.cut_off.rule(LONGEST_NAME), None
    if result.between:
        aim = "Negative rules out" if point is result.points[0] else "Positive rules in"
    rates = rate_cells(shown.smallest, point)
    if point.tuning:
        yield rule, {"Use": aim, "Rates": "Tuning", **rate_cells(shown.smallest, point.tuning)}
        yield rule, {"Use": aim, "Rates": "Test", **rates}
    elif fresh := point.out_of_sample:
        yield rule, {"Use": aim, "Rates": "Apparent", **rates}
        held_out = {
            TITLES[r]: rate_cell(shown.smallest, Estimate(getattr(fresh, r))) for r in RATE_NAMES
        }
        yield rule, {"Use": aim, "Rates": "Out of sample", **held_out}
    else:
        chosen_too = any(p.tuning or p.out_of_sample for one in shown.results for p in one.points)
        yield rule, {"Use": aim, "Rates": "Test" if chosen_too else None, **rates}


def _about_rules(evaluation: Evaluation, chosen: Sequence[Chosen]) -> Iterator[str]:
    yield f"Rates at the threshold, with {say.level(evaluation)} intervals."
    if any(point.out_of_sample for _, point in chosen):
        yield "Apparent rates are on the cases that chose it. Out of sample is cross-validated."
    if any(point.tuning for _, point in chosen):
        yield (
            f"Tuning is on {say.tuning_rows(evaluation)}, where the threshold was chosen. Expect"
            " the test rates on new cases."
        )
    if any(point.at_target for _, point in chosen):
        yield "Each interval is for that one cut-off, not for the rate at the target."
    if evaluation.data.kind == "multilabel":
        yield "Each rule is for that label's score."


def _zone_rows(result: Result) -> Iterator[Row]:
    """The cases that two cut-offs rule out, leave between them, and rule in."""

    def cells(scores: str, positives: float, negatives: float) -> Cells:
        return {"Scores": scores, "Positives": amount(positives), "Negatives": amount(negatives)}

    if between := result.between:
        out, into = result.points
        yield "Ruled out", cells(out.cut_off.cleared(LONGEST_NAME), out.fn, out.tn)
        middle = "Both out and in" if between.overlap else "Between"
        ends = sorted((p.cut_off.value, p.cut_off.digits) for p in result.points)
        span = f" between {ends[0][1]} and {ends[1][1]}" if ends[0][1] and ends[1][1] else ""
        name = shorten(out.cut_off.score, LONGEST_NAME)
        yield middle, cells(name + span, between.positives, between.negatives)
        yield "Ruled in", cells(into.cut_off.rule(LONGEST_NAME), into.tp, into.fp)


def every_rate(result: Result, point: OperatingPoint) -> dict[str, Estimated]:
    """C.2 to C.7, the negative predictive value, and then `_what_calls_say`."""
    cells = {}
    for rate in RATES:
        cells[rate_title(rate)] = rate_cell(result, getattr(point, rate))
        if math.isnan(getattr(point, rate).value):
            cells[rate_title(rate)] = Estimated(rate_text(point.matrix, rate))
    return cells | _what_calls_say(result, point)


def _what_calls_say(result: Result, point: OperatingPoint) -> dict[str, Estimated]:
    """The likelihood ratios, and the predictive values at any stated prevalence."""
    places = 1 if point.lr_positive.value >= 10 else 2
    cells = {
        "Positive likelihood ratio": estimate_cell(point.lr_positive, places),
        "Negative likelihood ratio": estimate_cell(point.lr_negative, 2),
    }
    if use := point.at_prevalence:
        where = given_percent(use.prevalence)
        cells[f"Precision at {where} prevalence"] = rate_cell(result, use.precision)
        cells[f"Negative predictive value at {where}"] = rate_cell(result, use.npv)
    return cells


def count_cells(matrix: Confusion, titles: Mapping[str, str] = LETTERS) -> dict[str, str]:
    return {title: amount(getattr(matrix, count)) for count, title in titles.items()}


def counts_table(chosen: Sequence[Chosen], caption: str) -> Table:
    """A column for each threshold, with its four counts and every rate."""
    columns = [
        count_cells(point.matrix, _COUNTS) | every_rate(result, point) for result, point in chosen
    ]
    header = ["Count or rate", *(point.cut_off.rule(LONGEST_NAME) for _, point in chosen)]
    return Table(header, [[name, *(one[name] for one in columns)] for name in columns[0]], caption)


def predictive_values(evaluation: Evaluation, model: Result) -> Table:
    """For each of a model's labels: its likelihood ratios, and any rates at a stated prevalence."""

    def cells(label: Result) -> Cells:
        return _what_calls_say(label, label.operating_point) if label.operating_point else {}

    return listings.classes(evaluation, model).table(cells, "What a call says about each label.")
