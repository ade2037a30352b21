"""An evaluation's tables, which the terminal and the report share."""

from collections.abc import Mapping, Sequence

from rocteach.core.comparison import Pair
from rocteach.core.intervals import Estimate
from rocteach.evaluation import phrases as say
from rocteach.evaluation.results import Evaluation, ModelResult, Part
from rocteach.views.blocks import Bullets, Heading, Paragraph, Section, Table, Title
from rocteach.views.equations import EQUATIONS, NPV, places_for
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


def _name(text: str) -> str:
    return shorten(text, 120)  # names may differ only in the middle, so a table keeps them whole


def _table(columns: Mapping[str, Sequence[str] | None], caption: str, align: str = "") -> Table:
    """A table from its columns by heading. None stands for a column that does not apply."""
    shown = {heading: cells for heading, cells in columns.items() if cells is not None}
    rows = [list(row) for row in zip(*shown.values(), strict=True)]
    return Table(list(shown), rows, caption, align.ljust(len(shown), "r") if align else "")


def _area_columns(
    evaluation: Evaluation, areas: Sequence[Estimate], title: str = "Az (AUC)"
) -> dict:
    intervals = f"{say.level(evaluation)} interval"
    return {title: [say.area(a) for a in areas], intervals: [say.area_span(a) for a in areas]}


def _optional(values: Sequence[float | None], places: int = 3) -> list[str] | None:
    if all(value is None for value in values):
        return None
    return ["–" if value is None else decimal(value, places) for value in values]


def overview(evaluation: Evaluation) -> str:
    """The data in one line."""
    data = evaluation.data
    sizes = [f"{amount(size)} {quote(name)}" for name, size in data.class_sizes.items()]
    classes = listing(sizes) if len(sizes) <= 4 else plural(len(sizes), "class", "classes")
    if not evaluation.multiclass:
        negatives, positives = map(amount, data.class_sizes.values())
        classes = (
            f"{positives} positive cases ({say.positive_class(evaluation)}) and {negatives}"
            " negative"
        )
    return f"{plural(data.rows, 'row')}: {classes}"


def areas_table(evaluation: Evaluation, caption: str = "") -> Table:
    """Each model's area, highest first."""
    models = evaluation.ranked
    partial = [model.partial_auc for model in models]
    title = "Macro Az (AUC)" if evaluation.multiclass else "Az (AUC)"
    columns = {
        "Model": [_name(model.name) for model in models],
        "Rows": [amount(model.rows) for model in models],
        "Left out": [amount(m.dropped) for m in models] if any(m.dropped for m in models) else None,
        **_area_columns(evaluation, [model.auc for model in models], title),
        "SE": [decimal(m.area.se, say.area_places(m.auc) + 1) for m in models],
        "Partial area": _optional([p.raw if p else None for p in partial], 4),
        "McClish": _optional([p.standardised if p else None for p in partial]),
        "Micro": _optional([model.micro for model in models]),
        "Hand–Till": [m.hand_till.text() for m in models if m.hand_till] or None,
    }
    return _table(columns, caption)


def pairs_table(pairs: Sequence[Pair], confidence: float, caption: str = "") -> Table:
    """Paired differences in area."""
    adjusted = len(pairs) > 1
    columns = {
        "Model": [_name(pair.a) for pair in pairs],
        "Minus": [_name(pair.b) for pair in pairs],
        "Difference": [say.area(pair.difference) for pair in pairs],
        f"{given_percent(confidence)} interval": [say.area_span(pair.difference) for pair in pairs],
        "p": [p_value(pair.p) for pair in pairs],
        "Holm's p": [p_value(pair.p_adjusted) for pair in pairs] if adjusted else None,
    }
    return _table(columns, caption, "ll")


def shown_pairs(evaluation: Evaluation) -> list[Pair]:
    """Every pair, or with many models, the leading one against each of the others."""
    pairs = list(evaluation.comparisons)
    if len(evaluation.models) <= 6:
        return pairs
    rank = {model.name: i for i, model in enumerate(evaluation.ranked)}
    leader = evaluation.ranked[0].name
    of_leader = [pair.led_by(leader) for pair in pairs if leader in (pair.a, pair.b)]
    return sorted(of_leader, key=lambda pair: rank[pair.b])


def thresholds_table(evaluation: Evaluation, caption: str = "") -> Table:
    """Each model's rule, with its apparent and out-of-sample rates."""
    models = evaluation.ranked
    points = [model.operating_point for model in models if model.operating_point]
    columns: dict[str, Sequence[str] | None] = {
        "Positive if": [say.rule(model, 120) for model in models]
    }
    for kind, title in say.RATE_NAMES.items():
        places = places_for(min(m.area.smaller for m in models))
        columns[title.capitalize()] = [getattr(point, kind).text(places) for point in points]
        fresh = [getattr(p.out_of_sample, kind, None) for p in points]
        columns["Out of sample" + " " * (kind == "tnr")] = _optional(fresh, places)
    return _table(columns, caption)


