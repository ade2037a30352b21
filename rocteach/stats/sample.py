"""How the rows were sampled, which decides how their influences add up to a variance."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from rocteach.stats.sums import dot


def standard_error(influence: np.ndarray) -> float:
    """The standard error of an estimate, from each independent unit's influence on it."""
    return math.sqrt(dot(influence, influence))


@dataclass(frozen=True, eq=False)
class Sample:
    """Each row's count, sampling weight and cluster. With none, rows are independent cases.

    A count of 3 is three cases. A weight of 3 is one case that stands for three in the
    population: it moves an estimate as far, but is no more evidence than any other case.
    """

    counts: np.ndarray | None = None
    weights: np.ndarray | None = None
    clusters: np.ndarray | None = None

    @property
    def independent(self) -> bool:
        """Whether the plain counts at each score tell the whole story."""
        return self.weights is None and self.clusters is None

    @cached_property
    def clustered(self) -> bool:
        """Whether any two cases share a cluster."""
        if self.clusters is None:
            return False
        return bool(np.bincount(self.clusters, self.counts).max(initial=0) > 1)

    @cached_property
    def plain(self) -> bool:
        """Whether it is independent in effect: no cluster is shared, and any weights are equal."""
        unequal = self.weights is not None and bool(np.any(self.weights != self.weights[:1]))
        return not (self.clustered or unequal)

    @cached_property
    def mass(self) -> np.ndarray | None:
        """How much each row adds to an estimate. None when every row adds 1."""
        if self.counts is None or self.weights is None:
            return self.weights if self.counts is None else self.counts
        product: np.ndarray = self.counts * self.weights
        return product

    @property
    def repeats(self) -> np.ndarray | None:
        """How many like units each entry of an influence stands for. None when it is always one."""
        return self.counts if self.clusters is None else None

    @property
    def present(self) -> np.ndarray | slice:
        """The rows that stand for any case at all."""
        return slice(None) if self.mass is None or self.mass.all() else self.mass > 0

    def take(self, rows: np.ndarray | slice) -> "Sample":
        """The sample of these rows."""
        counts, weights, clusters = (
            None if part is None else part[rows]
            for part in (self.counts, self.weights, self.clusters)
        )
        return Sample(counts, weights, clusters)

    def size(self, among: np.ndarray, cautious: bool = False) -> float:
        """How many independent cases the marked rows are worth.

        That is their number, or the number of clusters that hold them. Unequal weights
        reduce either to Kish's effective size, (Σw)² / Σw². The `cautious` size, Σw·Σw² / Σw³,
        is what they are worth if the errors fall on the heavy ones.
        """
        if self.independent:
            return int(np.count_nonzero(among) if self.counts is None else self.counts[among].sum())
        rows = np.flatnonzero(among)
        if not len(rows):
            return 0
        counts = np.ones(len(rows)) if self.counts is None else self.counts[rows]
        weights = np.ones(len(rows)) if self.weights is None else self.weights[rows]
        weights = weights / weights.max()
        if self.clusters is not None:
            cases = np.bincount(self.clusters[rows], counts)
            weights = (
                np.bincount(self.clusters[rows], counts * weights)[cases > 0] / cases[cases > 0]
            )
            counts = np.ones(len(weights))
        total, squares = dot(counts, weights), dot(counts, weights, weights)
        if cautious:
            return total * squares / dot(counts, weights, weights, weights)
        return total**2 / squares

    def units(self, among: np.ndarray, cautious: bool = False) -> float:
        """`size` for a variance. That rests on the large clusters, so small ones hardly count."""
        if self.clusters is None:
            return self.size(among, cautious)
        mass = None if self.mass is None else self.mass[among]
        totals = np.bincount(self.clusters[among], mass).astype(float)
        return Sample(weights=totals).size(totals > 0, cautious)

    def influence(self, of_case: np.ndarray, classes: np.ndarray | None = None) -> np.ndarray:
        """Each independent unit's influence on an estimate, from that of one case in each row.

        Every variance that is estimated from the cases comes through here. Influences add and
        subtract as their estimates do, so a difference or a mean of areas needs no formula of its
        own. Clusters need `classes`, which marks the sets of rows whose influences are measured
        from their own mean.
        """
        if self.clusters is not None:
            if self.clustered:
                assert classes is not None
                of_case = of_case * _leverage(self.clusters, classes.astype(np.intp), self.mass)
            return np.bincount(self.clusters, of_case if self.mass is None else of_case * self.mass)
        if self.weights is not None:
            of_case = of_case * self.weights
        return of_case if self.counts is None else of_case * np.sqrt(self.counts)

    def widened(self, influence: np.ndarray, among: np.ndarray) -> np.ndarray:
        """An influence found on the marked rows alone, with a 0 for each of the other units."""
        if self.clusters is not None:
            return np.pad(influence, (0, self.clusters.max() + 1 - len(influence)))
        everyone = np.zeros(len(among))
        everyone[among] = influence
        return everyone


def _leverage(clusters: np.ndarray, classes: np.ndarray, mass: np.ndarray | None) -> np.ndarray:
    """How much each row's influence grows when its whole cluster is left out: 1 if all are equal.

    A large cluster drags its class's mean toward itself, which hides how unusual it is.
    """
    size = classes.max() + 1
    cell = clusters.astype(np.intp) * size + classes
    if size > 2:  # most clusters hold few of the classes
        cell = np.unique(cell, return_inverse=True)[1]
    held = np.bincount(cell, mass)[cell]
    units = np.bincount(classes, (1 if mass is None else mass) / held)
    share = held / np.bincount(classes, mass)[classes]
    factor: np.ndarray = (1 - 1 / units[classes]) / np.maximum(1 - share, 1e-9)
    return factor


def small_sample_factor(size: float) -> float:
    """√(k / (k − 1)), which turns a mean square into an unbiased variance. NaN under 2 cases."""
    return math.sqrt(size / (size - 1)) if size >= 2 else math.nan
