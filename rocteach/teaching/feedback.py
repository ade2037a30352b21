"""Judging an answer. A web page looks a typed number up in the same bands as a notebook does."""

import math
import traceback
from collections.abc import Callable, Iterable, Sequence
from copy import deepcopy
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, NamedTuple

import numpy as np

from rocteach.teaching.exercise import Exercise, Trials
from rocteach.teaching.typed_answers import Reading, read
from rocteach.views.blocks import Paragraph
from rocteach.wording import shorten

LEADS = {"right": "Right.", "wrong": "Not yet.", "close": "Close.", "unanswered": "Not answered."}
_SLACK = 1e-9


@dataclass(frozen=True)
class Feedback:
    """What a check says. `verdict` is one of the keys of LEADS."""

    verdict: str
    text: str = ""

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        tone = "warning" if self.verdict in ("wrong", "close") else ""
        return Paragraph(self.text, LEADS[self.verdict], tone)._repr_mimebundle_()


class Band(NamedTuple):
    """The feedback for every answer from low to high that is written with at most `places`."""

    low: float
    high: float
    places: int | None  # None also admits an answer that was worked out, such as a fraction
    verdict: str
    text: str = ""

    def holds(self, reading: Reading) -> bool:
        short_enough = self.places is None or reading.places <= self.places
        return short_enough and self.low <= reading.value <= self.high

    def as_percentage(self) -> "Band":
        places = None if self.places is None else self.places - 2
        return self._replace(low=100 * self.low, high=100 * self.high, places=places)


UNKNOWN = Feedback("wrong", "That is not one of the usual slips. Check each step of your working.")
UNREADABLE = Feedback("unanswered", "Give just one number or sum, such as 0.375, 37.5% or 3/(3+5).")
BLANK = Feedback("unanswered", "Put your answer in place of the three dots, and run this again.")


def _last_digit(places: int) -> float:
    """How far out an answer may be. A whole number must be exact."""
    return 10.0**-places if places else 0


def _within(value: float, reach: float) -> tuple[float, float]:
    return value - reach - _SLACK, value + reach + _SLACK


def _rounded(value: float, places: int, verdict: str, text: str) -> list[Band]:
    """The value rounded to these places, either way if it is half-way."""
    ways = sorted({round(value + nudge, places) for nudge in (-_SLACK, _SLACK)})
    return [Band(*_within(way, 0), places, verdict, text) for way in ways]


def _counting_as(value: float, places: int, verdict: str, text: str = "") -> list[Band]:
    """What counts as this value: one out in the last digit, or written with one place fewer."""
    near = Band(*_within(value, _last_digit(places)), None, verdict, text)
    return [near, *_rounded(value, places - 1, verdict, text)] if places else [near]


def bands(exercise: Exercise) -> list[Band]:
    """The ranges of answers that get feedback of their own.

    The first that holds an answer judges it. The right answer's come first, so no slip hides them.
    """
    answer, places = exercise.answer, exercise.places
    said = "" if exercise.options else f"It is {exercise.written(answer)}."
    found = _counting_as(answer, places, "right", said)
    for text, value in exercise.slips.items():
        if math.isfinite(value):
            found += _counting_as(value, places, "wrong", text)
    unit = _last_digit(places)
    for text, value in exercise.rarer_slips.items():
        if abs(value - answer) > 3 * unit:
            found.append(Band(*_within(value, unit), None, "wrong", text))
    if places >= 3 and 0 <= answer <= 1:  # a share, which may come as a percentage with no sign
        found += [band.as_percentage() for band in found if 0.01 < band.low <= 1]
    if places >= 2:
        advice = f"If you rounded, give {places} decimal places. If not, check your method."
        found += _rounded(answer, places - 2, "close", advice)
        found += _rounded(math.trunc(answer / unit / 10) * unit * 10, places - 1, "close", advice)
    if places:
        advice = "If you rounded along the way, round only at the end. If not, check your method."
        found.append(Band(*_within(answer, 4 * unit), places + 1, "close", advice))
    return found


def in_thousands(exercise: Exercise) -> bool:
    """Whether "2,310" is more likely to mean 2310 than 2.31 in this exercise."""
    return not exercise.places or abs(exercise.answer) >= 1000


