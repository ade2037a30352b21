"""Findings about one score at a time: how it ranks, its cut-off, and what was fitted to it."""

import math
from collections.abc import Callable, Iterator
from itertools import islice

from rocteach.evaluation.results import Evaluation, Finding, Result
from rocteach.evaluation.verdict import phrases as say
from rocteach.stats.intervals import Estimate, critical_z
from rocteach.wording import decimal, listing, percent, quote

type Scores = list[tuple[str, Result]]  # each model or label, with its name

_MOST_DESCRIBED = 3
_MATERIAL = math.log(1.25)  # a slope or odds that are out by a smaller factor are no finding


def named(evaluation: Evaluation) -> Scores:
    """Each model, or each of its labels."""
    return [score for name, model in _models(evaluation) for score in say.scores(model, name)]


def doubts(evaluation: Evaluation) -> Iterator[Finding]:
    """The findings that put a score's numbers in doubt."""
    scores = named(evaluation)
    yield from _found("constant-score", _constant, scores)
    yield from _found("below-chance", _below_chance, _models(evaluation))
    yield from _found("perfect-separation", _perfect, scores)
    yield from _found("hard-predictions", _hard, scores)
    yield from _found("threshold-outside", _out_of_range, scores)


def fits(evaluation: Evaluation) -> Iterator[Finding]:
    """The findings about a chosen cut-off, calibration and a smooth curve."""
    scores, level = named(evaluation), evaluation.options.confidence
    tests = 2 * sum(1 for _, result in scores if result.calibration)
    widening = critical_z(1 - (1 - level) / max(tests, 1)) / critical_z(level)
    yield from _found("threshold-unstable", _unstable, scores)
    yield from _found("miscalibrated", lambda one: _miscalibrated(one, widening), scores)
    if evaluation.options.smooth:
        curves = [
            (f"{name} for {quote(part.name)}" if model.classes else name, part)
            for name, model in _models(evaluation)
            for part in model.classes or (model,)
            if part.has_area
        ]
        yield from _found("binormal-degenerate", _degenerate, curves)
        yield from _found("binormal-misfit", _misfit, curves)


def _models(evaluation: Evaluation) -> Scores:
    return [(say.opens(evaluation, model), model) for model in evaluation.ranked]


def _found(code: str, check: Callable[[Result], str], scores: Scores) -> Iterator[Finding]:
    """A finding for each of the first few things that a check says. The last names the others."""
    said: dict[str, list[str]] = {}
    for name, result in scores:
        if text := check(result):
            said.setdefault(text, []).append(name)
    untold = {name for names in list(said.values())[_MOST_DESCRIBED:] for name in names}
    others = [name for name, _ in scores if name in untold]
    for count, (text, names) in enumerate(islice(said.items(), _MOST_DESCRIBED), start=1):
        more = (
            f" The like holds for {listing(others)}." if others and count == _MOST_DESCRIBED else ""
        )
        yield Finding(code, f"{listing(names)}: {text}{more}", tuple(names))


def _constant(model: Result) -> str:
    if any(len(curve.scores) > 1 for curve in model.curves):
        return ""
    return "every case has the same score, so nothing is ranked and Az is 0.5 by definition."


def _perfect(model: Result) -> str:
    if 0 < model.auc.value < 1:
        return ""
    return (
        "the classes are separated perfectly. That is rare on new cases, so check for a leak: "
        "a score made from the label, or measured on the cases it was trained on."
    )


def _below_chance(model: Result) -> str:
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


def _hard(model: Result) -> str:
    if max(len(curve.scores) for curve in model.curves) != 2:
        return ""
    return (
        "the score takes only two values, as hard predictions do. The curve then has one point, and"
        " Az is just the balanced accuracy there. Use probabilities or raw scores if you have them."
    )


def _out_of_range(model: Result) -> str:
    point, curve = model.operating_point, model.curve
    if not (point and curve) or 0 < model.point < len(curve.scores):
        return ""
    calls = f"calls {'every' if model.point else 'no'} case positive"
    if point.rule == "fixed":
        return f"the fixed threshold {calls}. Check that it is in the score's own units."
    if point.tuning and point.tuning.tp and point.tuning.tn:
        return f"the tuned threshold {calls}. Check that both sets of scores are on one scale."
    return ""


def _unstable(result: Result) -> str:
    if result.auc.value < 0.5:  # the score's direction is then the trouble
        return ""
    names = ("rule-out cut-off", "rule-in cut-off") if result.between else ("cut-off",)
    ranges = {
        name: " to ".join(
            f"{end.cut_off.bound} (sensitivity {percent(end.tpr, 0)},"
            f" specificity {percent(end.tnr, 0)})"
            for end in point.unstable
        )
        for name, point in zip(names, result.points, strict=False)
        if point.unstable
    }
    if not ranges:
        return ""
    return (
        f"the {' and the '.join(ranges)} {'are' if len(ranges) > 1 else 'is'} unstable. Chosen"
        f" again on nine tenths of the cases, {'one' if len(ranges) > 1 else 'it'} moves from"
        f" {', and the other from '.join(ranges.values())}. The out-of-sample rates describe that"
        " mixture, not the printed cut-off alone."
    )


def _miscalibrated(result: Result, widening: float) -> str:
    """`widening` turns an interval into one that allows for every calibration tested."""
    if not (fit := result.calibration):
        return ""

    def differs(estimate: Estimate, ideal: float) -> bool:
        return abs(estimate.value - ideal) > widening * (estimate.high - estimate.value)

    faults = []
    if abs(fit.intercept.value) > _MATERIAL and differs(fit.intercept, 0):
        faults.append(
            f"They predict {say.small_rate(fit.expected, 0)} positives where"
            f" {say.small_rate(fit.observed, 0)} occur."
        )
    slope = fit.slope.value
    if (slope <= 0 or abs(math.log(slope)) > _MATERIAL) and differs(fit.slope, 1):
        fault = "too timid" if slope > 1 else "too extreme" if slope > 0 else "the wrong way round"
        faults.append(f"They are {fault}: the calibration slope is {fit.slope.text(2)}, not 1.")
    if not faults:
        return ""
    return (
        "if these scores are meant as probabilities, they are poorly calibrated for these cases."
        f" {' '.join(faults)} That does not affect Az, and does not matter for a marker that merely"
        " lies between 0 and 1."
    )


def _degenerate(result: Result) -> str:
    if result.binormal:
        return ""
    return (
        "the data are degenerate for a binormal fit, so there is no smooth curve. The fit needs"
        " classes that overlap, with cut-offs that give at least two sensitivities and two"
        " specificities between 0% and 100%. Use the empirical Az."
    )


def _misfit(result: Result) -> str:
    if not (result.binormal and result.binormal.misfits):
        return ""
    return (
        f"the binormal model fits these data badly, so do not rely on its Az of"
        f" {decimal(result.binormal.auc.value)}. The empirical Az is {say.area(result.auc)}."
    )
