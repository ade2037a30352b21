"""A report for each model, the user's own text, edited notebooks, and the folder's index."""

import json
import shutil
from pathlib import Path

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_markdown_cell
from pypdf import PdfReader

import rocteach
from rocteach import InputError
from rocteach.cli import run
from rocteach.options import FILE_OPTIONS, Options
from rocteach.publish.datasets import Dataset, find_datasets, named_after_models
from rocteach.publish.own_notebook import saved_parameters
from rocteach.publish.parameter_cell import tagged

RELEASED = Path(__file__).parents[1] / "released" / "frozen" / "reports"
TABLE = "label,a,b,site\n0,0.2,0.1,x\n1,0.6,0.7,x\n0,0.65,0.3,y\n1,0.9,0.8,y\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("t.csv").write_text(TABLE)


def page(path):
    return BeautifulSoup(Path(path).read_bytes(), "html.parser")


def listed():
    return [head.a.text for head in page("reports/index.html").select("tbody th")]


def edit(path, old, new):
    notebook = nbformat.read(path, 4)
    [cell] = tagged(notebook, "parameters")
    assert old in cell.source
    cell.source = cell.source.replace(old, new)
    notebook.cells.append(new_markdown_cell("## Sign-off"))
    nbformat.write(notebook, path)


def test_a_second_run_for_another_model_keeps_the_first():
    [first] = rocteach.report("t.csv", score="a", each_model=True)
    before = first.html.read_bytes()
    [second] = rocteach.report("t.csv", score="b", each_model=True)
    assert (first.html.name, second.html.name) == ("t.a.report.html", "t.b.report.html")
    assert first.html.read_bytes() == before
    assert listed() == ["t.a", "t.b"]


def test_replacing_another_models_report_is_announced_and_the_index_gives_verdicts(capsys):
    rocteach.report("t.csv", score="a")
    rocteach.report("t.csv", score="b")
    assert 'replaces the report on "a"' in capsys.readouterr().err
    rocteach.report("t.csv", baseline="a", margin=0.01, each_model=True)
    rows = [" ".join(row.text.split()) for row in page("reports/index.html").select("tbody tr")]
    assert "Not passed: difference 0.250 (" in rows[0] and rows[0].endswith("margin 0.01")
    assert rows[1].startswith("a (baseline)")
    assert "different cases" not in page("reports/index.html").text


def test_each_model_of_a_table_in_memory_gets_its_own_numbers_and_data():
    table = {"label": [0, 1, 0, 1] * 2, "id": [1, 2, 3, 4] * 2, "model": [*"aaaabbbb"]}
    table["score"] = [0.2, 0.6, 0.65, 0.9, 0.1, 0.7, 0.3, 0.8]
    reports = rocteach.report(table, each_model=True, title="Trial", jobs=1)
    assert [[m["auc"]["value"] for m in r.results["models"]] for r in reports] == [[0.75], [1]]
    assert [page(r.html).h1.text for r in reports] == ["Trial: a", "Trial: b"]
    assert all(saved_parameters(r.notebook, Path()).data.is_file() for r in reports)


def test_any_models_names_give_safe_and_distinct_files(tmp_path):
    models = ["a", "A", "a b", "a/b", "a-b", "../x", "", ".", "模型", "w" * 300, "w" * 301, "b.c"]
    parts = [Dataset("t", Path("t.csv"), Options(only=model)) for model in models]
    parts.append(Dataset("t.b", Path("t.b.csv"), Options(only="c")))
    names = [part.name for part in named_after_models(parts, tmp_path)]
    assert len({name.casefold() for name in names}) == len(parts)
    assert all(Path(name).name == name and len(name.encode()) < 50 for name in names)
    assert "t.模型" in names
    assert named_after_models(parts[3:4], tmp_path)[0].name == names[3]
    Path("t.a.report.json").touch()
    assert named_after_models(parts[1:2], tmp_path)[0].name == names[1]


def test_about_reaches_page_and_paper_as_markdown_and_never_as_html(capsys):
    Path("card.md").write_text(
        "# Use\n\n**Screening** only <b onclick=x()>here</b>. <!-- private -->\n\n"
        "<script>x()</script>\n\n[link](javascript:x()) #read('t.csv')\n\n## Owner\n\n- Risk team"
        f"\n\n![plan](absent.png) ![unreadable]({'x' * 300}.png)"
    )
    [report] = rocteach.report("t.csv", pdf=True, about="card.md")
    html = page(report.html).main
    paper = " ".join(sheet.extract_text() for sheet in PdfReader(report.pdf).pages)
    for text in (html.text, paper):
        assert all(words in text for words in ("<script>x()</script>", "<b onclick", "Risk team"))
        assert "private" not in text
    assert '"absent.png" is not a picture' in capsys.readouterr().err
    assert html.strong.text == "Screening"
    assert (len(html.select("h1")), html.select("[onclick], [href^=javascript]")) == (1, [])
    assert html.find("h2", string="Use") and html.find("h3", string="Owner")
    Path("card.md").write_text("Version 2")
    rocteach.report(notebook=report.notebook, about="card.md")
    assert "Version 2" in report.html.read_text("utf-8")
    assert "Risk team" not in report.html.read_text("utf-8")


