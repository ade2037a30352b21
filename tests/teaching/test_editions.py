"""What the built course holds, and what it keeps from students."""

import csv
import json
import re
from itertools import pairwise

import nbformat
import pytest
from bs4 import BeautifulSoup
from pypdf import PdfReader

from rocteach.errors import InputError
from rocteach.resources import NOTEBOOKS
from rocteach.teaching.editions import blanked
from rocteach.teaching.exercise import exercise_for
from rocteach.teaching.lesson_module import module_of
from rocteach.teaching.syllabus import SYLLABUS

each_lesson = pytest.mark.parametrize("lesson", SYLLABUS)


def soup(path):
    return BeautifulSoup(path.read_bytes(), "html.parser")


def pdf_text(path):
    return "".join("".join(page.extract_text() for page in PdfReader(path).pages).split())


def solution_lines(lesson):
    code = "\n".join(c.source for c in nbformat.read(NOTEBOOKS / f"{lesson}.ipynb", 4).cells)
    regions = re.findall(r"BEGIN SOLUTION\n(.*?)\n *# END", code, re.DOTALL)
    assert len(regions) == len(module_of(lesson).exercises)
    return [region.splitlines()[-1].strip() for region in regions if "\n" not in region[-25:]]


@each_lesson
def test_the_source_is_valid_bare_and_narrow(lesson):
    notebook = nbformat.read(NOTEBOOKS / f"{lesson}.ipynb", 4)
    nbformat.validate(notebook)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert not any(cell.outputs or cell.execution_count for cell in code)
    assert max(len(line) for cell in code for line in cell.source.splitlines()) <= 80


@each_lesson
def test_no_solution_reaches_a_student(course, lesson):
    copies = list(course.glob(f"student/**/{lesson}.ipynb"))
    assert len(copies) == 3
    for path in copies:
        notebook = nbformat.read(path, 4)
        nbformat.validate(notebook)
        code = "\n".join(cell.source for cell in notebook.cells)
        assert not any(cell.get("outputs") for cell in notebook.cells)
        pointers = re.compile(r"run `lesson\.solution\(\d\)` in a new cell")
        assert len(pointers.findall(code)) == (4 if path.parent.name == "student" else 0)
        assert "solution" not in pointers.sub("", json.dumps(notebook)).casefold()
        assert not any(line in code for line in solution_lines(lesson))
        assert ("lesson.check" in code) == (path.parent.name == "student")
        assert ("lesson.record" in code) == (path.parent.name != "student")


@each_lesson
def test_the_key_has_answers_and_the_handout_has_none(course, lesson):
    handout, key = (pdf_text(course / part / f"{lesson}.pdf") for part in ("student", "teacher"))
    exercises = [exercise_for(maker, 0) for maker in module_of(lesson).exercises]
    assert "Answer:" not in handout
    assert key.count("Answer:") == len(exercises)
    for exercise in exercises:
        assert exercise.title.replace(" ", "") in handout
        assert not any(text.replace(" ", "") in handout for text in exercise.slips)
    assert not any(line.replace(" ", "") in handout for line in solution_lines(lesson))
    assert not re.search(r"\$|\\[a-z]{2}", key)


@each_lesson
def test_the_page_sets_its_formulas_and_folds_its_solutions(course, lesson):
    page = soup(course / "site" / f"{lesson}.html")
    assert page.select("math")
    assert len(page.select("details:not([open])")) == len(module_of(lesson).exercises)
    assert not re.search(r"\$|\\[a-z]{2}|SOLUTION", page.main.get_text())
    for details in page.select("details"):
        details.decompose()
    assert not any(line in page.main.get_text() for line in solution_lines(lesson))


def test_the_site_links_every_page_and_nothing_else(course):
    pages = {path.name: soup(path) for path in (course / "site").iterdir()}
    links = {
        name: {a["href"].partition("#")[0] for a in page.select("a")} - {""}
        for name, page in pages.items()
    }
    assert set().union(*links.values()) == set(pages)
    order = [f"{lesson}.html" for lesson in SYLLABUS]
    for earlier, later in pairwise(order):
        assert later in links[earlier]
        assert earlier in links[later]


def test_the_answer_table_matches_each_students_sheet(course):
    with (course / "teacher" / "answers.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = [row for row in csv.DictReader(file) if row["exercise"] == "1.1"]
    assert len(rows) == 2
    for row in rows:
        home = course / "student" / row["folder"]
        sheet = soup(home / "exercises.html")
        assert sheet.select_one(".subtitle").text == f"For {row['student']}"
        assert row["student"].replace(" ", "") in pdf_text(home / "exercises.pdf")
        assert not sheet.select("script, form, details")
        a, c = map(int, re.search(r"blocked (\d+) spam.*?blocked (\d+)", sheet.text).groups())
        assert row["answer"] == f"{a / (a + c):.3f}"


def test_an_unclosed_solution_is_refused_rather_than_handed_out():
    with pytest.raises(InputError, match="do not pair up"):
        blanked("# BEGIN SOLUTION\nanswer = 4")
