"""A paper's paragraphs: the methods and the results."""

import math
import re
from collections.abc import Iterator
from itertools import groupby

from rocteach import __version__
from rocteach.evaluation.parts import targets
from rocteach.evaluation.results import Evaluation, Result, Slicing
from rocteach.evaluation.rules import OperatingPoint
from rocteach.evaluation.verdict import phrases as say
from rocteach.stats.intervals import Estimate, Write
from rocteach.stats.paired import Pair, led_by
from rocteach.tables.cases import MISSING_LEVEL
from rocteach.views.paper.accuracy import markers
from rocteach.views.paper.flow import population
from rocteach.wording import (
    amount,
    decimal,
    in_percent,
    listing,
    percent,
    plural,
    quote,
)

_MOST = 8  # markers, pairs or groups in a sentence; the table has every marker
_JOURNAL_WORDS = {
    "Az, or AUC": "AUC",
    "Az (AUC)": "AUC",
    "Az": "AUC",
    "model": "marker",
    "models": "markers",
    "threshold": "cut-off",
    "thresholds": "cut-offs",
    "Thresholds": "Cut-offs",
    "precision": "PPV",
}


def in_journal_words(evaluation: Evaluation, text: str) -> str:
    """One of the report's sentences in a journal's words. Names and options stay as they are."""
    names = sorted({say.name(model) for model in evaluation.models}, key=len, reverse=True)
    kept = '"[^"]*"|--[a-z-]+'
    words = "|".join(map(re.escape, [*names, *_JOURNAL_WORDS]))

    def journals(found: re.Match[str]) -> str:
        return found[0] if found[0] in names else _JOURNAL_WORDS.get(found[0], found[0])

    return re.sub(rf"{kept}|(?<!\w)(?:{words})(?!\w)", journals, text)


def methods(evaluation: Evaluation) -> Iterator[str]:
    """The reference standard, then each method that was run, in a few paragraphs."""
    data = evaluation.data
    opening = f"The reference standard was {quote(data.label)}"
    if data.positive is not None:
        opening += f", with {quote(data.positive)} as the positive class"
    paragraphs = [[f"{opening}."]]
    for topic, used in groupby(evaluation.methods, lambda method: method.topic):
        if topic in ("tests", "thresholds", "calibration"):
            paragraphs.append([])
        paragraphs[-1] += (in_journal_words(evaluation, method.text) for method in used)
    paragraphs[-1].append(f"Analyses used rocteach {__version__}.")
    return map(" ".join, paragraphs)


def to_check(evaluation: Evaluation) -> Iterator[str]:
    """What the authors should know before they use the text."""
    yield from (in_journal_words(evaluation, found.text) for found in evaluation.findings)
    if risks := [say.name(marker) for marker in markers(evaluation) if marker.calibration]:
        yield (
            f"The values of {listing(risks)} lie between 0 and 1, so calibration is reported."
            " Delete it for any that is a measurement, not a predicted risk."
        )


def _with_ci(
    evaluation: Evaluation, estimate: Estimate, places: int, write: Write = decimal
) -> str:
    return estimate.text(places, write, f"{say.level(evaluation)} CI ")


def area(evaluation: Evaluation, estimate: Estimate) -> str:
    """An area, or a difference of two, with its interval."""
    return _with_ci(evaluation, estimate, say.area_places(estimate))


def _rate(evaluation: Evaluation, estimate: Estimate) -> str:
    return _with_ci(evaluation, estimate, 3, in_percent)


def _points(evaluation: Evaluation, gap: Estimate) -> str:
    """A difference between two rates."""
    points = Estimate(100 * gap.value, 100 * gap.low, 100 * gap.high)
    interval = "" if math.isnan(gap.low) else f" ({say.level(evaluation)} CI {points.span(1)})"
    return f"{points.figure(1)} percentage points{interval}"


