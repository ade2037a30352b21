"""What the reader should know besides the answer, in plain words, most important first."""

import math
import re
from collections.abc import Callable, Iterator

from rocteach.evaluation import phrases as say
from rocteach.evaluation.groups import rest_of
from rocteach.evaluation.results import Evaluation, Finding, ModelResult, Part
from rocteach.wording import amount, decimal, given_percent, listing, percent, plural, quote

FEW_CASES = 30


def findings(evaluation: Evaluation) -> tuple[Finding, ...]:
    """Doubts about the numbers come first, then the leading model's troubles, then the others'."""
    leader, *others = evaluation.ranked
    texts = [
        *(("auc-required", text) for text in _requirement(evaluation)),
        *((code, text) for code, check in _DOUBTS.items() for text in _merged(evaluation, check)),
        *evaluation.data.notes,
        *_in_groups(evaluation, leader),
        *(("few-cases", text) for text in _few_cases(evaluation)),
        *(("curves-cross", text) for text in _crossings(evaluation)),
        *(found for model in others for found in _in_groups(evaluation, model)),
        *(("class-absent", text) for text in _absent(evaluation)),
        *(("rows-dropped", text) for text in _dropped(evaluation)),
    ]
    return tuple(Finding(code, text) for code, text in texts)


def _requirement(evaluation: Evaluation) -> Iterator[str]:
    if short := evaluation.short_of_requirement:
        ends = (f"{say.name(model)} ({say.area_span(model.auc)})" for model in short)
        yield (
            f"Az was required to be above {evaluation.options.require_auc:g}. "
            f"The interval does not lie wholly above that for {listing(ends)}."
        )


def _merged(evaluation: Evaluation, check: Callable[[ModelResult], str]) -> Iterator[str]:
    """One sentence for all the models of which the same thing is true."""
    models: dict[str, list[str]] = {}
    for model in evaluation.ranked:
        models.setdefault(check(model), []).append(say.name(model))
    yield from (f"{listing(names)}: {text}" for text, names in models.items() if text)


def _constant(model: ModelResult) -> str:
    if any(len(curve.scores) > 1 for curve in model.curves):
        return ""
    return "every case has the same score, so nothing is ranked and Az is 0.5 by definition."


def _perfect(model: ModelResult) -> str:
    if 0 < model.auc.value < 1:
        return ""
    return (
        "the classes are separated perfectly. That is rare on new cases, so check for a leak: "
        "a score made from the label, or measured on the cases it was trained on."
    )


def _below_chance(model: ModelResult) -> str:
    reversed_classes = [quote(part.name) for part in model.classes if part.auc.high < 0.5]
    if reversed_classes or (model.classes and model.auc.value < 0.5):
        which = f"for {listing(reversed_classes)}" if reversed_classes else "on average"
        return f"Az is below 0.5 {which}. Check that each score column belongs to its class."
    if model.auc.value >= 0.5:
        return ""
    if not model.auc.high < 0.5:
        return "Az is below the 0.5 of guessing, though that may be noise. No score was flipped."
    lower = bool(model.curve and model.curve.lower)
    return (
        f"Az is {say.area(model.auc)}, below the 0.5 of guessing, so the score points the wrong"
        f" way. It was not flipped. If a {'higher' if lower else 'lower'} score means positive,"
        f" {'remove' if lower else 'add'} --lower for it and Az becomes"
        f" {decimal(1 - model.auc.value)}. Otherwise check the positive class."
    )


def _hard(model: ModelResult) -> str:
    if max(len(curve.scores) for curve in model.curves) != 2:
        return ""
    return (
        "the score takes only two values, as hard predictions do. The curve then has one point, and"
        " Az is just the balanced accuracy there. Use probabilities or raw scores if you have them."
    )


def _placeholder(model: ModelResult) -> str:
    """A row of nines, far from every other score, usually stands for a missing value."""
    if model.curve is None or len(model.curve.scores) < 4:
        return ""
    for end, inner, other in ((0, 1, -2), (-1, -2, 1)):
        score, nearest, furthest = (float(model.curve.scores[i]) for i in (end, inner, other))
        if re.fullmatch(r"-?9{2,}\.0", str(score)) and abs(score - nearest) > abs(
            nearest - furthest
        ):
            return (
                f"some scores are {score:.0f}, far from all the others, and were ranked as they"
                " stand. If that is a code for a missing value, empty those cells and run again."
            )
    return ""


def _out_of_range(model: ModelResult) -> str:
    point, curve = model.operating_point, model.curve
    if not (point and curve and point.rule == "fixed") or 0 < point.index < len(curve.scores):
        return ""
    return (
        f"the fixed threshold calls {'every' if point.index else 'no'} case positive. "
        "Check that it is in the score's own units."
    )


