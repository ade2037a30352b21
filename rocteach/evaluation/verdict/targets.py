"""What was asked about a part of the curve: rates at targets, and two cut-offs together."""

import math

from rocteach.evaluation.parts import PARTIAL_AREA
from rocteach.evaluation.results import Evaluation, Result
from rocteach.evaluation.verdict import phrases as say
from rocteach.stats.paired import led_by
from rocteach.wording import amount, decimal, in_percent, listing, plural


def at_targets(evaluation: Evaluation, model: Result) -> str:
    """A model's rate at each target, and whether that is really above the other models'."""
    if not model.at_targets:
        return ""
    found = [
        f"The {name} is {say.with_interval(rate, evaluation, in_percent, 3)} for {say.name(model)}."
        f"{_against_others(evaluation, model, name)}"
        for name, rate in model.at_targets.items()
    ]
    return (
        f"{' '.join(found)} {'These intervals allow' if len(found) > 1 else 'This interval allows'}"
        " for not knowing just where such a cut-off lies."
    )


def in_brief(evaluation: Evaluation, model: Result) -> str:
    """A model's rate at each target, or else its partial area, in one sentence."""
    if not model.at_targets:
        return _partial_sentence(evaluation, model)
    rates = [
        f"{name} is {say.with_interval(rate, evaluation, in_percent, 3)}"
        for name, rate in model.at_targets.items()
    ]
    whose = f"For {say.name(model)}, the" if len(evaluation.models) > 1 else "The"
    return f"{whose} {', and the '.join(rates)}."


def partial_area(evaluation: Evaluation, model: Result) -> str:
    """A model's partial area, and whether it is really above the other models'."""
    if text := _partial_sentence(evaluation, model):
        text += _against_others(evaluation, model, PARTIAL_AREA)
    return text


def _partial_sentence(evaluation: Evaluation, model: Result) -> str:
    if not (part := model.partial_auc):
        return ""
    area = say.with_interval(part.estimate, evaluation)
    return (
        f"Up to a false positive rate of {evaluation.options.max_fpr:g},"
        f" {say.called(evaluation, model)} has a {PARTIAL_AREA} of {area}, where guessing"
        " gives 0.5."
    )


def _against_others(evaluation: Evaluation, model: Result, measure: str) -> str:
    """Who really differs from a model in one part of the curve, after Holm's adjustment."""
    tests = (part.pairs for part in evaluation.contest.parts if part.measure == measure)
    led = led_by(model.name, next(tests, ()))
    if not led:
        return ""
    verdicts: dict[str, list[str]] = {}
    for pair in sorted(led, key=lambda pair: pair.difference.value):
        verb = "is higher than for" if pair.difference.value > 0 else "is lower than for"
        if not pair.is_real(evaluation.options.confidence):
            verb = "does not clearly differ from"
        verdicts.setdefault(verb, []).append(say.name(pair.b))
    text = ", and ".join(
        f"{verb} {listing(names, 'or' if 'not' in verb else 'and', 4)}"
        for verb, names in verdicts.items()
    )
    if len(led) == 1 and not math.isnan(led[0].p):
        text += f" (difference {decimal(led[0].difference.value)}, {say.p_equals(led[0].p)})"
    return (
        f" {'That' if evaluation.contest.same_rows else 'On the rows that they share, it'} {text}."
    )


def two_cut_offs(evaluation: Evaluation, result: Result) -> str:
    """The cut-offs that rule a case out and rule it in, and the cases between them."""
    (out, into), between = result.operating_points, result.between
    assert between is not None
    cases, weighted = result.area.smaller, say.by_weight(evaluation)
    text = "No cut-off that sensitive rules any case out."
    if out.fn + out.tn:
        text = (
            f"Rule out if {out.cut_off.cleared()}: that gives a sensitivity of"
            f" {say.rate(out.tpr.value, cases)}, and here {say.rate(out.npv.value, cases)} of the"
            f" cases that it clears are negative{weighted}."
        )
    if into.tp + into.fp:
        text += (
            f" Rule in if {into.cut_off.rule()}: that gives a specificity of"
            f" {say.rate(into.tnr.value, cases)}, and here"
            f" {say.small_rate(into.precision.value, cases)} of its calls are right{weighted}."
        )
    else:
        text += " No cut-off that specific rules any case in."
    total = between.positives + between.negatives
    share = say.rate(total / out.matrix.total, cases)
    counts = (
        f"{plural(total, 'case')} ({share}):"
        f" {amount(between.positives)} positive and {amount(between.negatives)} negative"
    )
    if weighted and total:
        positive = say.rate(between.positives / total, cases)
        counts = f"{share} of the cases by weight, of which {positive} are positive"
    if not total:
        text += " No case lies between them."
    elif between.overlap:
        text += (
            f" The two overlap, so one cut-off between them would do. The overlap holds {counts}."
        )
    else:
        text += f" That leaves undecided, between them, {counts}."
    if out.tuning:
        return (
            f"{text} Both were chosen on {say.tuning_rows(evaluation)}, and these are test rates."
        )
    return f"{text} These are apparent rates, because these cases chose the cut-offs."
