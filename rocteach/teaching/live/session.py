"""Running a page's cell. This is what a browser's Python imports, so it needs only numpy.

Every run starts afresh and repeats the cells above, so its result does not depend on the order
in which the buttons were pressed. Saved values replace each cell that the page cannot run.
"""

import ast
import io
import json
import linecache
import pickle
import sys
import traceback
from base64 import b64decode
from collections.abc import Callable, Mapping, Sequence
from contextlib import redirect_stderr, redirect_stdout, suppress
from dataclasses import dataclass
from types import ModuleType
from typing import Any, NoReturn, TypedDict

import numpy as np
from numpy.random import Generator

import rocteach
from rocteach.display import Displayable
from rocteach.teaching import feedback
from rocteach.teaching.exercise import Exercise, generator
from rocteach.views.blocks import Block

_MOST_OUTPUT = 20_000  # characters
_THIS_CELL = "this cell"


class Step(TypedDict):
    """A cell's code, and the values to load before it as pickles in base64."""

    values: Mapping[str, str]
    code: str


@dataclass(frozen=True)
class PageLesson:
    """What a page's code finds as `lesson`. It holds no code, so needs no teacher's module."""

    name: str
    values: Mapping[str, Any]  # the seed and the student
    keys: Mapping[int, Exercise]  # by the exercise's number

    def rng(self, purpose: str) -> Generator:
        return generator(self.name, purpose, self.values["seed"], self.values["student"])

    def check(self, number: int, answer: Any) -> feedback.Feedback:
        return feedback.check(self.keys[number], answer)


def define(name: str, source: str) -> Any:
    """Rebuild one of the notebook's own functions or classes, for pickle."""
    names = vars(sys.modules["__main__"])
    exec(source, names)
    return names[name]


class _Output(io.StringIO):
    """Keeps only the start, so that an endless loop of prints does not use up the memory."""

    def __init__(self, show: Callable[[str], object] | None = None) -> None:
        super().__init__()
        self._show = show

    def write(self, text: str) -> int:
        room = _MOST_OUTPUT - self.tell()
        if room > 0:
            kept = text if len(text) < room else f"{text[:room]}\n… The rest is not shown."
            super().write(kept)
            if self._show:
                self._show(kept)
        return len(text)


def _no_input(prompt: object = "") -> NoReturn:
    raise RuntimeError("A page cannot ask for input. Put the value in the code.")


def _execute(step: Step, place: str, names: dict[str, Any]) -> Any:
    """Run a step and, as Jupyter does, return the value of its last line."""
    for name, saved in step["values"].items():
        with suppress(Exception):  # it needs a library that is not here, so stays undefined
            names[name] = pickle.loads(b64decode(saved))
    linecache.cache[place] = (0, None, step["code"].splitlines(keepends=True), place)
    body = ast.parse(step["code"], place).body
    last = None
    if body and isinstance(ending := body[-1], ast.Expr):
        body, last = body[:-1], ast.Expression(ending.value)
    exec(compile(ast.Module(body, []), place, "exec"), names)
    return eval(compile(last, place, "eval"), names) if last else None


def _explained(error: BaseException) -> str:
    """An error with the reader's own lines, and none of the library's."""
    if isinstance(error, ModuleNotFoundError):
        return (
            f"This page has Python, numpy and rocteach's statistics, but not {error.name}. "
            "To draw or to read a table, use the notebook."
        )
    report = traceback.TracebackException.from_exception(error)
    report.stack[:] = [frame for frame in report.stack if frame.filename.endswith(" cell")]
    return "".join(report.format(chain=False)).strip()


def _checked(line: str, names: dict[str, Any]) -> Any:
    try:
        return eval(line, names)
    except NameError as error:
        return feedback.Feedback("unanswered", f"Your function must have the name {error.name}.")


def run(
    steps: Sequence[Step], check: str = "", show: Callable[[str], object] | None = None
) -> dict[str, Any]:
    """Run the last step after the others, and then the line that checks it, if there is one.

    `show` gets what it prints at once, since a run that is stopped never returns.
    """
    sys.modules["__main__"] = module = ModuleType("__main__")
    names = vars(module)
    names.update(input=_no_input, np=np, rocteach=rocteach)
    output, broken = _Output(show), ""
    result: dict[str, Any] = {}
    with redirect_stdout(_Output()), redirect_stderr(_Output()):
        for number, step in enumerate(steps[:-1], start=1):
            try:
                _execute(step, f"earlier ({number}) cell", names)
            except BaseException as error:  # this cell may not need it
                broken = broken or f"\n\nA cell above has failed too, with {error!r}. Reset it."
    try:
        with redirect_stdout(output), redirect_stderr(output):
            value = _execute(steps[-1], _THIS_CELL, names)
            if value is not None and not isinstance(value, feedback.Feedback):
                print(value if isinstance(value, Displayable | Block) else repr(value))
            if check:
                value = _checked(check, names)
        if isinstance(value, feedback.Feedback):
            result["feedback"] = {**vars(value), "lead": feedback.LEADS[value.verdict]}
    except BaseException as error:
        result["error"] = _explained(error)[-_MOST_OUTPUT:] + broken
    return {"output": output.getvalue().rstrip(), **result}


def reply(request: str, show: Callable[[str], object]) -> str:
    """`run`, from JSON to JSON, for the page's worker."""
    return json.dumps(run(**json.loads(request), show=show))
