"""A second build must not leave a teacher with the wrong key."""

from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from pypdf import PdfReader

from rocteach.errors import InputError
from rocteach.teaching import syllabus
from rocteach.teaching.course import build_course
from rocteach.teaching.editions import blanked
from rocteach.teaching.one_lesson import render_lesson

RELEASED_ANSWERS = Path(__file__).parents[1] / "released" / "frozen" / "marked" / "answers.csv"


@pytest.fixture
def build(tmp_path, monkeypatch):
    """Build the first lesson for one student, and return the rows of answers.csv."""
    monkeypatch.setattr(syllabus, "SYLLABUS", syllabus.SYLLABUS[:1])
    (tmp_path / "roster.csv").write_text("name\nStudent 1\n")

    def answers(**options):
        build_course(tmp_path, False, tmp_path / "roster.csv", 1, **options)
        return (tmp_path / "teacher" / "answers.csv").read_bytes().splitlines()

    return answers


def test_a_new_class_gets_a_secret_and_keeps_its_numbers(tmp_path, build):
    first, secret = build(), tmp_path / "teacher" / "secret.txt"
    assert first != RELEASED_ANSWERS.read_bytes().splitlines()[:5]
    assert build() == first
    assert not list(tmp_path.glob("teacher/*earlier*"))
    holding = [
        p for p in tmp_path.rglob("*.*") if p.is_file() and secret.read_bytes() in p.read_bytes()
    ]
    assert holding == [secret]
    secret.unlink()
    with pytest.raises(InputError, match="Restore it, or add --new-numbers"):
        build()


def test_a_released_class_keeps_its_numbers_until_new_ones_are_asked_for(tmp_path, build, capsys):
    (tmp_path / "teacher").mkdir()
    (tmp_path / "teacher" / "answers.csv").write_bytes(old := RELEASED_ANSWERS.read_bytes())
    assert build() == build() == old.splitlines()[:5]
    [kept] = tmp_path.glob("teacher/answers-earlier-*.csv")  # it has rows for the other lessons
    assert kept.read_bytes() == old
    said = capsys.readouterr().err
    assert kept.name in said
    assert "--new-numbers" in said
    assert build(new_numbers=True) != old.splitlines()[:5]
    assert len(list(tmp_path.glob("teacher/answers-earlier-*.csv"))) == 2


def test_a_lessons_figures_are_saved_and_follow_its_page(tmp_path):
    *_, folder = render_lesson("4", [], tmp_path, False, figures=True)
    before = {path.name: path.read_bytes() for path in folder.iterdir()}
    assert {Path(name).suffix for name in before} == {".svg", ".pdf", ".png"}
    page = BeautifulSoup((tmp_path / "04-threshold-sweep.html").read_bytes(), "html.parser")
    assert len({name[:2] for name in before}) == len(page.select("figure:has(svg), img.plot"))
    render_lesson("4", ["dataset=iris"], tmp_path, False)
    assert (folder / min(before)).read_bytes() != before[min(before)]


def test_a_second_run_gives_the_same_bytes_and_clears_an_earlier_failure(tmp_path):
    def written():
        render_lesson("4", ["dataset=iris"], tmp_path, True, figures=True)  # it has a pyplot figure
        return {path: path.read_bytes() for path in tmp_path.rglob("*.*") if path.is_file()}

    first, run = written(), tmp_path / "04-threshold-sweep.ipynb"
    run.with_suffix(".failed.ipynb").write_bytes(first[run])
    assert [path.name for path, content in written().items() if first.get(path) != content] == []


def test_a_lessons_printed_key_follows_its_page(tmp_path):
    render_lesson("1", [], tmp_path, True)
    render_lesson("1", ["tp=41"], tmp_path, False)
    assert "tp = 41" in PdfReader(tmp_path / "01-confusion-matrix.key.pdf").pages[0].extract_text()


@pytest.mark.parametrize("mark", ["# {} solution", "<!-- {} SOLUTION -->", "### {} Solution"])
def test_a_solution_is_removed_however_it_is_marked(mark):
    assert blanked(f"Why?\n{mark.format('BEGIN')}\nBecause.\n{mark.format('END')}") == "Why?\n..."
