"""The tables that set one model against another."""

from collections.abc import Iterable, Iterator

from rocteach.evaluation.results import BaselineGate, Evaluation
from rocteach.evaluation.verdict import phrases as say
from rocteach.stats.paired import Pair
from rocteach.views.blocks import Table
from rocteach.views.cells import LONGEST_NAME, Cells, area_and_interval, tabulate
from rocteach.views.listings import MOST_ROWS
from rocteach.wording import amount, p_value, plural, shorten

_MOST_MODELS = 6  # with more, only the leading one's pairs are shown

_VERDICTS = {
    "better": "Passed: better",
    "no-worse": "Passed: within the margin",
    "worse": "Not passed: worse",
    "undecided": "Not passed: too few cases to say",
}


def gates_table(evaluation: Evaluation) -> Table | None:
    """Each candidate against the baseline."""
    if not (gates := evaluation.baseline_gates):
        return None

    def cells(gate: BaselineGate) -> Cells:
        return {
            "Verdict": _VERDICTS[gate.verdict],
            "Unscored": amount(gate.unscored) if gate.unscored else None,
            "Az (AUC)": say.area(gate.auc),
            "Baseline": say.area(gate.baseline_auc),
            **area_and_interval("Difference", gate.difference, say.level(evaluation)),
        }

    shown = sorted(gates, key=lambda gate: gate.passed)[:MOST_ROWS]
    caption = (
        f"Each candidate minus {say.name(gates[0].baseline)}, on the"
        f" {plural(gates[0].cases, 'case')} that it scored. The margin is {gates[0].margin:g}."
    )
    if any(gate.unscored for gate in shown):
        caption += " A candidate's unscored cases are ranked at the worst place."
    if len(shown) < len(gates):
        caption += f" Only {len(shown)} are shown. The JSON has all."
    return tabulate("Candidate", ((gate.model, cells(gate)) for gate in shown), caption, "llr")


def pairs_table(pairs: Iterable[Pair], level: str, adjusted: bool, caption: str = "") -> Table:
    """Paired differences, with Holm's p if they are `adjusted`."""

    def cells(pair: Pair) -> Cells:
        return {
            "Minus": shorten(pair.b, LONGEST_NAME),
            **area_and_interval("Difference", pair.difference, level),
            "p": p_value(pair.p),
            "Holm's p": p_value(pair.p_adjusted) if adjusted else None,
        }

    return tabulate("Model", ((pair.a, cells(pair)) for pair in pairs), caption, "llr")


def paired_tests(evaluation: Evaluation) -> Iterator[Table]:
    """The tests of whole areas, then with the leader's unscored cases, then of parts of curves."""
    contest, level = evaluation.contest, say.level(evaluation)
    shown, several = _shown(evaluation, contest.pairs), len(contest.pairs) > 1
    caption = "Paired differences in Az, on the rows that both models have."
    if several:
        caption += " The intervals are not adjusted."
    some = len(shown) < len(contest.pairs)
    note = " Only the leading model's pairs are shown. The JSON has all." if some else ""
    yield pairs_table(shown, level, several, caption + note)
    caption = (
        "The test on all the other model's rows, with the cases that"
        f" {say.name(contest.ranking[0])} left unscored ranked at the worst place. A winner must"
        " win here too."
    )
    yield pairs_table(contest.unscored_worst, level, several, caption)
    for part in contest.parts:
        caption = f"Paired differences in the {part.measure}.{note}"
        yield pairs_table(_shown(evaluation, part.pairs), level, several, caption)


def _shown(evaluation: Evaluation, pairs: Iterable[Pair]) -> list[Pair]:
    """Pairs with the higher-ranked model first, except that a baseline always comes second."""
    if len(evaluation.models) > _MOST_MODELS:
        pairs = (pair for pair in pairs if evaluation.contest.ranking[0] in (pair.a, pair.b))
    order = sorted(evaluation.contest.ranking, key=lambda name: name == evaluation.data.baseline)
    turned = (pair.led_by(min(pair.a, pair.b, key=order.index)) for pair in pairs)
    return sorted(turned, key=lambda pair: (order.index(pair.a), order.index(pair.b)))
