"""What the maximum likelihood fits share: climbing to the top, and the standard error there."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from rocteach.stats.areas import Steps
from rocteach.stats.sample import Sample, small_sample_factor, standard_error
from rocteach.stats.sums import dot
from rocteach.stats.thinning import thinned_cells

# A model's log-likelihood, its gradient and its information, at some parameters.
type Likelihood = Callable[[np.ndarray], tuple[float, np.ndarray, np.ndarray]]

_TOLERATED = 1.05  # a standard error that is this many times too small still covers 93.8%


def climb(likelihood: Likelihood, start: np.ndarray) -> tuple[np.ndarray, np.ndarray] | None:
    """The parameters of greatest likelihood and their covariance, by Newton's method.

    None if it reaches no top. The likelihood is −inf or NaN where the parameters are impossible.
    """
    with np.errstate(all="ignore"):
        at, (level, gradient, information) = start, likelihood(start)
        for _ in range(200):
            try:
                step = np.linalg.solve(information, gradient)
            except np.linalg.LinAlgError:
                return None
            if 0 <= gradient @ step < 1e-16 * abs(level):
                return at + step, np.linalg.inv(information)
            for _ in range(40):
                if (there := likelihood(at + step))[0] >= level - 1e-13 * abs(level):
                    break
                step = step / 2
            else:
                return None
            at, (level, gradient, information) = at + step, there
    return None


class Tallies:
    """The cases between some points of a curve, for a fit to work on."""

    def __init__(self, steps: Steps, points: np.ndarray) -> None:
        self.sample, self.size = steps.sample, steps.area.m + steps.area.n
        self.scale = self.size / (steps.tp.item(-1) + steps.fp.item(-1))
        # At each [step, class], negatives first. Weights are scaled to the cases they are worth.
        self.cases = np.diff([steps.fp[points], steps.tp[points]]).T * self.scale
        self.cells, self.rows = None, self.size
        if steps.cells is not None and not self.sample.plain:
            self.cells = thinned_cells(steps.cells, points)
            self.rows = replace(self.sample, clusters=None).size(np.ones(len(self.cells), bool))

    def error(
        self, variance: float, of_case: np.ndarray, method: str, terms: int = 1
    ) -> tuple[float, float]:
        """The standard error from a model's `variance`, unless the cases show that to be too small.

        `of_case` is one case's influence, laid out as `cases` is. It gives the sandwich error,
        which holds even if the model does not. For independent cases, the method "delong" keeps
        the model's, as other software does. The error's degrees of freedom come second.
        """
        own = math.sqrt(max(variance, 0) * self.size / self.rows)
        if self.cells is None:
            seen = standard_error(Sample(counts=self.cases.ravel()).influence(of_case.ravel()))
            return max(own, 0 if method == "delong" else seen / _TOLERATED), math.inf
        one_class = np.zeros(len(self.cells), np.int8)
        influence = self.sample.influence(of_case.take(self.cells) * self.scale, one_class)
        if (clusters := self.sample.clusters) is not None and self.sample.clustered:
            # A large cluster drags each fitted term toward itself. `influence` allows for one.
            held = np.bincount(clusters, self.sample.mass) * (self.scale / self.size)
            influence = influence / np.maximum(1 - held, 1e-9) ** (terms - 1)
        seen = standard_error(influence) * small_sample_factor(self.size / 2)
        if not seen > 0:
            return seen, math.inf
        # Satterthwaite's degrees of freedom, which are few if a few units make up the variance.
        shares = (influence / seen) ** 2
        degrees = 3 / dot(shares, shares / (1 if (k := self.sample.repeats) is None else k))
        return max(own, seen), min(degrees, self.size - 2)
