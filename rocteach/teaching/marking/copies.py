"""Each student's own copies for marked work, and the teacher's answers to them.

The exercises need no kernel, so a large class costs little more than its files.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from rocteach.errors import InputError
from rocteach.publish.own_notebook import set_parameters
from rocteach.publish.parameter_cell import tagged
from rocteach.publish.progress import progress
from rocteach.publish.writing import digest, is_ours
from rocteach.teaching.exercise import Exercise, exercise_for
from rocteach.teaching.lesson_file import LessonFile
from rocteach.teaching.lesson_module import module_error
from rocteach.teaching.marking.folders import folder_name
from rocteach.teaching.marking.key import ANSWERS, KEY, SECRET, Copy, Key, SetLesson, read_secret
from rocteach.teaching.marking.roster import read_roster
from rocteach.teaching.page_files import page_of
from rocteach.teaching.saving import csv_file
from rocteach.teaching.solution import solution
from rocteach.teaching.working_copy import PAPER_TAG, WorkingCopy, marked_copy
from rocteach.views.blocks import Block, Title
from rocteach.wording import as_cell, printable, shorten

type Exercises = Mapping[str, Exercise]  # by their labels, such as "3.1"


def class_files(
    lessons: Sequence[LessonFile], students: Path, out: Path, pdf: bool, new_numbers: bool
) -> tuple[dict[Path, bytes], list[Path]]:
    """The files for a class list, and those to back up since work handed out may need them."""
    roster, secret = read_roster(students), read_secret(out / "teacher", new_numbers)
    files = marking_files(lessons, roster, out, secret, pdf)
    secret_path, answers, back_up = out / "teacher" / SECRET, out / "teacher" / ANSWERS, []
    if new_numbers or not secret_path.exists():
        files[secret_path] = secret.encode()
        back_up.append(secret_path)
    old = answers.read_bytes() if is_ours(answers, files[answers]) else b""
    if set(old.splitlines()) - set(files[answers].splitlines()):
        back_up.append(answers)
    return files, back_up


def marking_files(
    lessons: Sequence[LessonFile], roster: Sequence[str], out: Path, secret: str, pdf: bool
) -> dict[Path, bytes]:
    """The students' notebooks and sheets in `out`/student, and their answers in `out`/teacher."""
    teacher = out / "teacher"
    key = Key.read(teacher / KEY) if (teacher / KEY).exists() else Key()
    key.students = list(roster)
    blanks = [(lesson, marked_copy(lesson)) for lesson in lessons if lesson.module.exercises]
    for lesson, blank in blanks:
        lines = {line.strip() for cell in blank.notebook.cells for line in cell.source.splitlines()}
        if earlier := key.lessons.get(lesson.name):
            lines.update(earlier.lines)
        key.lessons[lesson.name] = SetLesson(lesson.number, lesson.title, sorted(lines))
    files: dict[Path, bytes] = {}
    answers = [["student", "folder", "exercise", "title", "answer", "chosen_option"]]
    with progress(len(roster), "student") as advance:
        for student in roster:
            home, work = out / "student" / folder_name(student), []
            for lesson, blank in blanks:
                exercises = personal_exercises(lesson, student, secret)
                work.append((lesson, exercises))
                copy = _fill_in(blank, lesson, student, list(exercises.values()))
                files |= blank.files(home / lesson.path.name)
                key.copies[copy] = Copy(student, lesson.name, [e.key for e in exercises.values()])
                for label, exercise in exercises.items():
                    answers.append([as_cell(student), home.name, label, *_key_cells(exercise)])
            for name in ["exercises.html", "exercises.pdf"] if pdf else ["exercises.html"]:
                files[home / name] = _sheet("Exercises", student, work, home / name)
            worked = teacher / "solutions" / f"{home.name}.html"
            files[worked] = _sheet("Worked solutions", student, work, worked, solved=True)
            advance()
    return files | {teacher / ANSWERS: csv_file(answers), teacher / KEY: key.file()}