def check(exercise: Exercise, answer: Any) -> Feedback:
    """Judge a number, or the function that a coding exercise asks for. This never raises."""
    if answer is ... or answer is None:
        return BLANK
    if exercise.trials and callable(answer):
        outcomes = (tried(answer, arguments) for arguments in exercise.trials.inputs)
        return check_outcomes(exercise.trials, exercise.places, outcomes)
    if isinstance(answer, str) and answer.strip() in exercise.options:
        answer = list(exercise.options).index(answer.strip()) + 1
    reading = _reading(answer, exercise)
    choices = range(1, len(exercise.options) + 1)
    if choices and not (reading and reading.value in choices):
        return Feedback("unanswered", f"Choose a number from 1 to {len(choices)}.")
    if reading is None:
        return UNREADABLE
    holding = (band for band in bands(exercise) if band.holds(reading))
    return next((Feedback(band.verdict, band.text) for band in holding), UNKNOWN)


def as_number(value: Any) -> float | None:
    """A value of Python's or numpy's as a float, if it can be one."""
    try:
        return float(value.item() if hasattr(value, "item") else value)
    except (TypeError, ValueError, ArithmeticError):
        return None


def _reading(answer: Any, exercise: Exercise) -> Reading | None:
    if isinstance(answer, str):
        return read(answer, in_thousands(exercise))
    value = as_number(answer)
    if value is None or not math.isfinite(value):
        return None if value is None else Reading(value)
    # Python's 0.75 may have been typed as 0.750, or be 15/20. It is taken to be a place short only
    # where the right answer needs rounding, and never to be shorter than that.
    right, fewest = exercise.answer, exercise.places
    if abs(right - round(right, exercise.places)) > _SLACK:
        fewest -= 1
    if exercise.places >= 3 and 0 <= right <= 1 < value:  # a percentage
        fewest -= 2
    return Reading(value, max(-int(Decimal(repr(value)).normalize().as_tuple().exponent), fewest))


@dataclass(frozen=True)
class Raised:
    """The error that a reader's function gave in place of a result."""

    error: str


def tried(function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
    """What a reader's function returns, or else `Raised`."""
    try:
        return function(*deepcopy(arguments))
    except Exception as error:
        frames = traceback.walk_tb(error.__traceback__)
        own = [line for frame, line in frames if frame.f_globals.get("__name__") == "__main__"]
        place = f" on line {own[-1]}" if own else ""
        return Raised(f"{type(error).__name__}{place}: {error}")


def check_outcomes(trials: Trials, places: int, outcomes: Iterable[Any]) -> Feedback:
    """Judge a function by its outcome in each trial in turn, as `tried` gives it."""
    calls = [shorten(repr(arguments), 200) for arguments in trials.inputs]
    results = []
    for result, call in zip(outcomes, calls, strict=True):
        if isinstance(result, Raised):
            return Feedback("wrong", f"Given {call}, your function raised {result.error}")
        results.append(result)
    if all(result is ... for result in results):
        return BLANK
    if all(result is None for result in results):
        return Feedback("wrong", "Your function returns nothing. Does it end with return?")
    if any(isinstance(result, str) and as_number(result) is None for result in results):
        return Feedback("wrong", "Your function returns text. It should return a number.")
    if (index := _first_difference(results, trials.right, places)) is None:
        return Feedback("right", f"Your function passed all {len(results)} trials.")
    for text, slip in trials.slips.items():
        if _first_difference(results, slip, places) is None:
            return Feedback("wrong", text)
    return Feedback(
        "wrong",
        f"Given {calls[index]}, your function returned {shorten(results[index])}. "
        "Work that case out by hand, and compare each step. Do not round.",
    )


def _first_difference(results: Sequence[Any], others: Sequence[float], places: int) -> int | None:
    reach = _last_digit(places) + _SLACK
    for index, (value, other) in enumerate(zip(map(as_number, results), others, strict=True)):
        if value is None or not np.isclose(value, other, rtol=0, atol=reach, equal_nan=True):
            return index
    return None
