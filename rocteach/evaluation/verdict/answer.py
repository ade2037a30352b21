"""The answer in sentences: how good, which is best, and at what threshold."""

import math
from typing import Literal

from rocteach.core.confusion import Confusion
from rocteach.evaluation.results import Evaluation, Result, lowest_first
from rocteach.evaluation.rules import OperatingPoint
from rocteach.evaluation.verdict import phrases as say
from rocteach.evaluation.verdict import targets
from rocteach.evaluation.verdict.gates import shortfall
from rocteach.evaluation.verdict.slices import all_alike
from rocteach.stats.paired import Pair
from rocteach.wording import amount, given_percent, listing, percent, plural, quote

type Topic = Literal["curves", "comparison", "calls", "slices"]


def answer(evaluation: Evaluation) -> tuple[str, ...]:
    """The answer in full, as a few short paragraphs."""
    return tuple(text for _, text in by_topic(evaluation))


def by_topic(evaluation: Evaluation) -> list[tuple[Topic, str]]:
    """Each of the answer's paragraphs, with the part of a report that it belongs to."""
    best, candidate = evaluation.ranked[0], evaluation.candidates[0]
    calls = {"binary": _threshold, "multiclass": _classes, "multilabel": _labels}
    # Between one candidate and its baseline, the verdict has said which is better.
    rivals = len(evaluation.candidates) > 1
    paragraphs: list[tuple[Topic, str]] = [("comparison", text) for text in _verdicts(evaluation)]
    paragraphs += [
        ("curves", targets.at_targets(evaluation, candidate)),
        ("curves", _quality(evaluation, best)),
        ("comparison", _contest(evaluation, best) if rivals else ""),
        ("curves", targets.partial_area(evaluation, candidate)),
        ("calls", calls[evaluation.data.kind](evaluation, candidate)),
        ("curves", _overfit(evaluation, candidate)),
        ("slices", all_alike(evaluation, candidate)),
    ]
    return [(topic, text) for topic, text in paragraphs if text]


def _verdicts(evaluation: Evaluation) -> list[str]:
    """Each candidate against the baseline, or if they are many, who passed. Failures come first."""
    gates = evaluation.baseline_gates
    texts = [gate.text for gate in sorted(gates, key=lambda gate: gate.passed)]
    if len(gates) > 3:
        texts = [tally(evaluation)]
    return [*shortfall(evaluation), *texts]


def tally(evaluation: Evaluation) -> str:
    """How many of several candidates cleared the baseline, and who did not."""
    gates = evaluation.baseline_gates
    passed = sum(gate.passed for gate in gates)
    text = (
        f"{'Passed' if passed == len(gates) else 'Not passed'}: {passed} of {len(gates)}"
        f" candidates clear the baseline, {say.name(gates[0].baseline)}."
    )
    for verdict, words in (("worse", "Worse"), ("undecided", "Too few cases to say")):
        if names := [say.name(gate.model) for gate in gates if gate.verdict == verdict]:
            text += f" {words}: {listing(names)}."
    return text


def subject(evaluation: Evaluation, best: Result) -> str:
    """The words before the headline area."""
    article, measure = say.measure(evaluation, best).split(" ", 1)
    count, me = len(evaluation.models), say.name(best)
    if count == 1:
        who = say.opens(evaluation, best) if best.curve else "The model"
        return f"{who} has {article} {measure} of"
    leads = [pair.difference.value for pair in evaluation.contest.of_leader()]
    if evaluation.contest.same_rows:
        verb = "shares" if 0 in leads else "has"
        return f"Of the {count} models, {me} {verb} the highest {measure}:"
    place = f"{me} comes first" if all(lead > 0 for lead in leads) else "none leads all the others"
    return (
        f"The {count} models scored different cases, and on the rows that each pair shares,"
        f" {place}. On its own {plural(best.cases, 'case')}, {me} has {article} {measure} of"
    )


