"""What an evaluation found, as frozen objects."""

import json
import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from rocteach import __version__
from rocteach.core.confusion import Confusion
from rocteach.core.curve import Curve
from rocteach.core.shape import PartialArea
from rocteach.display import Displayable
from rocteach.evaluation.methods import Method
from rocteach.evaluation.metrics import metrics
from rocteach.evaluation.rules import OperatingPoint, Rule
from rocteach.evaluation.saving import plain, public_options, unsaved
from rocteach.options import Options
from rocteach.resources import SIGNATURE
from rocteach.stats.areas import NO_AREA, Area
from rocteach.stats.intervals import Estimate
from rocteach.stats.paired import Pair, led_by
from rocteach.stats.probabilities import Calibration
from rocteach.stats.smooth import SmoothCurve
from rocteach.tables.cases import Kind, Split

if TYPE_CHECKING:
    from rocteach.views.blocks import Block

SCHEMA = 1


@dataclass(frozen=True)
class Band:
    """Pointwise confidence limits for a curve's height at each of some false positive rates."""

    fpr: tuple[float, ...]
    low: tuple[float, ...]
    high: tuple[float, ...]


@dataclass(frozen=True, eq=False)
class Line:
    """The points of a line to draw."""

    x: np.ndarray
    y: np.ndarray


@dataclass(frozen=True)
class Spread:
    """The plain mean and standard deviation of the folds' areas, and their mean curve."""

    mean: float
    sd: float
    curve: Line | None = unsaved()


@dataclass(frozen=True)
class RateGap:
    """A slice's rate that really differs from the other slices'."""

    rate: str  # "tpr" or "tnr"
    value: float
    elsewhere: float  # in the slices where it does not differ


@dataclass(frozen=True)
class Between:
    """The cases between a cut-off that rules out and one that rules in."""

    positives: float
    negatives: float
    overlap: bool  # they are ruled both out and in, where usually they are neither


@dataclass(frozen=True)
class Result:
    """What one model does on any set of cases: a table, a slice, a fold, a class or a label.

    With several classes or labels, `auc` is the macro mean of `classes`. It is NaN if the cases
    are all of one class. A field that does not apply is None or empty.
    """

    name: str
    cases: int  # for a class or a label, those that belong to it
    auc: Estimate
    area: Area = unsaved(NO_AREA)
    methods: tuple[Method, ...] = unsaved(())

    # Two classes, set by `measure`
    positives: int | None = None
    negatives: int | None = None
    prevalence: float | None = None  # where there is a threshold; by weight, if weighted
    curve: Curve | None = unsaved()  # thinned for a class, a label or a fold
    zoomed: Line | None = unsaved()  # the curve as far as `max_fpr`
    operating_point: OperatingPoint | None = None
    operating_points: tuple[OperatingPoint, ...] = ()  # if there are two: rule-out, then rule-in
    between: Between | None = None
    at_target: Estimate | None = None  # the first of `at_targets`
    at_targets: Mapping[str, Estimate] = unsaved({})  # by name: "sensitivity at 90% specificity"
    parts: Mapping[str, Area] = unsaved({})  # those and the partial area, for paired tests
    partial_auc: PartialArea | None = None
    binormal: SmoothCurve | None = None
    smoothed: Line | None = unsaved()  # that fit's curve
    average_precision: float | None = None
    brier: float | None = None
    calibration: Calibration | None = None
    band: Band | None = field(default=None, repr=False)
    precision_recall: Line | None = unsaved()
    net_benefit: Line | None = unsaved()  # at each risk
    net_benefit_of_all: Line | None = unsaved()  # of calling every case positive

    # Several classes or labels, set by `measure`
    classes: tuple["Result", ...] = ()
    hand_till: Estimate | None = None
    micro: float | None = None
    confusion: np.ndarray | None = field(default=None, repr=False, compare=False)

    # A whole model, set by `assess`
    rows: int | None = None
    dropped: int | None = None
    unscored: int | None = None  # the labelled cases that it gave no score
    auc_unscored_worst: Estimate | None = None
    training: "Result | None" = None  # its `difference` is from the tested area
    groups: tuple["Result", ...] = ()  # of each column in turn
    periods: tuple["Result", ...] = ()
    folds: tuple["Result", ...] = ()
    fold_spread: Spread | None = None

    # A slice, which is a group or a period, set by `with_slices`
    by: str | None = None
    tested: bool = unsaved(False)  # whether its area could be compared with the others'
    difference: Estimate | None = None  # its area minus the mean of the others'
    p: float | None = None
    differs: bool | None = None  # in its area, allowing for every test of every slice
    rates_differ: bool | None = None
    rate_gaps: tuple[RateGap, ...] = ()
    target_missed: bool | None = None  # also for a model whose threshold other rows chose

    @property
    def flagged(self) -> bool:
        """Whether this slice is a finding."""
        return bool(self.differs or self.rates_differ or self.target_missed)

    @property
    def slices(self) -> tuple["Result", ...]:
        return *self.groups, *self.periods

    @property
    def slicings(self) -> list["Slicing"]:
        """Its slices by their column, with any periods last."""
        return [
            Slicing(str(column), noun, tuple(parts))
            for noun, slices in (("group", self.groups), ("period", self.periods))
            for column, parts in groupby(slices, lambda part: part.by)
        ]

    @property
    def at_thresholds(self) -> list["Result"]:
        """What has a threshold: itself, or its labels. Classes have none."""
        return [part for part in self.classes or (self,) if part.operating_point]

    @property
    def points(self) -> tuple[OperatingPoint, ...]:
        """Its operating points, however many it has."""
        return self.operating_points or tuple(filter(None, [self.operating_point]))

    @property
    def brier_of_guessing(self) -> float:
        """The Brier score of giving every case the prevalence as its probability."""
        assert self.prevalence is not None
        return self.prevalence * (1 - self.prevalence)

    @property
    def has_area(self) -> bool:
        return not math.isnan(self.auc.value)

    @property
    def curves(self) -> list[Curve]:
        """Its one curve, or one for each class or label that has an area."""
        return [part.curve for part in self.classes or (self,) if part.curve]

    @property
    def point(self) -> int:
        """Which of the curve's points the threshold gives."""
        assert self.curve is not None and self.operating_point is not None
        return self.operating_point.cut_off.point_on(self.curve)

    def lacks_labels_of(self, whole: "Result") -> bool:
        """Whether a label that has a threshold in the whole has no area in this part of it."""
        pairs = zip(self.classes, whole.classes, strict=True)
        return any(theirs.operating_point and not ours.has_area for ours, theirs in pairs)

    @property
    def matrices(self) -> dict[str, Confusion]:
        """Each class against the rest: at the predicted class, or for a label at its threshold."""
        if self.confusion is None:
            return {c.name: c.operating_point.matrix for c in self.classes if c.operating_point}
        names = [part.name for part in self.classes]
        return dict(zip(names, Confusion.for_each_class(self.confusion), strict=True))