def results(evaluation: Evaluation) -> Iterator[str]:
    """The areas and their comparison, then a paragraph for each leading marker."""
    best, mean = evaluation.ranked[0], "mean " if evaluation.data.kind != "binary" else ""
    areas = [f"{area(evaluation, m.auc)} for {say.name(m)}" for m in evaluation.ranked]
    if mean and len(areas) == 1:
        areas = [area(evaluation, best.auc)]
    text = (
        f"The reference standard was available for {population(evaluation)}. The {mean}AUC was"
        f" {listing(areas, most=_MOST)} (Table 1, Figure 1)."
    )
    if best.hand_till:
        whose = f" for {say.name(best)}" if evaluation.comparisons else ""
        text += f" Hand and Till's measure{whose} was {area(evaluation, best.hand_till)}."
    yield text
    if evaluation.comparisons:
        yield " ".join(_comparisons(evaluation))
    defined = [marker for marker in markers(evaluation) if marker.has_area]
    for marker in sorted(defined, key=lambda one: -one.auc.value)[:_MOST]:
        if text := " ".join(_of_marker(evaluation, marker)):
            yield text
    for model in evaluation.featured[:_MOST]:
        sentences = (s for one in model.slicings for s in _subgroups(evaluation, model, one))
        if text := " ".join(sentences):
            yield text


def _comparisons(evaluation: Evaluation) -> Iterator[str]:
    contest, many = evaluation.contest, len(evaluation.comparisons) > 1
    leader = contest.ranking[0]

    def against_leader(measure: str, pairs: tuple[Pair, ...]) -> str:
        gap = _points if measure in targets(evaluation.options) else area
        gaps = (
            f"{gap(evaluation, pair.difference)} against {say.name(pair.b)}"
            f" ({'adjusted ' if many else ''}{say.p_equals(pair.p_adjusted)})"
            for pair in led_by(leader, pairs)
        )
        gaps_text = listing(gaps, most=_MOST)
        return f"The paired difference in {measure} for {say.name(leader)} was {gaps_text}."

    yield against_leader("AUC", evaluation.comparisons)
    yield from (against_leader(tests.measure, tests.pairs) for tests in contest.parts)
    if not contest.same_rows:
        yield "Each pair was compared on the cases with both results."
    if contest.unscored_worst:
        yield against_leader("AUC, with its missing results ranked worst,", contest.unscored_worst)
    if many:
        yield "The intervals were not adjusted."
    if columns := [quote(s.column) for s in evaluation.models[0].slicings if s.noun == "group"]:
        yield (
            f"These comparisons hold for the groups of {listing(columns)} that were studied, and do"
            " not show that they would hold in others."
        )
    for gate in evaluation.baseline_gates[:_MOST]:
        claim = f"Non-inferiority at a margin of {gate.margin:g}" if gate.margin else "Superiority"
        yield (
            f"{claim} was {'' if gate.passed else 'not '}shown for {say.name(gate.model)} against"
            f" {say.name(gate.baseline)}: the difference in AUC was"
            f" {area(evaluation, gate.difference)}."
        )


def _of_marker(evaluation: Evaluation, result: Result) -> Iterator[str]:
    """What was found for one marker besides its AUC. The first sentence names it."""
    sentences = [
        f"the {measure} was {_rate(evaluation, estimate)}."
        for measure, estimate in result.at_targets.items()
    ]
    sentences += _cut_offs(evaluation, result)
    if (part := result.partial_auc) is not None:
        sentences.append(
            f"the standardised partial AUC, for a specificity of at least"
            f" {1 - (evaluation.options.max_fpr or 0):.10g}, was"
            f" {area(evaluation, part.estimate)}."
        )
    if (fit := result.binormal) is not None:
        sentences.append(
            f"the binormal AUC was {area(evaluation, fit.auc)}, with a = {decimal(fit.a, 2)} and"
            f" b = {decimal(fit.b, 2)}."
        )
    if (fits := result.calibration) and not math.isnan(fits.slope.value):
        sentences.append(
            f"with its values read as risks, the calibration slope was"
            f" {_with_ci(evaluation, fits.slope, 2)}, the intercept"
            f" {_with_ci(evaluation, fits.intercept, 2)}, and the ratio of observed to expected"
            f" {_with_ci(evaluation, fits.observed_expected, 2)}."
        )
        if fits.clipped:
            sentences.append(
                f"a risk of exactly 0 or 1 was given to {plural(fits.clipped, 'case')}."
            )
    for i, text in enumerate(sentences):
        yield text[0].upper() + text[1:] if i else f"For {say.name(result)}, {text}"


