"""Threshold rules: each chooses a threshold on some cases, and measures it on any."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from rocteach.core import thresholds
from rocteach.core.confusion import FRACTIONS, Confusion, share
from rocteach.core.curve import Curve
from rocteach.evaluation import methods
from rocteach.evaluation.calls import Calls
from rocteach.evaluation.cut_off import CutOff
from rocteach.evaluation.methods import Method
from rocteach.evaluation.parts import targets
from rocteach.evaluation.resampling import cross_validated, unstable_between
from rocteach.evaluation.saving import unsaved
from rocteach.options import Options
from rocteach.stats.crossvalidation import OutOfSample
from rocteach.stats.intervals import Estimate
from rocteach.tables.cases import Cases
from rocteach.wording import given_percent, quote

RATE_NAMES = {"tpr": "sensitivity", "tnr": "specificity"}
ALL_RATE_NAMES = RATE_NAMES | {"precision": "precision"}


@dataclass(frozen=True)
class Alternative:
    """A threshold that the rule chose on some of the cases, and its rates on all of them."""

    threshold: float
    description: str
    tpr: float
    tnr: float
    cut_off: CutOff = unsaved()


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
    description: str  # such as "risk ≥ 0.35"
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
    tuning: "OperatingPoint | None" = None  # the same threshold on the rows that chose it
    unstable: tuple[Alternative, ...] = ()  # the two extremes, if the choice swings widely
    at_target: Estimate | None = None  # the curve's other rate just at this rule's target
    cut_off: CutOff = unsaved()
    missed: tuple[str, float] | None = unsaved()  # a target that other rows met and these do not
    subject: str = unsaved("")  # the rule, as it opens a sentence
    methods: tuple[Method, ...] = unsaved(())

    @property
    def matrix(self) -> Confusion:
        return Confusion(self.tp, self.fn, self.fp, self.tn)


@dataclass(frozen=True)
class Rule:
    """One way to set a threshold. `rule_of` gives the one that the options ask for."""

    name: str  # as the JSON has it
    subject: str  # as it opens a sentence
    method: Method
    pick: Callable[[Curve], int]  # finds the point on a curve
    options: Options
    fixed: float | None = None  # the threshold, if the user gave it
    target: tuple[str, float] | None = None  # a rate that it must reach, and the least value
    second: "Rule | None" = None  # the one that rules in, where this one rules out

    def for_score(self, name: str) -> "Rule":
        """The rule for one model or label: this one, unless it was given its own threshold."""
        if (fixed := self.options.fixed.get(name)) is None:
            return self
        return _fixed(self.options, fixed, f"The threshold for {quote(name)}")

    def choose(self, curve: Curve, score: str, tested: Curve | None = None) -> CutOff:
        """The threshold that the cases behind a curve choose, for them or for `tested` ones."""
        if self.fixed is not None:
            return CutOff(score, curve.lower, self.fixed, str(self.fixed))
        return CutOff.at(curve, self.pick(curve), score, tested)

    def measure(self, cases: Cases, cut_off: CutOff) -> OperatingPoint:
        """The counts, rates and ratios that a threshold gives on one model's cases."""
        calls, level = Calls.of(cases, cut_off.value), self.options.confidence
        rates: dict[str, Any] = {name: calls.rate(name, level) for name in FRACTIONS}
        positive, negative = calls.likelihood_ratios(level)
        used = [methods.RATES if cases.sample.independent else methods.EFFECTIVE_RATES]
        at_prevalence = None
        if prevalence := self.options.prevalence:
            at_prevalence = _at_prevalence(prevalence, positive, negative)
            used.append(methods.BAYES.filled(prevalence=given_percent(prevalence)))
        return OperatingPoint(
            rule=self.name,
            threshold=cut_off.value,
            description=str(cut_off),
            **vars(calls.matrix),
            **rates,
            lr_positive=positive,
            lr_negative=negative,
            at_prevalence=at_prevalence,
            cut_off=cut_off,
            subject=self.subject,
            methods=tuple(used),
        )

    def apparent(self, cases: Cases, curve: Curve, score: str) -> OperatingPoint:
        """Choose and measure on the same cases, and cross-validate any choice."""
        point = self.measure(cases, self.choose(curve, score))
        if self.fixed is not None:
            return replace(point, methods=(self.method, *point.methods))
        found = cross_validated(curve, self.pick, self.options.seed)
        ends = unstable_between(curve, point.cut_off.point_on(curve), found)
        return replace(
            point,
            out_of_sample=found.rates,
            unstable=tuple(_alternative(curve, end, score) for end in ends),
            methods=(self.method, *found.methods, *point.methods),
        )

    def tuned(self, cases: Cases, tuning: Cases, cut_off: CutOff) -> OperatingPoint:
        """Measure a threshold on the `tuning` cases that chose it, and on the test `cases`."""
        point, missed = self.measure(cases, cut_off), None
        if self.target and cut_off.digits:
            calls = Calls.of(cases, cut_off.value)
            missed = (
                self.target if calls.falls_short(*self.target, self.options.confidence) else None
            )
        used = self.method, methods.TUNED, *point.methods
        return replace(point, tuning=self.measure(tuning, cut_off), missed=missed, methods=used)