def test_a_notebook_keeps_its_own_parameters_and_renders_in_place(tmp_path, monkeypatch):
    [first] = rocteach.report("t.csv", "out", title="Mine", by="site", min_specificity=0.9)
    assert tagged(nbformat.read(first.notebook, 4), "injected-parameters") == []
    edit(first.notebook, "0.9", "0.4")
    monkeypatch.chdir(tmp_path.parent)
    notebook = tmp_path / first.notebook
    [again] = rocteach.report(notebook=notebook)
    assert again.notebook == notebook
    assert again.results["options"] == {"by": "site", "min_specificity": 0.4}
    assert (page(again.html).h1.text, page(again.html).select("h2")[-1].text) == (
        "Mine",
        "Sign-off",
    )
    [changed] = rocteach.report(notebook=notebook, threshold=0.5)
    assert changed.results["options"] == {"by": "site", "threshold": 0.5}
    with pytest.raises(InputError, match="edited since"):  # rendering did not make it ours again
        rocteach.report(tmp_path / "t.csv", notebook.parent)


def test_a_released_notebook_keeps_its_options_and_loses_its_second_cell():
    shutil.copytree(rocteach.dataset("iris").parent, "datasets")
    Path("reports").mkdir()
    notebook = shutil.copy(RELEASED / "simulated_sites.report.ipynb", "reports")
    [report] = rocteach.report(notebook=notebook)
    assert report.results["options"] == {"by": "site", "min_specificity": 0.95}
    cells = nbformat.read(notebook, 4).cells
    assert ["simulated_sites.csv" in cell.source for cell in cells].count(True) == 1


def test_a_second_cell_is_for_its_own_file_only(capsys):
    notebook = RELEASED / "simulated_sites.report.ipynb"
    assert saved_parameters(notebook, Path(), ["moved/simulated_sites.csv"]).options["by"] == "site"
    assert saved_parameters(notebook, Path(), "t.csv").options == {}
    assert "is not used" in capsys.readouterr().err


def write_notebook(path, code):
    cell = {"cell_type": "code", "metadata": {"tags": ["parameters"]}, "source": code}
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps({"cells": [cell]}))
    return path


@pytest.mark.parametrize("option", FILE_OPTIONS)
def test_every_option_that_names_a_file_is_treated_alike(option):
    Path("other.csv").write_text(TABLE)
    notebook = write_notebook(Path("out/x.ipynb"), f"options = dict({option}='../other.csv')")
    options = Options.of(saved_parameters(notebook, Path()).options)
    assert Path(options.files()[option]).samefile("other.csv")
    assert [found.name for found in find_datasets(".", options, None, Path(), None)] == ["t"]
    with pytest.raises(InputError, match="must be a file"):
        rocteach.report("t.csv", **{option: "/dev/stdin"})


@pytest.mark.parametrize("code", ["options = mine()", "data = 3", "title = 'a' + b"])
def test_a_parameter_that_cannot_be_read_is_not_dropped(code):
    with pytest.raises(InputError, match="not a plain value"):
        rocteach.report("t.csv", notebook=write_notebook(Path("x.ipynb"), code))


def test_the_index_follows_the_folder(capsys):
    Path("reports").mkdir()
    shutil.copy(RELEASED / "iris_scores.report.json", "reports")
    Path("reports/iris_scores.report.html").touch()
    Path("reports/mine.report.json").write_text("[]")
    for name in ("bad", "worse"):
        Path(f"{name}.csv").write_text("label,score\n")
    assert run(["report", "t.csv", "bad.csv", "worse.csv", "--title", "Runs --> all"]) == 2
    assert listed() == ["iris_scores", "t"]
    Path("bad.csv").write_text(TABLE)
    assert [run(["report", name]) for name in ("bad.csv", "typo.csv")] == [0, 2]
    index = page("reports/index.html")
    assert listed() == ["bad", "iris_scores", "t"]
    assert [warning.b.text for warning in index.select(".warning")] == ["No report for worse:"]
    assert index.h1.text == "Runs --> all"
    assert ["macro mean" in row.text for row in index.select("tbody tr")].count(True) == 1
    assert [row.bdi.text for row in index.select("tbody tr")[-2:]] == ["b", "a"]