@dataclass(frozen=True)
class Slicing:
    """One model's results in the groups or the periods of one column."""

    column: str
    noun: str  # "group" or "period"
    parts: tuple[Result, ...]


def lowest_first(results: Iterable[Result]) -> list[Result]:
    """The results that have an area, from the lowest to the highest."""
    return sorted((r for r in results if r.has_area), key=lambda result: result.auc.value)


@dataclass(frozen=True)
class Crossing:
    """Two curves that swap places by more than noise."""

    fpr: float
    left: str  # the better model at lower false positive rates
    right: str


@dataclass(frozen=True)
class PartTests:
    """Every pair's test in one part of their curves, with Holm's adjustment among those tests."""

    measure: str  # such as "sensitivity at 90% specificity"
    pairs: tuple[Pair, ...]


@dataclass(frozen=True)
class Contest:
    """How the models compare. Each pair meets on the rows that both have."""

    ranking: tuple[str, ...]  # by how many others each leads; the first is "the leader"
    same_rows: bool = True
    beaten: tuple[str, ...] = ()  # those that the leader really beats, even in `unscored_worst`
    winner: str | None = None  # the leader, if it beats them all
    # The leader, with its unscored cases ranked worst, against each model that scored any of them.
    unscored_worst: tuple[Pair, ...] = ()
    crossings: tuple[Crossing, ...] = ()
    parts: tuple[PartTests, ...] = ()
    pairs: tuple[Pair, ...] = unsaved(())  # the JSON has these as "comparisons"
    methods: tuple[Method, ...] = unsaved(())

    def of_leader(self) -> list[Pair]:
        """The leader against each of the others, in their ranking's order."""
        leader, *others = self.ranking
        return sorted(led_by(leader, self.pairs), key=lambda pair: others.index(pair.b))


type Verdict = Literal["better", "no-worse", "worse", "undecided"]


@dataclass(frozen=True, kw_only=True)
class Gate:
    """A test that one model must pass, or the exit status is 3."""

    kind: str
    model: str
    passed: bool
    text: str = ""
    auc: Estimate  # as judged, with unscored cases ranked worst
    methods: tuple[Method, ...] = unsaved(())


@dataclass(frozen=True, kw_only=True)
class AreaGate(Gate):
    """The model's interval must lie above a required area."""

    kind: str = "require-auc"
    required: float


@dataclass(frozen=True, kw_only=True)
class BaselineGate(Gate):
    """The model must be no worse than a baseline, on the cases that the baseline scored."""

    kind: str = "baseline"
    verdict: Verdict
    baseline: str
    baseline_auc: Estimate
    difference: Estimate
    margin: float
    cases: int
    unscored: int  # those of them that the model did not score


