"""An exercise, and how each reader gets one with numbers of their own."""

import hashlib
import json
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import combinations
from textwrap import dedent
from typing import Any

import numpy as np
from numpy.random import Generator

from rocteach.wording import decimal


@dataclass(frozen=True)
class Trials:
    """The inputs to try a reader's function on, and what the right one and each slip return."""

    inputs: Sequence[tuple[Any, ...]]
    right: Sequence[float]
    slips: Mapping[str, Sequence[float]]


@dataclass(frozen=True, repr=False)
class Exercise:
    """A question whose answer is one number. The question and the solution are Markdown.

    `slips` maps a piece of feedback, in plain text, to the wrong answer that earns it. The numbers
    are drawn to keep those apart. `rarer_slips` do not affect the draw, so adding one changes no
    work that has been handed out, and each is named only where it can be told from the answer.
    """

    title: str
    question: str
    answer: float
    solution: str
    slips: Mapping[str, float] = field(default_factory=dict)
    given: Mapping[str, Any] = field(default_factory=dict)  # the question's numbers, for code
    places: int = 3  # 0 for a whole number
    options: Sequence[str] = ()  # the answer counts them from 1
    trials: Trials | None = None
    rarer_slips: Mapping[str, float] = field(default_factory=dict)
    function: Callable[..., float] | None = None  # the right one, for the solution to show

    @property
    def key(self) -> "Exercise":
        """All that judges an answer and nothing else, as data that a page can store."""
        return replace(self, question="", solution="", given={}, function=None)

    @property
    def all_slips(self) -> dict[str, float]:
        return {**self.slips, **self.rarer_slips}

    def written(self, value: float) -> str:
        """A value to the places that the question asks for."""
        return decimal(value, self.places) if self.places else f"{value:z,.0f}".replace("-", "−")

    def apart(self, one: float, other: float) -> bool:
        """Whether two answers can be told apart, even when both are given one place too few."""
        return abs(one - other) > (11 * 10.0**-self.places if self.places else 0.5)

    @property
    def unambiguous(self) -> bool:
        """Whether every slip can be told from the answer and from every other slip."""
        return all(
            self.apart(*pair) for pair in combinations([self.answer, *self.slips.values()], 2)
        )

    def asked(self, number: str) -> str:
        """The question as Markdown, under its heading."""
        options = "\n".join(f"{k}. {option}" for k, option in enumerate(self.options, start=1))
        form = f"Give {self.places} decimal places." if self.places else "Give a whole number."
        if options:
            form = "Choose one, and then put the reason in your own words."
        asked = "\n\n".join(filter(None, [prose(self.question), options]))
        gap = " " if asked.endswith("?") else "\n\n"
        return f"### Exercise {number}: {self.title}\n\n{asked}{gap}*{form}*"


# A maker's name seeds its numbers, so renaming one changes work that has been handed out.
type Maker = Callable[[Generator], Exercise]


def prose(text: str) -> str:
    """Indented, wrapped text as Markdown. Unwrapping keeps a number from starting a list."""
    return "\n\n".join(
        part if part.startswith(("|", "- ")) else " ".join(part.split("\n"))
        for part in dedent(text).strip().split("\n\n")
    )


def coding(
    title: str,
    question: str,
    solution: str,
    right: Callable[..., float],
    slips: Mapping[str, Callable[..., float]],
    inputs: Sequence[tuple[Any, ...]],
    places: int = 3,
) -> Exercise:
    """An exercise in writing `right`. Its number is what that returns for the first input."""

    def results(function: Callable[..., float]) -> list[float]:
        return [float(function(*deepcopy(arguments))) for arguments in inputs]

    wrong = {}
    for feedback, slip in slips.items():
        with suppress(Exception):  # a reader whose function raises is told that instead
            wrong[feedback] = results(slip)
    trials, first = Trials(inputs, results(right), wrong), deepcopy(inputs[0])
    call = f"{right.__name__}({', '.join(map(repr, first))})"
    return Exercise(
        title,
        f"{prose(question)}\n\nWhat does `{call}` return?",
        right(*first),
        solution,
        {feedback: slip(*first) for feedback, slip in slips.items()},
        places=places,
        trials=trials,
        function=right,
    )


def choosing(
    rng: Generator, title: str, question: str, right: str, solution: str, wrong: Mapping[str, str]
) -> Exercise:
    """An exercise in explaining. `wrong` maps each wrong option to its feedback."""
    options = [str(option) for option in rng.permutation([right, *wrong])]
    slips = {feedback: options.index(option) + 1 for option, feedback in wrong.items()}
    answer = options.index(right) + 1
    return Exercise(title, question, answer, solution, slips, {"options": options}, 0, options)


def between(rng: Generator, low: int, high: int) -> int:
    """A random whole number from low to high, both included."""
    return int(rng.integers(low, high + 1))


def commas(values: Iterable[object]) -> str:
    """Values as a question lists them."""
    return ", ".join(map(str, values))


def generator(*keys: str | int) -> Generator:
    """Random numbers that depend on the keys alone. Python's own hash changes with each run."""
    text = unicodedata.normalize("NFC", json.dumps(keys, ensure_ascii=False))
    return np.random.default_rng(int.from_bytes(hashlib.sha256(text.encode()).digest()))


def exercise_for(maker: Maker, seed: int, student: str = "") -> Exercise:
    """Make an exercise with the numbers that belong to this seed and student.

    They are drawn again until no slip gives the right answer by luck, and until a named
    student's answer is not the one that the public pages show.
    """
    public = _public(maker, seed) if student else None
    rng = generator(maker.__name__, seed, " ".join(student.split()))
    for _ in range(500):
        exercise = maker(rng)
        differs = public is None or (
            prose(exercise.question) != prose(public.question)
            if exercise.options
            else exercise.apart(exercise.answer, public.answer)
        )
        if differs and exercise.unambiguous:
            break
    return exercise


@cache
def _public(maker: Maker, seed: int) -> Exercise:
    return exercise_for(maker, seed)
