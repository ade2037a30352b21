"""Results as they read inside a sentence."""

import math

from rocteach.core.curve import Curve
from rocteach.core.intervals import Estimate
from rocteach.evaluation.results import Evaluation, ModelResult
from rocteach.wording import (
    class_words,
    decimal,
    given_percent,
    is_code,
    p_value,
    percent,
    quote,
    shorten,
)

RATE_NAMES = {"tpr": "sensitivity", "tnr": "specificity"}


def area_places(estimate: Estimate) -> int:
    """Three decimal places, or as many more as the standard error supports."""
    se = estimate.se or math.nan
    return min(max(3, -math.floor(math.log10(se))), 6) if se > 0 else 3


def area(estimate: Estimate) -> str:
    """An area, or a difference of two, without its interval."""
    return decimal(estimate.value, area_places(estimate))


def area_span(estimate: Estimate) -> str:
    """The interval of an area or a difference, or a dash where there is none."""
    return estimate.span(area_places(estimate))


def with_interval(estimate: Estimate, evaluation: Evaluation) -> str:
    """An area or a difference, followed by its interval."""
    if math.isnan(estimate.low):
        return f"{area(estimate)} (no interval)"
    return f"{area(estimate)} ({level(evaluation)} interval {area_span(estimate)})"


def rate(value: float, cases: float) -> str:
    """A rate as a percentage, in whole numbers where it rests on few cases."""
    return percent(value, 0 if cases < 100 else 1)


def level(evaluation: Evaluation) -> str:
    return given_percent(evaluation.options.confidence)


def name(model: ModelResult | str) -> str:
    return shorten(model if isinstance(model, str) else model.name, 80)


def rule(model: ModelResult, width: int = 60) -> str:
    """A model's threshold rule, with a long name cut short and the number kept whole."""
    assert model.operating_point is not None
    return model.operating_point.description.replace(model.name, shorten(model.name, width), 1)


def classes(curve: Curve) -> tuple[str, str]:
    """The (negative, positive) classes as they read before "case"."""
    negative, positive = class_words(curve.classes)
    return (
        (quote(negative), quote(positive)) if positive == curve.classes[1] else (negative, positive)
    )


def positive_class(evaluation: Evaluation) -> str:
    """The positive class, with its column's name if it is only a code."""
    label = evaluation.data.positive or ""
    return f"{shorten(evaluation.data.label)} = {label}" if is_code(label) else shorten(label)


def p_equals(p: float) -> str:
    text = p_value(p)
    return f"p {text}" if text.startswith("<") else f"p = {text}"


def threshold_aim(evaluation: Evaluation) -> str:
    """How the threshold was chosen, as the subject of a sentence."""
    options = evaluation.options
    if options.threshold is not None:
        return "The fixed threshold"
    if options.target:
        kind, least = options.target
        return f"The threshold for at least {given_percent(least)} {RATE_NAMES[kind]}"
    if options.cost_ratio is not None:
        return f"The cheapest threshold when a miss costs {options.cost_ratio:g} false alarms"
    return "The threshold with the best sum of sensitivity and specificity (Youden's)"