def _alternative(curve: Curve, point: int, score: str) -> Alternative:
    cut_off, matrix = CutOff.at(curve, point, score), curve.point(point)
    return Alternative(cut_off.value, str(cut_off), matrix.tpr, matrix.tnr, cut_off)


def _fixed(options: Options, threshold: float, whose: str) -> Rule:
    method = methods.FIXED.filled(whose=whose, threshold=threshold)
    pick = partial(Curve.index, threshold=threshold)
    return Rule("fixed", "The fixed threshold", method, pick, options, fixed=threshold)


def _targeted(options: Options, rate: str, least: float) -> Rule:
    name, percent = RATE_NAMES[rate], given_percent(least)
    other, find = (
        ("tnr", thresholds.with_sensitivity)
        if rate == "tpr"
        else ("tpr", thresholds.with_specificity)
    )
    subject = f"The threshold for at least {percent} {name}"
    method = methods.TARGET.filled(rate=name, other=RATE_NAMES[other], least=percent)
    pick = partial(find, least=least)
    return Rule(f"min-{name}", subject, method, pick, options, target=(rate, least))


def _named(rule: Rule, kind: str) -> Rule:
    """The rule, with a sentence of methods that says which thresholds it chose."""
    text = rule.method.text.replace("Thresholds", f"{kind} thresholds", 1)
    return replace(rule, method=replace(rule.method, text=text))


def rule_of(options: Options) -> Rule:
    """The rule that the options ask for: Youden's unless they say otherwise."""
    rule = _asked_for(options)
    return _named(rule, "The other") if options.fixed else rule


def _asked_for(options: Options) -> Rule:
    if (fixed := options.fixed.get(None)) is not None:
        return _fixed(
            options, fixed, "Any other threshold" if options.threshold[1:] else "The threshold"
        )
    if rules := [_targeted(options, *target) for target in targets(options).values()]:
        if len(rules) == 1:
            return rules[0]
        return replace(_named(rules[0], "Rule-out"), second=_named(rules[1], "Rule-in"))
    if (least := options.min_precision) is not None:
        percent, prevalence = given_percent(least), options.prevalence
        where = f" at a prevalence of {given_percent(prevalence)}" if prevalence else ""
        subject = f"The threshold for at least {percent} precision{where}"
        method = methods.TARGET.filled(rate="precision", other="sensitivity", least=percent + where)
        pick = partial(thresholds.with_precision, least=least, prevalence=prevalence)
        # A slice's own precision says nothing of a target that was set for another prevalence.
        target = None if prevalence else ("precision", least)
        return Rule("min-precision", subject, method, pick, options, target=target)
    if (ratio := options.cost_ratio) is not None:
        mix = "the sample's prevalence"
        if options.prevalence:
            mix = f"a prevalence of {given_percent(options.prevalence)}"
        subject = f"The cheapest threshold when a miss costs {ratio:g} false alarms"
        pick = partial(thresholds.cheapest, cost_ratio=ratio, prevalence=options.prevalence)
        return Rule("cost", subject, methods.COST.filled(mix=mix, ratio=ratio), pick, options)
    subject = "The threshold with the best sum of sensitivity and specificity (Youden's)"
    return Rule("youden", subject, methods.YOUDEN, thresholds.youden, options)


def _at_prevalence(p: float, positive: Estimate, negative: Estimate) -> AtPrevalence:
    """Bayes' rule: a likelihood ratio multiplies the odds, and so do the ends of its interval."""

    def after(factor: float) -> float:
        return 1.0 if math.isinf(factor) else share(p * factor, p * factor + 1 - p)

    precision = Estimate(*map(after, (positive.value, positive.low, positive.high)))
    npv = Estimate(*(1 - after(end) for end in (negative.value, negative.high, negative.low)))
    return AtPrevalence(p, precision, npv)
