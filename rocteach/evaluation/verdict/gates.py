"""Whether each gate was passed, and why, in plain words."""

import math
from collections.abc import Sequence

from rocteach.evaluation import methods
from rocteach.evaluation.results import BaselineGate, Evaluation, Gate
from rocteach.evaluation.verdict import phrases as say
from rocteach.wording import listing, plural


def gate_text(evaluation: Evaluation, gate: Gate) -> str:
    """One gate's verdict, with its evidence."""
    if not isinstance(gate, BaselineGate):
        return requirement(evaluation, [gate])
    opening, cases = verdict(gate), plural(gate.cases, "case")
    if math.isnan(gate.difference.low):
        return f"{opening} The baseline scored {cases}, which give no paired interval."
    text = (
        f"{opening} On {cases}, its {areas(evaluation, gate)} To pass, the interval must lie above"
        f" {'−' if gate.margin else ''}{gate.margin:g}."
    )
    if methods.GATE_FLOOR in gate.methods:
        text += " Its lower end allows for a gross failure too rare to show in so many cases."
    if lacking := evaluation.data.labelled - gate.cases:
        text += f" That leaves out {plural(lacking, 'case')} that the baseline did not score."
    return text


def areas(evaluation: Evaluation, gate: BaselineGate) -> str:
    """The two areas and their difference, with digits that show which side of the limit it is."""
    gap, places = gate.difference, say.area_places(gate.difference)
    while places < 9 and gap.low != -gate.margin == round(gap.low, places):
        places += 1  # or the end would seem to lie on the limit
    return (
        f"Az is {say.area(gate.auc)} against {say.area(gate.baseline_auc)}, a difference of"
        f" {say.with_interval(gap, evaluation, places=places)}."
    )


def verdict(gate: BaselineGate) -> str:
    """Whether a candidate passed against the baseline, in one sentence."""
    lost = ""
    if gate.unscored:
        lost = f"with its {plural(gate.unscored, 'unscored case')} ranked at the worst place, "
    return f"{'Passed' if gate.passed else 'Not passed'}: {lost}{_standing(gate)}"


def _standing(gate: BaselineGate) -> str:
    me, rival = say.name(gate.model), "the baseline"
    if gate.baseline != "baseline":
        rival += f", {say.name(gate.baseline)}"
    gap, margin = gate.difference, f"the margin of {gate.margin:g}"
    if gate.verdict == "better":
        return f"{me} is better than {rival}."
    if gate.verdict == "no-worse" and gap.high < 0:
        return f"{me} is a little behind {rival}, but by less than {margin}."
    if gate.verdict == "no-worse":
        return f"{me} is no worse than {rival}, within {margin}."
    if gate.verdict == "worse" and gate.margin:
        how = "by more than" if gap.high < -gate.margin else "perhaps by more than"
        return f"{me} is worse than {rival}, {how} {margin}."
    if gate.verdict == "worse":
        return f"{me} is worse than {rival}."
    if gate.margin:
        return f"there are too few cases to say whether {me} is within {margin} of {rival}."
    if gap.value == gap.se == 0:
        return f"{me} ranks these cases just as well as {rival}. Add --margin to accept a tie."
    return f"there are too few cases to say whether {me} is better than {rival}."


def shortfall(evaluation: Evaluation) -> list[str]:
    """A required area that is not met, to go before a baseline's verdict that may say "Passed"."""
    if not (evaluation.data.baseline and (short := evaluation.short_of_requirement)):
        return []
    least, names = evaluation.options.require_auc, listing(map(say.name, short))
    return [f"Not passed: an Az above {least:g} is required, and not shown for {names}."]


def requirement(evaluation: Evaluation, gates: Sequence[Gate]) -> str:
    """The verdict on a required area, for models that all passed or all failed."""
    unscored = {model.name: model.unscored for model in evaluation.models}

    def interval(gate: Gate) -> str:
        text = "too few cases for one" if math.isnan(gate.auc.low) else say.area_span(gate.auc)
        if count := unscored[gate.model]:
            text += f", with its {plural(count, 'unscored case')} ranked at the worst place"
        return f"{say.name(gate.model)} ({text})"

    return (
        f"Az was required to be above {evaluation.options.require_auc:g}. The interval"
        f" {'lies' if gates[0].passed else 'does not lie'} wholly above that for"
        f" {listing(map(interval, gates))}."
    )
