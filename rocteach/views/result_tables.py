"""The tables of an evaluation's models and their areas, which the terminal and the report share."""

import math
from collections.abc import Iterable, Sequence
from operator import attrgetter

from rocteach.evaluation.results import Evaluation, Result
from rocteach.evaluation.rules import ALL_RATE_NAMES
from rocteach.evaluation.verdict import phrases as say
from rocteach.stats.intervals import Estimate
from rocteach.stats.paired import Pair
from rocteach.views.blocks import Table
from rocteach.views.equations import places_for
from rocteach.wording import (
    amount,
    decimal,
    given_percent,
    listing,
    p_value,
    plural,
    quote,
    shorten,
)

MOST_ROWS = 40  # a longer table shows the rows that matter most; the JSON has them all

_VERDICTS = {
    "better": "Passed: better",
    "no-worse": "Passed: within the margin",
    "worse": "Not passed: worse",
    "undecided": "Not passed: too few cases to say",
}


def name_cell(text: str) -> str:
    """A name in a table, nearly always whole, since names may differ only in the middle."""
    return shorten(text, 300)


Column = tuple[str, Sequence[str] | None]  # a heading and its cells, or None if it does not apply


def from_columns(columns: Iterable[Column], caption: str, align: str = "") -> Table:
    """A table of the columns that apply. Two may share a heading, as one can be the user's."""
    header, cells = zip(*(column for column in columns if column[1] is not None), strict=True)
    rows = [list(row) for row in zip(*cells, strict=True)]
    return Table(list(header), rows, caption, align.ljust(len(header), "r") if align else "")


def _area_columns(
    evaluation: Evaluation, areas: Sequence[Estimate], title: str = "Az (AUC)"
) -> dict:
    intervals = f"{say.level(evaluation)} interval"
    return {title: [say.area(a) for a in areas], intervals: [say.area_span(a) for a in areas]}


def optional_cells(values: Sequence[float | None], places: int = 3) -> list[str] | None:
    if all(value is None for value in values):
        return None
    return ["–" if value is None else decimal(value, places) for value in values]


def class_sizes(evaluation: Evaluation) -> list[str]:
    """Each class's or label's size, as it reads in a list."""
    sizes = evaluation.data.class_sizes
    return [f"{quote(name)} ({plural(size, 'case')})" for name, size in sizes.items()]


def overview(evaluation: Evaluation) -> str:
    """The data in one line."""
    data = evaluation.data
    sizes = class_sizes(evaluation)
    classes = plural(len(sizes), *say.class_noun(evaluation))
    classes += f", {listing(sizes)}" if len(sizes) <= 4 else ""
    if data.kind == "binary":
        negatives, positives = map(amount, data.class_sizes.values())
        classes = (
            f"{positives} positive cases ({say.positive_class(evaluation)}) and {negatives}"
            " negative"
        )
    line = f"{plural(data.rows, 'row')}{' of counts' if data.count else ''}: {classes}"
    return f"{line}. {split}" if (split := say.split(evaluation)) else line


def scorecard(evaluation: Evaluation) -> Table:
    """A row for each model: its area, its threshold, and the rates there."""
    models, baseline = evaluation.ranked[:MOST_ROWS], evaluation.data.baseline
    names = [name_cell(m.name) + (" (baseline)" if m.name == baseline else "") for m in models]
    title = "Macro Az (AUC)" if models[0].classes else "Az (AUC)"
    areas = [model.auc.text(say.area_places(model.auc)) for model in models]
    columns: list[Column] = [("Model", names), (title, areas)]
    targets = {name: [target_cells(m)[name] for m in models] for name in target_cells(models[0])}
    caption = f"The scorecard, with {say.level(evaluation)} intervals."
    if points := [model.operating_point for model in models if model.operating_point]:
        columns.append(("Threshold", [say.cut_off(model) for model in models]))
        columns += targets.items()
        columns += [
            (
                name.capitalize() + (" (PPV)" if rate == "precision" else ""),
                _rate_cells(models, rate),
            )
            for rate, name in ALL_RATE_NAMES.items()
        ]
        columns = [column for column in columns if not _repeats(column, targets)]
        if targets:
            caption += " The interval at a target allows for not knowing where its cut-off lies."
        if uses := [point.at_prevalence for point in points if point.at_prevalence]:
            heading = f"Precision at {given_percent(uses[0].prevalence)} prevalence"
            columns.append((heading, _rate_cells(models, "at_prevalence.precision")))
        if models[0].between:
            caption += " The threshold is the one that rules out."
        if any(point.tuning for point in points):
            caption += f" Thresholds were chosen on {say.tuning_rows(evaluation)}."
        if chose := [say.name(m) for m, p in zip(models, points, strict=True) if p.out_of_sample]:
            whose = "" if len(chose) == len(models) else f" of {listing(chose)}"
            caption += f" The rates{whose} are apparent, as these cases chose the threshold."
    if len(models) < len(evaluation.models):
        caption += f" Only the {len(models)} leading models are shown."
    return from_columns(columns, caption)


