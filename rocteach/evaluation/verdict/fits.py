"""Findings about what was fitted to the cases: a cut-off, calibration and a smooth curve."""

import math
from collections.abc import Callable, Iterator

from rocteach.evaluation.results import Evaluation, Result
from rocteach.evaluation.verdict import phrases as say
from rocteach.stats.intervals import Estimate, critical_z
from rocteach.wording import decimal, listing, percent, quote

Scores = list[tuple[str, Result]]  # each model or label, with its name

_MOST_DESCRIBED = 3
_MATERIAL = math.log(1.25)  # a slope or odds that are out by a smaller factor are no finding


def about_fits(evaluation: Evaluation, scores: Scores) -> Iterator[tuple[str, str]]:
    """Each finding's code and text."""
    tests = 2 * sum(1 for _, result in scores if result.calibration)
    level = evaluation.options.confidence
    widening = critical_z(1 - (1 - level) / max(tests, 1)) / critical_z(level)
    yield from _described("threshold-unstable", _unstable, scores)
    yield from _described("miscalibrated", lambda one: _miscalibrated(one, widening), scores)
    if evaluation.options.smooth:
        curves = [
            (
                f"{say.name(model)} for {quote(part.name)}" if model.classes else say.name(model),
                part,
            )
            for model in evaluation.ranked
            for part in model.classes or (model,)
            if part.has_area
        ]
        yield from _described("binormal-degenerate", _degenerate, curves)
        yield from _described("binormal-misfit", _misfit, curves)


def _described(
    code: str, check: Callable[[Result], str], scores: Scores
) -> Iterator[tuple[str, str]]:
    """A finding for each of the first few scores that have one. The last names the others."""
    found = [(name, text) for name, result in scores if (text := check(result))]
    texts = [f"{name}: {text}" for name, text in found[:_MOST_DESCRIBED]]
    if others := [name for name, _ in found[_MOST_DESCRIBED:]]:
        texts[-1] += f" The like holds for {listing(others)}."
    return ((code, text) for text in texts)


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
