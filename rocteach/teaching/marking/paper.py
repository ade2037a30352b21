"""What a marked notebook carries in place of its lesson's module, and how it records an answer.

A paper has questions and no answers. A record is a cell's output, so it is saved with the notebook
and can be marked without running anything.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

from rocteach.errors import InputError
from rocteach.teaching.feedback import BLANK, LEADS, Raised, as_number, tried
from rocteach.teaching.solution import short_id
from rocteach.teaching.typed_answers import read
from rocteach.views.blocks import Paragraph
from rocteach.wording import listing, shorten

ANSWER_MIME = "application/vnd.rocteach.answer+json"
LONGEST = 300  # characters of one value


@dataclass(frozen=True)
class Question:
    """An exercise as Markdown, with its numbers by name and any inputs to try a function on."""

    text: str
    given: Mapping[str, Any]
    trials: Sequence[tuple[Any, ...]] = ()
    options: int = 0  # how many there are to choose from


@dataclass(frozen=True)
class Paper:
    """One student's questions for one lesson. `copy` is its name in the teacher's key.

    A teacher's own lesson lists its `parameters`, because their rules stay with the teacher.
    """

    copy: str
    questions: Sequence[Question]
    parameters: Sequence[str] | None = None


class Value(NamedTuple):
    """An answer or a trial's outcome, as text that any version of Python or Jupyter keeps."""

    kind: str  # number, text, blank, none, error or other
    text: str

    @classmethod
    def of(cls, value: Any) -> "Value":
        if value is ... or value is None:
            return cls("blank", "...") if value is ... else cls("none", "None")
        if isinstance(value, Raised):
            return cls("error", shorten(value.error, 200))
        if isinstance(value, str):
            return cls("text", value[:LONGEST].encode(errors="replace").decode())
        if (number := as_number(value)) is None:
            return cls("other", f"a {type(value).__name__}")
        return cls("number", repr(number).removesuffix(".0"))

    def restored(self) -> Any:
        """The value as a check would have met it. One of another kind stands for itself."""
        kind, text = self
        if kind == "number":
            with suppress(ValueError):
                return int(text) if text.lstrip("-").isdecimal() else float(text)
        return {"text": text, "blank": ..., "none": None, "error": Raised(text)}.get(kind, self)

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class Record:
    """An answer, or a function's result in each trial. `source` is a digest of the cell's code."""

    id: str
    values: Sequence[Value]
    function: bool
    source: str

    @property
    def blank(self) -> bool:
        return all(kind == "blank" for kind, _ in self.values)

    @property
    def written(self) -> str:
        """The values as a phrase, with numbers cut to a length that can be read."""
        values = (value.restored() if value.kind == "number" else value for value in self.values)
        return listing(f"{v:.7g}" if isinstance(v, float) else shorten(v) for v in values)

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        return self._receipt()._repr_mimebundle_() | {ANSWER_MIME: vars(self)}

    def _receipt(self) -> Paragraph:
        """What was recorded. It says nothing of whether that is right."""
        if self.blank:
            return Paragraph(BLANK.text, LEADS[BLANK.verdict])
        for kind, text in self.values:
            if kind == "error":
                return Paragraph(f"In a trial, your function raised {text}", "Recorded.", "warning")
        said = self.written
        if self.function:
            said = f"In its trials, your function returned {said}"
        if not all(kind in ("number", "text") and read(text, False) for kind, text in self.values):
            return Paragraph(f"{said}. That cannot be read as a number.", "Recorded:", "warning")
        return Paragraph(f"{said}. Save the notebook before you hand it in.", "Recorded:")


def record_id(copy: str, number: int) -> str:
    """What an answer is recorded under, wherever its cell is moved."""
    return f"{copy}/{number}"


def source_digest(source: str) -> str:
    """A fingerprint of a cell's code, which shows whether it was edited after it last ran."""
    return short_id("".join(source.split()))


def record(paper: Paper, number: int, answer: Any, source: str) -> Record:
    """Note an answer, or try a function on the question's trials and note its results."""
    question = paper.questions[number - 1]
    trials, options = question.trials, question.options
    function = bool(trials) and callable(answer)
    if trials and not function and answer is not ...:
        raise InputError(
            f"Exercise {number} is marked on your function. Give lesson.record its name alone."
        )
    if function:
        values = [Value.of(tried(answer, arguments)) for arguments in trials]
    else:
        values = [Value.of(... if answer is None else answer)]
    [(kind, text), *_] = values
    chosen = read(text, False)
    if options and kind != "blank" and not (chosen and chosen.value in range(1, options + 1)):
        raise InputError(f"Exercise {number} takes the number of one option, from 1 to {options}.")
    return Record(record_id(paper.copy, number), values, function, source_digest(source))