def _quality(evaluation: Evaluation, best: Result) -> str:
    text = f"{subject(evaluation, best)} {say.with_interval(best.auc, evaluation)}."
    if best.curve:
        negative, positive = say.classes(best.curve)
        text += (
            f" Given one {positive} case and one {negative} case, it ranks them the right way "
            f"round {percent(best.auc.value)} of the time; guessing gives 50%."
        )
    if best.auc.low <= 0.5 <= best.auc.high:
        text += " The interval includes 0.5, so these data do not show that it beats guessing."
    return text


def _contest(evaluation: Evaluation, best: Result) -> str:
    """A winner is named only if the paired test puts it ahead of every other model."""
    contest, me = evaluation.contest, say.name(best)
    pairs = contest.of_leader()
    unbeaten = [pair for pair in pairs if pair.b not in contest.beaten]
    nearest = (unbeaten or pairs)[0]
    evidence = _evidence(evaluation, best, nearest)
    if unbeaten:
        others = listing((say.name(pair.b) for pair in unbeaten), "or", 4)
        text = f"The data do not show that {me} is better than {others}. {evidence}"
        if contest.beaten:
            text += f" It does beat {listing(map(say.name, contest.beaten), most=4)}."
        return text
    whom = "every other model" if len(pairs) > 1 else say.name(nearest.b)
    verdict = f"{me} ranks cases better than {whom}{' overall' if best.groups else ''}. {evidence}"
    if not (grouped := [one for one in best.slicings if one.noun == "group"]):
        return f"The gap is real: {verdict}"
    groups = listing(f"{plural(len(one.parts), 'group')} of {quote(one.column)}" for one in grouped)
    return (
        f"For these {groups}, {verdict} The test holds for these groups only, and does not show"
        " that the gap would hold in others."
    )


def _evidence(evaluation: Evaluation, best: Result, pair: Pair) -> str:
    """The leader's paired test against one rival, and again with its unscored cases last."""
    rival = say.name(pair.b)
    if math.isnan(pair.p):
        return f"These data allow no paired test of it against {rival}."

    def result(test: Pair) -> str:
        adjusted = "adjusted " if len(evaluation.comparisons) > 1 else ""
        gap = say.with_interval(test.difference, evaluation)
        return f"{gap}, with {adjusted}{say.p_equals(test.p_adjusted)}"

    shared = " on the rows that both have" if any(m.dropped for m in evaluation.models) else ""
    if pair.difference.value < 0:
        return f"It trails {rival}{shared} by {result(pair.led_by(pair.b))}."
    text = f"Its lead over {rival}{shared} is {result(pair)}."
    for test in evaluation.contest.unscored_worst:
        if test.b == pair.b:
            text += (
                f" It left {plural(best.unscored or 0, 'case')} unscored. If each one that {rival}"
                f" scored counts against it, at the worst rank, the difference is {result(test)}."
            )
    return text


def _threshold(evaluation: Evaluation, best: Result) -> str:
    point = best.operating_point
    assert point is not None
    if best.between:
        return targets.two_cut_offs(evaluation, best)
    aim = point.subject
    if point.tuning:
        aim += f", chosen on {say.tuning_rows(evaluation)},"
    if math.isnan(point.threshold):
        text = f"{aim} calls nothing positive, so {say.name(best)} finds no case under that rule."
        return f"{text} No threshold is that precise." if point.rule == "min-precision" else text
    text = f"{aim} is {point.cut_off.rule()}. {_rates(evaluation, best)}"
    sensitivity, specificity, basis = point.tpr.value, point.tnr.value, "those rates"
    if fresh := _out_of_sample(point):
        sensitivity, specificity, basis = fresh.tpr, fresh.tnr, "the out-of-sample rates"
    elif point.tuning:
        basis = "the test rates"
    prevalence = evaluation.options.prevalence
    if prevalence and 0 < specificity < 1:
        rates = Confusion(sensitivity, 1 - sensitivity, 1 - specificity, specificity)
        text += (
            f" Where {given_percent(prevalence)} of cases are positive, {basis} make about "
            f"{percent(rates.at_prevalence(prevalence).precision, 0)} of its positive calls right."
        )
    elif prevalence and specificity == 1:
        text += (
            " With no false alarm seen, these cases cannot say how many of its calls would be"
            f" right where {given_percent(prevalence)} are positive."
        )
    return text