def ranking_table(evaluation: Evaluation, caption: str = "") -> Table:
    """Average precision, and the Brier score of any probabilities."""
    models = evaluation.ranked
    columns = {
        "Model": [_name(model.name) for model in models],
        "Average precision": _optional([model.average_precision for model in models]),
        "Brier score": _optional([model.brier for model in models], 4),
    }
    return _table(columns, caption)


def worst_first(parts: Sequence[Part]) -> list[Part]:
    """All the parts in their own order, or if they are too many, the flagged and the lowest."""
    if len(parts) <= MOST_ROWS:
        return list(parts)
    return sorted(
        parts, key=lambda p: (not (p.differs or p.target_missed), not p.area, p.auc.value)
    )[:MOST_ROWS]


def cut_note(parts: Sequence[Part]) -> str:
    """Says so if `worst_first` left some out."""
    if len(parts) <= MOST_ROWS:
        return ""
    return (
        f" Of {len(parts):,}, only the {MOST_ROWS} flagged or lowest are shown. The JSON has all."
    )


def parts_table(evaluation: Evaluation, kind: str, parts: Sequence[Part], caption: str) -> Table:
    """The areas of classes, groups or folds, with any rates at the pooled threshold."""
    shown = worst_first(parts)
    columns = {
        _name(kind): [_name(part.name) for part in shown],
        "Cases": [amount(part.cases) for part in shown],
        "Az (AUC)": [part.auc.text() + " *" * bool(part.differs) for part in shown],
    }
    target = evaluation.options.target
    for rate, title in say.RATE_NAMES.items() if shown[0].operating_point else ():
        flagged = [bool(part.target_missed and target and target[0] == rate) for part in shown]
        columns[title.capitalize()] = [
            getattr(part.operating_point, rate).text(places_for(part.cases / 2)) + " *" * flag
            for part, flag in zip(shown, flagged, strict=True)
        ]
    if any(part.differs or part.target_missed for part in shown):
        caption += " An asterisk marks a finding."
    return _table(columns, caption + cut_note(parts))


def extra_rates(model: ModelResult) -> list[tuple[str, Estimate, int]]:
    """(name, estimate, places) for the likelihood ratios and any rates at a stated prevalence."""
    point = model.operating_point
    assert point is not None
    rates = [
        ("Positive likelihood ratio", point.lr_positive, 1 if point.lr_positive.value >= 10 else 2),
        ("Negative likelihood ratio", point.lr_negative, 2),
    ]
    if use := point.at_prevalence:
        where, places = given_percent(use.prevalence), places_for(model.area.smaller)
        rates.append((f"Precision at {where} prevalence", use.precision, places))
        rates.append((f"Negative predictive value at {where}", use.npv, places))
    return rates


def _rates_table(model: ModelResult) -> Table:
    point = model.operating_point
    assert point is not None
    places = places_for(model.area.smaller)
    rates = [
        (f"{n} {name}".strip(), getattr(point, r), places)
        for r, (n, name, _) in (EQUATIONS | NPV).items()
    ]
    rows = [
        [name, decimal(e.value, digits), e.span(digits)]
        for name, e, digits in rates + extra_rates(model)
    ]
    counts = zip("abcd", (point.tp, point.fn, point.fp, point.tn), strict=True)
    cells = ", ".join(f"{letter} = {amount(count)}" for letter, count in counts)
    return Table(["Rate", "Value", "Interval"], rows, f"At {say.rule(model)}: {cells}")


def summary(evaluation: Evaluation) -> Section:
    """The whole evaluation without figures."""
    data, details = evaluation.data, evaluation.ranked[:3]
    pairs, binary = shown_pairs(evaluation), not evaluation.multiclass
    return Section(
        Title(data.name, overview(evaluation)),
        (Paragraph(text) for text in evaluation.answer),
        Bullets([finding.text for finding in evaluation.findings]) if evaluation.findings else None,
        areas_table(evaluation),
        pairs_table(pairs, evaluation.options.confidence) if pairs else None,
        (
            [thresholds_table(evaluation), *map(_rates_table, details), ranking_table(evaluation)]
            if binary
            else None
        ),
        (
            parts_table(evaluation, kind, parts, f"{say.name(model)}, by {shorten(kind)}.")
            for model in details
            for kind, parts in (
                ("class", model.classes),
                (data.by, model.groups),
                (data.fold, model.folds),
            )
            if kind and parts
        ),
        (Paragraph(fold_sentence(model)) for model in details if model.fold_spread),
        [Heading("Assumed", 3), Bullets(data.assumptions)] if data.assumptions else None,
    )


def fold_sentence(model: ModelResult) -> str:
    """The mean of the folds beside the pooled area, each by name."""
    assert model.fold_spread is not None
    return (
        f"For {say.name(model)}, the mean of the folds' areas is {decimal(model.fold_spread.mean)} "
        f"(standard deviation {decimal(model.fold_spread.sd)}). "
        f"The pooled area, from all folds' scores on one curve, is {say.area(model.auc)}."
    )
