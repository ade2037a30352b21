"""The binormal model: the curve that two normal distributions of scores would give."""

import math
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np
from numpy.typing import ArrayLike

from rocteach.core.curve import Curve
from rocteach.errors import InputError


@dataclass(frozen=True)
class Binormal:
    """Negatives score N(0, 1) and positives N(mean, sd²).

    >>> round(Binormal(mean=1).auc, 3), round(Binormal(mean=2, sd=2).auc, 4)
    (0.76, 0.8145)
    """

    mean: float
    sd: float = 1.0

    def __post_init__(self) -> None:
        if not (math.isfinite(self.mean) and 0 < self.sd < math.inf):
            raise InputError(f"{self} needs a finite mean and a standard deviation above 0.")

    @classmethod
    def fit(cls, curve: Curve) -> "Binormal":
        """The model with the means and standard deviations of a curve's scores.

        Unlike the curve itself, this fit changes when the scores are transformed.
        """
        scores = curve.scores.astype(float) * (-1 if curve.lower else 1)
        if not np.isfinite(scores).all():
            raise InputError("A binormal fit needs finite scores.")
        moments = []
        for mass in (np.diff(curve.fp), np.diff(curve.tp)):
            if np.count_nonzero(mass) < 2:
                raise InputError("A binormal fit needs two different scores in each class.")
            mean = np.average(scores, weights=mass)
            moments.append((mean, math.sqrt(np.average((scores - mean) ** 2, weights=mass))))
        (mean_0, sd_0), (mean_1, sd_1) = moments
        return cls(float(mean_1 - mean_0) / sd_0, sd_1 / sd_0)

    @property
    def auc(self) -> float:
        """The binormal Az: Φ(mean / √(1 + sd²))."""
        return NormalDist().cdf(self.mean / math.hypot(1, self.sd))

    def tpr(self, fpr: ArrayLike) -> np.ndarray:
        """The height of the smooth curve: Φ((mean + Φ⁻¹(FPR)) / sd)."""
        normal = NormalDist()

        def height(x: float) -> float:
            return normal.cdf((self.mean + normal.inv_cdf(x)) / self.sd) if 0 < x < 1 else x

        heights: np.ndarray = np.vectorize(height, otypes=[float])(fpr)
        return heights

    def sample(
        self, positives: int, negatives: int, rng: np.random.Generator
    ) -> tuple[np.ndarray, np.ndarray]:
        """Simulated labels (1, then 0) and their scores."""
        labels = np.repeat([1, 0], [positives, negatives])
        scores = [rng.normal(self.mean, self.sd, positives), rng.normal(size=negatives)]
        return labels, np.concatenate(scores)
