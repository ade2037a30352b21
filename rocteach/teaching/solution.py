"""The worked solution as a block of a page, with all that the page needs to judge an answer."""

from dataclasses import dataclass
from inspect import getsource
from textwrap import dedent
from typing import Any

from rocteach.publish.writing import digest
from rocteach.teaching import feedback
from rocteach.teaching.exercise import Exercise, prose
from rocteach.teaching.typed_answers import GRAMMAR
from rocteach.views.blocks import MIME, Block


@dataclass(frozen=True)
class Solution(Block):
    """`worked` and `options` are Markdown. The editions set `key`, and may replace `code`."""

    label: str
    title: str
    id: str  # a browser keeps the answer under this, so it changes when the question does
    worked: str
    slips: list[list[str]]  # each wrong answer as it is written, and its feedback
    judge: dict[str, Any]  # for the page's script
    options: list[str]
    code: str = ""
    key: bool = False

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        code = f"\n\n```python\n{self.code}\n```" if self.code else ""
        return {MIME: {"blocks": self.data()}, "text/markdown": self.worked + code}


def solution(exercise: Exercise, label: str) -> Solution:
    """An exercise's answer, its working and its feedback."""
    answer = ("option " if exercise.options else "") + exercise.written(exercise.answer)
    judge = {
        "grammar": GRAMMAR,
        "thousands": feedback.in_thousands(exercise),
        "bands": [band._asdict() for band in feedback.bands(exercise)],
        "leads": feedback.LEADS,
        "unknown": feedback.UNKNOWN.text,
        "unreadable": "Choose an option." if exercise.options else feedback.UNREADABLE.text,
    }
    slips = [
        [exercise.written(value), text]
        for text, value in sorted(exercise.all_slips.items(), key=lambda slip: slip[1])
        if feedback.check(exercise, value).text == text
    ]
    return Solution(
        label,
        exercise.title,
        short_id(f"{exercise.asked(label)} {answer}"),
        f"**Answer: {answer}.**\n\n{prose(exercise.solution)}",
        slips,
        judge,
        list(exercise.options),
        _code(exercise),
    )


def short_id(text: str) -> str:
    """A name for a text that is the same in every build."""
    return digest(text.encode(errors="replace"))[:12]


def _code(exercise: Exercise) -> str:
    """The right function's source, where it has one that can be read by itself."""
    try:
        source = dedent(getsource(exercise.function)) if exercise.function else ""
    except (OSError, TypeError):
        return ""
    return source.rstrip() if source.startswith("def ") else ""
