"""The answer in sentences: how good, which is best, and at what threshold."""

import math

from rocteach.core.confusion import Confusion
from rocteach.evaluation import phrases as say
from rocteach.evaluation.results import Evaluation, ModelResult, lowest_first
from rocteach.wording import given_percent, listing, percent, plural, quote


def answer(evaluation: Evaluation) -> tuple[str, ...]:
    """A few short paragraphs, for the top of a report."""
    best = evaluation.ranked[0]
    paragraphs = [
        _quality(evaluation, best),
        _contest(evaluation, best) if evaluation.comparisons else "",
        _classes(best) if evaluation.multiclass else _threshold(evaluation, best),
        _groups(evaluation, best) if best.groups else "",
    ]
    return tuple(filter(None, paragraphs))


def _quality(evaluation: Evaluation, best: ModelResult) -> str:
    measure = "mean Az (AUC) over the classes" if evaluation.multiclass else "Az (AUC)"
    several = len(evaluation.models) > 1
    tied = several and evaluation.ranked[1].auc.value == best.auc.value
    subject = f"The model has a {measure} of"
    if best.curve:
        subject = f"The score {quote(best.name)} has an {measure} of"
    if several:
        subject = f"Of the {len(evaluation.models)} models, {say.name(best)} "
        subject += f"{'shares' if tied else 'has'} the highest {measure}:"
    text = f"{subject} {say.with_interval(best.auc, evaluation)}."
    if best.curve:
        negative, positive = say.classes(best.curve)
        text += (
            f" Given one {positive} case and one {negative} case, it ranks them the right way "
            f"round {percent(best.auc.value)} of the time; guessing gives 50%."
        )
    if best.auc.low <= 0.5 <= best.auc.high:
        text += " The interval includes 0.5, so these data do not show that it beats guessing."
    return text


def _contest(evaluation: Evaluation, best: ModelResult) -> str:
    """A winner is named only if the paired test puts it ahead of every other model."""
    pairs = {
        p.b if p.a == best.name else p.a: p
        for p in evaluation.comparisons
        if best.name in (p.a, p.b)
    }
    rivals = [model.name for model in evaluation.ranked[1:]]
    gaps = {rival: pairs[rival].led_by(best.name).difference for rival in rivals}
    beaten = [r for r in rivals if evaluation.is_real(pairs[r]) and gaps[r].value > 0]
    level = [rival for rival in rivals if rival not in beaten]
    nearest, me = (level or beaten)[0], say.name(best)
    pair, gap = pairs[nearest], gaps[nearest]
    shared = " on the rows that both have" if any(m.dropped for m in evaluation.models) else ""
    evidence = (
        f"Its lead over {say.name(nearest)}{shared} is {say.with_interval(gap, evaluation)}, "
        f"with {'adjusted ' if len(pairs) > 1 else ''}{say.p_equals(pair.p_adjusted)}."
    )
    if math.isnan(pair.p):
        evidence = f"These data allow no paired test of it against {say.name(nearest)}."
    if not level:
        whom = "every other model" if len(rivals) > 1 else say.name(nearest)
        verdict = f"{me} ranks cases better than {whom}{' overall' * bool(best.groups)}. {evidence}"
        few = best.area.fragile and best.area.smaller < 100
        if few and pair.p_adjusted > (1 - evaluation.options.confidence) / 10:
            return (
                f"The test says that {verdict} So few cases are out of order that it may overstate"
                " the evidence."
            )
        return f"The gap is real: {verdict}"
    if evaluation.is_real(pair):
        evidence += f" On those rows, {say.name(nearest)} is the better one."
    text = (
        f"The data do not show that {me} is better than {listing(map(say.name, level), 'or', 4)}."
        f" {evidence}"
    )
    return text + (f" It does beat {listing(map(say.name, beaten), most=4)}." if beaten else "")


def _threshold(evaluation: Evaluation, best: ModelResult) -> str:
    point = best.operating_point
    assert point is not None
    aim = say.threshold_aim(evaluation)
    if math.isnan(point.threshold):
        return f"{aim} calls nothing positive, so {say.name(best)} finds no case under that rule."
    cases = best.area.smaller
    sensitivity, specificity, basis = point.tpr.value, point.tnr.value, "those rates"
    text = (
        f"{aim} is {say.rule(best)}. Here it gives a sensitivity of {say.rate(sensitivity, cases)} "
        f"and a specificity of {say.rate(specificity, cases)}."
    )
    if (fresh := point.out_of_sample) and not math.isnan(fresh.tpr + fresh.tnr):
        sensitivity, specificity, basis = fresh.tpr, fresh.tnr, "the out-of-sample rates"
        text += (
            " Those are apparent rates, because these cases chose the threshold. Out of sample "
            f"they are {say.rate(sensitivity, cases)} and {say.rate(specificity, cases)}."
        )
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


def _classes(best: ModelResult) -> str:
    assert best.confusion is not None
    ranked = lowest_first(best.classes)
    right = best.confusion.trace() / best.confusion.sum()
    cases = sum(part.cases for part in ranked)
    text = (
        f"Taking the class with the best score gets {say.rate(right, cases)} of"
        f" {plural(cases, 'case')} right."
    )
    hardest, easiest = ranked[0], ranked[-1]
    if say.area(hardest.auc) == say.area(easiest.auc):
        return text
    return (
        f"Against the rest, {quote(easiest.name)} has the highest area ({say.area(easiest.auc)}) "
        f"and {quote(hardest.name)} the lowest ({say.area(hardest.auc)}). {text}"
    )


def _groups(evaluation: Evaluation, best: ModelResult) -> str:
    """Groups that stand apart are findings. Where none does, that is worth saying too."""
    tested = [group for group in best.groups if not math.isnan(group.auc.low)]
    if len(tested) < 2 or any(group.differs or group.target_missed for group in best.groups):
        return ""
    target = ", or that its threshold misses the target in any" if evaluation.options.target else ""
    return (
        f"Across {len(tested)} groups of {quote(evaluation.data.by)}, there is no clear sign that "
        f"the Az of {say.name(best)} differs{target}. Small groups can hide a real gap."
    )
