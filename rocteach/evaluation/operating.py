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
from rocteach.core.intervals import Estimate, critical_z, rate_ratio, ratio, wilson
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
        return wilson(getattr(self.matrix, name), self._size(name, confidence), confidence)

    def falls_short(self, name: str, least: float, confidence: float) -> bool:
        """Whether a rate lies below its target by more than noise.

        Far into its tail, Wilson's interval takes two errors in 30 as proof against 99%. So the
        likelihood ratio, with half a case given to the target, must agree.
        """
        rate, size = getattr(self.matrix, name), self._size(name, confidence)
        if not wilson(rate, size, confidence).high < least:
            return False
        if least == 1:
            return True  # one error disproves perfection
        kind = min(rate + 0.5 / size, least)
        surprise = kind * math.log(kind / least) + (1 - kind) * math.log((1 - kind) / (1 - least))
        return 2 * size * surprise > critical_z(confidence) ** 2

    def _size(self, name: str, confidence: float) -> float:
        counted, among = FRACTIONS[name]
        total: float = sum(getattr(self.matrix, cell) for cell in among)
        if self.sample.independent or not total:
            return total
        rate, members = getattr(self.matrix, name), np.isin(_CELLS, among)
        pull = members * (np.isin(_CELLS, counted) - rate) / total
        return self._effective_size(rate, members[self.cell], pull[self.cell], confidence)

    def _effective_size(
        self, rate: float, members: np.ndarray, pull: np.ndarray, confidence: float
    ) -> float:
        """How many independent cases would give this rate its variance (Korn and Graubard 1998)."""
        units = cases = replace(self.sample, clusters=None).size(members)
        if self.sample.clusters is not None and self.sample.clustered:
            # The variance rests on the large clusters, so small ones hardly count as units.
            mass = None if self.sample.mass is None else self.sample.mass[members]
            totals = np.bincount(self.sample.clusters[members], mass).astype(float)
            units = Sample(weights=totals).size(totals > 0)
        variance = standard_error(self.sample.gather(pull, members)) ** 2
        if variance < 1e-24 or units < 2:
            return units
        size = min(rate * (1 - rate) / variance, cases)
        if self.sample.clustered:  # a variance from few clusters is itself uncertain
            size *= (critical_z(confidence) / critical_t(confidence, units - 1)) ** 2
        return max(size, 1.0)


def measured(calls: Calls, options: Options, chosen: tuple[str, float, str]) -> OperatingPoint:
    """The counts, rates and ratios of some calls. `chosen` is (rule, threshold, description)."""
    m, level = calls.matrix, options.confidence
    positives, negatives = m.tp + m.fn, m.fp + m.tn
    ratios = [
        rate_ratio(a, positives, c, negatives, level)
        if calls.sample.independent
        else Estimate(ratio(share(a, positives), share(c, negatives)))
        for a, c in ((m.tp, m.fp), (m.fn, m.tn))
    ]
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

    def after(factor: float) -> float:
        return 1.0 if math.isinf(factor) else share(p * factor, p * factor + 1 - p)

    precision = Estimate(*map(after, (positive.value, positive.low, positive.high)))
    npv = Estimate(*(1 - after(end) for end in (negative.value, negative.high, negative.low)))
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
