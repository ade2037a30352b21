"""How a threshold rule does on cases that had no part in choosing the threshold."""

import math
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from rocteach.core.confusion import share
from rocteach.core.curve import Curve
from rocteach.core.sample import Sample, tally
from rocteach.core.thresholds import Rule
from rocteach.evaluation.results import OutOfSample

FOLDS = 10
CANDIDATES = 10_000  # a longer curve offers each fold this many of its thresholds, evenly spaced
LISTED = 200_000  # weighted cases up to this many are sorted before they are dealt


def repeats(curve: Curve) -> int:
    """Small samples are split several times, so that the seed matters less."""
    return 5 if min(curve.sizes) < 200 and len(curve.scores) < 2000 else 1


def out_of_sample(curve: Curve, rule: Rule, seed: int) -> OutOfSample:
    """Stratified cross-validation: choose on nine folds, count on the tenth, pool the counts."""
    rng, points = np.random.default_rng(seed), curve.spaced(CANDIDATES)
    light = curve.through(points)
    called, seen = np.zeros(2), np.zeros(2)
    for _ in range(repeats(curve) if min(curve.sizes) >= 2 else 0):
        folds = _dealt(curve, points, rng)
        running = np.pad(folds.cumsum(axis=2), ((0, 0), (0, 0), (1, 0)))
        for fold, held_out in enumerate(running):
            # Subtracting from the whole would leave rounding noise where weighted steps are level.
            fp, tp = running[:fold].sum(axis=0) + running[fold + 1 :].sum(axis=0)
            if tp[-1] > 0 and fp[-1] > 0:
                called += held_out[:, rule(replace(light, tp=tp, fp=fp))]
                seen += held_out[:, -1]
    fpr, tpr = map(share, called.tolist(), seen.tolist())
    return OutOfSample(tpr, 1 - fpr)


def _dealt(curve: Curve, points: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """The mass in each [fold, class, step], with negatives first."""
    if curve.rows is None or curve.rows.sample.independent:
        return _deal_classes((np.diff(total[points]) for total in (curve.fp, curve.tp)), rng)
    truth, step, sample = curve.rows
    steps = len(points) - 1
    cell = truth * steps + np.repeat(np.arange(steps), np.diff(points))[step]
    counts, weights = sample.counts, sample.weights
    if sample.clusters is not None and sample.clustered:
        fold = _deal_units(sample.clusters, truth, counts, rng)
    elif weights is None or sample.plain:
        return _deal_classes(tally(cell, counts, 2 * steps).reshape(2, steps), rng)
    elif (len(truth) if counts is None else counts.sum()) <= LISTED:
        # Listed in one order, counted rows are dealt just as the same rows repeated would be.
        order = np.lexsort((weights, cell))
        order = order if counts is None else order.repeat(counts[order])
        cell, sample = cell[order], Sample(weights=weights[order])
        fold = _deal_units(np.arange(len(order)), truth[order], None, rng)
    elif counts is None:
        fold = _deal_units(np.arange(len(truth)), truth, None, rng)
    else:
        dealt = np.empty((FOLDS, len(truth)))
        for members in (truth, ~truth):
            dealt[:, members] = _deal_counts(counts[members], rng)
        mass = np.array([tally(cell, cases * weights, 2 * steps) for cases in dealt])
        return mass.reshape(FOLDS, 2, steps)
    return tally(fold * (2 * steps) + cell, sample.mass, FOLDS * 2 * steps).reshape(FOLDS, 2, steps)


def _deal_classes(counts: Iterable[np.ndarray], rng: np.random.Generator) -> np.ndarray:
    return np.stack([_deal_counts(of_class, rng) for of_class in counts], axis=1)


def _deal_counts(counts: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Deal cases into equal folds without listing them, so ten billion cost no more than ten."""
    folds = np.zeros((FOLDS, len(counts)), np.int64)
    occupied = np.flatnonzero(counts)
    left = counts[occupied]
    for fold in range(FOLDS):
        total, remaining = int(left.sum()), FOLDS - fold
        if total < 10**9:
            taken = rng.multivariate_hypergeometric(left, math.ceil(total / remaining))
        else:  # past numpy's limit for that, where chance alone makes the folds all but equal
            taken = rng.binomial(left, 1 / remaining)
        folds[fold, occupied], left = taken, left - taken
    return folds


def _deal_units(
    unit: np.ndarray, truth: np.ndarray, counts: np.ndarray | None, rng: np.random.Generator
) -> np.ndarray:
    """Each row's fold. A cluster stays whole, and clusters of each mix are spread evenly."""
    cases = np.bincount(unit, counts)
    positives = np.bincount(unit, truth if counts is None else truth * counts)
    shuffled = rng.permutation(np.flatnonzero(cases))
    mix = (100 * positives[shuffled] / cases[shuffled]).astype(np.uint8)
    fold = np.zeros(len(cases), np.intp)
    fold[shuffled[mix.argsort(kind="stable")]] = np.arange(len(shuffled)) % FOLDS
    return fold[unit]
