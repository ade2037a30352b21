"""Every pair of models, compared on the rows that both have."""

import math
from collections.abc import Sequence
from itertools import combinations

import numpy as np

from rocteach.core.comparison import (
    Contender,
    Crossing,
    Pair,
    Rival,
    holm,
    holm_degrees,
    paired_test,
    real_crossing,
)
from rocteach.core.intervals import Estimate, critical_z
from rocteach.core.sweep import each
from rocteach.evaluation.models import Entrant
from rocteach.evaluation.scored import Scored, rows_of, sample_of
from rocteach.options import Options
from rocteach.tables.cases import Cases, Model

_ALL_PAIRS = 6  # with more models than this, only the leading one's crossings are sought


def compare_all(
    cases: Cases, entrants: Sequence[Entrant], leader: str, options: Options
) -> tuple[tuple[Pair, ...], tuple[Crossing, ...]]:
    """The paired tests in column order, and the crossings that are more than noise."""
    matches = list(combinations(zip(cases.models, entrants, strict=True), 2))
    everyone = len(entrants) <= _ALL_PAIRS
    sought = len(matches) if everyone else len(entrants) - 1
    # Both sides must pass, which more than pays for choosing where to cut the curves.
    z = critical_z(1 - (1 - options.confidence) / max(sought, 1))
    plain = sample_of(cases).take(rows_of(cases)).plain

    def meet(match: tuple[tuple[Model, Entrant], ...]) -> tuple[Pair, Crossing | None]:
        (one, a), (other, b) = match
        if not np.array_equal(one.usable, other.usable):  # type: ignore[arg-type]
            rows = rows_of(cases, one, other)
            shared = [Scored.of(cases, model, rows) for model in (one, other)]
            if not shared[0].mixed:
                return Pair(a.name, b.name, Estimate(math.nan, se=math.nan), *[math.nan] * 3), None
            a, b = map(_entrant, (a.name, b.name), shared)
        first, second = (e.contender if isinstance(e, Rival) else e for e in (a, b))
        pair = paired_test(first, second, plain, options.confidence, options.interval)
        if (
            isinstance(a, Rival)
            and isinstance(b, Rival)
            and (everyone or leader in (a.name, b.name))
        ):
            return pair, real_crossing(a, b, z)
        return pair, None

    met = each(meet, matches, len(cases.truth))
    areas = [e.curve.area if isinstance(e, Rival) else e.area for e in entrants]
    pairs = holm([pair for pair, _ in met], holm_degrees(areas))
    return pairs, tuple(crossing for _, crossing in met if crossing)


def _entrant(name: str, scored: Scored) -> Entrant:
    if len(scored.scores) == 1:
        return Rival(name, scored.curve(keep_rows=True))
    found = scored.one_vs_rest()
    return Contender(name, found.macro, found.influence)
