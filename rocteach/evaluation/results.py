"""What an evaluation found, as frozen objects and as JSON. docs/results-json.md is the format."""

import json
import math
from collections.abc import Iterable
from dataclasses import dataclass, field, fields, is_dataclass
from functools import cached_property
from pathlib import PurePath
from typing import Any

import numpy as np

from rocteach import __version__
from rocteach.core.comparison import Crossing, Pair
from rocteach.core.confusion import Confusion
from rocteach.core.curve import Curve
from rocteach.core.display import Displayable
from rocteach.core.intervals import Area, Estimate
from rocteach.core.shape import PartialArea
from rocteach.options import Options
from rocteach.resources import SIGNATURE

SCHEMA = 1


def _unsaved(default: Any = None) -> Any:
    """A field that pages are drawn from, and that the JSON leaves out."""
    return field(default=default, repr=False, compare=False, metadata={"unsaved": True})


@dataclass(frozen=True)
class OutOfSample:
    """The rates that the threshold rule gave on cases that had no part in choosing it."""

    tpr: float
    tnr: float


@dataclass(frozen=True)
class AtPrevalence:
    """Predictive values where the stated share of cases is positive."""

    prevalence: float
    precision: Estimate
    npv: Estimate


@dataclass(frozen=True)
class OperatingPoint:
    """One threshold and what it does. The threshold is NaN when nothing is called positive."""

    rule: str
    threshold: float
    description: str
    tp: float
    fn: float
    fp: float
    tn: float
    accuracy: Estimate
    tpr: Estimate
    tnr: Estimate
    fpr: Estimate
    fnr: Estimate
    precision: Estimate
    npv: Estimate
    lr_positive: Estimate
    lr_negative: Estimate
    at_prevalence: AtPrevalence | None = None
    out_of_sample: OutOfSample | None = None
    index: int = _unsaved(0)  # the point on the pooled curve

    @property
    def matrix(self) -> Confusion:
        return Confusion(self.tp, self.fn, self.fp, self.tn)


@dataclass(frozen=True)
class Part:
    """A class, group or fold. Its area is NaN if it holds only one kind of case."""

    name: str
    cases: int
    auc: Estimate
    operating_point: OperatingPoint | None = None
    differs: bool | None = None  # for groups: whether its area really differs from the others'
    target_missed: bool | None = None
    area: Area | None = _unsaved()
    curve: Curve | None = _unsaved()


def lowest_first(parts: Iterable[Part]) -> list[Part]:
    """The parts that have an area, from the lowest to the highest."""
    return sorted((part for part in parts if part.area), key=lambda part: part.auc.value)


@dataclass(frozen=True)
class Spread:
    """The plain mean and standard deviation of the folds' areas."""

    mean: float
    sd: float


@dataclass(frozen=True)
class ModelResult:
    """One model. For multiclass, `auc` is the macro mean of the one-vs-rest areas."""

    name: str
    rows: int
    dropped: int
    auc: Estimate
    area: Area = _unsaved()
    curve: Curve | None = _unsaved()
    partial_auc: PartialArea | None = None
    operating_point: OperatingPoint | None = None
    average_precision: float | None = None
    brier: float | None = None
    classes: tuple[Part, ...] = ()
    hand_till: Estimate | None = None
    micro: float | None = None
    confusion: np.ndarray | None = field(default=None, repr=False, compare=False)
    groups: tuple[Part, ...] = ()
    folds: tuple[Part, ...] = ()
    fold_spread: Spread | None = None

    @property
    def curves(self) -> list[Curve]:
        """Its one curve, or for multiclass, one for each class that has cases."""
        return [self.curve] if self.curve else [part.curve for part in self.classes if part.curve]


@dataclass(frozen=True)
class Data:
    """The table that was evaluated, and what was assumed about it."""

    name: str
    rows: int
    label: str
    positive: str | None  # None for multiclass
    class_sizes: dict[str, int]
    sha256: str | None
    assumptions: tuple[str, ...]
    by: str | None = None
    fold: str | None = None
    clusters: int | None = None
    notes: tuple[tuple[str, str], ...] = _unsaved(())  # findings made while reading it


@dataclass(frozen=True)
class Finding:
    """Something that the reader should know, in plain words."""

    code: str
    text: str


@dataclass(frozen=True, repr=False)
class Evaluation(Displayable):
    """Everything that a report says. Make one with `rocteach.evaluate`."""

    data: Data
    options: Options
    models: tuple[ModelResult, ...]
    comparisons: tuple[Pair, ...]
    crossings: tuple[Crossing, ...]
    answer: tuple[str, ...] = ()
    findings: tuple[Finding, ...] = ()

    def __repr__(self) -> str:
        return str(self)

    @property
    def multiclass(self) -> bool:
        return self.data.positive is None

    @property
    def independent(self) -> bool:
        """Whether rows are independent and equally weighted, as some intervals require."""
        return self.options.weight is None and self.options.cluster is None

    @cached_property
    def ranked(self) -> list[ModelResult]:
        """The models from the highest area to the lowest."""
        return sorted(self.models, key=lambda model: -model.auc.value)

    @property
    def short_of_requirement(self) -> list[ModelResult]:
        """The models whose interval does not lie above `require_auc`."""
        least = self.options.require_auc
        return [model for model in self.models if least is not None and not model.auc.low > least]

    def is_real(self, pair: Pair) -> bool:
        """Whether the test supports a difference, allowing for every pair tested."""
        return pair.p_adjusted < 1 - self.options.confidence

    def given_options(self) -> dict[str, Any]:
        """The options that the user set, fit to send on: a file is named without its folder."""
        options = self.options.given()
        if "truth" in options:
            options["truth"] = PurePath(options["truth"]).name
        return options

    def to_dict(self) -> dict[str, Any]:
        """The results in strict JSON's types: what is undefined is None."""
        parts = {"data": self.data, "models": self.models, "comparisons": self.comparisons}
        return {
            "schema": SCHEMA,
            "generator": f"{SIGNATURE} {__version__}",
            **{name: _plain(part) for name, part in parts.items() if part},
            "answer": list(self.answer),
            "findings": _plain(self.findings),
            "options": self.given_options(),
        }

    def to_json(self) -> str:
        """`to_dict` as text."""
        results = self.to_dict()
        small = len(self.data.class_sizes) <= 30  # a number a line would swamp a large matrix
        return json.dumps(results, indent=1 if small else None, allow_nan=False) + "\n"


def _plain(value: Any) -> Any:
    if isinstance(value, float):
        return None if math.isnan(value) else str(value) if math.isinf(value) else float(value)
    if is_dataclass(value):
        parts = {f.name: getattr(value, f.name) for f in fields(value) if not f.metadata}
        return {
            name: _plain(part)
            for name, part in parts.items()
            if part is not None and not (isinstance(part, tuple) and not part)
        }
    if isinstance(value, tuple):
        return [_plain(item) for item in value]
    return value.tolist() if isinstance(value, np.ndarray) else value
