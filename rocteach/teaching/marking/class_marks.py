"""A class's marks: whose each notebook is, and which notebooks count."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from rocteach.teaching.marking.folders import Owners
from rocteach.teaching.marking.handed_in import Notebook
from rocteach.teaching.marking.key import Key
from rocteach.teaching.marking.notebook_marks import MarkedExercise, MarkedNotebook, mark_notebook
from rocteach.teaching.marking.problems import Problem
from rocteach.wording import listing


@dataclass(frozen=True)
class ClassMarks:
    """The lessons and notebooks that count, and the problems met on the way."""

    lessons: list[str]
    notebooks: dict[str, dict[str, MarkedNotebook]]  # by student, and then by lesson
    problems: list[Problem]

    @property
    def count(self) -> int:
        """How many notebooks count."""
        return sum(map(len, self.notebooks.values()))

    @cached_property
    def exercises(self) -> dict[str, dict[str, MarkedExercise]]:
        """For each exercise's label in order, each student's work on it."""
        exercises: dict[str, dict[str, MarkedExercise]] = {}
        for lesson in self.lessons:
            for student, done in self.notebooks.items():
                for exercise in done[lesson].exercises if lesson in done else ():
                    exercises.setdefault(exercise.label, {})[student] = exercise
        return exercises


def mark_class(
    files: Iterable[Notebook | Problem], key: Key, wanted: Collection[str] = ()
) -> ClassMarks:
    """Mark every notebook. Each is recognised by its content, so may have any file name.

    The `wanted` lessons count. If none is named, a lesson counts once anyone has attempted it.
    """
    owners, problems = Owners(key.students), []
    handed: dict[tuple[str, str], list[MarkedNotebook]] = defaultdict(list)
    for file in files:
        found = mark_notebook(file, key) if isinstance(file, Notebook) else file
        if isinstance(found, Problem):
            problems.append(replace(found, student=owners.of(found.place)))
        else:
            handed[found.student, found.lesson].append(found)
    attempted = {n.lesson for copies in handed.values() for n in copies if n.attempted}
    counted = set(wanted) or attempted or {lesson for _, lesson in handed}
    lessons = sorted(counted, key=lambda name: key.lessons[name].number)
    why_not = "It was not asked for." if wanted else "It is unrun or blank, like all the others."
    notebooks: dict[str, dict[str, MarkedNotebook]] = {student: {} for student in key.students}
    for (student, lesson), copies in handed.items():
        if lesson in counted:
            best, its_problems = _best(copies, owners)
            notebooks.setdefault(student, {})[lesson] = best
            problems += its_problems
        else:
            problems += (Problem("unset", copy.place, why_not, student) for copy in copies)
    for student, done in notebooks.items():
        if missing := [name for name in lessons if name not in done]:
            text = f"No notebook was found for {listing(missing, most=30)}."
            problems.append(Problem("missing", "", text, student))
    return ClassMarks(lessons, notebooks, problems)


def _best(copies: Sequence[MarkedNotebook], owners: Owners) -> tuple[MarkedNotebook, list[Problem]]:
    """The copy of one student's notebook that counts, and the problems of all of them.

    It is their best, so that handing in another's notebook cannot lower that student's mark.
    """
    student, lesson = copies[0].student, copies[0].lesson
    senders = {copy.place: owners.of(copy.place, student) for copy in copies}
    others = {place: name for place, name in senders.items() if name not in ("", student)}
    best = max(copies, key=lambda copy: (copy.place not in others, copy.total, -len(copy.problems)))
    problems = list(best.problems)
    for place, name in others.items():
        problems += [
            Problem("mixed", place, f"This copy of {lesson} was made for another student.", name),
            Problem("mixed", place, f"This {lesson} came in under another's name.", student),
        ]
    for copy in (copy for copy in copies if copy is not best):
        text = (
            f"{lesson} came more than once. This copy earns {copy.total}, "
            f"and the one that counts earns {best.total}."
        )
        problems.append(Problem("duplicate", copy.place, text, student))
    return best, problems
