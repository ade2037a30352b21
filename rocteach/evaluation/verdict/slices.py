"""What stands out among a model's groups and periods, in plain words."""

from collections.abc import Iterator, Sequence

import numpy as np

from rocteach.evaluation.results import Evaluation, Finding, Result, Slicing
from rocteach.evaluation.rules import ALL_RATE_NAMES, RATE_NAMES
from rocteach.evaluation.verdict import phrases as say
from rocteach.stats.groups import mean_area
from rocteach.wording import decimal, given_percent, in_percent, listing, quote

_MOST_NAMED = 4


def in_slices(evaluation: Evaluation, model: Result) -> Iterator[Finding]:
    """The findings for each column. A slice's odd rates are told in the first that names it."""
    for slicing in model.slicings:
        yield from (Finding("group-differs", text) for text in _areas(evaluation, model, slicing))
        yield from (Finding("rates-differ", text) for text in _rates(model, slicing))
        yield from (Finding("target-missed", text) for text in _missed(evaluation, model, slicing))


def all_alike(evaluation: Evaluation, model: Result) -> str:
    """Slices that stand apart are findings. Where none does, that is worth saying too."""
    alike = [
        f"{tested:,} {slicing.noun}s of {quote(slicing.column)}"
        for slicing in model.slicings
        if (tested := sum(part.tested for part in slicing.parts)) > 1
        and not any(part.flagged for part in slicing.parts)
    ]
    if not alike:
        return ""
    measures = "the Az or the rates of {} differ" if model.at_thresholds else "the Az of {} differs"
    aimed = any(part.target_missed is not None for part in model.slices)
    target = ", or that its threshold misses the target in any" if aimed else ""
    me = say.called(evaluation, model)
    return (
        f"Across {listing(alike)}, there is no clear sign that {measures.format(me)}"
        f"{target}. Few cases can hide a real gap."
    )


def _areas(evaluation: Evaluation, model: Result, slicing: Slicing) -> Iterator[str]:
    apart = sorted((p for p in slicing.parts if p.differs), key=lambda part: part.auc.value)
    if not apart:
        return
    elsewhere = mean_area([part.area for part in slicing.parts if part.tested and not part.differs])
    worse = {part.auc.value < elsewhere for part in apart}
    verb = "differently" if len(worse) > 1 else "worse" if True in worse else "better"
    places = (
        f"{quote(p.name)} (Az {say.area(p.auc)}, interval {say.area_span(p.auc)})" for p in apart
    )
    yield (
        f"{say.name(model)} does {verb} where {quote(slicing.column)} is"
        f" {listing(places, most=_MOST_NAMED)}, against {decimal(elsewhere)} in the other"
        f" {slicing.noun}s.{_rates_too(apart, slicing)}{_better_there(evaluation, model, apart[0])}"
    )


def _rates(model: Result, slicing: Slicing) -> Iterator[str]:
    apart = [p for p in slicing.parts if p.rates_differ and not (p.differs or p.target_missed)]
    if apart:
        yield (
            f"The threshold for {say.name(model)} works differently where {quote(slicing.column)}"
            f" is {_with_gaps(apart, slicing)}. Az alone does not show this: the scores there may"
            " be shifted or on another scale."
        )


def _rates_too(parts: Sequence[Result], slicing: Slicing) -> str:
    apart = [part for part in parts if part.rates_differ]
    return f" The rates at the threshold differ in {_with_gaps(apart, slicing)}." if apart else ""


def _with_gaps(parts: Sequence[Result], slicing: Slicing) -> str:
    """Slices with their odd rates: a run of periods as one, or else the widest gap first."""

    def widest(part: Result) -> float:
        return max(abs(g.value - g.elsewhere) for one in part.at_thresholds for g in one.rate_gaps)

    names = {part.name for part in parts}
    places = [i for i, part in enumerate(slicing.parts) if part.name in names]
    if slicing.noun == "period" and 2 < len(places) == places[-1] - places[0] + 1:
        first, last = (quote(slicing.parts[i].name) for i in (places[0], places[-1]))
        return f"{first} to {last} ({listing(_gaps(parts, slicing), most=3)})"
    ranked = sorted(parts, key=widest, reverse=True)
    told = (f"{quote(part.name)} ({listing(_gaps([part], slicing), most=3)})" for part in ranked)
    return listing(told, most=_MOST_NAMED)


def _gaps(parts: Sequence[Result], slicing: Slicing) -> Iterator[str]:
    """Each odd rate in these slices, beside its value in the slices that are not flagged."""
    for k, score in enumerate(parts[0].at_thresholds):
        label = "" if score is parts[0] else f" for {quote(score.name)}"
        for rate, name in RATE_NAMES.items():
            own = [part.at_thresholds[k] for part in parts]
            odd = [gap for one in own for gap in one.rate_gaps if gap.rate == rate]
            if not odd:
                continue
            values = [getattr(one.operating_point, rate).value for one in own]
            ends = np.nanmin(values), np.nanmax(values)
            (low, usual), (high, _) = (say.rates_apart(end, odd[0].elsewhere) for end in ends)
            here = low if low == high else f"{low} to {high}"
            yield f"{name}{label} {here} against {usual} {_elsewhere(slicing, k, len(parts))}"


def _elsewhere(slicing: Slicing, score: int, told: int) -> str:
    """The slices whose rates are the usual ones, for a sentence that tells of so many others."""
    usual = [part.name for part in slicing.parts if not part.at_thresholds[score].rate_gaps]
    if len(usual) + told == len(slicing.parts):
        return "elsewhere"
    if len(usual) <= 2:
        return f"in {listing(map(quote, usual))}"
    return f"in the {len(usual):,} unflagged {slicing.noun}s"


def _missed(evaluation: Evaluation, model: Result, slicing: Slicing) -> Iterator[str]:
    if evaluation.rule.target is None:
        return
    rate, least = evaluation.rule.target
    missed: dict[str, list[tuple[Result, Result]]] = {}
    for part in slicing.parts:
        for name, result in say.scores(part, say.name(model)):
            if result.target_missed:
                missed.setdefault(name, []).append((part, result))
    told = {part.name for part in slicing.parts if part.differs}
    for name, found in missed.items():
        rates = [(part, getattr(result.operating_point, rate)) for part, result in found]
        places = (
            f"{quote(part.name)} ({value.figure(write=in_percent)},"
            f" interval {value.span(write=in_percent)})"
            for part, value in sorted(rates, key=lambda place: place[1].value)
        )
        untold = [part for part, _ in found if part.name not in told]
        told |= {part.name for part in untold}
        yield (
            f"The threshold for {name} misses the target of {given_percent(least)}"
            f" {ALL_RATE_NAMES[rate]} where {quote(slicing.column)} is"
            f" {listing(places, most=_MOST_NAMED)}.{_rates_too(untold, slicing)}"
        )


def _better_there(evaluation: Evaluation, model: Result, part: Result) -> str:
    """Names a model that does clearly better in a slice, if they scored the same cases."""
    if not evaluation.contest.same_rows:
        return ""
    position = next(i for i, other in enumerate(model.slices) if other is part)
    rivals = [(other.slices[position].auc, other) for other in evaluation.models]
    ahead = [(area, other) for area, other in rivals if area.low > part.auc.high]
    if not ahead:
        return ""
    area, other = max(ahead, key=lambda rival: rival[0].value)
    return f" In {quote(part.name)}, {say.name(other)} reaches {say.area(area)}."
