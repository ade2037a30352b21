"""The tables of thresholds and their rates, which the terminal and the report share."""

from collections.abc import Iterator, Sequence

from rocteach.evaluation.results import Evaluation, Result
from rocteach.evaluation.rules import ALL_RATE_NAMES, RATE_NAMES, OperatingPoint
from rocteach.evaluation.verdict import phrases as say
from rocteach.stats.intervals import Estimate
from rocteach.views.blocks import Table
from rocteach.views.equations import EQUATIONS, NPV, places_for
from rocteach.views.result_tables import (
    Column,
    cut_note,
    from_columns,
    name_cell,
    optional_cells,
    with_thresholds,
    worst_first,
)
from rocteach.wording import (
    amount,
    given_percent,
)


def threshold_tables(
    evaluation: Evaluation, results: Sequence[Result], caption: str = "", about: str = ""
) -> Iterator[Table]:
    """Models' or labels' rules and rates: first the tuned ones, then the others under `caption`."""
    points = [(result, point) for result in results for point in result.points]
    if any(result.between for result in results):
        about += " Of each two rules, the first is to rule out and the second to rule in."
    if tuned := [(result, point) for result, point in points if point.tuning]:
        yield _tuned_thresholds(evaluation, tuned, about)
    if others := [(result, point) for result, point in points if not point.tuning]:
        yield _own_thresholds(others, f"{caption}{about}".strip())
    if any(result.between for result in results):
        yield _zones(evaluation, results)


def _zones(evaluation: Evaluation, results: Sequence[Result]) -> Table:
    """The cases that two cut-offs rule out, leave between them, and rule in."""
    rows = []
    for result in results:
        if between := result.between:
            out, into = result.operating_points
            middle = "Both out and in" if between.overlap else "Between"
            rows += [
                [zone, rule, *map(amount, counts)]
                for zone, rule, *counts in (
                    ("Ruled out", out.cut_off.cleared(300), out.fn, out.tn),
                    (middle, "", between.positives, between.negatives),
                    ("Ruled in", into.cut_off.rule(300), into.tp, into.fp),
                )
            ]
    caption = f"The cases{say.by_weight(evaluation)} on each side of the two cut-offs."
    return Table(["Zone", "Scores", "Positives", "Negatives"], rows, caption, "llrr")


def _own_thresholds(chosen: Sequence[tuple[Result, OperatingPoint]], caption: str) -> Table:
    """Each rule, with its rates and any out-of-sample rates."""
    points = [point for _, point in chosen]
    places = places_for(min(result.area.smaller for result, _ in chosen))
    rules = [say.rule(result, 300, point) for result, point in chosen]
    columns: list[Column] = [("Positive if", rules)]
    for rate, title in RATE_NAMES.items():
        fresh = [getattr(point.out_of_sample, rate, None) for point in points]
        columns += [
            (title.capitalize(), [getattr(point, rate).text(places) for point in points]),
            ("Out of sample", optional_cells(fresh, places)),
        ]
    columns.append(("Precision", [point.precision.text(places) for point in points]))
    return from_columns(columns, caption)


def _tuned_thresholds(
    evaluation: Evaluation, chosen: Sequence[tuple[Result, OperatingPoint]], about: str
) -> Table:
    """Each rule's rates on the rows that chose it, and on the test rows."""
    rows = [
        [
            say.rule(result, 300, tested) if part == "Tuning" else "",
            part,
            *(getattr(point, r).text(places_for(result.area.smaller)) for r in ALL_RATE_NAMES),
        ]
        for result, tested in chosen
        for part, point in (("Tuning", tested.tuning), ("Test", tested))
    ]
    header = ["Positive if", "Rows", *map(str.capitalize, ALL_RATE_NAMES.values())]
    caption = (
        f"The rates on {say.tuning_rows(evaluation)}, where each threshold was chosen, and on the"
        " test rows. Expect the test rates on new cases."
    )
    return Table(header, rows, caption + about, "llrrr")


def label_thresholds(evaluation: Evaluation, model: Result, caption: str = "") -> Iterator[Table]:
    """The thresholds of a model's labels."""
    about = f" Each rule is for the score that {say.called(evaluation, model)} gives that label."
    labels = worst_first(model.classes)
    return threshold_tables(evaluation, labels, caption, about + cut_note(model.classes))


def predictive_values(evaluation: Evaluation, model: Result) -> Table:
    """For each of a model's labels: its likelihood ratios, and any rates at a stated prevalence."""
    labels = with_thresholds(worst_first(model.classes))
    columns: dict[str, list[str]] = {"Label": [name_cell(label.name) for label in labels]}
    for label in labels:
        for name, estimate, places in extra_rates(label):
            columns.setdefault(name, []).append(estimate.text(places))
    caption = f"What a call by {say.called(evaluation, model)} says about each label."
    return from_columns(columns.items(), caption)


def extra_rates(
    model: Result, point: OperatingPoint | None = None
) -> list[tuple[str, Estimate, int]]:
    """(name, estimate, places) for the likelihood ratios and any rates at a stated prevalence."""
    point = point or model.points[0]
    rates = [
        ("Positive likelihood ratio", point.lr_positive, 1 if point.lr_positive.value >= 10 else 2),
        ("Negative likelihood ratio", point.lr_negative, 2),
    ]
    if use := point.at_prevalence:
        where, places = given_percent(use.prevalence), places_for(model.area.smaller)
        rates.append((f"Precision at {where} prevalence", use.precision, places))
        rates.append((f"Negative predictive value at {where}", use.npv, places))
    return rates


def value_and_span(estimate: Estimate, places: int) -> list[str]:
    """An estimate as two cells, with the same digits in both."""
    return [estimate.figure(places), estimate.span(places)]


def rates_table(model: Result, point: OperatingPoint) -> Table:
    """Every rate at one of a model's thresholds, without its formula."""
    places = places_for(model.area.smaller)
    rates = [
        (f"{n} {name}".strip(), getattr(point, r), places)
        for r, (n, name, _) in (EQUATIONS | NPV).items()
    ]
    rows = [
        [name, *value_and_span(e, digits)] for name, e, digits in rates + extra_rates(model, point)
    ]
    counts = zip("abcd", (point.tp, point.fn, point.fp, point.tn), strict=True)
    cells = ", ".join(f"{letter} = {amount(count)}" for letter, count in counts)
    return Table(["Rate", "Value", "Interval"], rows, f"At {say.rule(model, point=point)}: {cells}")
