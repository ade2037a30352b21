"""Each edition of a tiny lesson, made with no kernel."""

import csv

import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from rocteach.publish.preprocessors import preprocessed
from rocteach.teaching.editions import HANDOUT, KEY, SITE, STUDENT
from rocteach.teaching.exercise import Exercise, exercise_for
from rocteach.teaching.lesson_module import module_of
from rocteach.teaching.marking.copies import marking_files
from rocteach.teaching.page_files import page_file
from rocteach.teaching.solution import solution
from rocteach.teaching.syllabus import bundled_lessons
from rocteach.views.blocks import MIME

HALF = Exercise("half", "What is half of 14?", 7, "Divide.", {"You doubled it.": 28}, places=0)


def page_text(edition, tmp_path, *cells):
    notebook = preprocessed(new_notebook(cells=list(cells)), edition)
    html = page_file(notebook, tmp_path / "page.html", "")
    return " ".join(BeautifulSoup(html, "html.parser").main.get_text().split())


def solved_function():
    code = "def half(n):\n    # BEGIN SOLUTION\n    return n / 2\n    # END SOLUTION\n"
    worked = new_output("display_data", {MIME: {"blocks": solution(HALF, "1").data()}})
    return [
        new_code_cell(code + "lesson.check(1, half)"),
        new_code_cell("lesson.solution(1)", outputs=[worked], metadata={"tags": ["solution"]}),
    ]


@pytest.mark.parametrize(
    ("edition", "text"),
    [
        (HANDOUT, ""),
        (
            SITE,
            " Your answer Check Worked solution to exercise 1 {worked} Clear this lesson's work",
        ),
        (KEY, " {worked} {slips} 28: You doubled it."),
    ],
)
def test_what_each_page_shows_of_a_solved_function(tmp_path, edition, text):
    worked = "Answer: 7. Divide. def half(n): return n / 2"
    slips = "The usual wrong answers, and what the check says to each:"
    expected = "def half(n): return ..." + text.format(worked=worked, slips=slips)
    assert page_text(edition, tmp_path, *solved_function()) == expected


def test_a_handout_hides_what_a_solution_printed(tmp_path):
    code = "# BEGIN SOLUTION\nx = 42\n# END SOLUTION\nprint(x)"
    cell = new_code_cell(code, outputs=[new_output("stream", text="42")])
    assert page_text(HANDOUT, tmp_path, cell) == "x = ... print(x)"


def test_a_solution_tag_counts_in_any_case(tmp_path):
    cells = [new_markdown_cell("Why?"), new_markdown_cell("So.", metadata={"tags": ["Solution"]})]
    assert page_text(HANDOUT, tmp_path, *cells) == "Why?"
    assert len(preprocessed(new_notebook(cells=cells), STUDENT).cells) == 1


def test_the_key_quotes_the_option_that_is_right(tmp_path):
    [lesson], answers = bundled_lessons()[:1], tmp_path / "teacher" / "answers.csv"
    files = marking_files([lesson], ["Student 1"], tmp_path, "", False)
    *_, row = csv.DictReader(files[answers].decode("utf-8-sig").splitlines())
    question = exercise_for(module_of(lesson.name).exercises[-1], 0, "Student 1").asked("1.4")
    assert f"\n{row['answer']}. {row['chosen_option']}\n" in question
