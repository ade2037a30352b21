"""The worked solution as a block of a page, with all that the page needs to judge an answer."""

from dataclasses import dataclass
from typing import Any

from rocteach.teaching import feedback
from rocteach.teaching.exercise import Exercise, prose
from rocteach.views.blocks import MIME, Block


@dataclass(frozen=True)
class Solution(Block):
    """`worked` is Markdown. The editions fill in `code` and `key`."""

    label: str
    worked: str
    slips: list[list[str]]  # each wrong answer as it is written, and its feedback
    judge: dict[str, Any]  # for the page's script
    options: int
    code: str = ""
    key: bool = False

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        return {MIME: {"blocks": self.data()}, "text/markdown": self.worked}


def solution(exercise: Exercise, label: str) -> Solution:
    """An exercise's answer, its working and its feedback."""
    answer = ("option " if exercise.options else "") + exercise.written(exercise.answer)
    judge = {
        "bands": [list(band) for band in feedback.bands(exercise)],
        "leads": feedback.LEADS,
        "unknown": feedback.UNKNOWN.text,
        "unreadable": "Choose an option." if exercise.options else feedback.UNREADABLE.text,
    }
    slips = [
        [exercise.written(value), text]
        for text, value in sorted(exercise.slips.items(), key=lambda slip: slip[1])
        if feedback.check(exercise, value).verdict != "right"
    ]
    worked = f"**Answer: {answer}.**\n\n{prose(exercise.solution)}"
    return Solution(label, worked, slips, judge, len(exercise.options))