def personal_exercises(lesson: LessonFile, student: str, secret: str) -> Exercises:
    """A student's exercises. With an empty secret, they are those of `-p student=NAME`."""
    seed = lesson.parameters["seed"].default if "seed" in lesson.parameters else 0
    reader = f"{student} {secret}" if secret else student
    try:
        return {
            f"{lesson.number}.{number}": exercise_for(maker, seed, reader)
            for number, maker in enumerate(lesson.module.exercises, start=1)
        }
    except Exception as error:  # a teacher's exercise may fail on only some numbers
        raise module_error(lesson.path.with_suffix(".py"), error) from None


def _fill_in(
    blank: WorkingCopy, lesson: LessonFile, student: str, exercises: Sequence[Exercise]
) -> str:
    """Write a student's name and paper into the notebook. Returns the copy's id in the key."""
    try:
        questions = "".join(
            f"    Question({', '.join(map(_literal, _question(exercise, number)))}),\n"
            for number, exercise in enumerate(exercises, start=1)
        )
    except TypeError as error:
        raise InputError(
            f"{printable(lesson.name)}.py: an exercise's given values or trials hold {error}. "
            "Marked work can carry numbers, text, lists, tuples, dictionaries and arrays."
        ) from None
    copy = digest(f"{student}\n{lesson.name}\n{questions}".encode())[:16]
    parameters = "" if lesson.bundled else f", {list(lesson.parameters)!r}"
    [cell] = tagged(blank.notebook, PAPER_TAG)
    cell.source = (
        "# Your own questions. Run this cell, and leave it as it is.\n"
        + ("import numpy\n" if "numpy.array(" in questions else "")
        + "from rocteach.teaching.marking.paper import Paper, Question\n\n"
        + f'marked_paper = Paper("{copy}", [\n{questions}]{parameters})'
    )
    blank.notebook.metadata["rocteach"] = {"copy": copy}
    if "student" in lesson.parameters:
        set_parameters(blank.notebook, {"student": student})
    return copy


def _question(exercise: Exercise, number: int) -> list[Any]:
    trials = list(exercise.trials.inputs) if exercise.trials else []
    return [exercise.asked(str(number)), dict(exercise.given), trials, len(exercise.options)]


def _literal(value: Any) -> str:
    """Python that gives this value back.

    >>> _literal({"a": (np.int64(1),), "b": np.array([0.5, np.inf])})
    "{'a': (1,), 'b': numpy.array([0.5, float('inf')])}"
    """
    match value:
        case np.ndarray():
            return f"numpy.array({_literal(value.tolist())})"
        case np.generic():
            return _literal(value.item())
        case float() if not math.isfinite(value):
            return f"float('{value}')"
        case None | int() | float() | str():
            return repr(value)
        case list():
            return f"[{', '.join(map(_literal, value))}]"
        case tuple():
            return f"({', '.join(map(_literal, value))}{',' if len(value) == 1 else ''})"
        case dict():
            return f"{{{', '.join(f'{_literal(k)}: {_literal(v)}' for k, v in value.items())}}}"
    raise TypeError(f"a {type(value).__name__}")


def _key_cells(exercise: Exercise) -> list[str]:
    chosen = exercise.options[int(exercise.answer) - 1] if exercise.options else ""
    answer = f"{float(exercise.answer):.{exercise.places}f}"
    return [as_cell(exercise.title), answer, as_cell(chosen)]


def _sheet(
    title: str,
    student: str,
    work: Sequence[tuple[LessonFile, Exercises]],
    path: Path,
    solved: bool = False,
) -> bytes:
    """All of one student's exercises on a page. The name is a block, so it is never markup."""
    parts: list[str | Block] = [Title(f"{title} in ROC analysis", f"For {student}")]
    for lesson, exercises in work:
        parts.append(f"## {lesson.title}")
        functions = lesson.functions if solved else {}
        for number, (label, exercise) in enumerate(exercises.items(), start=1):
            parts.append(exercise.asked(label))
            if solved:
                worked = solution(exercise, label)
                code = functions.get(number, worked.code)
                parts.append(replace(worked, code=code, key=True))
    return page_of(parts, path, f"{title} for {shorten(student)}")
