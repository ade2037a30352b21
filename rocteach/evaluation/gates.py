"""The gates that decide the exit status: a required area, and a baseline to beat."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from rocteach.evaluation import methods
from rocteach.evaluation.assess import unscored_worst
from rocteach.evaluation.contest import Referee
from rocteach.evaluation.results import AreaGate, BaselineGate, Gate, Result, Verdict
from rocteach.options import Options
from rocteach.stats.intervals import Estimate
from rocteach.tables.cases import Cases, Model


def gates(cases: Cases, results: Sequence[Result], options: Options) -> Iterator[Gate]:
    """Each candidate's gates. The baseline is what they would replace, so it faces none."""
    known = dict(zip(cases.models, results, strict=True))
    candidates = [model for model in cases.models if model.name != cases.baseline]
    for baseline in (model for model in cases.models if model.name == cases.baseline):
        referee = Referee(cases, options, known)
        yield from (_against_baseline(referee, model, baseline) for model in candidates)
    if (least := options.require_auc) is not None:
        for result in map(known.__getitem__, candidates):
            area = result.auc_unscored_worst or result.auc
            yield AreaGate(model=result.name, passed=area.low > least, auc=area, required=least)


def _against_baseline(referee: Referee, model: Model, baseline: Model) -> BaselineGate:
    """The paired test on all the baseline's cases, where any that the model lacks rank worst."""
    cases, options = referee.cases, referee.options
    rows = cases.rows_of(baseline)
    unscored = 0 if model.usable is None else cases.take(rows).count(~model.usable[rows])
    judged = unscored_worst(cases, model) if unscored else model
    ours, theirs = referee.on_shared_rows(judged, baseline)
    difference, used = referee.test(ours, theirs).difference, [methods.GATE]
    if options.interval == "default" and ours.has_area:
        # A sample may hold none of the cases on which a model fails grossly. By the "rule of
        # three", it rules out such failures only if they are commoner than about 3 in its size.
        unseen = 1 - (1 - options.confidence) ** (ours.area.caution / ours.area.smaller)
        if (low := max(difference.value - unseen, -1.0)) < difference.low:
            difference = replace(difference, low=low)
            used.append(methods.GATE_FLOOR)
    if unscored:
        used.append(methods.UNSCORED_WORST)
    verdict = _verdict(difference, options.margin)
    return BaselineGate(
        model=model.name,
        passed=verdict in ("better", "no-worse"),
        verdict=verdict,
        baseline=baseline.name,
        margin=options.margin,
        auc=ours.auc,
        baseline_auc=theirs.auc,
        difference=difference,
        cases=theirs.cases,
        unscored=unscored,
        methods=tuple(method.filled(margin=options.margin) for method in used),
    )


def _verdict(difference: Estimate, margin: float) -> Verdict:
    if difference.low > -margin:
        return "better" if difference.low > 0 else "no-worse"
    return "worse" if difference.high < 0 else "undecided"
