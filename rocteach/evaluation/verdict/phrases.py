"""Results as they read inside a sentence."""

import math

from rocteach.core.curve import Curve
from rocteach.evaluation.results import Evaluation, Result
from rocteach.stats.intervals import Estimate, Write
from rocteach.wording import (
    class_words,
    decimal,
    given_percent,
    in_percent,
    is_code,
    p_value,
    percent,
    places_to_show,
    plural,
    quote,
    shorten,
)


def area_places(estimate: Estimate) -> int:
    """Three decimal places, or as many more as the standard error supports."""
    se = estimate.se or math.nan
    least = min(max(3, -math.floor(math.log10(se))), 6) if se > 0 else 3
    return places_to_show(estimate.high - estimate.low, least)


def area(estimate: Estimate) -> str:
    """An area, or a difference of two, without its interval."""
    return decimal(estimate.value, area_places(estimate))


def area_span(estimate: Estimate) -> str:
    """The interval of an area or a difference, or a dash where there is none."""
    return estimate.span(area_places(estimate))


def with_interval(
    estimate: Estimate, evaluation: Evaluation, write: Write = decimal, places: int | None = None
) -> str:
    """An area, a difference or a rate, followed by its interval."""
    text = estimate.text(places or area_places(estimate), write, f"{level(evaluation)} interval ")
    return f"{text} (no interval)" if math.isnan(estimate.low) else text


def rate(value: float, cases: float) -> str:
    """A rate as a percentage, in whole numbers where it rests on few cases."""
    return percent(value, 0 if cases < 100 else 1)


def rates_apart(one: float, other: float) -> tuple[str, str]:
    """Two rates as percentages, with the digits that it takes to tell them apart."""
    places = places_to_show(abs(one - other))
    return in_percent(one, places), in_percent(other, places)


def small_rate(value: float, cases: float) -> str:
    """A precision or a prevalence, with two significant digits however rare the positives are."""
    if not 0 < value < 0.1:
        return rate(value, cases)
    return percent(value, -1 - math.floor(math.log10(value)))


def measure(evaluation: Evaluation, model: Result) -> str:
    """What a model's headline area is, with its article."""
    return "an Az (AUC)" if model.curve else f"a mean per-{class_noun(evaluation)[0]} Az (AUC)"


def level(evaluation: Evaluation) -> str:
    """The confidence level, as in "95%"."""
    return given_percent(evaluation.options.confidence)


def name(model: Result | str) -> str:
    """A model's name, cut short if it would swamp a sentence."""
    return shorten(model if isinstance(model, str) else model.name, 120)


def called(evaluation: Evaluation, model: Result) -> str:
    """A model inside a sentence. A lone one whose name is only "score" is "the model"."""
    unnamed = len(evaluation.models) == 1 and model.name.casefold() in ("score", "scores", "model")
    return "the model" if unnamed else name(model)


def opens(evaluation: Evaluation, model: Result) -> str:
    """A model at the start of a sentence, where a name keeps its own case."""
    text = called(evaluation, model)
    return text if text == name(model) else text.capitalize()


def scores(result: Result, model: str) -> list[tuple[str, Result]]:
    """What is judged as one score, with its name: each of a model's labels, or else the whole."""
    labels = [label for label in result.classes if label.operating_point]
    return [(f"{model} for {quote(label.name)}", label) for label in labels] or [(model, result)]


def by_weight(evaluation: Evaluation) -> str:
    """What must follow a share or a count of cases, if they are weighted."""
    return " by weight" if evaluation.data.weight else ""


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
    """A p-value as a clause: "p = 0.03" or "p < 0.001"."""
    text = p_value(p)
    return f"p {text}" if text.startswith("<") else f"p = {text}"


def class_noun(evaluation: Evaluation) -> tuple[str, str]:
    """What one and several of the things in `classes` are called."""
    return ("label", "labels") if evaluation.data.kind == "multilabel" else ("class", "classes")


def split(evaluation: Evaluation) -> str:
    """Which part of a split table is reported, or nothing if it is not split."""
    if (part := evaluation.data.split) is None or part.column is None:
        return ""
    return (
        f"Only the {quote(part.test)} part of {quote(part.column)} is reported, which leaves out"
        f" {plural(part.rows_left_out, 'row')}."
    )


def tuning_rows(evaluation: Evaluation) -> str:
    """The rows that chose the thresholds, where those are not the test rows."""
    part = evaluation.data.split
    if part is None or part.tune is None:
        return "the tuning rows"
    return quote(part.tune) if part.column is None else f"the {quote(part.tune)} rows"
