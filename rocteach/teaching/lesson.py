"""What a notebook calls: `Lesson` for its parameters and exercises, `say` for its prose."""

from collections.abc import Mapping, Sequence
from copy import deepcopy
from dataclasses import replace
from pathlib import PurePath
from types import SimpleNamespace
from typing import Any

from IPython import get_ipython
from IPython.display import Markdown, display
from numpy.random import Generator

from rocteach.errors import InputError
from rocteach.options import FILE_OPTIONS
from rocteach.resources import NOTEBOOKS
from rocteach.teaching import feedback
from rocteach.teaching.exercise import Exercise, Maker, commas, exercise_for, generator, prose
from rocteach.teaching.lesson_file import read_lesson
from rocteach.teaching.lesson_module import BUNDLED, LessonModule, module_of
from rocteach.teaching.marking.paper import Paper, record
from rocteach.teaching.parameter_values import read_parameters
from rocteach.teaching.parameters import ANYTHING, COMMON_RULES
from rocteach.teaching.solution import Solution, solution
from rocteach.value_rules import ValueRule
from rocteach.views.blocks import Paragraph
from rocteach.wording import shorten


def say(text: str) -> None:
    """Show Markdown that holds computed results. Never put a user's text in it."""
    display(Markdown(prose(text)))


class Lesson:
    """Checks the parameters in a notebook's `globals()`, and sets its exercises.

    The rules and exercises come from the lesson's module, unless they are passed. A copy that is
    `marked` gives no answers, and takes its questions from its paper if it has one.
    """

    def __init__(
        self,
        name: str,
        namespace: dict[str, Any],
        rules: Mapping[str, ValueRule] | None = None,
        exercises: Sequence[Maker] | None = None,
        marked: bool | Paper = False,
    ) -> None:
        self.name, self._marked = name, marked
        self._paper = paper = marked if isinstance(marked, Paper) else None
        if paper and paper.parameters is not None:
            module = LessonModule(rules=dict.fromkeys(paper.parameters, ANYTHING))
        else:
            module = module_of(name)
        self._bundled = module.path in BUNDLED
        self._makers = module.exercises if exercises is None else exercises
        rules = {**(module.rules if rules is None else rules), **COMMON_RULES}
        self.values = read_parameters(namespace, rules, strict=self._bundled)
        self._seed_and_student = self.values["seed"], self.values["student"]

    def settings(self) -> Paragraph:
        """The parameters that made this page."""
        shown = {
            key: commas(value) if isinstance(value, list) else str(value)
            for key, value in self.values.items()
        }
        # A page may be sent on, and its reader needs no folders.
        for key in shown.keys() & {"data", *FILE_OPTIONS}:
            shown[key] = PurePath(shown[key]).name
        pairs = (f"{key} = {shorten(text, 80)}" for key, text in shown.items() if text)
        return Paragraph("; ".join(pairs) + ".", "Parameters:", "aside")

    def rng(self, purpose: str) -> Generator:
        """Random numbers for one purpose, so that running a cell again gives the same ones."""
        return generator(self.name, purpose, *self._seed_and_student)

    def ask(self, number: int) -> SimpleNamespace:
        """Show an exercise, and return its numbers by name."""
        if self._paper:
            question = _numbered(self._paper.questions, number)
            text, given = question.text, question.given
        else:
            exercise = self._exercise(number)
            text, given = exercise.asked(str(number)), exercise.given
        display(Markdown(text))
        return SimpleNamespace(**deepcopy(given))

    def check(self, number: int, answer: Any) -> feedback.Feedback:
        """Say whether an answer is right and, if it is a usual slip, which."""
        return feedback.check(self._unless_marked(number), answer)

    def record(self, number: int, answer: Any) -> None:
        """In marked work, put an answer in the cell's output, where it is saved for marking."""
        if not self._paper:
            raise InputError("This copy is for practice, and records nothing. Use lesson.check.")
        _numbered(self._paper.questions, number)
        shell: Any = get_ipython()
        source = shell.history_manager.input_hist_raw[-1] if shell else ""
        display(record(self._paper, int(number), answer, source))

    def solution(self, number: int) -> Solution:
        """The worked solution."""
        worked = solution(self._unless_marked(number), str(number))
        if self._bundled and worked.code:  # the notebook's function is written to be read
            functions = read_lesson(NOTEBOOKS / f"{self.name}.ipynb").functions
            return replace(worked, code=functions.get(number, worked.code))
        return worked

    def exercises(self) -> list[Exercise]:
        """This reader's exercises, with their answers."""
        return [self._unless_marked(number) for number in range(1, len(self._makers) + 1)]

    def _unless_marked(self, number: int) -> Exercise:
        if self._marked:
            raise InputError("This copy is to be marked by your teacher, so it gives no answers.")
        return self._exercise(number)

    def _exercise(self, number: int) -> Exercise:
        if not self._makers:
            raise InputError(
                f"This lesson has no exercises. They come from {shorten(self.name)}.py, "
                "which must be in the same folder as this notebook."
            )
        return exercise_for(_numbered(self._makers, number), *self._seed_and_student)


def _numbered(exercises: Sequence[Any], number: int) -> Any:
    if number not in range(1, len(exercises) + 1):
        raise InputError(f"There is no exercise {number!r}. Use 1 to {len(exercises)}.")
    return exercises[int(number) - 1]


def option(given: SimpleNamespace, words: str) -> int:
    """The number of the one option that holds these words: each reader's are shuffled."""
    [number] = (k for k, text in enumerate(given.options, start=1) if words in text)
    return number
