"""From any set of one model's cases to its result."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from rocteach.core import shape
from rocteach.core.binormal import Binormal
from rocteach.core.curve import Curve, auc, curve_of
from rocteach.errors import InputError
from rocteach.evaluation import methods
from rocteach.evaluation.methods import Method
from rocteach.evaluation.parts import part_fields
from rocteach.evaluation.results import Band, Between, Line, Result
from rocteach.evaluation.rules import OperatingPoint, Rule
from rocteach.evaluation.threads import each
from rocteach.options import Options
from rocteach.stats import multiclass, probabilities
from rocteach.stats.areas import NO_AREA, Area, macro_mean
from rocteach.stats.smooth import smooth_curve
from rocteach.stats.thinning import spaced
from rocteach.tables.cases import Cases
from rocteach.wording import given_percent, printable, quote

_BAND_RATES = np.linspace(0, 1, 101) ** 2  # curves bend most on the left
_SMOOTH_RATES = np.linspace(0, 1, 201) ** 4


@dataclass(frozen=True)
class Plan:
    """What to find besides the area and its interval."""

    options: Options
    rule: Rule | None = None  # for rates at a threshold
    thresholds_of: Result | None = None  # use this result's, and not ones that the cases choose
    tuning: Cases | None = None  # or let these other cases choose them
    detailed: bool = False  # the band, calibration, and the other measures beyond the area
    paired: bool = False  # each unit's influence, for a paired test
    smooth: bool = False  # the binormal fit


def measure(name: str, cases: Cases, plan: Plan) -> Result:
    """The result for cases that have one model, and only rows that it can use."""
    found = _two_classes(name, cases, plan) if cases.kind == "binary" else _several(cases, plan)
    area, options = found.setdefault("area", NO_AREA), plan.options
    used = (*_area_methods(area, options), *found.pop("methods", ()))
    estimate = area.interval(options.confidence, options.interval)
    return Result(name, cases.count(), estimate, methods=used, **found)


def lightened(result: Result, points: int) -> Result:
    """A result without its rows, and with curves of about this many points, or none for 0."""
    light = None
    if points and (curve := result.curve):
        kept = {*spaced(curve.tp, curve.fp, points).tolist()}
        kept.add(result.point if result.operating_point else 0)
        light = curve.through(np.array(sorted(kept)))
    classes = tuple(lightened(part, points) for part in result.classes)
    area = replace(result.area, influence=None, repeats=None)
    return replace(result, area=area, parts={}, curve=light, classes=classes)


def _area_methods(area: Area, options: Options) -> list[Method]:
    level = given_percent(options.confidence)
    if options.interval == "delong":
        return [methods.PLAIN_INTERVAL.filled(level=level)]
    used = [methods.LOGIT_INTERVAL.filled(level=level)]
    return [*used, methods.NEWCOMBE] if area.fragile and not math.isnan(area.se) else used


def _two_classes(name: str, cases: Cases, plan: Plan) -> dict[str, Any]:
    """The fields of a `Result` for two classes."""
    positives = cases.count(cases.members(1))
    found: dict[str, Any] = {"positives": positives, "negatives": cases.count() - positives}
    used: list[Method] = []
    if curve := _curve(cases, plan.paired):
        found |= {"curve": curve, "area": curve.area}
    if plan.detailed and curve:
        found |= _shape(curve, plan.options) | part_fields(curve, plan.options)
        found |= _probabilities(cases, curve, plan.options)
        used += _detail_methods(found, plan.options)
    if plan.smooth and curve:
        fit = found["binormal"] = smooth_curve(
            curve, plan.options.confidence, plan.options.interval
        )
        if fit:
            heights = Binormal(fit.a / fit.b, 1 / fit.b).tpr(_SMOOTH_RATES)
            found["smoothed"] = Line(_SMOOTH_RATES, heights)
            used.append(methods.BINORMAL)
    if points := _operating_points(name, cases, curve, plan):
        aimed = found.get("at_targets", {}) if plan.rule and plan.rule.target else {}
        for i, rate in enumerate(aimed.values()):
            points[i] = replace(points[i], at_target=rate)
        used += [method for point in points for method in point.methods]
        found |= {"operating_point": points[0], "prevalence": points[0].matrix.prevalence}
        if points[0].tuning and plan.rule and plan.rule.target:
            found["target_missed"] = any(point.missed for point in points)
        if len(points) > 1:
            found |= {"operating_points": tuple(points), "between": _between(*points)}
    return found | {"methods": used}


def _operating_points(
    name: str, cases: Cases, curve: Curve | None, plan: Plan
) -> list[OperatingPoint]:
    """What each rule's threshold does. A slice is measured at the first of the whole's."""
    if plan.rule and plan.thresholds_of:
        elsewhere = plan.thresholds_of.operating_point
        return [plan.rule.measure(cases, elsewhere.cut_off)] if elsewhere else []
    if not (plan.rule and curve):
        return []
    rules = list(filter(None, (plan.rule, plan.rule.second)))
    if plan.tuning and plan.rule.fixed is None:
        tuned_on = _tuning_curve(plan.tuning, name)
        return [
            rule.tuned(cases, plan.tuning, rule.choose(tuned_on, name, curve)) for rule in rules
        ]
    return [rule.apparent(cases, curve, name) for rule in rules]


def _between(rule_out: OperatingPoint, rule_in: OperatingPoint) -> Between:
    positives, negatives = rule_out.tp - rule_in.tp, rule_out.fp - rule_in.fp
    return Between(abs(positives), abs(negatives), overlap=positives + negatives < 0)


def _detail_methods(found: dict[str, Any], options: Options) -> Iterator[Method]:
    if options.max_fpr:
        yield methods.PARTIAL_AREA.filled(max_fpr=options.max_fpr)
    if found["at_target"]:
        yield methods.AT_TARGET
    if calibration := found.get("calibration"):
        yield methods.CALIBRATION
        if calibration.clipped:
            yield methods.CLIPPED


def _curve(cases: Cases, keep_rows: bool = False) -> Curve | None:
    """The curve of one model's cases, if both classes are among them."""
    (model,), truth = cases.models, cases.members(1)
    if truth.all() or not truth.any():
        return None
    classes = cases.classes[0], cases.classes[1]
    return curve_of(truth, model.scores[0], cases.sample, classes, model.lower, keep_rows)


