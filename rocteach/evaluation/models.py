"""Everything about one model: its area, its threshold, and its classes, groups and folds."""

import math
import statistics
from dataclasses import replace

import numpy as np

from rocteach.core import multiclass
from rocteach.core.comparison import Contender, Rival
from rocteach.core.curve import Curve, auc
from rocteach.core.intervals import Area, Estimate
from rocteach.core.sample import tally
from rocteach.core.shape import partial_area
from rocteach.evaluation import probabilities
from rocteach.evaluation.groups import differing
from rocteach.evaluation.operating import Calls, measured, operating_point
from rocteach.evaluation.results import ModelResult, Part, Spread
from rocteach.evaluation.scored import Scored, Selection, rows_of
from rocteach.options import Options
from rocteach.tables.cases import Cases, Model

Entrant = Rival | Contender  # what a model brings to a paired test: a curve, or just an area


def assess(cases: Cases, model: Model, options: Options) -> tuple[ModelResult, Entrant]:
    """A model's results, and what is needed to compare it with others."""
    rows = rows_of(cases, model)
    scored = Scored.of(cases, model, rows)
    used = len(cases.truth) if model.usable is None else int(np.count_nonzero(model.usable))
    result = ModelResult(model.name, used, len(cases.truth) - used, Estimate(math.nan))
    entrant: Entrant
    if cases.multiclass:
        found = scored.one_vs_rest()
        entrant = Contender(model.name, found.macro, found.influence)
        result = _with_classes(result, scored, found, options)
    else:
        entrant = Rival(model.name, scored.curve(keep_rows=len(cases.models) > 1))
        result = _with_curve(result, scored, entrant.curve, options)
    if cases.by:
        result = replace(result, groups=_groups(result, cases, scored, rows, options))
    if cases.fold:
        folds = [_part(*fold, options, drawn=True) for fold in scored.split(cases.fold, rows)]
        areas = [fold.auc.value for fold in folds if fold.area]
        mean = statistics.fmean(areas) if areas else math.nan
        spread = Spread(mean, statistics.stdev(areas) if len(areas) > 1 else math.nan)
        result = replace(result, folds=tuple(folds), fold_spread=spread)
    return result, entrant


def _estimate(area: Area | None, options: Options) -> Estimate:
    return (
        area.interval(options.confidence, options.interval)
        if area
        else Estimate(math.nan, se=math.nan)
    )


def _with_curve(result: ModelResult, scored: Scored, curve: Curve, options: Options) -> ModelResult:
    return replace(
        result,
        auc=_estimate(curve.area, options),
        area=curve.area,
        curve=curve,
        partial_auc=partial_area(curve, options.max_fpr) if options.max_fpr else None,
        operating_point=operating_point(result.name, scored, curve, options),
        average_precision=probabilities.average_precision(curve),
        brier=probabilities.brier(curve) if probabilities.is_probability(curve) else None,
    )


def _with_classes(
    result: ModelResult, scored: Scored, found: multiclass.OneVsRest, options: Options
) -> ModelResult:
    size, sample = len(scored.classes), scored.sample
    cases = tally(scored.truth, sample.counts, size).tolist()
    classes = (
        Part(name, count, _estimate(area, options), area=area, curve=curve)
        for name, count, area, curve in zip(
            scored.classes, cases, found.areas, found.curves, strict=True
        )
    )
    predicted = multiclass.predictions(scored.scores, scored.lower)
    # The micro mean pools every (case, class) score into one curve.
    is_own_class = (scored.truth == np.arange(size)[:, None]).ravel()
    mass = None if sample.mass is None else np.tile(sample.mass, size)
    micro = auc(is_own_class, np.concatenate(scored.scores), weights=mass)
    return replace(
        result,
        auc=_estimate(found.macro, options),
        area=found.macro,
        classes=tuple(classes),
        hand_till=_estimate(found.hand_till, options),
        micro=1 - micro if scored.lower else micro,
        confusion=multiclass.confusion_table(scored.truth, predicted, size, sample.mass),
    )


def _part(name: str, scored: Scored, options: Options, drawn: bool = False) -> Part:
    area = light = None
    if scored.mixed and len(scored.scores) > 1:
        area = scored.one_vs_rest().macro
    elif scored.mixed:
        curve = scored.curve()
        area, light = curve.area, curve.thinned(300) if drawn else None
    return Part(name, scored.cases, _estimate(area, options), area=area, curve=light)


def _groups(
    result: ModelResult, cases: Cases, scored: Scored, rows: Selection, options: Options
) -> tuple[Part, ...]:
    """Each group's area, and its rates at the pooled threshold."""
    assert cases.by is not None
    alpha = (1 - options.confidence) / len(cases.models)
    groups = []
    for name, members in scored.split(cases.by, rows):
        group, pooled = _part(name, members, options), result.operating_point
        if pooled and result.curve:
            calls = Calls.of(members, result.curve, pooled.index)
            point = measured(calls, options, (pooled.rule, pooled.threshold, pooled.description))
            group = replace(group, operating_point=point)
            if options.target:
                missed = calls.falls_short(*options.target, 1 - alpha / len(cases.by.levels))
                group = replace(group, target_missed=missed)
        groups.append(group)
    apart = differing([group.area for group in groups], alpha)
    return tuple(replace(group, differs=i in apart) for i, group in enumerate(groups))
