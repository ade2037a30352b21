"""`rocteach course`: the site, the students' copies and the teacher's key."""

from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from rocteach.errors import InputError, RunError
from rocteach.publish.batch import run_jobs
from rocteach.publish.writing import check_free, is_ours, make_folder
from rocteach.teaching.lesson_job import Edition, LessonJob, figures_folder, remove_stale_figures
from rocteach.teaching.live.runtime import is_live, runtime_files
from rocteach.teaching.saving import write_keeping
from rocteach.teaching.site import CONTENTS, GLOSSARY, links_of, site_files
from rocteach.teaching.syllabus import LessonFile, check_not_shadowed, course_lessons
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
    index, glossary = (out / "site" / address for _, address in (CONTENTS, GLOSSARY))
    check_free([index, glossary, *(path for job in work for path in job.wanted)])
    for lesson in lessons:
        check_not_shadowed(lesson, out / "student")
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
        remove_stale_figures(job.figures, files)
    places = [index, out / "student", out / "teacher"]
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
    name = lessons[index].name
    editions: dict[str, Edition] = {
        f"site/{name}.html": "site",
        f"student/{name}.ipynb": "student",
        f"teacher/{name}.html": "key",
        f"teacher/{name}.ipynb": "run",
    }
    if pdf:
        editions |= {f"student/{name}.pdf": "handout", f"teacher/{name}.pdf": "key"}
    wanted = {out / path: edition for path, edition in editions.items()}
    pictures = figures_folder(out / "teacher" / "figures" / name, figures)
    links = links_of(lessons, index)
    return LessonJob(lessons[index], wanted, out, links=links, figures=pictures, live=live)