def _repeats(column: Column, targets: dict[str, list[str]]) -> bool:
    """Whether a column of rates has the same values as that rate at a target."""
    heading, cells = column
    return any(
        name.startswith(f"{heading} at")
        and [cell.split()[0] for cell in others] == [cell.split()[0] for cell in cells or ()]
        for name, others in targets.items()
    )


def gates_table(evaluation: Evaluation) -> Table | None:
    """Each candidate against the baseline."""
    if not (gates := evaluation.baseline_gates):
        return None
    shown = sorted(gates, key=lambda gate: gate.passed)[:MOST_ROWS]
    unscored = [gate.unscored for gate in shown]
    columns = {
        "Candidate": [name_cell(gate.model) for gate in shown],
        "Verdict": [_VERDICTS[gate.verdict] for gate in shown],
        "Unscored": list(map(amount, unscored)) if any(unscored) else None,
        "Az (AUC)": [say.area(gate.auc) for gate in shown],
        "Baseline": [say.area(gate.baseline_auc) for gate in shown],
        **_area_columns(evaluation, [g.difference for g in shown], "Difference"),
    }
    caption = (
        f"Each candidate minus {say.name(gates[0].baseline)}, on the"
        f" {plural(gates[0].cases, 'case')} that it scored. The margin is {gates[0].margin:g}."
    )
    if any(unscored):
        caption += " A candidate's unscored cases are ranked at the worst place."
    if len(shown) < len(gates):
        caption += f" Only {len(shown)} are shown. The JSON has all."
    return from_columns(columns.items(), caption, "ll")


def areas_table(evaluation: Evaluation, caption: str = "") -> Table:
    """Each model's area, in the order of their ranking."""
    models = evaluation.ranked
    title = "Macro Az (AUC)" if models[0].classes else "Az (AUC)"
    dropped = [model.dropped or 0 for model in models]
    columns = {
        "Model": [name_cell(model.name) for model in models],
        "Rows": [amount(model.rows or 0) for model in models],
        "Left out": list(map(amount, dropped)) if any(dropped) else None,
        **_area_columns(evaluation, [model.auc for model in models], title),
        "SE": [decimal(m.area.se, say.area_places(m.auc) + 1) for m in models],
        "Micro": optional_cells([model.micro for model in models]),
        "Hand–Till": [m.hand_till.text() for m in models if m.hand_till] or None,
    }
    if any(model.auc_unscored_worst for model in models):
        columns["Unscored ranked worst"] = [(m.auc_unscored_worst or m.auc).text() for m in models]
        caption += " The required area is judged with unscored cases ranked at the worst place."
    if not evaluation.contest.same_rows:
        caption += " Each area is for the model's own rows, but the order is by shared rows."
    return from_columns(columns.items(), caption.strip())


def target_cells(result: Result) -> dict[str, str]:
    """A result's rate at each target, by its heading."""
    places = places_for(result.area.smaller)
    return {name.capitalize(): rate.text(places) for name, rate in result.at_targets.items()}


def pairs_table(
    pairs: Sequence[Pair], confidence: float, caption: str = "", adjusted: bool = False
) -> Table:
    """Paired differences in area. Holm's p is shown for several pairs, or if `adjusted`."""
    adjusted = adjusted or len(pairs) > 1
    columns = {
        "Model": [name_cell(pair.a) for pair in pairs],
        "Minus": [name_cell(pair.b) for pair in pairs],
        "Difference": [say.area(pair.difference) for pair in pairs],
        f"{given_percent(confidence)} interval": [say.area_span(pair.difference) for pair in pairs],
        "p": [p_value(pair.p) for pair in pairs],
        "Holm's p": [p_value(pair.p_adjusted) for pair in pairs] if adjusted else None,
    }
    return from_columns(columns.items(), caption, "ll")


