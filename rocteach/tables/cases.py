"""The cases to evaluate: what a table holds once each column's role is known."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np

from rocteach.stats.sample import Sample

# Multiclass: a case has one of several classes. Multilabel: it has any number of them.
type Kind = Literal["binary", "multiclass", "multilabel"]
type Selection = np.ndarray | slice  # some rows: a mask, their positions, or `slice(None)` for all
MISSING_LEVEL = "(missing)"  # the group of the rows that have none


@dataclass(frozen=True, eq=False)
class Factor:
    """A column that sorts rows into groups, periods, folds or clusters."""

    column: str
    levels: tuple[str, ...]  # in natural order, never in row order; empty for clusters
    codes: np.ndarray  # each row's level; the same for any order of the rows


@dataclass(frozen=True, eq=False)
class Model:
    """One model's scores, in their own numeric type and the user's own units."""

    name: str
    scores: tuple[np.ndarray, ...]  # one array if binary, or else one for each of Cases.classes
    usable: np.ndarray | None = None  # the rows with a label and every score; None means all
    lower: bool = False  # a lower score means positive


@dataclass(frozen=True)
class Split:
    """Which part of a table the cases are."""

    column: str | None  # None, as is `test`, if all the rows are tested and a file tunes
    test: str | None
    rows_left_out: int
    tune: str | None = None  # the part, or the file's name, that chooses the thresholds


@dataclass(frozen=True, eq=False)
class Cases:
    """Arrays of one length, an entry for each case."""

    name: str  # the file's name without its folder, or "data" for a table in memory
    checksum: str | None  # SHA-256 of the file
    label: str  # the name of the truth
    kind: Kind
    classes: tuple[str, ...]  # (negative, positive) if binary
    # Each row's position in `classes`. For multilabel, a column of 0 and 1 for each class.
    # Either way, -1 is a missing label.
    truth: np.ndarray
    models: tuple[Model, ...]
    by: tuple[Factor, ...] = ()
    time: Factor | None = None  # periods with rows, in time order, and then any MISSING_LEVEL
    fold: Factor | None = None
    cluster: Factor | None = None
    counts: np.ndarray | None = None  # int64, none negative
    weights: np.ndarray | None = None  # float64, finite, none negative
    count_column: str | None = None
    weight_column: str | None = None
    split: Split | None = None
    # Other rows, with the same classes and models in the same order. A model may have no usable
    # row there; in `tuning`, only a baseline from a file.
    tuning: "Cases | None" = None
    training: "Cases | None" = None
    baseline: str | None = None  # the model that all the others must beat
    assumptions: tuple[str, ...] = ()  # every guess, and the numeric columns unused, as sentences
    row_notes: tuple[str, ...] = ()  # those of them that changed which rows count
    findings: tuple[tuple[str, str], ...] = ()  # (code, sentence), such as "score-converted"

    @cached_property
    def sample(self) -> Sample:
        """The rows' counts, weights and clusters."""
        return Sample(self.counts, self.weights, self.cluster.codes if self.cluster else None)

    @property
    def factors(self) -> list[Factor]:
        """Every column that sorts the rows."""
        return list(filter(None, (*self.by, self.time, self.fold, self.cluster)))

    @property
    def labelled(self) -> np.ndarray:
        """Which rows have a label, or for multilabel, any of them."""
        best = self.truth.max(axis=1) if self.kind == "multilabel" else self.truth
        return np.asarray(best >= 0)

    def count(self, among: np.ndarray | None = None) -> int:
        """How many cases there are in the marked rows, or in all."""
        if self.counts is None:
            return len(self.truth) if among is None else int(np.count_nonzero(among))
        return int(self.counts.sum(where=True if among is None else among))

    def members(self, k: int) -> np.ndarray:
        """Which rows belong to the k-th of `classes`."""
        found: np.ndarray = self.truth[:, k] == 1 if self.kind == "multilabel" else self.truth == k
        return found

    def rows_of(self, *models: Model) -> Selection:
        """The rows that all these models can use, and that stand for any case at all."""
        masks = [self.sample.present, *(model.usable for model in models)]
        limits = [mask for mask in masks if isinstance(mask, np.ndarray)]
        return np.logical_and.reduce(limits) if limits else slice(None)

    def take(self, rows: Selection) -> "Cases":
        """The cases in these rows, which know nothing of any tuning or training rows."""

        def cut(column: Any) -> Any:
            if isinstance(column, Factor):
                return replace(column, codes=column.codes[rows])
            if isinstance(column, tuple):
                return tuple(map(cut, column))
            return None if column is None else column[rows]

        names = ("truth", "by", "time", "fold", "cluster", "counts", "weights")
        columns = {name: cut(getattr(self, name)) for name in names}
        models = (
            replace(model, scores=cut(model.scores), usable=cut(model.usable))
            for model in self.models
        )
        return replace(self, models=tuple(models), tuning=None, training=None, **columns)

    def scored_by(self, model: Model, *others: Model) -> "Cases":
        """One model's cases, in the rows that it and the `others` can all use."""
        alone = replace(self, models=(replace(model, usable=None),))
        return alone.take(self.rows_of(model, *others))

    def only(self, name: str) -> "Cases":
        """The same rows with just this model and any baseline."""

        def kept(cases: "Cases") -> "Cases":
            models = (model for model in cases.models if model.name in (name, self.baseline))
            return replace(cases, models=tuple(models))

        tuning, training = (part and kept(part) for part in (self.tuning, self.training))
        return replace(kept(self), tuning=tuning, training=training)

    @property
    def candidates(self) -> list[str]:
        """The names of the models, apart from any baseline."""
        return [model.name for model in self.models if model.name != self.baseline]

    def parts(self, factor: Factor) -> Iterator[tuple[str, "Cases"]]:
        """The name and the cases of each of a factor's levels, even one with no rows."""
        codes = factor.codes.astype(np.min_scalar_type(len(factor.levels)))  # sorts by radix
        ends = np.bincount(codes, minlength=len(factor.levels)).cumsum()[:-1]
        whole = replace(self, by=(), time=None, fold=None)
        members = np.split(codes.argsort(kind="stable"), ends)
        for name, part in zip(factor.levels, map(whole.take, members), strict=True):
            if part.cluster and len(part.truth) < part.cluster.codes.max(initial=0):
                renumbered = np.unique(part.cluster.codes, return_inverse=True)[1]  # to stay cheap
                part = replace(part, cluster=replace(part.cluster, codes=renumbered))
            yield name, part

    def against_rest(self, k: int) -> tuple["Cases", np.ndarray | None]:
        """The k-th class and its scores as two classes, with the rows kept if that is not all."""
        name = self.classes[k]
        binary = replace(
            self,
            kind="binary",
            classes=(f"not {name}" if self.kind == "multilabel" else "the rest", name),
            truth=self.members(k).view(np.int8),
            models=tuple(replace(model, scores=(model.scores[k],)) for model in self.models),
        )
        if self.kind == "multiclass" or (known := self.truth[:, k] >= 0).all():
            return binary, None
        return binary.take(known), known