def _cut_offs(evaluation: Evaluation, result: Result) -> Iterator[str]:
    if not result.points:
        return
    first, last, between = result.points[0], result.points[-1], result.between
    rule = first.cut_off.bound
    if between is None or first.description == last.description:
        both = ", which met both targets," if between else ""
        yield from _at_cut_off(evaluation, first, f"a cut-off of {rule}{both}")
        return
    which = f"the rule-out cut-off (negative if {first.cut_off.opposite})"
    yield from _at_cut_off(evaluation, first, which)
    which = f"the rule-in cut-off (positive if {last.cut_off.bound})"
    yield from _at_cut_off(evaluation, last, which)
    cases = f"{amount(between.positives)} positive and {amount(between.negatives)} negative cases"
    if between.overlap:
        yield f"the two overlapped by {cases}, so any one cut-off between them met both targets."
    else:
        yield f"between the two, {cases} were neither ruled out nor ruled in."


def _at_cut_off(evaluation: Evaluation, point: OperatingPoint, which: str) -> Iterator[str]:
    if math.isnan(point.threshold):
        yield "the rule for the cut-off classed no case as positive."
        return
    sensitivity, specificity, ppv, npv = (
        _rate(evaluation, estimate)
        for estimate in (point.tpr, point.tnr, point.precision, point.npv)
    )
    yield (
        f"{which} gave a sensitivity of {sensitivity}, a specificity"
        f" of {specificity}, a PPV of {ppv} and an NPV of {npv}."
    )
    if (fresh := point.out_of_sample) and not math.isnan(fresh.tpr + fresh.tnr):
        yield (
            f"in cross-validation of that choice, sensitivity was {percent(fresh.tpr)} and"
            f" specificity {percent(fresh.tnr)}."
        )
    if point.unstable:
        ends = (end.cut_off.bound for end in point.unstable)
        yield f"the cut-off was unstable, and ranged from {' to '.join(ends)}."


def _subgroups(evaluation: Evaluation, model: Result, slicing: Slicing) -> Iterator[str]:
    named = [part for part in slicing.parts if part.name != MISSING_LEVEL]
    parts = sorted((part for part in named if part.has_area), key=lambda part: not part.differs)
    if not parts:
        return
    areas = (f"{area(evaluation, part.auc)} in {quote(part.name)}" for part in parts)
    yield (
        f"By {quote(slicing.column)}, the AUC of {say.name(model)} was"
        f" {listing(areas, most=_MOST)}."
    )
    gaps = [
        f"{area(evaluation, part.difference)} for {quote(part.name)} ({say.p_equals(part.p)})"
        for part in parts[: 1 if len(parts) == 2 else None]
        if part.difference and part.p is not None
    ]
    if gaps and len(parts) > 1:
        others = quote(parts[1].name) if len(parts) == 2 else "the mean of the others"
        yield f"The difference from {others}, unadjusted, was {listing(gaps, most=_MOST)}."
    flags = {"the AUC": [quote(part.name) for part in named if part.differs]}
    if model.at_thresholds:
        flags["sensitivity or specificity"] = [quote(p.name) for p in named if p.rates_differ]
    found = (
        f"{measure} differed in {listing(names)}"
        if names
        else f"no difference in {measure} was shown"
        for measure, names in flags.items()
    )
    yield f"After correction for multiple tests, {', and '.join(found)}."
    if len(named) < len(slicing.parts):
        yield f"The value was missing for {plural(slicing.parts[-1].cases, 'case')}."
