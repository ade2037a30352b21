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
    if rows < 100_000:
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
    ranked, negatives = _sorted_by_class(truth, scores)
    order = ranked.argsort(kind="stable")[:: 1 if lower else -1]  # a merge of two sorted runs
    ranked, positive = ranked[order], order >= negatives
    del order
    return _counted(ranked, positive, _step_edges(ranked))


def sweep_rows(
    truth: np.ndarray, scores: np.ndarray, lower: bool, mass: np.ndarray | None
) -> Sweep:
    """The sweep that remembers where each row went, as weights and paired tests need."""
    order = scores.argsort()[:: 1 if lower else -1]
    ranked = scores[order]
    edges = _step_edges(ranked)
    steps = len(edges) - 1
    step = np.empty(len(order), np.intp)
    step[order] = edges[:-1] if steps == len(order) else np.arange(steps).repeat(np.diff(edges))
    if mass is None:
        return _counted(ranked, truth[order], edges)._replace(step=step)
    totals = tally(2 * step + truth, mass, 2 * steps)
    return Sweep(
        ranked[edges[:-1]], _running_total(totals[1::2]), _running_total(totals[::2]), step
    )


def pairs_won(truth: np.ndarray, scores: np.ndarray) -> float:
    """The share of positive-negative pairs in which the positive scores higher; a tie is a half.

    This is Az, found without building the curve.
    """
    both, split = _sorted_by_class(truth, scores)
    negatives, positives = both[:split], both[split:]
    few, many = sorted((positives, negatives), key=len)

    def half_points(keys: np.ndarray) -> int:
        first, last = many.searchsorted(keys[0]), many.searchsorted(keys[-1], "right")
        rivals, below = many[first:last], 2 * int(first) * len(keys)
        if np.count_nonzero(keys[1:] == keys[:-1]) > len(keys) // 2:  # look each value up once
            edges = _step_edges(keys)
            values = keys[edges[:-1]]
            points = rivals.searchsorted(values) + rivals.searchsorted(values, "right")
            return below + int(points @ np.diff(edges))
        beaten = rivals.searchsorted(keys)
        tied = many.take(first + beaten, mode="clip") == keys
        ties = rivals.searchsorted(keys[tied], "right").sum() - beaten[tied].sum()
        return below + 2 * int(beaten.sum()) + int(ties)

    size = 1 << 13  # a block and its rivals stay in the processor's cache
    points = sum(each(half_points, (few[i : i + size] for i in range(0, len(few), size)), len(few)))
    possible = 2 * len(few) * len(many)
    return (points if few is positives else possible - points) / possible


def _sorted_by_class(truth: np.ndarray, scores: np.ndarray) -> tuple[np.ndarray, int]:
    """The negatives' scores in rising order, then the positives', and where the first end."""
    both, negatives = np.empty(len(scores), scores.dtype), len(truth) - int(np.count_nonzero(truth))

    def fill(part: tuple[np.ndarray, np.ndarray]) -> None:
        members, place = part
        scores.take(np.flatnonzero(members), out=place, mode="clip").sort()

    each(
        fill,
        ((~truth, both[:negatives]), (truth, both[negatives:])),
        min(negatives, len(both) - negatives),
    )
    return both, negatives


def _counted(ranked: np.ndarray, positive: np.ndarray, edges: np.ndarray) -> Sweep:
    """The sweep of cases in rank order. `edges` counts the cases so far, and is used up."""
    tp = _running_total(positive)
    if len(edges) < len(tp):
        ranked, tp = ranked[edges[:-1]], tp[edges]
    return Sweep(ranked, tp, np.subtract(edges, tp, out=edges))


def _step_edges(ranked: np.ndarray) -> np.ndarray:
    """Where each run of equal scores starts, and where the last one ends."""
    changes = np.ones(len(ranked) + 1, bool)
    changes[1:-1] = ranked[1:] != ranked[:-1]
    return np.flatnonzero(changes)


def _running_total(amounts: np.ndarray) -> np.ndarray:
    totals = np.zeros(len(amounts) + 1, np.result_type(amounts, np.int64))
    totals[1:] = amounts
    return np.cumsum(totals, out=totals)
