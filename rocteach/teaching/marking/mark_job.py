"""`rocteach mark`: the table of marks, each student's feedback and the teacher's summary."""

import sys
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from rocteach.errors import InputError
from rocteach.publish.writing import digest, is_ours, make_folder
from rocteach.resources import SIGNATURE
from rocteach.teaching.marking.class_marks import ClassMarks, mark_class
from rocteach.teaching.marking.folders import folder_name
from rocteach.teaching.marking.handed_in import read_handed_in
from rocteach.teaching.marking.key import ANSWERS, KEY, Key
from rocteach.teaching.marking.problems import HARMLESS, HEADINGS, Problem
from rocteach.teaching.saving import csv_file, write_keeping
from rocteach.views.markup import templates
from rocteach.wording import as_cell, listing, plural, printable, quote, shorten


def mark(handed_in: Path, teacher: Path, out: Path, lessons: Sequence[str] = ()) -> list[Path]:
    """Mark a folder or zip of notebooks, and write to `out`. Returns the places to look."""
    key = _find_key(teacher)
    wanted = [_find_lesson(name, key) for name in lessons]
    marks = mark_class(read_handed_in(handed_in), key, wanted)
    if not marks.count and all(problem.kind in ("other", "missing") for problem in marks.problems):
        raise InputError(f"{printable(handed_in)} holds no notebooks. Check the path.")
    by_heading: dict[str, list[Problem]] = {heading: [] for heading in HEADINGS.values()}
    by_student: dict[str, list[Problem]] = defaultdict(list)
    for problem in marks.problems:
        by_heading[HEADINGS[problem.kind]].append(problem)
        if problem.kind not in HARMLESS:
            by_student[problem.student].append(problem)
    table, summary = out / "marks.csv", out / "summary.html"
    files = {table: _table(marks, by_student)}
    files[summary] = _summary(marks, by_heading, files[table])
    for student, notebooks in marks.notebooks.items():
        work = [(key.lessons[name].title, notebooks.get(name)) for name in marks.lessons]
        files[out / "feedback" / f"{folder_name(student)}.html"] = _page(
            "feedback.html.j2",
            student=student,
            lessons=work,
            total=sum(notebook.total for notebook in notebooks.values()),
            out_of=len(marks.exercises),
            problems=[problem for problem in by_student[student] if problem.kind != "missing"],
        )
    make_folder(out)
    if _is_unedited(table, summary):
        write_keeping(files, overwrite=[table])
    else:
        write_keeping(files, back_up=[table])
    _print_counts(marks, by_heading, summary)
    return [table, summary, out / "feedback"]


def _find_key(teacher: Path) -> Key:
    for path in (teacher / KEY, teacher / "teacher" / KEY):
        if path.is_file():
            return Key.read(path)
    if (teacher / ANSWERS).is_file():
        raise InputError(
            f"{printable(teacher)} has no {KEY}: it was built before notebooks recorded answers. "
            f"Mark that work from {ANSWERS}, or build the course again and hand out the new copies."
        )
    raise InputError(
        f"{printable(teacher)} has no {KEY}. "
        "Give the folder teacher that rocteach course --students wrote."
    )


def _find_lesson(name: str, key: Key) -> str:
    """A lesson by its name, its number, or its name without the number."""
    for lesson, about in key.lessons.items():
        if name in (lesson, lesson.partition("-")[2]) or name.lstrip("0") == str(about.number):
            return lesson
    known = listing(key.lessons, most=30)
    raise InputError(f"The key has no lesson {quote(name)}. Its lessons are {known}.")


def _is_unedited(table: Path, summary: Path) -> bool:
    """Whether the last table still has the digest that its summary holds."""
    if not (table.is_file() and is_ours(summary)):
        return False
    return digest(table.read_bytes()).encode() in summary.read_bytes()


def _table(marks: ClassMarks, problems: Mapping[str, list[Problem]]) -> bytes:
    labels = list(marks.exercises)
    rows: list[list[object]] = [["student", "folder", "total", "out_of", *labels, "notes"]]
    for student, notebooks in marks.notebooks.items():
        earned = {e.label: e.mark for notebook in notebooks.values() for e in notebook.exercises}
        notes = " ".join(f"{problem.kind.title()}: {problem.text}" for problem in problems[student])
        start = [as_cell(student), folder_name(student), sum(earned.values()), len(labels)]
        rows.append([*start, *(earned.get(label, "") for label in labels), shorten(notes, 1000)])
    return csv_file(rows)


def _summary(marks: ClassMarks, problems: Mapping[str, list[Problem]], table: bytes) -> bytes:
    work = [each for students in marks.exercises.values() for each in students.values()]
    slips = Counter((each.label, each.feedback.text) for each in work if each.is_usual_slip)
    return _page(
        "marks.html.j2",
        students=len(marks.notebooks),
        notebooks=marks.count,
        exercises=marks.exercises,
        verdicts=Counter((each.label, each.feedback.verdict) for each in work),
        slips=slips.most_common(),
        problems=problems,
        digest=digest(table),
    )


def _page(template: str, **values: Any) -> bytes:
    helpers = {"shorten": shorten, "plural": plural, "signature": SIGNATURE}
    return templates().get_template(template).render(helpers | values).encode()


def _print_counts(marks: ClassMarks, problems: Mapping[str, list[Problem]], summary: Path) -> None:
    notebooks = plural(marks.count, "notebook")
    students = plural(len(marks.notebooks), "student")
    lines = [f"Marked {notebooks} for {students}, in {plural(len(marks.lessons), 'lesson')}."]
    lines += [f"  {heading}: {len(listed):,}" for heading, listed in problems.items() if listed]
    if marks.problems:
        lines.append(f"Each is listed in {printable(summary)}.")
    print("\n".join(lines), file=sys.stderr)