_DOUBTS = {
    "missing-code": _placeholder,
    "constant-score": _constant,
    "below-chance": _below_chance,
    "perfect-separation": _perfect,
    "hard-predictions": _hard,
    "threshold-outside": _out_of_range,
}


def _in_groups(evaluation: Evaluation, model: ModelResult) -> Iterator[tuple[str, str]]:
    by = quote(evaluation.data.by)
    apart = sorted((g for g in model.groups if g.differs), key=lambda group: group.auc.value)
    if apart:
        usual = [g.area for g in model.groups if g.area and not g.differs and g.area.se >= 0]
        elsewhere = rest_of([apart[0].area, *usual])[0].value  # type: ignore[list-item]
        worse = {group.auc.value < elsewhere for group in apart}
        verb = "differently" if len(worse) > 1 else "worse" if True in worse else "better"
        places = (
            f"{quote(g.name)} (Az {say.area(g.auc)}, interval {say.area_span(g.auc)})"
            for g in apart
        )
        text = (
            f"{say.name(model)} does {verb} where {by} is {listing(places, most=4)}, "
            f"against {decimal(elsewhere)} in the other groups."
        )
        yield "group-differs", text + _better_there(evaluation, model, apart[0])
    missed = [group for group in model.groups if group.target_missed]
    if missed and evaluation.options.target:
        kind, least = evaluation.options.target
        rates = sorted(
            ((getattr(g.operating_point, kind), g.name) for g in missed), key=lambda r: r[0].value
        )
        places = (
            f"{quote(name)} ({percent(rate.value)}, interval {percent(rate.low)} to"
            f" {percent(rate.high)})"
            for rate, name in rates
        )
        yield (
            "target-missed",
            (
                f"The threshold for {say.name(model)} misses the target of {given_percent(least)} "
                f"{say.RATE_NAMES[kind]} where {by} is {listing(places, most=4)}."
            ),
        )


def _better_there(evaluation: Evaluation, model: ModelResult, group: Part) -> str:
    position = model.groups.index(group)
    rivals = [(other.groups[position].auc, other) for other in evaluation.models]
    ahead = [(area, other) for area, other in rivals if area.low > group.auc.high]
    if not ahead:
        return ""
    area, other = max(ahead, key=lambda rival: rival[0].value)
    return f" In {quote(group.name)}, {say.name(other)} reaches {say.area(area)}."


def _few_cases(evaluation: Evaluation) -> Iterator[str]:
    sizes = [(part.area.m, part.name) for m in evaluation.models for part in m.classes if part.area]
    for model in evaluation.models:
        if model.curve:
            sizes += zip((model.area.n, model.area.m), model.curve.classes, strict=True)
    size, name = min(sizes)
    if size >= FEW_CASES:
        return
    unit = "cluster" if evaluation.options.cluster else "case"
    count = f"has only {plural(size, unit)}"
    if evaluation.options.weight:
        count = f"has an effective size of only {plural(round(size, 1), unit)}, given its weights"
    consequence = (
        f"An interval needs two {unit}s of each class, so none is given."
        if size < 2
        else "Trust the intervals, not the point values, and read any p-value with caution."
    )
    yield f"The class {quote(name)} {count}. {consequence}"


def _crossings(evaluation: Evaluation) -> Iterator[str]:
    for crossing in evaluation.crossings:
        left, right = say.name(crossing.left), say.name(crossing.right)
        yield (
            f"The curves of {left} and {right} cross, near a false positive rate of"
            f" {decimal(crossing.fpr, 2)}. {left} is better when false alarms must be rarer than"
            f" that, and {right} beyond it, so the areas alone should not decide. --max-fpr gives"
            " the area of the part you would use."
        )


def _absent(evaluation: Evaluation) -> Iterator[str]:
    kinds = {"classes": "class", "groups": "group", "folds": "fold"}
    for field, kind in kinds.items():
        parts = (part for model in evaluation.models for part in getattr(model, field))
        if names := list(dict.fromkeys(quote(p.name) for p in parts if math.isnan(p.auc.value))):
            reason = (
                "no case belongs there" if kind == "class" else "only one kind of case is there"
            )
            yield (
                f"Az is undefined for {field if len(names) > 1 else kind} {listing(names)}:"
                f" {reason}. {'They are' if len(names) > 1 else 'It is'} left out of averages."
            )


def _dropped(evaluation: Evaluation) -> Iterator[str]:
    losses = [f"{amount(m.dropped)} for {say.name(m)}" for m in evaluation.models if m.dropped]
    if losses:
        yield (
            f"Of {plural(evaluation.data.rows, 'row')}, some lack a score or a usable label and"
            f" were left out: {listing(losses)}. If they are not missing at random, the results may"
            " be biased."
        )