def _out_of_sample(point: OperatingPoint) -> Confusion | None:
    """The cross-validated rates, if there are any, in the mix of these cases."""
    if not (fresh := point.out_of_sample) or math.isnan(fresh.tpr + fresh.tnr):
        return None
    rates = Confusion(fresh.tpr, 1 - fresh.tpr, 1 - fresh.tnr, fresh.tnr)
    return rates.at_prevalence(point.matrix.prevalence)


def _rates(evaluation: Evaluation, result: Result) -> str:
    """What a model's or a label's threshold does, and how far to trust that."""
    point, cases = result.operating_point, result.area.smaller
    assert point is not None
    hits = plural(point.tp, "hit") + (" comes" if point.tp == 1 else " come")
    calls = f"Its {hits} with {plural(point.fp, 'false alarm')}"
    if evaluation.data.weight:
        calls = f"Its hits weigh {amount(point.tp)} and its false alarms {amount(point.fp)}"
    text = (
        f"{'On the test rows' if point.tuning else 'Here'} it gives a sensitivity of"
        f" {say.rate(point.tpr.value, cases)} and a specificity of"
        f" {say.rate(point.tnr.value, cases)}."
    )
    if point.tp + point.fp:
        text += f" {calls}, a precision of {say.small_rate(point.precision.value, cases)}."
    if point.tuning:
        return f"{text} Where it was chosen, {_three_rates(point.tuning.matrix, cases)}."
    if fresh := _out_of_sample(point):
        return (
            f"{text} Those are apparent rates, because these cases chose the threshold. Out of"
            f" sample, {_three_rates(fresh, cases)}."
        )
    return text


def _three_rates(matrix: Confusion, cases: float) -> str:
    return (
        f"sensitivity was {say.rate(matrix.tpr, cases)}, specificity {say.rate(matrix.tnr, cases)}"
        f" and precision {say.small_rate(matrix.precision, cases)}"
    )


def _overfit(evaluation: Evaluation, model: Result) -> str:
    """The one line that the training rows get."""
    if (training := model.training) is None:
        return ""
    text = (
        f"On its {plural(training.cases, 'training case')}, {say.name(model)} has an Az of"
        f" {say.area(training.auc)}, against {say.area(model.auc)} on the test cases"
    )
    if (gap := training.difference) is None:
        return f"{text}."
    if gap.low > 0:
        return f"{text}: it overfits by {say.with_interval(gap, evaluation)}."
    return f"{text}: no clear sign of overfitting."


def _classes(evaluation: Evaluation, best: Result) -> str:
    assert best.confusion is not None
    right = best.confusion.trace() / best.confusion.sum()
    cases = (
        "the cases right, by weight"
        if evaluation.data.weight
        else f"{plural(best.cases, 'case')} right"
    )
    return (
        f"{_extremes(best, 'Against the rest')}Taking the class with the best score gets"
        f" {say.rate(right, best.cases)} of {cases}."
    )


def _labels(evaluation: Evaluation, best: Result) -> str:
    hardest = lowest_first(best.classes)[0]
    point, extremes = hardest.points[0], _extremes(best, "Of the labels")
    if hardest.between:
        details = targets.two_cut_offs(evaluation, hardest)
        return f"{extremes}Each label has two cut-offs. Take {quote(hardest.name)}. {details}"
    tuned = f", on {say.tuning_rows(evaluation)}" if point.tuning else ""
    alike = len({label.points[0].subject for label in best.at_thresholds}) == 1
    return (
        f"{extremes}{point.subject if alike else 'A threshold'} is set for each label{tuned}."
        f" Take {quote(hardest.name)}. {_rates(evaluation, hardest)}"
    )


def _extremes(best: Result, opening: str) -> str:
    """The easiest and the hardest class, unless they look alike."""
    ranked = lowest_first(best.classes)
    hardest, easiest = ranked[0], ranked[-1]
    if say.area(hardest.auc) == say.area(easiest.auc):
        return ""
    return (
        f"{opening}, {quote(easiest.name)} has the highest area ({say.area(easiest.auc)}) "
        f"and {quote(hardest.name)} the lowest ({say.area(hardest.auc)}). "
    )
