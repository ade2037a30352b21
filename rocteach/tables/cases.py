"""The cases to evaluate: what a table holds once each column's role is known."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True, eq=False)
class Factor:
    """A column that sorts rows into groups, folds or clusters."""

    column: str
    levels: tuple[str, ...]  # in natural order, never in row order; empty for clusters
    codes: np.ndarray  # each row's level; the same for any order of the rows


@dataclass(frozen=True, eq=False)
class Model:
    """One model's scores, in their own numeric type and the user's own units."""

    name: str
    scores: tuple[np.ndarray, ...]  # one array, or for multiclass one for each of Cases.classes
    usable: np.ndarray | None = None  # the rows with a label and every score; None means all
    lower: bool = False  # a lower score means positive


@dataclass(frozen=True, eq=False)
class Cases:
    """Arrays of one length, an entry for each row of the table."""

    name: str  # the file's name without its folder, or "data" for a table in memory
    checksum: str | None  # SHA-256 of the file
    label: str  # the name of the truth column
    classes: tuple[str, ...]  # (negative, positive) unless multiclass
    multiclass: bool  # each class has its own score, and none is the positive one
    truth: np.ndarray  # each row's position in `classes`; -1 where the row has no usable label
    models: tuple[Model, ...]
    by: Factor | None = None
    fold: Factor | None = None
    cluster: Factor | None = None
    counts: np.ndarray | None = None  # int64, none negative
    weights: np.ndarray | None = None  # float64, finite, none negative
    assumptions: tuple[str, ...] = ()  # every guess, and the numeric columns unused, as sentences
    findings: tuple[tuple[str, str], ...] = ()  # (code, sentence), such as "score-converted"