def _tuning_curve(tuning: Cases, name: str) -> Curve:
    if curve := _curve(tuning):
        return curve
    absent = tuning.classes[0 if tuning.members(1).any() else 1]
    raise InputError(
        f"{printable(tuning.name)}: the tuning rows hold no {quote(absent)} case with a score for"
        f" {quote(name)}, so they cannot choose its threshold. Name other rows with --tune-on, add"
        " --tune-on none, or fix it with --threshold."
    )


def _shape(curve: Curve, options: Options) -> dict[str, Any]:
    """The band, precision against recall, and any part of the curve to draw large."""
    light = curve.thinned(600)
    precision = probabilities.precisions(light.tp, light.fp)
    found: dict[str, Any] = {
        "average_precision": probabilities.average_precision(curve.tp, curve.fp),
        "precision_recall": Line(light.tpr, np.append(precision[0], precision)),
    }
    if options.max_fpr:
        found["zoomed"] = _zoomed(curve, options.max_fpr)
    if curve.sample.independent and curve.area.smaller >= 2:
        limits = shape.band(curve, _BAND_RATES, options.confidence)
        found["band"] = Band(*(tuple(part.tolist()) for part in (_BAND_RATES, *limits)))
    return found


def _zoomed(curve: Curve, max_fpr: float) -> Line:
    """A few hundred of the curve's points, from its start to the first beyond `max_fpr`."""
    end = curve.fp.searchsorted(max_fpr * curve.negatives, "right") + 1
    tp, fp = curve.tp[:end], curve.fp[:end]
    points = spaced(tp, fp, 400) if tp[-1] else [0, -1]
    return Line(fp[points] / curve.negatives, tp[points] / curve.positives)


