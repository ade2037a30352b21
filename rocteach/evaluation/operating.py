"""Choosing the threshold that the options ask for, and the rates that it gives."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from rocteach.core import thresholds
from rocteach.core.comparison import critical_t
from rocteach.core.confusion import FRACTIONS, Confusion, share
from rocteach.core.curve import Curve
from rocteach.core.intervals import Estimate, critical_z, rate_ratio, wilson
from rocteach.core.sample import Sample, standard_error, tally
from rocteach.evaluation.results import AtPrevalence, OperatingPoint
from rocteach.evaluation.rules import rule_text
from rocteach.evaluation.scored import Scored
from rocteach.evaluation.validation import out_of_sample
from rocteach.options import THRESHOLD_RULES, Options

_CELLS = ("tn", "fp", "fn", "tp")  # in the order of 2 × truth + called


def chosen_point(curve: Curve, options: Options) -> int:
    """The point on the curve that the options ask for: Youden's unless they say otherwise."""
    if options.threshold is not None:
        return curve.index(options.threshold)
    if options.min_sensitivity is not None:
        return thresholds.with_sensitivity(curve, options.min_sensitivity)
    if options.min_specificity is not None:
        return thresholds.with_specificity(curve, options.min_specificity)
    if options.cost_ratio is not None:
        return thresholds.cheapest(curve, options.cost_ratio, options.prevalence)
    return thresholds.youden(curve)


@dataclass(frozen=True, eq=False)
class Calls:
    """What one threshold does to some rows."""

    cell: np.ndarray  # each row's place in _CELLS
    sample: Sample

    @classmethod
    def of(cls, scored: Scored, curve: Curve, index: int) -> "Calls":
        cell = 2 * scored.truth.astype(np.int8)
        if index:
            threshold, scores = curve.scores[index - 1], scored.scores[0]
            cell += scores <= threshold if curve.lower else scores >= threshold
        return cls(cell, scored.sample)

    @cached_property
    def matrix(self) -> Confusion:
        if self.sample.mass is None:  # the same as a tally, without its 64-bit copy of every row
            totals = [int(np.count_nonzero(self.cell == k)) for k in range(4)]
        else:
            totals = tally(self.cell, self.sample.mass, 4).tolist()
        return Confusion(**dict(zip(_CELLS, totals, strict=True)))

    def rate(self, name: str, confidence: float) -> Estimate:
        """A rate with Wilson's interval, at its effective size when rows are not independent."""
        counted, among = FRACTIONS[name]
        rate = getattr(self.matrix, name)
        size = total = sum(getattr(self.matrix, cell) for cell in among)
        if not self.sample.independent and total:
            members = np.isin(_CELLS, among)
            pull = members * (np.isin(_CELLS, counted) - rate) / total
            size = self._effective_size(rate, members[self.cell], pull[self.cell], confidence)
        return wilson(rate, size, confidence)

    def _effective_size(
        self, rate: float, members: np.ndarray, pull: np.ndarray, confidence: float
    ) -> float:
        """How many independent cases would give this rate its variance (Korn and Graubard 1998)."""
        units = self.sample.size(members)
        cases = replace(self.sample, clusters=None).size(members)
        variance = standard_error(self.sample.gather(pull)) ** 2
        if variance < 1e-24 or units < 2:
            return units
        size = min(rate * (1 - rate) / variance, cases)
        if units < cases:  # a variance from few clusters is itself uncertain
            size *= (critical_z(confidence) / critical_t(confidence, units - 1)) ** 2
        return max(size, min(units, cases) / 2)


def measured(calls: Calls, options: Options, chosen: tuple[str, float, str]) -> OperatingPoint:
    """The counts, rates and ratios of some calls. `chosen` is (rule, threshold, description)."""
    m, level = calls.matrix, options.confidence
    positives, negatives = m.tp + m.fn, m.fp + m.tn
    ratios = [
        rate_ratio(m.tp, positives, m.fp, negatives, level),
        rate_ratio(m.fn, positives, m.tn, negatives, level),
    ]
    if not calls.sample.independent:
        ratios = [Estimate(ratio.value) for ratio in ratios]
    rule, threshold, description = chosen
    rates: dict[str, Any] = {name: calls.rate(name, level) for name in FRACTIONS}
    return OperatingPoint(
        rule=rule,
        threshold=threshold,
        description=description,
        **vars(m),
        **rates,
        lr_positive=ratios[0],
        lr_negative=ratios[1],
        at_prevalence=_at_prevalence(options.prevalence, *ratios),
    )


def _at_prevalence(p: float | None, positive: Estimate, negative: Estimate) -> AtPrevalence | None:
    """Bayes' rule: a likelihood ratio multiplies the odds, and so do the ends of its interval."""
    if p is None:
        return None

    def after(ratio: float) -> float:
        return 1.0 if math.isinf(ratio) else share(p * ratio, p * ratio + 1 - p)

    precision = Estimate(*map(after, (positive.value, positive.low, positive.high)))
    npv = Estimate(*(1 - after(ratio) for ratio in (negative.value, negative.high, negative.low)))
    return AtPrevalence(p, precision, npv)


def operating_point(name: str, scored: Scored, curve: Curve, options: Options) -> OperatingPoint:
    """The threshold for a whole model, with out-of-sample rates if the data chose it."""
    index, fixed = chosen_point(curve, options), options.threshold
    asked = [rule for key, rule in THRESHOLD_RULES.items() if getattr(options, key) is not None]
    threshold = (
        fixed if fixed is not None else curve.scores.item(index - 1) + 0 if index else math.nan
    )
    chosen = asked[0] if asked else "youden", threshold, rule_text(curve, index, name, fixed)
    point = replace(measured(Calls.of(scored, curve, index), options, chosen), index=index)
    if fixed is not None:
        return point
    held_out = out_of_sample(curve, lambda part: chosen_point(part, options), options.seed)
    return replace(point, out_of_sample=held_out)
