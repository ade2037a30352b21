"""A teacher's lessons, found in a folder, get all that the bundled ones do."""

import json
import re
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from rocteach.errors import InputError
from rocteach.publish import runs
from rocteach.publish.batch import run_alone
from rocteach.publish.preprocessors import preprocessed
from rocteach.resources import NOTEBOOKS
from rocteach.teaching import syllabus
from rocteach.teaching.course import build_course
from rocteach.teaching.editions import HANDOUT
from rocteach.teaching.lesson_file import read_lesson
from rocteach.teaching.lesson_module import module_of
from rocteach.teaching.marking.mark_job import mark
from rocteach.teaching.one_lesson import render_lesson
from rocteach.teaching.saving import write_keeping
from rocteach.teaching.study import copy_lessons
from rocteach.teaching.syllabus import SYLLABUS, course_lessons
from rocteach.teaching.working_copy import marked_copy, practice_copy

from .test_runs import Run, said

GUIDE = (Path(__file__).parents[2] / "docs" / "own-lessons.md").read_text("utf-8")
[MODULE, *_] = re.findall(r"```python\n(.*?)```", GUIDE, re.DOTALL)
ANSWER = "answer = ex1.a / (ex1.a + ex1.b)"


def write_lesson(
    folder, name="11-recall", module=MODULE, start=None, check="lesson.check(1, answer)"
):
    """The lesson that the manual describes, which also uses a helper and a table."""
    start = start or f'lesson = Lesson("{name}", globals())'
    stale = [new_output("stream", text="left from the teacher's last run")]
    cells = [
        new_markdown_cell("# Recall\n\n**What is missed?**\n\nSee [the table](data/t.txt)."),
        new_code_cell('n = 3\nseed = 0\nstudent = ""', metadata={"tags": ["parameters"]}),
        new_code_cell(f"from rocteach.teaching.lesson import Lesson\n\n{start}"),
        new_code_cell(
            "import helper\nprint(open('data/t.txt').read(), helper.WORD)", outputs=stale
        ),
        new_code_cell("import matplotlib.pyplot as plt\n_ = plt.plot(range(n))"),
        new_code_cell("ex1 = lesson.ask(1)"),
        new_code_cell(
            f"# BEGIN SOLUTION\nopen('notes.txt').close()\n{ANSWER}\n# END SOLUTION\n{check}"
        ),
        new_code_cell("lesson.solution(1)", metadata={"tags": ["solution"]}),
    ]
    (folder / "data").mkdir(parents=True, exist_ok=True)
    nbformat.write(
        new_notebook(
            cells=cells, metadata={"kernelspec": {"name": "my-env", "display_name": "mine"}}
        ),
        folder / f"{name}.ipynb",
    )
    files = {"helper.py": "WORD = 'helped'", "data/t.txt": "read", "notes.txt": "private"}
    for file, text in (files | ({f"{name}.py": module} if module else {})).items():
        (folder / file).write_text(text)
    return folder / f"{name}.ipynb"


def names_in(folder):
    return {p.relative_to(folder).as_posix() for p in folder.rglob("*.*") if p.suffix != ".pyc"}


def test_a_teachers_lesson_is_published_handed_out_completed_and_marked(tmp_path, monkeypatch):
    monkeypatch.setattr(syllabus, "SYLLABUS", SYLLABUS[:1])
    write_lesson(tmp_path / "mine")
    (tmp_path / "roster.csv").write_text("name\nStudent 1\n")
    out = tmp_path / "out"
    build_course(
        out, False, tmp_path / "roster.csv", 1, own_lessons=tmp_path / "mine", figures=True
    )
    assert "What is missed?" in (out / "site" / "index.html").read_text("utf-8")
    assert "Miss rate" in (out / "site" / "glossary.html").read_text("utf-8")
    assert names_in(out / "teacher/figures/11-recall") == {
        f"plot.{e}" for e in ("svg", "pdf", "png")
    }
    assert (out / "site" / "data" / "t.txt").read_text() == "read"
    with pytest.raises(InputError, match="had the lesson 11-recall"):
        build_course(out, False, None, 1)
    [home] = out.glob("student/Student-1-*")
    given = {"11-recall.ipynb", "helper.py", "data/t.txt", "exercises.html", f"{SYLLABUS[0]}.ipynb"}
    assert names_in(home) == given

    def complete(path):
        text = path.read_text("utf-8")
        assert "last run" not in text
        assert ANSWER not in text
        assert "my-env" not in text
        path.write_text(text.replace("answer = ...", ANSWER), "utf-8")
        return run_alone(Run(path, modules=path.parent))

    assert "Right." in said(complete(out / "student" / "11-recall.ipynb"))
    done = complete(home / "11-recall.ipynb")
    assert "read helped" in said(done)
    assert "Right." not in said(done)
    (tmp_path / "done.ipynb").write_bytes(runs.notebook_file(done))
    table, *_ = mark(tmp_path / "done.ipynb", out / "teacher", tmp_path / "marks")
    header, row = table.read_text("utf-8-sig").splitlines()
    assert header.endswith("out_of,11.1,notes")
    assert row.endswith(",1,1,1,")


