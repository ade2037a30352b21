"""`rocteach lesson`, on the bundled lessons and on a teacher's own notebook."""

import re
from pathlib import Path

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from pypdf import PdfReader

from rocteach.errors import InputError, RunError
from rocteach.teaching.one_lesson import render_lesson
from rocteach.teaching.parameters import OptionalRule
from rocteach.teaching.syllabus import bundled_lessons, list_lessons

GUIDE = Path(__file__).parents[2] / "docs" / "course.md"


def own_notebook(folder, *cells):
    first = new_code_cell('n = 3\nword = "a"', metadata={"tags": ["parameters"]})
    nbformat.write(new_notebook(cells=[first, *cells]), folder / "mine.ipynb")
    return str(folder / "mine.ipynb")


def pdf_text(path):
    return " ".join(page.extract_text() for page in PdfReader(path).pages)


def test_every_parameter_is_declared_checked_listed_and_documented():
    listed, guide = list_lessons(), GUIDE.read_text("utf-8")
    for source in bundled_lessons():
        needed = {name for name, rule in source.rules.items() if not isinstance(rule, OptionalRule)}
        assert needed <= set(source.parameters) <= {*source.module.rules, "seed", "student"}
        assert f"{source.name}: {source.question}" in listed
        for name, found in source.parameters.items():
            assert f"  {name}=" in listed
            assert f"`{name}`" in guide
            assert found.comment


@pytest.mark.parametrize(
    ("name", "assignments", "message"),
    [
        ("irs", [], 'Did you mean "iris"'),
        ("absent.ipynb", [], "Check the path"),
        ("1", ["tpp=3"], "The parameters are tp, fn, fp, tn, seed and student"),
        ("01", ["tp"], "KEY=VALUE"),
        ("confusion-matrix", ["tp=1", "tp=2"], "two values"),
        ("07-iris", ["test_share=1"], "from 0.1 to 0.9"),
        ("c1-vs-c2", ["scenario=best"], "dominant, close, equal or crossing"),
    ],
)
def test_bad_input_is_refused_and_nothing_is_written(tmp_path, name, assignments, message):
    with pytest.raises(InputError, match=message):
        render_lesson(name, assignments, tmp_path / "out", False)
    assert not (tmp_path / "out").exists()


def test_the_last_lesson_reads_a_file_and_names_no_folder(tmp_path, scores_file):
    written = render_lesson("9", [f"data={scores_file}", "student=<i>$x$"], tmp_path / "out", False)
    page, _, student = (path.read_text("utf-8") for path in written)
    assert "The table has 4 rows" in page
    assert "student = &lt;i&gt;$x$" in page
    assert "../scores.csv" in student
    assert str(tmp_path) not in page + student


def test_a_teachers_notebook_reaches_both_formats(tmp_path):
    guide = GUIDE.with_name("own-lessons.md").read_text("utf-8")
    [setup, *_] = re.findall(r"```python\n(.*?)```", guide, re.DOTALL)
    setup += "from rocteach.teaching.lesson import Lesson\n"
    setup += 'lesson = Lesson("mine", globals(), RULES, EXERCISES)'
    name = own_notebook(
        tmp_path,
        new_markdown_cell("# My *own*\n\nIt costs $5, and $\\frac{a}{b}$ is a share."),
        new_code_cell("import matplotlib.pyplot as plt\n_ = plt.plot(range(n))"),
        new_code_cell("import pandas as pd\npd.DataFrame({'from_pandas': [word]})"),
        new_code_cell("import polars as pl\npl.DataFrame({'from_polars': [n]})"),
        new_code_cell(setup, metadata={"tags": ["remove-input"]}),
        new_code_cell("given = lesson.ask(1)"),
        new_code_cell("lesson.solution(1)", metadata={"tags": ["solution"]}),
    )
    html, _, handout, key = render_lesson(name, ["n=41", "word=007"], tmp_path / "out", True)
    page = BeautifulSoup(html.read_bytes(), "html.parser")
    assert {"007", "41"} <= {cell.text for cell in page.select("td, th")}
    assert [len(page.select(part)) for part in ("img.plot", "form", "details")] == [1, 1, 1]
    assert page.select("math mfrac")
    assert all(text in pdf_text(handout) for text in ("costs $5", "from_pandas", "007", "Exercise"))
    assert ["Answer:" in pdf_text(path) for path in (handout, key)] == [False, True]


@pytest.mark.parametrize(
    ("assignment", "message"), [("m=1", "The parameters are n and word"), ("n=lots", "a number")]
)
def test_a_teachers_parameters_are_checked_too(tmp_path, assignment, message):
    with pytest.raises(InputError, match=message):
        render_lesson(own_notebook(tmp_path), [assignment], tmp_path / "out", False)


def test_a_teachers_notebook_is_never_replaced(tmp_path):
    with pytest.raises(InputError, match=r"would replace mine\.ipynb"):
        render_lesson(own_notebook(tmp_path), [], tmp_path, False)


def test_a_failed_run_is_kept_and_its_cell_is_named(tmp_path):
    name = own_notebook(tmp_path, new_code_cell("n / 0"))
    with pytest.raises(RunError, match=r'cell 2 \("n / 0"\) with ZeroDivisionError'):
        render_lesson(name, [], tmp_path / "out", False)
    [kept] = (tmp_path / "out").iterdir()
    assert "ZeroDivisionError" in kept.read_text("utf-8")