def shown_pairs(evaluation: Evaluation) -> list[Pair]:
    """Every pair, or with many models, the leading one against each of the others."""
    if len(evaluation.models) <= 6:
        return in_order(evaluation, evaluation.comparisons)
    return evaluation.contest.of_leader()


def in_order(evaluation: Evaluation, pairs: Iterable[Pair]) -> list[Pair]:
    """Pairs with the higher-ranked model first, except that a baseline always comes second."""
    place = {model.name: i for i, model in enumerate(evaluation.candidates)}

    def rank(name: str) -> int:
        return place.get(name, len(place))

    turned = (pair.led_by(min(pair.a, pair.b, key=rank)) for pair in pairs)
    return sorted(turned, key=lambda pair: (rank(pair.a), rank(pair.b)))


def unscored_table(evaluation: Evaluation) -> Table | None:
    """The leader's tests again with the cases that it skipped, if any other model scored them."""
    if not (pairs := evaluation.contest.unscored_worst):
        return None
    caption = (
        f"The test on all the other model's rows, with the cases that {say.name(pairs[0].a)} left"
        " unscored ranked at the worst place. A winner must win here too."
    )
    several = len(evaluation.comparisons) > 1
    return pairs_table(pairs, evaluation.options.confidence, caption, several)


def with_thresholds(results: Sequence[Result]) -> list[Result]:
    """Those of some models or labels that have a threshold."""
    return [result for result in results if result.operating_point]


def ranking_table(results: Sequence[Result], kind: str = "Model", caption: str = "") -> Table:
    """Each model's or label's average precision, and the Brier score of any probabilities."""
    columns = {
        kind: [name_cell(result.name) for result in results],
        "Average precision": optional_cells([result.average_precision for result in results]),
        "Brier score": optional_cells([result.brier for result in results], 4),
    }
    return from_columns(columns.items(), caption)


def worst_first(parts: Sequence[Result]) -> list[Result]:
    """All the parts in their own order, or if they are too many, the flagged and the lowest."""
    if len(parts) <= MOST_ROWS:
        return list(parts)
    return sorted(parts, key=lambda p: (not p.flagged, not p.has_area, p.auc.value))[:MOST_ROWS]


def cut_note(parts: Sequence[Result], kept: str = "lowest") -> str:
    """Says so if `worst_first` left some out."""
    if len(parts) <= MOST_ROWS:
        return ""
    return (
        f" Of {len(parts):,}, only the {MOST_ROWS} flagged or {kept} are shown. The JSON has all."
    )


def parts_table(evaluation: Evaluation, kind: str, parts: Sequence[Result], caption: str) -> Table:
    """The areas of classes, labels or folds, with any rates at their threshold."""
    shown = worst_first(parts)
    columns = {
        "Cases": [amount(part.cases) for part in shown],
        "Az (AUC)": [part.auc.text() for part in shown],
    }
    if with_thresholds(shown):
        columns["Threshold"] = [
            say.cut_off(p) if p.points and p.points[0].cut_off.digits else "–" for p in shown
        ]
        columns |= {name.capitalize(): _rate_cells(shown, r) for r, name in ALL_RATE_NAMES.items()}
    names = name_cell(kind), [name_cell(part.name) for part in shown]
    return from_columns([names, *columns.items()], caption + cut_note(parts))


def _rate_cells(results: Sequence[Result], rate: str) -> list[str]:
    def cell(result: Result) -> str:
        estimate: Estimate = attrgetter(rate)(result.operating_point)
        # A rare event's precision keeps two significant digits.
        least = 1 - math.floor(math.log10(estimate.value)) if estimate.value > 0 else 0
        return estimate.text(max(places_for(result.area.smaller), min(least, 7)))

    return [cell(result) if result.operating_point else "–" for result in results]


def fold_sentence(model: Result) -> str:
    """The mean of the folds beside the pooled area, each by name."""
    assert model.fold_spread is not None
    return (
        f"For {say.name(model)}, the mean of the folds' areas is {decimal(model.fold_spread.mean)} "
        f"(standard deviation {decimal(model.fold_spread.sd)}). "
        f"The pooled area, from all folds' scores on one curve, is {say.area(model.auc)}."
    )