def _probabilities(cases: Cases, curve: Curve, options: Options) -> dict[str, Any]:
    """The Brier score, calibration and net benefit, if the scores are probabilities."""
    scores, tp, fp = curve.scores, curve.tp, curve.fp
    if not probabilities.are_probabilities(scores):
        return {}
    risks = np.linspace(0, min(0.95, 10 * curve.point(0).prevalence), 77)
    benefit, of_all = probabilities.net_benefit(scores, tp, fp, risks)
    clipped, (own,) = 0, cases.models[0].scores
    if scores[0] == 1 or scores[-1] == 0:
        clipped = cases.count((own == 0) | (own == 1))
    return {
        "brier": probabilities.brier(scores, tp, fp),
        "calibration": probabilities.calibration(
            scores, curve, clipped, options.confidence, options.interval
        ),
        "net_benefit": Line(risks, benefit),
        "net_benefit_of_all": Line(risks, of_all),
    }


def _several(cases: Cases, plan: Plan) -> dict[str, Any]:
    """The fields of a `Result` for several classes or labels, each tried against the rest."""
    count, exclusive = len(cases.classes), cases.kind == "multiclass"
    each_plan = (
        Plan(plan.options, paired=True, smooth=plan.smooth)
        if exclusive
        else replace(plan, paired=True)
    )
    pairwise = None
    if exclusive and plan.detailed:
        pairwise = multiclass.HandTill(cases.truth, cases.sample, count)

    def against_rest(k: int) -> tuple[Result, np.ndarray | float, np.ndarray | float]:
        """A class's result, each unit's influence on its area, and its part in `pairwise`."""
        binary, known = cases.against_rest(k)
        elsewhere = plan.thresholds_of and plan.thresholds_of.classes[k]
        tuning = plan.tuning and plan.tuning.against_rest(k)[0]
        rule = each_plan.rule and each_plan.rule.for_score(cases.classes[k])
        own_plan = replace(each_plan, rule=rule, thresholds_of=elsewhere, tuning=tuning)
        result = measure(cases.classes[k], binary, own_plan)
        curve, influence = result.curve, result.area.influence
        light = replace(lightened(result, 600 if count <= 30 else 60), cases=result.positives or 0)
        if curve is None or curve.cells is None or influence is None:
            return light, 0.0, 0.0
        if known is not None:
            influence = cases.sample.widened(influence, known)
        return light, influence, pairwise.placements(curve.tp, curve.cells) if pairwise else 0.0

    classes, influence, placements = [], np.zeros(1), np.zeros(1)
    for result, on_area, on_pairs in each(against_rest, range(count), 4 * len(cases.truth)):
        classes.append(result)
        influence, placements = influence + on_area, placements + on_pairs
    used = [methods.CLASSES if exclusive else methods.LABELS]
    used += [method for result in classes for method in result.methods]
    found: dict[str, Any] = {"classes": tuple(classes), "methods": used}
    if areas := [result.area for result in classes if result.has_area]:
        found["area"] = macro = macro_mean(areas, influence, exclusive, cases.sample)
        if pairwise:
            area = pairwise.area(placements, [result.area for result in classes], macro)
            found["hand_till"] = area.interval(plan.options.confidence, plan.options.interval)
            found |= _pooled_classes(cases)
            used.append(methods.HAND_TILL)
    return found


def _pooled_classes(cases: Cases) -> dict[str, Any]:
    """The micro mean, which pools every (case, class) score, and the confusion matrix."""
    (model,), count, mass = cases.models, len(cases.classes), cases.sample.mass
    own = np.zeros(len(cases.truth), np.result_type(*{column.dtype for column in model.scores}))
    for k, column in enumerate(model.scores):
        np.copyto(own, column, where=cases.members(k))
    # The other classes' scores meet these a few million at a time, so that memory holds no copy.
    areas, sizes = [], []
    for block in np.array_split(range(count), min(count, 1 + count * len(own) // 4_000_000)):
        others = (cases.truth != block[:, None]).ravel()
        scores = np.append(own, np.concatenate([model.scores[k] for k in block])[others])
        weights = None if mass is None else np.append(mass, np.tile(mass, len(block))[others])
        if others.any():
            areas.append(auc(np.arange(len(scores)) < len(own), scores, weights=weights))
            sizes.append(others.sum() if weights is None else weights[len(own) :].sum())
    micro = float(np.average(areas, weights=sizes))
    predicted = multiclass.predictions(model.scores, model.lower)
    return {
        "micro": 1 - micro if model.lower else micro,
        "confusion": multiclass.confusion_table(cases.truth, predicted, count, mass),
    }