@dataclass(frozen=True)
class Data:
    """The table that was evaluated, and what was assumed about it."""

    name: str
    rows: int
    label: str
    kind: Kind
    positive: str | None  # None unless there are two classes
    class_sizes: dict[str, int]
    sha256: str | None
    assumptions: tuple[str, ...]
    split: Split | None = None
    by: str | tuple[str, ...] | None = None  # a tuple only for several columns
    time: str | None = None
    baseline: str | None = None
    fold: str | None = None
    count: str | None = None
    weight: str | None = None
    cluster: str | None = None
    clusters: int | None = None
    labelled: int = unsaved(0)  # the cases that have a label
    row_notes: tuple[str, ...] = unsaved(())  # the assumptions that changed which rows count
    notes: tuple[tuple[str, str], ...] = unsaved(())  # findings made while reading it


@dataclass(frozen=True)
class Finding:
    """Something that the reader should know, in plain words."""

    code: str
    text: str
    about: tuple[str, ...] = unsaved(())  # the scores that it opens with, as they are named there


@dataclass(frozen=True, repr=False)
class Evaluation(Displayable):
    """Everything that a report says. Make one with `rocteach.evaluate`."""

    data: Data
    options: Options
    rule: Rule = field(compare=False)
    models: tuple[Result, ...]
    contest: Contest
    methods: tuple[Method, ...]
    gates: tuple[Gate, ...] = ()
    answer: tuple[str, ...] = ()
    findings: tuple[Finding, ...] = ()

    def __repr__(self) -> str:
        return str(self)

    @property
    def multiclass(self) -> bool:
        return self.data.kind == "multiclass"

    @property
    def independent(self) -> bool:
        """Whether rows are independent and equally weighted, as some intervals require."""
        return self.data.weight is None and self.data.cluster is None

    @property
    def comparisons(self) -> tuple[Pair, ...]:
        """The paired test of each pair of models, in column order."""
        return self.contest.pairs

    @cached_property
    def ranked(self) -> list[Result]:
        """The models from first to last: by area, and on shared rows if their rows differ."""
        by_name = {model.name: model for model in self.models}
        return [by_name[name] for name in self.contest.ranking]

    @property
    def short_of_requirement(self) -> list[Result]:
        """The models whose interval, with unscored cases ranked worst, fails `require_auc`."""
        short = {gate.model for gate in self.area_gates if not gate.passed}
        return [model for model in self.models if model.name in short]

    @property
    def area_gates(self) -> list[AreaGate]:
        return [gate for gate in self.gates if isinstance(gate, AreaGate)]

    @property
    def baseline_gates(self) -> list[BaselineGate]:
        return [gate for gate in self.gates if isinstance(gate, BaselineGate)]

    @property
    def unmet(self) -> list[Gate]:
        """The gates that were not passed."""
        return [gate for gate in self.gates if not gate.passed]

    @property
    def candidates(self) -> list[Result]:
        """The ranked models without any baseline."""
        return [model for model in self.ranked if model.name != self.data.baseline]

    @property
    def featured(self) -> list[Result]:
        """The models to show in detail: the leading candidate, any baseline, then the rest."""
        first, baseline = self.candidates[0], self.data.baseline
        return sorted(self.ranked, key=lambda model: (model is not first, model.name != baseline))

    def flagged_rates(self, part: Result) -> set[str]:
        """The rates that are a finding in one slice: they differ, or they miss the target."""
        missed = [self.rule.target[0]] if self.rule.target and part.target_missed else []
        return {*missed, *(gap.rate for gap in part.rate_gaps)}

    def to_dict(self) -> dict[str, Any]:
        """The results in strict JSON's types: what is undefined is None."""
        several = {"comparisons": self.comparisons, "contest": self.contest}
        parts = {"data": self.data, "models": self.models, **(several if self.comparisons else {})}
        parts |= {"gates": self.gates, "answer": self.answer, "findings": self.findings}
        parts["methods"] = self.methods
        return {
            "schema": SCHEMA,
            "generator": f"{SIGNATURE} {__version__}",
            **{name: plain(part) for name, part in parts.items()},
            "options": public_options(self.options),
        }

    def metrics(self) -> dict[str, float]:
        """The main numbers in a flat dict, as MLflow takes them. What is undefined is left out."""
        return metrics(self)

    def to_json(self) -> str:
        """`to_dict` as text."""
        small = len(self.data.class_sizes) <= 30  # a number a line would swamp a large matrix
        return json.dumps(self.to_dict(), indent=1 if small else None, allow_nan=False) + "\n"

    def view(self, rich: bool) -> "Block":
        from rocteach.views.summary import evaluation_view

        return evaluation_view(self, rich)
