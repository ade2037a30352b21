"""The verdict that opens a report, in two or three sentences. `answer` has it in full."""

import math

from rocteach.evaluation.results import Evaluation, Result, lowest_first
from rocteach.evaluation.verdict import answer, gates, targets
from rocteach.evaluation.verdict import phrases as say
from rocteach.wording import amount, listing, plural, quote


def headline(evaluation: Evaluation) -> list[str]:
    """Any gate's verdict or the best model, any rate at a target, and what the calls come to."""
    model = evaluation.candidates[0]
    gate, at_target = _gate(evaluation), targets.in_brief(evaluation, model)
    calls = _classes if model.classes else _cut_offs if model.between else _threshold
    sentences = [gate, at_target, "" if gate else _ranking(evaluation), calls(evaluation, model)]
    return [*gates.shortfall(evaluation), *filter(None, sentences)]


def _gate(evaluation: Evaluation) -> str:
    judged = evaluation.baseline_gates
    if len(judged) != 1:
        return answer.tally(evaluation) if judged else ""
    return f"{gates.verdict(judged[0])} Its {gates.areas(evaluation, judged[0])}"


def _ranking(evaluation: Evaluation) -> str:
    best, contest = evaluation.ranked[0], evaluation.contest
    area = say.with_interval(best.auc, evaluation)
    if contest.winner:
        whom = "every other model" if contest.ranking[2:] else say.name(contest.ranking[1])
        own = "" if contest.same_rows else " on its own rows"
        return (
            f"{say.name(best)} ranks cases better than {whom}{' overall' if best.groups else ''},"
            f" with {say.measure(evaluation, best)} of {area}{own}."
        )
    doubts = ["beats guessing"] if best.auc.low <= 0.5 <= best.auc.high else []
    if rivals := [say.name(name) for name in contest.ranking[1:] if name not in contest.beaten]:
        doubts.append(f"is better than {listing(rivals, 'or', 3)}")
    but = f", but the data do not show that it {' or '.join(doubts)}" if doubts else ""
    level = evaluation.options.confidence
    if (
        any(p.is_real(level) and say.name(p.b) in rivals for p in contest.of_leader())
        and best.unscored
    ):
        but += f" once the {plural(best.unscored, 'case')} that it left unscored count against it"
    return f"{answer.subject(evaluation, best)} {area}{but}."


def _who(evaluation: Evaluation, model: Result) -> str:
    return say.name(model) if len(evaluation.models) > 1 else "it"


def _threshold(evaluation: Evaluation, model: Result) -> str:
    point, cases = model.points[0], model.area.smaller
    if math.isnan(point.threshold):
        return f"{point.subject} calls nothing positive."
    where = f", as chosen on {say.tuning_rows(evaluation)}," if point.tuning else ""
    text = (
        f"Calling a case positive when {point.cut_off.rule()}{where} finds {amount(point.tp)} of"
        f" {plural(point.tp + point.fn, 'positive')} with {plural(point.fp, 'false alarm')}"
        f"{say.by_weight(evaluation)}"
    )
    if point.tp + point.fp:
        text += f", a precision of {say.small_rate(point.precision.value, cases)}"
    fresh = point.out_of_sample
    if fresh and max(abs(fresh.tpr - point.tpr.value), abs(fresh.tnr - point.tnr.value)) >= 0.005:
        text += (
            f"; on new cases, expect about {say.rate(fresh.tpr, cases)} sensitivity and"
            f" {say.rate(fresh.tnr, cases)} specificity"
        )
    return f"{text}."


def _cut_offs(evaluation: Evaluation, model: Result) -> str:
    (out, into), between = model.operating_points, model.between
    assert between is not None
    share = say.rate((between.positives + between.negatives) / out.matrix.total, model.cases)
    if not (out.fn + out.tn and into.tp + into.fp):
        return "One of the two targets leaves no useful cut-off."
    return (
        f"A case is ruled out if {out.cut_off.cleared()} and ruled in if"
        f" {into.cut_off.rule()}; {share} of cases{say.by_weight(evaluation)}"
        f" {'are both' if between.overlap else 'are left undecided'}."
    )


def _classes(evaluation: Evaluation, model: Result) -> str:
    ranked = lowest_first(model.classes)
    hardest, noun = ranked[0], say.class_noun(evaluation)[0]
    text = f"The hardest {noun} is {quote(hardest.name)}, with an Az of {say.area(hardest.auc)}."
    if say.area(hardest.auc) == say.area(ranked[-1].auc):
        text = ""
    if model.confusion is not None:
        right = say.rate(model.confusion.trace() / model.confusion.sum(), model.cases)
        text += (
            f" Taking the class with the best score, {_who(evaluation, model)} gets {right} of the"
            f" cases right{say.by_weight(evaluation)}."
        )
    return text.strip()
