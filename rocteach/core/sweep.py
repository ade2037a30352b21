"""The threshold sweep, and Az as a count of pairs.

Scores are only ever compared, in their own type, so ties, infinities and 64-bit integers are exact.
Lessons 4 and 5 print these functions, so their lines are kept short enough for a page.

>>> truth, scores = np.array([False, True, False, True]), np.array([2, 7, 7, 9])
>>> sweep(*in_rank_order(truth, scores, lower=False))
Sweep(scores=array([9, 7, 2]), tp=array([0, 1, 2, 2]), fp=array([0, 0, 1, 2]))
>>> pairs_won(truth, scores)
0.875
"""

from typing import NamedTuple

import numpy as np
from numpy import ndarray


class Sweep(NamedTuple):
    """Each distinct score, and each class's running total, which starts with a 0 before them."""

    scores: ndarray
    tp: ndarray
    fp: ndarray


def sweep(truth: ndarray, ranked: ndarray, mass: ndarray | None = None) -> Sweep:
    """Lower the threshold past cases that are already in rank order.

    A positive is a step up, and a negative a step right. A step's length is
    the case's `mass`, which is its count or weight, or else 1.
    """
    stops = gaps(ranked)  # tied cases are passed together
    tp = running_total(truth, mass)[stops]  # a, at every threshold
    fp = running_total(~truth, mass)[stops]  # c
    return Sweep(ranked[stops[1:]], tp, fp)


def gaps(ranked: ndarray) -> ndarray:
    """Where a threshold can stand: first, last, or between unequal scores."""
    return np.concatenate(([True], ranked[1:] != ranked[:-1], [True]))


def running_total(members: ndarray, mass: ndarray | None) -> ndarray:
    """How much of one class has been passed so far, starting from 0."""
    steps = np.concatenate(([0], members if mass is None else members * mass))
    return np.cumsum(steps, out=steps)


def in_rank_order(truth: ndarray, scores: ndarray, lower: bool) -> tuple[ndarray, ndarray]:
    """The cases' (truth, scores) from the highest score down, or if `lower`, from the lowest up."""
    # Sorting each class and merging the two is several times quicker than sorting the rows.
    both = np.concatenate((scores.compress(~truth), scores.compress(truth)))
    negatives = np.count_nonzero(~truth)
    both[:negatives].sort()
    both[negatives:].sort()
    order = both.argsort(kind="stable")[:: 1 if lower else -1]
    return order >= negatives, both[order]


def pairs_won(truth: ndarray, scores: ndarray) -> float:
    """Az: the share of pairs that the positive wins, a tie counting half."""
    positives, counts = np.unique(scores.compress(truth), return_counts=True)
    negatives = np.sort(scores.compress(~truth))
    # Merge them. A score's place, less the positives before it, is how many
    # negatives it beats.
    order = np.concatenate((positives, negatives)).argsort(kind="stable")
    beats = np.flatnonzero(order < len(positives)) - np.arange(len(positives))
    # If the next negative is equal, the run of equals is how many it ties.
    tied = positives == negatives.take(beats, mode="clip")
    ties = negatives.searchsorted(positives[tied], "right") - beats[tied]
    halves_won = 2 * int(counts @ beats) + int(counts[tied] @ ties)
    return halves_won / (2 * int(counts.sum()) * len(negatives))
