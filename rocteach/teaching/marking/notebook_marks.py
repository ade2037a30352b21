"""One notebook's marks: its recorded answers, judged as a practice notebook would judge them."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from rocteach.teaching.exercise import Exercise
from rocteach.teaching.feedback import Feedback, check, check_outcomes
from rocteach.teaching.marking.handed_in import Cell, Notebook
from rocteach.teaching.marking.key import Key
from rocteach.teaching.marking.paper import Record, record_id, source_digest
from rocteach.teaching.marking.problems import Problem
from rocteach.wording import listing, shorten

LONGEST_REASON = 2_000
_PAPER = re.compile(r"""Paper\(\s*["']([0-9a-f]{16})["']""")
_ASK = re.compile(r"lesson\.ask\((\d{1,4})\)")
_RECORD = re.compile(r"lesson\.record\((\d{1,4}),")
_SAID_IN_CODE = re.compile(r"""#(.*)|^(?!answer\b)\w+ *= *["']+(.*[^"'])["']+$""")
_ABOUT_CELLS = {
    "unrun": "Nothing is recorded for {}.",
    "failed": "An error stopped {} from being recorded.",
    "edited": "The last run of {} counts, but the code has changed.",
    "repeated": "Different answers are recorded for {}. The one furthest down counts.",
}


@dataclass(frozen=True)
class MarkedExercise:
    """One student's work on one exercise."""

    label: str
    key: Exercise
    answer: str
    feedback: Feedback
    reason: str

    @property
    def is_usual_slip(self) -> bool:
        slips = self.key.trials.slips if self.key.trials else self.key.all_slips
        return self.feedback.text in slips

    @property
    def mark(self) -> int:
        return int(self.feedback.verdict == "right")


@dataclass(frozen=True)
class MarkedNotebook:
    """One notebook, marked."""

    student: str
    lesson: str
    place: str
    exercises: Sequence[MarkedExercise]
    problems: Sequence[Problem]

    @property
    def attempted(self) -> bool:
        failed = any(problem.kind == "failed" for problem in self.problems)
        return failed or any(exercise.answer for exercise in self.exercises)

    @property
    def total(self) -> int:
        return sum(exercise.mark for exercise in self.exercises)


def mark_notebook(notebook: Notebook, key: Key) -> MarkedNotebook | Problem:
    """Mark a notebook as the copy that its paper names, or else its metadata or its records."""
    code = "\n".join(cell.source for cell in notebook.cells if cell.is_code)
    papers = _PAPER.findall(code)
    recorded = (record.id.partition("/")[0] for cell in notebook.cells for record in cell.records)
    names = [notebook.copy] if notebook.copy in papers else []
    for name in (*names, *papers, notebook.copy, *recorded):
        if name in key.copies:
            return _marked(notebook, name, key)
    text = "It is not one of the notebooks that were handed out for marking."
    if notebook.copy or papers:
        text = "It is marked work, but not from this key."
    elif "marked=True" in code:
        text = "It was handed out before notebooks recorded answers. Mark it from answers.csv."
    return Problem("unknown", notebook.place, text)


def _marked(notebook: Notebook, name: str, key: Key) -> MarkedNotebook:
    copy, cells, place = key.copies[name], notebook.cells, notebook.place
    lesson = key.lessons[copy.lesson]
    records: dict[str, list[tuple[Record, Cell]]] = defaultdict(list)
    for cell in cells:
        for record in cell.records:
            records[record.id].append((record, cell))
    errors = {int(k): c.error for c in cells if c.error for k in _RECORD.findall(c.source)}
    reasons = _added_text(cells, set(lesson.lines))
    exercises = []
    troubled = defaultdict(list)  # the exercises' labels, by their kind of problem
    for number, exercise in enumerate(copy.exercises, start=1):
        label, recorded = f"{lesson.number}.{number}", records.pop(record_id(name, number), [])
        answers = [(record, cell) for record, cell in recorded if not record.blank]
        if not answers and (error := errors.get(number)):
            feedback = Feedback("unanswered", f"Its cell raised {error}, so nothing was recorded.")
            troubled["failed"].append(f"{label} ({error})")
        elif not recorded:
            feedback = Feedback(
                "unanswered", "Nothing was recorded. Its cell was not run, or not saved."
            )
            troubled["unrun"].append(label)
        else:
            last, its_cell = (answers or recorded)[-1]
            feedback = _judged(exercise, last)
            if last.source != source_digest(its_cell.source):
                troubled["edited"].append(label)
        if len({record.written for record, _ in answers}) > 1:
            troubled["repeated"].append(label)
        written = last.written if answers else ""
        reason = reasons.get(number, "") if exercise.options else ""
        exercises.append(MarkedExercise(label, exercise, written, feedback, reason))
    texts = {kind: _ABOUT_CELLS[kind].format(listing(which)) for kind, which in troubled.items()}
    if records:
        texts["mixed"] = "It holds answers recorded in another notebook, which do not count."
    if PurePosixPath(place).name != f"{copy.lesson}.ipynb":
        texts["renamed"] = f"It was handed out as {copy.lesson}.ipynb, and is marked as that."
    problems = [Problem(kind, place, text, copy.student) for kind, text in texts.items()]
    return MarkedNotebook(copy.student, copy.lesson, place, exercises, problems)


def _judged(exercise: Exercise, record: Record) -> Feedback:
    if record.blank:
        return Feedback("unanswered", "It was left blank.")
    values = [value.restored() for value in record.values]
    if not exercise.trials:
        return check(exercise, values[0])
    if record.function and len(values) == len(exercise.trials.inputs):
        return check_outcomes(exercise.trials, exercise.places, values)
    return Feedback("unanswered", "This exercise asks for a function.")


def _added_text(cells: Sequence[Cell], handed_out: set[str]) -> dict[int, str]:
    """The prose, comments and quoted text that a student added under each exercise."""
    prompts = [line.strip("*") for line in handed_out if re.fullmatch(r"\*[^*]{20,}\*", line)]
    added: dict[int, list[str]] = defaultdict(list)
    number = 0
    for cell in cells:
        if cell.is_code and (asked := _ASK.search(cell.source)):
            number = int(asked[1])
        lines = (line.strip() for line in cell.source.splitlines())
        for line in (line for line in lines if number and line not in handed_out):
            if not cell.is_code:
                added[number].append(line)
            elif said := _SAID_IN_CODE.search(line[:LONGEST_REASON]):
                added[number].append(said[1] or said[2] or "")

    def own_words(lines: list[str]) -> str:
        text = " ".join(lines)
        for prompt in prompts:
            text = text.replace(f"*{prompt}*", "").replace(prompt, "")
        return shorten(" ".join(text.split()), LONGEST_REASON)

    return {number: own_words(lines) for number, lines in added.items()}