def test_lessons_are_placed_by_their_numbers(tmp_path):
    for name in ("20-late", "extra", "03-mine", SYLLABUS[1]):
        write_lesson(tmp_path, name)
    lessons = course_lessons(tmp_path)
    own = {lesson.name: lesson.number for lesson in lessons if not lesson.bundled}
    assert own == {SYLLABUS[1]: 2, "20-late": 20, "03-mine": 21, "extra": 22}
    assert len(lessons) == len(SYLLABUS) + 3


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ({"module": None}, "List them as EXERCISES in 11-recall.py"),
        ({"module": "x = 1\nEXERCISES = [recal]"}, "11-recall.py, line 2: NameError"),
        ({"module": "EXERCISES = ["}, "11-recall.py: SyntaxError"),
        ({"start": 'lesson = Lesson("05-area", globals())'}, r'Lesson\("11-recall", globals'),
        ({"check": "print(answer)"}, "exercise 1 cannot be marked"),
        ({"name": "mine", "check": "lesson.check(1, answer)\nimport mine"}, "holds the answers"),
        ({"name": "index"}, "has a page of that name"),
    ],
)
def test_a_lesson_that_could_not_work_for_students_is_refused(tmp_path, fault, message):
    write_lesson(tmp_path, **fault)
    with pytest.raises(InputError, match=message):
        marked_copy(course_lessons(tmp_path)[-1])


def test_another_lessons_module_never_goes_with_marked_work(tmp_path):
    write_lesson(tmp_path, "intro")
    path = write_lesson(tmp_path, check="lesson.check(1, answer)\nfrom intro import RULES")
    with pytest.raises(InputError, match=r"uses intro\.py, which holds the answers"):
        marked_copy(read_lesson(path))


def test_a_notebook_exported_as_a_script_is_not_taken_for_its_module(tmp_path, monkeypatch):
    (tmp_path / f"{SYLLABUS[0]}.py").write_text("raise SystemExit('the whole lesson would run')")
    monkeypatch.chdir(tmp_path)
    assert module_of(SYLLABUS[0]).path.parent == NOTEBOOKS


def test_a_teachers_module_never_stands_in_for_a_bundled_one(tmp_path):
    (tmp_path / f"{SYLLABUS[0]}.py").write_text(MODULE)
    with pytest.raises(InputError, match="in place of the bundled"):
        render_lesson("1", [], tmp_path, False)


def test_a_rebuild_renews_the_copied_files_unless_they_were_edited(tmp_path):
    def build(word):
        (tmp_path / "helper.py").write_text(word)
        write_keeping(practice_copy(read_lesson(path)).files(tmp_path / "out" / path.name))

    path, copy = write_lesson(tmp_path), tmp_path / "out" / "helper.py"
    build("first = 1")
    build("second = 2")
    assert copy.read_text() == "second = 2"
    copy.write_text("mine = 3")
    with pytest.raises(InputError, match="a file in the way"):
        build("third = 4")


def test_study_copies_a_teachers_lesson_with_its_module(tmp_path):
    write_lesson(tmp_path / "mine")
    copy_lessons(tmp_path / "study", tmp_path / "mine")
    assert {"11-recall.ipynb", "11-recall.py", "helper.py"} <= names_in(tmp_path / "study")
    cells = json.loads((tmp_path / "study" / "11-recall.ipynb").read_bytes())["cells"]
    assert "- `n`: a whole number from 1 to 100" in cells[2]["source"]


def test_an_answer_outside_the_solution_markers_is_not_handed_out(tmp_path):
    path = write_lesson(tmp_path)
    path.write_text(re.sub("# (BEGIN|END) SOLUTION", "", path.read_text()))
    for edition in (practice_copy, marked_copy):
        with pytest.raises(InputError, match="exercise 1 would reach students with nothing to"):
            edition(read_lesson(path))


def test_a_worked_solution_that_lacks_its_tag_is_still_kept_from_students(tmp_path):
    path = write_lesson(tmp_path)
    notebook = nbformat.read(path, 4)
    del notebook.cells[-1].metadata["tags"]
    nbformat.write(notebook, path)
    assert "lesson.solution" not in str(marked_copy(read_lesson(path)).notebook)
    assert "lesson.solution" not in str(preprocessed(notebook, HANDOUT))
