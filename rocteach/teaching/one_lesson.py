"""`rocteach lesson`: one lesson, run with the parameters that the user sets."""

from pathlib import Path
from typing import Any

from rocteach.errors import InputError
from rocteach.options import named_files
from rocteach.publish.batch import run_alone
from rocteach.publish.writing import is_ours, make_folder, relative_path
from rocteach.resources import EXAMPLES, user_path
from rocteach.teaching.lesson_file import LessonFile
from rocteach.teaching.lesson_job import LessonJob, figures_folder
from rocteach.teaching.parameters import OptionalRule
from rocteach.teaching.saving import write_keeping
from rocteach.teaching.syllabus import find_lesson
from rocteach.value_rules import checked
from rocteach.wording import printable, quote


def render_lesson(
    name: str, assignments: list[str], out: Path, pdf: bool, figures: bool = False
) -> list[Path]:
    """Run a lesson with these KEY=VALUE parameters, and write it to the folder `out`."""
    lesson = find_lesson(name)
    if assignments and not lesson.rules:
        file_name = printable(lesson.path.name)
        raise InputError(f'{file_name} sets nothing in a cell tagged "parameters", so -p cannot.')
    values = checked(_split(assignments, lesson), lesson.rules, "parameter")
    if lesson.bundled:  # it runs in `out`, so its files are named from there
        values |= {key: relative_path(path, out) for key, path in _files(values).items()}
    if lesson.module.path:
        lesson.check_uses_module()
    handout, key = out / f"{lesson.name}.pdf", out / f"{lesson.name}.key.pdf"
    pdf = pdf or is_ours(handout) or is_ours(key)  # or an old key would be taken for this one's
    job = LessonJob(
        lesson,
        out,
        site=out / f"{lesson.name}.html",
        run=out / f"{lesson.name}.ipynb",
        student=out / f"{lesson.name}.student.ipynb" if lesson.module.path else None,
        handout=handout if pdf else None,
        keys=[key] if pdf and lesson.has_solutions else [],
        figures=figures_folder(out / f"{lesson.name}.figures", figures),
        values=values,
    )
    job.check()
    make_folder(out)
    files = run_alone(job)
    write_keeping(files)
    job.remove_stale(files)
    return [*job.paths, job.figures] if job.figures and job.figures.exists() else job.paths


def _files(values: dict[str, Any]) -> dict[str, Path]:
    """The files that lesson 9's parameters name."""
    files = named_files(values, Path())
    if values.get("data") and values["data"] not in EXAMPLES:
        files["data"] = user_path(values["data"])
    return files


def _split(assignments: list[str], lesson: LessonFile) -> dict[str, Any]:
    """The values by name. A parameter that stands for an option may repeat, as options do."""
    given: dict[str, list[str]] = {}
    for assignment in assignments:
        key, equals, value = assignment.partition("=")
        if not equals:
            raise InputError(f"-p {quote(assignment)} has no value. Write it as KEY=VALUE.")
        values = given.setdefault(key.strip(), [])
        values += [] if value in values else [value]
        if values[1:] and not isinstance(lesson.rules.get(key.strip()), OptionalRule):
            raise InputError(
                f"The parameter {quote(key)} is given two values. Keep one, or if it takes a list,"
                " give them together, with commas."
            )
    return {key: values if values[1:] else values[0] for key, values in given.items()}
