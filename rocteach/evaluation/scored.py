"""One model's rows, ready to be swept whole or in parts."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from rocteach.core.curve import Curve, curve_of
from rocteach.core.multiclass import OneVsRest, one_vs_rest
from rocteach.core.sample import Sample
from rocteach.tables.cases import Cases, Factor, Model

Selection = np.ndarray | slice


@dataclass(frozen=True, eq=False)
class Scored:
    """Rows that each have a label, every score, and a weight and count above 0."""

    classes: tuple[str, ...]
    truth: np.ndarray
    scores: tuple[np.ndarray, ...]
    sample: Sample
    lower: bool

    @classmethod
    def of(cls, cases: Cases, model: Model, rows: Selection) -> "Scored":
        return cls(cases.classes, cases.truth, model.scores, sample_of(cases), model.lower).take(
            rows
        )

    def take(self, rows: Selection) -> "Scored":
        scores = tuple(column[rows] for column in self.scores)
        return replace(self, truth=self.truth[rows], scores=scores, sample=self.sample.take(rows))

    @property
    def cases(self) -> int:
        return len(self.truth) if self.sample.counts is None else int(self.sample.counts.sum())

    @property
    def mixed(self) -> bool:
        """Whether there is more than one kind of case, without which no area is defined."""
        return bool(len(self.truth) and self.truth.min() < self.truth.max())

    def curve(self, keep_rows: bool = False) -> Curve:
        negative, positive = self.classes
        truth, names = self.truth == 1, (negative, positive)
        return curve_of(truth, self.scores[0], self.sample, names, self.lower, keep_rows)

    def one_vs_rest(self) -> OneVsRest:
        return one_vs_rest(self.truth, self.scores, self.sample, self.classes, self.lower)

    def split(self, factor: Factor, rows: Selection) -> Iterator[tuple[str, "Scored"]]:
        """Each level's name and rows. `rows` says which of the table's rows these are."""
        codes = factor.codes[rows].astype(np.min_scalar_type(len(factor.levels)))  # sorts by radix
        ends = np.bincount(codes, minlength=len(factor.levels)).cumsum()[:-1]
        for name, members in zip(
            factor.levels, np.split(codes.argsort(kind="stable"), ends), strict=True
        ):
            yield name, self.take(members)


def sample_of(cases: Cases) -> Sample:
    return Sample(cases.counts, cases.weights, cases.cluster.codes if cases.cluster else None)


def rows_of(cases: Cases, *models: Model) -> Selection:
    """The rows that all these models can use, and that stand for any case at all."""
    masks = [sample_of(cases).present, *(model.usable for model in models)]
    masks = [mask for mask in masks if isinstance(mask, np.ndarray)]
    return np.logical_and.reduce(masks) if masks else slice(None)  # type: ignore[arg-type]


def in_fixed_order(cases: Cases) -> Cases:
    """The rows in an order that depends only on what they hold.

    Sums of floats and seeded draws then agree to the last digit, however the file was sorted.
    """
    factors = {name: getattr(cases, name) for name in ("by", "fold", "cluster")}
    columns = [cases.truth, cases.counts, cases.weights]
    columns += [factor.codes for factor in factors.values() if factor]
    columns += [column for model in cases.models for column in (model.usable, *model.scores)]
    digest = np.zeros(len(cases.truth), np.uint64)
    for column in (column for column in columns if column is not None):
        exact = np.int64 if column.dtype.kind in "iu" else np.float64
        digest ^= column.astype(exact, copy=False).view(np.uint64)
        digest ^= digest >> np.uint64(32)
        digest *= np.uint64(0x9E3779B97F4A7C15)
    order = digest.argsort()

    def moved(column: np.ndarray | None) -> np.ndarray | None:
        return None if column is None else column.take(order)

    return replace(
        cases,
        truth=cases.truth.take(order),
        counts=moved(cases.counts),
        weights=moved(cases.weights),
        models=tuple(
            replace(
                model, scores=tuple(s.take(order) for s in model.scores), usable=moved(model.usable)
            )
            for model in cases.models
        ),
        **{name: f and replace(f, codes=f.codes.take(order)) for name, f in factors.items()},
    )
