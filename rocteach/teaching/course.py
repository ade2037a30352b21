"""`rocteach course`: the site, the students' copies and the teacher's key."""

from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from rocteach.errors import InputError, RunError
from rocteach.publish.batch import run_jobs
from rocteach.publish.writing import check_free, is_ours, make_folder
from rocteach.teaching.lesson_file import LessonFile
from rocteach.teaching.lesson_job import LessonJob, figures_folder
from rocteach.teaching.live.runtime import is_live, runtime_files
from rocteach.teaching.saving import write_keeping
from rocteach.teaching.site import GLOSSARY, INDEX, links_of, site_files
from rocteach.teaching.syllabus import course_lessons
from rocteach.wording import printable


def build_course(
    out: Path,
    pdf: bool,
    students: Path | None,
    jobs: int | None,
    *,
    own_lessons: Path | None = None,
    figures: bool = False,
    new_numbers: bool = False,
    live: bool = False,
) -> list[Path]:
    """Write `site`, `student` and `teacher` in the folder `out`. Returns the places to look."""
    if new_numbers and not students:
        raise InputError("--new-numbers needs --students. Add that, or leave it out.")
    lessons = course_lessons(own_lessons)
    _check_none_dropped(lessons, out)
    pdf = pdf or is_ours(out / "teacher" / f"{lessons[0].name}.pdf")  # or they would go stale
    live = live or is_live(out / "site")
    work = [_job(lessons, index, out, pdf, figures, live) for index in range(len(lessons))]
    check_free([out / "site" / INDEX, out / "site" / GLOSSARY])
    for job in work:
        job.check()
    files: dict[Path, bytes] = {}
    back_up: list[Path] = []
    if students:
        from rocteach.teaching.marking.copies import class_files  # which loads polars

        files, back_up = class_files(lessons, students, out, pdf, new_numbers)
    if live:
        files |= runtime_files(out / "site")
    make_folder(out)
    named = {printable(job.lesson.path.name): job for job in work}
    with closing(run_jobs(named, "lesson", jobs)) as outcomes:
        for name, outcome in outcomes:
            if isinstance(outcome, InputError):
                raise InputError(f"{name}: {outcome}")
            if isinstance(outcome, Exception):
                raise RunError(str(outcome))
            files |= outcome
    files |= site_files(lessons, out / "site", files)
    write_keeping(files, back_up=back_up)
    for job in work:
        job.remove_stale(files)
    places = [out / "site" / INDEX, out / "student", out / "teacher"]
    extras = (out / "teacher" / "answers.csv", students), (out / "teacher" / "figures", figures)
    return places + [path for path, asked in extras if asked]


def _check_none_dropped(lessons: Sequence[LessonFile], out: Path) -> None:
    """Refuse to leave a teacher's lesson half in the course, with its old copies still about."""
    names = {lesson.name for lesson in lessons}
    for run in sorted((out / "teacher").glob("*.ipynb")):
        page = out / "site" / f"{run.stem}.html"
        if run.stem not in names and is_ours(page):
            raise InputError(
                f"The last build had the lesson {printable(run.stem)}, and this one has not. Add "
                f"--lessons with its folder. To drop it, delete {printable(page)} and its copies "
                f"in {printable(out / 'student')}."
            )


def _job(
    lessons: Sequence[LessonFile], index: int, out: Path, pdf: bool, figures: bool, live: bool
) -> LessonJob:
    name, student, teacher = lessons[index].name, out / "student", out / "teacher"
    return LessonJob(
        lessons[index],
        out,
        site=out / "site" / f"{name}.html",
        run=teacher / f"{name}.ipynb",
        student=student / f"{name}.ipynb",
        handout=student / f"{name}.pdf" if pdf else None,
        keys=[teacher / f"{name}.{kind}" for kind in (["html", "pdf"] if pdf else ["html"])],
        figures=figures_folder(teacher / "figures" / name, figures),
        links=links_of(lessons, index),
        live=live,
    )
