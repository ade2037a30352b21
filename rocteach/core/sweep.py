"""The threshold sweep: sort the scores once, and count each class down to each distinct score.

Scores are only ever compared, in their own type, so ties, infinities and 64-bit integers are exact.
"""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from os import cpu_count
from typing import NamedTuple, TypeVar

import numpy as np

from rocteach.core.sample import tally

Item = TypeVar("Item")
Result = TypeVar("Result")


def each(work: Callable[[Item], Result], items: Iterable[Item], rows: int) -> list[Result]:
    """`map`, in threads once there are enough rows to repay starting them."""
    if rows < 50_000:
        return [work(item) for item in items]
    with ThreadPoolExecutor(min(cpu_count() or 1, 4)) as threads:
        return list(threads.map(work, items))


class Sweep(NamedTuple):
    """The distinct scores, most positive first, and each class's running total after a first 0."""

    scores: np.ndarray
    tp: np.ndarray
    fp: np.ndarray
    step: np.ndarray | None = None  # each row's position in `scores`


def sweep_values(truth: np.ndarray, scores: np.ndarray, lower: bool) -> Sweep:
    """The sweep for plain cases. It sorts values, which is far quicker than sorting rows."""
    negatives, positives = _sorted_classes(truth, scores)
    ranked, first_positive = np.concatenate((negatives, positives)), len(negatives)
    del negatives, positives
    order = ranked.argsort(kind="stable")[:: 1 if lower else -1]  # a merge of two sorted runs
    ranked, positive = ranked[order], order >= first_positive
    del order
    called = _step_edges(ranked)
    tp = _running_total(positive)
    if len(called) < len(tp):
        ranked, tp = ranked[called[:-1]], tp[called]
    return Sweep(ranked, tp, np.subtract(called, tp, out=called))


def sweep_rows(
    truth: np.ndarray, scores: np.ndarray, lower: bool, mass: np.ndarray | None
) -> Sweep:
    """The sweep that remembers where each row went, as weights and paired tests need."""
    order = scores.argsort()[:: 1 if lower else -1]
    ranked = scores[order]
    edges = _step_edges(ranked)
    steps = len(edges) - 1
    step = np.empty(len(order), np.intp)
    step[order] = np.repeat(np.arange(steps), np.diff(edges))
    totals = tally(2 * step + truth, mass, 2 * steps)
    return Sweep(
        ranked[edges[:-1]], _running_total(totals[1::2]), _running_total(totals[::2]), step
    )


def pairs_won(truth: np.ndarray, scores: np.ndarray) -> float:
    """The share of positive-negative pairs in which the positive scores higher; a tie is a half.

    This is Az, found without building the curve.
    """
    negatives, positives = _sorted_classes(truth, scores)
    few, many = sorted((positives, negatives), key=len)

    def half_points(keys: np.ndarray) -> int:
        beaten = many.searchsorted(keys)
        tied = many.take(beaten, mode="clip") == keys
        ties = many.searchsorted(keys[tied], "right").sum() - beaten[tied].sum()
        return 2 * int(beaten.sum()) + int(ties)

    block = 1 << 15  # small enough to stay in the processor's cache
    points = sum(
        each(half_points, (few[i : i + block] for i in range(0, len(few), block)), len(few))
    )
    possible = 2 * len(few) * len(many)
    return (points if few is positives else possible - points) / possible


def _sorted_classes(truth: np.ndarray, scores: np.ndarray) -> list[np.ndarray]:
    def ranked(members: np.ndarray) -> np.ndarray:
        values = scores.compress(members)
        values.sort()
        return values

    return each(ranked, (~truth, truth), len(scores))


def _step_edges(ranked: np.ndarray) -> np.ndarray:
    """Where each run of equal scores starts, and where the last one ends."""
    changes = np.ones(len(ranked) + 1, bool)
    changes[1:-1] = ranked[1:] != ranked[:-1]
    return np.flatnonzero(changes)


def _running_total(amounts: np.ndarray) -> np.ndarray:
    totals = np.zeros(len(amounts) + 1, np.result_type(amounts, np.int64))
    totals[1:] = amounts
    return np.cumsum(totals, out=totals)
