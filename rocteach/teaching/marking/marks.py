"""Judging the recorded answers by the key, with the checks that a practice notebook makes."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from rocteach.teaching.exercise import Exercise
from rocteach.teaching.feedback import Feedback, check, check_outcomes
from rocteach.teaching.marking.handed_in import Cell, HandedIn
from rocteach.teaching.marking.key import Key, from_entry
from rocteach.teaching.marking.paper import Record, record_id, restored, source_digest
from rocteach.teaching.marking.roster import Owners
from rocteach.wording import listing, shorten

LONGEST_REASON = 2_000
_PAPER = re.compile(r"""Paper\(\s*["']([0-9a-f]{16})["']""")
_ASK = re.compile(r"lesson\.ask\((\d{1,4})\)")
_RECORD = re.compile(r"lesson\.record\((\d{1,4}),")
_SAID_IN_CODE = re.compile(r"""#(.*)|^(?!answer\b)\w+ *= *["']+(.*[^"'])["']+$""")
_UNRUN = Feedback("unanswered", "Nothing was recorded. Its cell was not run, or not saved.")
_ABOUT_CELLS = {
    "unrun": "Nothing is recorded for {}.",
    "failed": "An error stopped {} from being recorded.",
    "edited": "The last run of {} counts, but the code has changed.",
    "repeated": "Different answers are recorded for {}. The one furthest down counts.",
}


@dataclass(frozen=True)
class MarkedExercise:
    """One exercise of one student. `slip` is the feedback again, if it names a usual slip."""

    label: str
    title: str
    answer: str
    feedback: Feedback
    slip: str
    reason: str | None  # None unless the exercise asks for one

    @property
    def mark(self) -> int:
        return int(self.feedback.verdict == "right")


@dataclass(frozen=True)
class Problem:
    """Something for the teacher to look at. `student` is empty if nobody can be named."""

    kind: str
    student: str
    place: str
    text: str


@dataclass(frozen=True)
class MarkedNotebook:
    """One notebook, marked."""

    student: str
    lesson: str
    place: str
    exercises: Sequence[MarkedExercise]
    problems: Sequence[Problem]
    attempted: bool

    @property
    def total(self) -> int:
        return sum(exercise.mark for exercise in self.exercises)


@dataclass
class ClassMarks:
    """The notebook that counts for each student and lesson, and the problems met on the way."""

    notebooks: dict[str, dict[str, MarkedNotebook]]
    lessons: list[str] = field(default_factory=list)  # those that count
    problems: list[Problem] = field(default_factory=list)

    @property
    def count(self) -> int:
        """How many notebooks count."""
        return sum(map(len, self.notebooks.values()))


def mark_class(files: Iterable[HandedIn], key: Key, wanted: Collection[str] = ()) -> ClassMarks:
    """Mark every notebook. Each is recognised by its content, so may have any file name.

    The `wanted` lessons count. If none is named, a lesson counts once anyone has attempted it.
    """
    marks, owners = ClassMarks({student: {} for student in key.students}), Owners(key.students)
    handed: dict[tuple[str, str], list[MarkedNotebook]] = defaultdict(list)
    for found in files:
        if copy := _copy_of(found, key):
            notebook = _marked(found, copy, key)
            handed[notebook.student, notebook.lesson].append(notebook)
        elif problem := _unmarked(found, owners.of(found.place)):
            marks.problems.append(problem)
    attempted = {n.lesson for notebooks in handed.values() for n in notebooks if n.attempted}
    counted = set(wanted) or attempted or {lesson for _, lesson in handed}
    marks.lessons = sorted(counted, key=lambda name: key.lessons[name]["number"])
    why_not = "It was not asked for." if wanted else "It is unrun or blank, like all the others."
    for (student, lesson), notebooks in handed.items():
        if lesson in counted:
            best, problems = _best(notebooks, owners)
            marks.notebooks.setdefault(student, {})[lesson] = best
            marks.problems += problems
        else:
            marks.problems += (Problem("unset", student, n.place, why_not) for n in notebooks)
    for student, done in marks.notebooks.items():
        if missing := [name for name in marks.lessons if name not in done]:
            text = f"No notebook was found for {listing(missing, most=30)}."
            marks.problems.append(Problem("missing", student, "", text))
    return marks


def _best(
    notebooks: Sequence[MarkedNotebook], owners: Owners
) -> tuple[MarkedNotebook, list[Problem]]:
    """The copy of one student's notebook that counts, and the problems of all of them.

    It is their best, so that handing in another's notebook cannot lower that student's mark.
    """
    student, lesson = notebooks[0].student, notebooks[0].lesson
    senders = {n.place: owners.of(n.place, student) for n in notebooks}
    others = {place: name for place, name in senders.items() if name not in ("", student)}
    best = max(notebooks, key=lambda n: (n.place not in others, n.total, -len(n.problems)))
    problems = list(best.problems)
    for place, name in others.items():
        problems += [
            Problem("mixed", name, place, f"This copy of {lesson} was made for another student."),
            Problem("mixed", student, place, f"This {lesson} came in under another's name."),
        ]
    for notebook in (n for n in notebooks if n is not best):
        text = (
            f"{lesson} came more than once. This copy earns {notebook.total}, "
            f"and the one that counts earns {best.total}."
        )
        problems.append(Problem("duplicate", student, notebook.place, text))
    return best, problems


def _copy_of(found: HandedIn, key: Key) -> str:
    """Which copy a notebook is. Its paper says so, or else its metadata or its records."""
    cells = found.cells or []
    papers = [name for cell in cells if cell.is_code for name in _PAPER.findall(cell.source)]
    recorded = [record.id.partition("/")[0] for cell in cells for record in cell.records]
    named = [found.copy, *papers] if found.copy in papers else [*papers, found.copy, *recorded]
    return next((name for name in named if name in key.copies), "")


def _unmarked(found: HandedIn, owner: str) -> Problem | None:
    """Why a file gets no marks. The sheet that was handed out with the notebooks is no problem."""
    if found.fault:
        return Problem("broken", owner, found.place, found.fault)
    if found.cells is None:
        is_sheet = PurePosixPath(found.place).name in ("exercises.html", "exercises.pdf")
        return None if is_sheet else Problem("other", owner, found.place, "It is not a notebook.")
    code = "\n".join(cell.source for cell in found.cells if cell.is_code)
    text = "It is not one of the notebooks that were handed out for marking."
    if found.copy or _PAPER.search(code):
        text = "It is marked work, but not from this key."
    elif "marked=True" in code:
        text = "It was handed out before notebooks recorded answers. Mark it from answers.csv."
    return Problem("unknown", owner, found.place, text)


def _marked(found: HandedIn, copy: str, key: Key) -> MarkedNotebook:
    student, name, entries = (key.copies[copy][part] for part in ("student", "lesson", "exercises"))
    lesson, cells = key.lessons[name], found.cells or []
    records: dict[str, list[tuple[Record, Cell]]] = defaultdict(list)
    for cell in cells:
        for record in cell.records:
            records[record.id].append((record, cell))
    errors = {int(k): c.error for c in cells if c.error for k in _RECORD.findall(c.source)}
    reasons = _added_text(cells, set(lesson["lines"]))
    exercises = []
    troubled = defaultdict(list)  # the exercises' labels, by their kind of problem
    for number, entry in enumerate(entries, start=1):
        label, recorded = f"{lesson['number']}.{number}", records.pop(record_id(copy, number), [])
        answers = [pair for pair in recorded if not pair[0].blank]
        last, its_cell = (answers or recorded)[-1] if recorded else (None, None)
        error = "" if answers else errors.get(number, "")
        exercises.append(_judged(label, from_entry(entry), last, error, reasons.get(number, "")))
        if error:
            troubled["failed"].append(f"{label} ({error})")
        elif last is None or its_cell is None:
            troubled["unrun"].append(label)
        elif last.source != source_digest(its_cell.source):
            troubled["edited"].append(label)
        if len({record.written for record, _ in answers}) > 1:
            troubled["repeated"].append(label)
    texts = {kind: _ABOUT_CELLS[kind].format(listing(which)) for kind, which in troubled.items()}
    if records:
        texts["mixed"] = "It holds answers recorded in another notebook, which do not count."
    if PurePosixPath(found.place).name != f"{name}.ipynb":
        texts["renamed"] = f"It was handed out as {name}.ipynb, and is marked as that."
    problems = [Problem(kind, student, found.place, text) for kind, text in texts.items()]
    attempted = "failed" in troubled or any(exercise.answer for exercise in exercises)
    return MarkedNotebook(student, name, found.place, exercises, problems, attempted)


def _judged(
    label: str, exercise: Exercise, record: Record | None, error: str, reason: str
) -> MarkedExercise:
    trials = exercise.trials
    if error:
        feedback = Feedback("unanswered", f"Its cell raised {error}, so nothing was recorded.")
    elif record is None:
        feedback = _UNRUN
    elif record.blank:
        feedback = Feedback("unanswered", "It was left blank.")
    elif trials and record.function and len(record.values) == len(trials.inputs):
        feedback = check_outcomes(trials, exercise.places, map(restored, record.values))
    elif trials:
        feedback = Feedback("unanswered", "This exercise asks for a function.")
    else:
        feedback = check(exercise, restored(record.values[0]))
    slips = trials.slips if trials else exercise.all_slips
    answer = record.written if record and not record.blank else ""
    slip = feedback.text if feedback.text in slips else ""
    return MarkedExercise(
        label, exercise.title, answer, feedback, slip, reason if exercise.options else None
    )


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
