"""Which model is best: every pair compared on the rows that both have."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass, replace
from functools import cached_property
from itertools import combinations

import numpy as np

from rocteach.evaluation import methods
from rocteach.evaluation.assess import unscored_worst
from rocteach.evaluation.crossings import real_crossing
from rocteach.evaluation.measure import Plan, measure
from rocteach.evaluation.parts import PARTIAL_AREA, parts_of
from rocteach.evaluation.results import Contest, Crossing, PartTests, Result
from rocteach.evaluation.threads import each
from rocteach.options import Options
from rocteach.stats.intervals import Estimate, critical_z
from rocteach.stats.paired import Pair, holm, led_by, paired_test
from rocteach.stats.parts import standardised
from rocteach.tables.cases import Cases, Model
from rocteach.wording import listing

_ALL_PAIRS = 6  # with more models than this, only the highest area's crossings are sought


@dataclass(frozen=True)
class Referee:
    """Tests one model against another, on the rows that both can use."""

    cases: Cases
    options: Options
    known: dict[Model, Result]  # each model's result on all its own rows, to save a sweep

    @cached_property
    def plain(self) -> bool:
        """Whether the cases are independent in effect, so that tests need no Student's t."""
        return self.cases.sample.take(self.cases.rows_of()).plain

    def on_shared_rows(self, one: Model, other: Model) -> list[Result]:
        """The two models' results, each with its units' influences."""
        plan = Plan(self.options, paired=True)
        return [
            self.known[model]
            if model in self.known and not _has_more_rows(model, rival)
            else measure(model.name, self.cases.scored_by(model, rival), plan)
            for model, rival in ((one, other), (other, one))
        ]

    def test(self, a: Result, b: Result) -> Pair:
        """The paired test of two results from `on_shared_rows`."""
        level, method = self.options.confidence, self.options.interval
        return paired_test((a.name, b.name), a.area, b.area, self.plain, level, method)

    def test_parts(self, a: Result, b: Result) -> dict[str, Pair]:
        """The paired test in each part of their curves that the options ask about."""
        if not (a.curve and b.curve):
            return {}
        options, tests = self.options, {}
        ours, theirs = a.parts or parts_of(a.curve, options), b.parts or parts_of(b.curve, options)
        for name, part in ours.items():
            # Only an area has a plain test that others publish.
            method = options.interval if name == PARTIAL_AREA else "default"
            tests[name] = paired_test(
                (a.name, b.name), part, theirs[name], self.plain, options.confidence, method
            )
        if options.max_fpr:
            pair = tests[PARTIAL_AREA]
            stretch = standardised(1, options.max_fpr) - standardised(0, options.max_fpr)
            gap = Estimate(*(stretch * number for number in astuple(pair.difference)))
            tests[PARTIAL_AREA] = replace(pair, difference=gap)
        return tests


def contest(cases: Cases, results: Sequence[Result], options: Options) -> Contest:
    """The paired tests in column order, the ranking that they give, and the winner if any."""
    models = {model.name: model for model in cases.models}
    if len(models) == 1:
        return Contest(tuple(models))
    referee = Referee(cases, options, dict(zip(cases.models, results, strict=True)))
    tests, crossings, parts = _every_pair(referee)
    pairs = holm(tests)
    ranking = _ranking(results, pairs)
    leader, *rivals = (models[name] for name in ranking)

    # The leader must not owe its place to cases that it skipped and a rival scored.
    again = {}
    if fuller := [rival for rival in rivals if _has_more_rows(rival, leader)]:
        handicapped = unscored_worst(cases, leader)
        retests = (referee.test(*referee.on_shared_rows(handicapped, rival)) for rival in fuller)
        again = {frozenset((pair.a, pair.b)): pair for pair in retests}
    strictest = holm([again.get(frozenset((pair.a, pair.b)), pair) for pair in pairs])
    wins = _beaten_by(leader.name, pairs, options) & _beaten_by(leader.name, strictest, options)

    ran = {
        methods.PAIRED_TEST: True,
        methods.PAIRED_DEFAULT: options.interval == "default",
        methods.PAIRED_T: options.interval == "delong" and not referee.plain,
        methods.PAIRED_PARTS.filled(parts=listing(p.measure for p in parts)): bool(parts),
        methods.HOLM.filled(pairs=len(pairs)): len(pairs) > 1,
        methods.UNSCORED_WORST: bool(again),
    }
    return Contest(
        ranking=ranking,
        same_rows=not (fuller or any(_has_more_rows(leader, rival) for rival in rivals)),
        beaten=tuple(name for name in ranking if name in wins),
        winner=leader.name if len(wins) == len(rivals) else None,
        unscored_worst=tuple(pair for pair in strictest if frozenset((pair.a, pair.b)) in again),
        crossings=tuple(crossings),
        parts=tuple(parts),
        pairs=pairs,
        methods=tuple(method for method, used in ran.items() if used),
    )


def _every_pair(referee: Referee) -> tuple[list[Pair], list[Crossing], list[PartTests]]:
    """Each pair's test, the real crossings, and the tests in parts of the curves."""
    known = referee.known
    matches = list(combinations(known, 2))
    highest = max(known, key=lambda model: known[model].auc.value)
    sought = {match for match in matches if len(known) <= _ALL_PAIRS or highest in match}
    # Both sides must pass, which more than pays for choosing where to cut the curves.
    z = critical_z(1 - (1 - referee.options.confidence) / len(sought))

    def meet(match: tuple[Model, Model]) -> tuple[Pair, Crossing | None, dict[str, Pair]]:
        a, b = referee.on_shared_rows(*match)
        crossing = None
        if a.curve and b.curve and match in sought:
            crossing = real_crossing((a.name, b.name), a.curve, b.curve, z)
        return referee.test(a, b), crossing, referee.test_parts(a, b)

    tests, crossings, parts = zip(*each(meet, matches, len(referee.cases.truth)), strict=True)
    measures = dict.fromkeys(name for found in parts for name in found)
    by_part = [
        PartTests(name, holm([found[name] for found in parts if found])) for name in measures
    ]
    return list(tests), list(filter(None, crossings)), by_part


def _has_more_rows(model: Model, other: Model) -> bool:
    """Whether a model can use any row that the other cannot."""
    if other.usable is None:
        return False
    return bool(np.any(~other.usable if model.usable is None else model.usable & ~other.usable))


def _ranking(results: Sequence[Result], pairs: Sequence[Pair]) -> tuple[str, ...]:
    """The names by how many models each leads, less how many it trails, and then by area.

    When all have the same rows, that is just the order of their areas.
    """
    points = {result.name: 0 for result in results}
    for pair in pairs:
        lead = (pair.difference.value > 0) - (pair.difference.value < 0)
        points[pair.a] += lead
        points[pair.b] -= lead
    ranked = sorted(results, key=lambda result: (-points[result.name], -result.auc.value))
    return tuple(result.name for result in ranked)


def _beaten_by(leader: str, pairs: Sequence[Pair], options: Options) -> set[str]:
    led = led_by(leader, pairs)
    return {p.b for p in led if p.difference.value > 0 and p.is_real(options.confidence)}
