"""Which lessons there are: the bundled ones and a teacher's, in order or by name."""

from dataclasses import replace
from pathlib import Path
from textwrap import wrap

from rocteach.errors import InputError
from rocteach.resources import NOTEBOOKS, user_path
from rocteach.teaching.lesson_file import LessonFile, read_lesson
from rocteach.teaching.lesson_module import BUNDLED
from rocteach.teaching.parameters import COMMON_RULES
from rocteach.wording import listing, printable, quote, suggest

SYLLABUS = [path.stem for path in BUNDLED]


def bundled_lessons() -> list[LessonFile]:
    """The course's lessons, in order."""
    return [read_lesson(NOTEBOOKS / f"{name}.ipynb") for name in SYLLABUS]


def course_lessons(folder: Path | None) -> list[LessonFile]:
    """The bundled lessons and those in a teacher's folder, in order.

    One with a bundled lesson's name replaces it. One with no number of its own takes the next.
    """
    lessons = {lesson.name: lesson for lesson in bundled_lessons()}
    paths = sorted(folder.absolute().glob("[!.]*.ipynb")) if folder else []
    if folder and not paths:
        raise InputError(
            f"{printable(folder)} is not a folder that holds notebooks. Check the path."
        )
    unnumbered = []
    for lesson in map(read_lesson, paths):
        lesson.check_uses_module()
        if lesson.name.casefold() in ("index", "glossary", "exercises"):
            raise InputError(
                f"{printable(lesson.path)}: the course has a page of that name. Rename it."
            )
        taken = {0} | {other.number for other in lessons.values() if other.name != lesson.name}
        if lesson.number in taken:
            unnumbered.append(lesson)
        else:
            lessons[lesson.name] = lesson
    ordered = sorted(lessons.values(), key=lambda lesson: lesson.number)
    numbers = enumerate(unnumbered, start=ordered[-1].number + 1)
    return ordered + [replace(lesson, number=number) for number, lesson in numbers]


def find_lesson(name: str) -> LessonFile:
    """A bundled lesson by its name or number, or a teacher's own notebook by its path."""
    for number, lesson in enumerate(SYLLABUS, start=1):
        if name.casefold() in (lesson, lesson[:2], lesson[3:], str(number)):
            return read_lesson(NOTEBOOKS / f"{lesson}.ipynb")
    path = user_path(name)
    if path.suffix == ".ipynb" or path.is_file():
        return read_lesson(path.absolute())
    close = suggest(name, [*SYLLABUS, *(lesson[3:] for lesson in SYLLABUS)])
    raise InputError(
        f"There is no lesson {quote(name)}.{close} The lessons are {listing(SYLLABUS, most=20)}. "
        "For a notebook of your own, give its path."
    )


def list_lessons() -> str:
    """The lessons and their parameters, for a terminal."""

    def described(lesson: LessonFile, name: str) -> str:
        found = lesson.parameters[name]
        values = found.default if isinstance(found.default, list) else [found.default]
        setting = f"{name}={','.join(map(str, values))}"
        return f"  {setting}\n      {found.comment}: {lesson.rules[name].wanted}"

    lessons, lines = bundled_lessons(), []
    for lesson in lessons:
        own = (described(lesson, name) for name in lesson.parameters if name not in COMMON_RULES)
        lines += [f"{lesson.name}: {lesson.question}", *own]
        if more := [name for name in lesson.rules if name not in lesson.parameters]:
            lines += wrap(
                f"It also takes {listing(more, most=99)}.",
                initial_indent="  ",
                subsequent_indent="  ",
            )
        lines.append("")
    lines += ["Every lesson also takes:", *(described(lessons[0], name) for name in COMMON_RULES)]
    return "\n".join([*lines, "", "For example: rocteach lesson 1 -p tp=40 -p fp=5"])
