"""What a report holds, in each format."""

import csv
import json
import re
import shutil
import subprocess
import sys
from contextlib import suppress

import nbformat
import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from PIL import Image
from pypdf import PdfReader

import rocteach
from rocteach.resources import EXAMPLES, NOTEBOOKS


def soup(report):
    return BeautifulSoup(report.html.read_text(encoding="utf-8"), "html.parser")


def pdf_text(report):
    return "\n".join(page.extract_text() for page in PdfReader(report.pdf).pages)


@pytest.mark.parametrize("name", EXAMPLES)
def test_each_example_is_one_run_in_four_formats(examples, name):
    report = examples[name]
    results = rocteach.evaluate(rocteach.dataset(name), **EXAMPLES[name][1])
    assert json.loads(report.json.read_text()) == results.to_dict()
    nbformat.validate(nbformat.read(report.notebook, as_version=4))
    page, paper = soup(report), pdf_text(report)
    for model in results.models:
        assert f"{model.auc.value:.3f}" in page.main.get_text()
        assert f"{model.auc.value:.3f}" in paper
    for text in (page.main.get_text(), paper):
        assert results.data.sha256 in text
        assert all(f"C.{number}" in text for number in range(2, 8))
        assert not re.search(r"import rocteach|In \[|\\dfrac|\bnan\b", text)
    assert report.html.stat().st_size < 600_000
    assert not page.select("[src], link[href]:not([href^='data:'])")
    ids = [tag["id"] for tag in page.select("[id]")]
    assert len(ids) == len(set(ids))
    for word in ("Figure", "Table"):
        numbers = [int(n) for n in re.findall(rf"{word} (\d+)\.", page.main.get_text())]
        assert numbers == list(range(1, len(numbers) + 1)) != []
    assert not any(page.images for page in PdfReader(report.pdf).pages)  # all figures are vectors


def test_the_notebook_keeps_every_call_and_only_the_notes_that_apply(examples):
    cells = nbformat.read(examples["hanley_mcneil_ratings"].notebook, as_version=4).cells
    assert sum(cell.source.startswith("report.") for cell in cells) == 12
    ids = {cell.id for cell in cells}
    assert {"about-curves", "about-groups", "about-folds", "about-classes"} & ids == {
        "about-curves"
    }
    assert "numbers[" not in soup(examples["hanley_mcneil_ratings"]).main.get_text()


def test_each_place_that_the_notebook_points_to_exists(examples):
    pointed_to = set()
    for report in examples.values():
        cells = nbformat.read(report.notebook, as_version=4).cells
        for place in re.findall(r"`(numbers\[.*?)`", " ".join(cell.source for cell in cells)):
            with suppress(KeyError):  # a Brier score, for one, needs probabilities
                eval(place, {"numbers": report.results})
                pointed_to.add(place)
    stored = " ".join(cell.source for cell in nbformat.read(NOTEBOOKS / "report.ipynb", 4).cells)
    assert pointed_to == set(re.findall(r"`(numbers\[.*?)`", stored)) != set()


def test_the_equations_are_worked_with_the_datasets_own_counts(examples):
    formulas = [math.get_text() for math in soup(examples["hanley_mcneil_ratings"]).select("math")]
    assert "a / (a+c)=44 / (44+13)" in formulas  # C.7, as it reads when Jupyter strips its tags
    assert "a / (a+b)=44 / (44+7)" in formulas  # C.3


def test_the_first_page_names_both_sites_in_trouble(examples):
    first = " ".join(PdfReader(examples["simulated_sites"].pdf).pages[0].extract_text().split())
    assert "model_a ranks cases better than every other model overall" in first
    assert 'model_a does worse where "site" is "rural"' in first
    assert 'misses the target of 95% specificity where "site" is "coastal"' in first


def test_the_example_fills_at_most_seven_pages_and_works_the_equations_once(examples):
    pages = PdfReader(examples["simulated_sites"].pdf).pages
    assert len(pages) <= 7
    assert all(words in pages[0].extract_text() for words in ("Figure 1.", "Precision (PPV)"))
    for page in pages[:-1]:
        heights = []
        page.extract_text(
            visitor_text=lambda text, cm, tm, *_, found=heights: (
                text.strip() and found.append(cm[5] + cm[3] * tm[5])
            )
        )
        assert max(np.diff(sorted(heights))) < 0.25 * page.mediabox.height
    assert len(soup(examples["simulated_sites"]).select("table.worked")) == 1


def test_the_index_links_to_every_report(examples):
    folder = examples["iris_scores"].html.parent
    index = BeautifulSoup((folder / "index.html").read_text(encoding="utf-8"), "html.parser")
    links = {folder / link["href"] for link in index.select("a")}
    assert links == {path for r in examples.values() for path in (r.html, r.pdf, r.json)}


AWKWARD = [
    "<script>x()</script>",
    "$x$",
    '#let a="{a}"',
    "a*b*c",
    "=1+1",
    "_../x\\",
    "模型",
    "w" * 300,
]


@pytest.mark.parametrize("multiclass", [False, True])
def test_users_text_stays_text_and_nothing_else_leaks(tmp_path, multiclass):
    rng = np.random.default_rng(0)
    names = AWKWARD[:4] if multiclass else ["</text>no", "<b>yes"]
    table = pd.DataFrame(
        {"secret_id": [f"PATIENT-{i}" for i in range(400)], "note": "CONFIDENTIAL"}
    )
    table["<i>truth"], table["$site$"] = rng.choice(names, 400), rng.choice(AWKWARD, 400)
    columns = names if multiclass else AWKWARD
    table[columns] = rng.dirichlet(np.ones(len(columns) + (not multiclass)), 400)[:, : len(columns)]
    path = tmp_path / "in {a}" / "$x$ {a} [1] #.csv"
    path.parent.mkdir()
    table.to_csv(path, index=False)
    options = {} if multiclass else {"positive": names[1], "score": AWKWARD}
    [report] = rocteach.report(
        path,
        tmp_path / "out {0}",
        True,
        title="<u>$t$",
        figures=True,
        label="<i>truth",
        by="$site$",
        **options,
    )
    page, paper = soup(report), pdf_text(report)
    for name in [*AWKWARD[:6], "<u>$t$", "<i>truth", path.name]:
        assert name in page.main.get_text()
        assert name in paper
    assert not page.select("u, i")
    assert all("x()" not in script.get_text() for script in page.select("script"))
    for text in (str(page), paper, report.json.read_text(), report.notebook.read_text("utf-8")):
        assert not re.search(f"PATIENT|CONFIDENTIAL|{re.escape(str(tmp_path))}", text)
    points = report.html.with_suffix(".figures") / "points.csv"
    cells = {cell for row in csv.reader(points.read_text("utf-8").splitlines()) for cell in row}
    assert not any(cell.startswith("=") for cell in cells)


def test_figures_are_saved_for_a_paper(scores_file, tmp_path):
    rocteach.report(scores_file, tmp_path, figures=True)
    folder = tmp_path / "scores.report.figures"
    assert {path.suffix for path in folder.glob("roc.*")} == {".svg", ".pdf", ".png"}
    with Image.open(folder / "roc.png") as image:
        assert (round(image.info["dpi"][0]), image.width) == (300, 960)
    points = pd.read_csv(folder / "points.csv")
    assert points.fpr.tolist() == [0, 0, 0.5, 0.5, 1]
    assert points.threshold.tolist()[1:] == [0.9, 0.65, 0.6, 0.2]


def test_a_team_can_restyle_and_extend_it(scores_file, tmp_path):
    (tmp_path / "style").mkdir()
    (tmp_path / "style" / "custom.css").write_text("h1 { color: teal; }")
    notebook = nbformat.read(NOTEBOOKS / "report.ipynb", as_version=4)
    notebook.cells.append(nbformat.v4.new_markdown_cell("## Sign-off\nChecked at $t_0$."))
    nbformat.write(notebook, tmp_path / "ours.ipynb")
    [report] = rocteach.report(
        scores_file, tmp_path, True, template=tmp_path / "style", notebook=tmp_path / "ours.ipynb"
    )
    assert "color: teal" in soup(report).style.get_text()
    heading, link = soup(report).select("h2")[-1], soup(report).select("nav.contents a")[-1]
    assert (heading.text, link.text, link["href"]) == ("Sign-off", "Sign-off", f"#{heading['id']}")
    assert "Sign-off" in pdf_text(report)


def test_a_report_on_data_in_memory_reruns_after_a_move(tmp_path, capsys):
    table = {"id": ["P1", "P2", "P3", "P4"], "label": [0, 1, 0, 1], "score": [0.2, 0.6, 0.65, 0.9]}
    rocteach.report(table | {"score": [0.1, 0.6, 0.5, 0.9]}, tmp_path / "out")
    rocteach.report(table, tmp_path / "out")
    [saved] = (tmp_path / "out").glob("*.parquet")
    assert saved.name in capsys.readouterr().err
    assert b"P1" not in saved.read_bytes()
    moved = shutil.move(tmp_path / "out", tmp_path / "elsewhere")
    stock = [sys.executable, "-m", "papermill", "data.report.ipynb", "again.ipynb"]
    subprocess.run(stock, cwd=moved, check=True, capture_output=True)
    assert "Az (AUC) of 0.750" in (tmp_path / "elsewhere" / "again.ipynb").read_text("utf-8")


def test_thirty_models_make_a_readable_page(tmp_path):
    rng = np.random.default_rng(1)
    label = rng.integers(2, size=3000)
    models = {
        f"model_{i}": 1 / (1 + np.exp(-label * i / 15 - rng.normal(size=3000))) for i in range(30)
    }
    [report] = rocteach.report({"label": label, **models}, tmp_path, pdf=True)
    assert len(report.results["comparisons"]) == 435
    lengths = sorted(len(table.select("tbody tr")) for table in soup(report).select("table"))
    assert lengths[-2:] == [30, 60]  # each threshold has a row out of sample too
    assert report.html.stat().st_size < 600_000
    assert len(PdfReader(report.pdf).pages) <= 12


def test_a_script_with_no_font_is_reported(scores_file, tmp_path, capsys):
    rocteach.report(scores_file, tmp_path, pdf=True, title="Unassigned \U000e0fff")
    assert "No installed font" in capsys.readouterr().err


def test_tables_in_memory_can_be_named_and_gated(tmp_path, capsys):
    table = {"label": [0, 1, 0, 1], "score": [0.2, 0.6, 0.65, 0.9]}
    [first] = rocteach.report(table, tmp_path, title="Fold 1/2", require_auc=0.7)
    [second] = rocteach.report(table, tmp_path, name="../second")
    assert {path.name for path in tmp_path.glob("*.html")} == {
        "Fold-1-2.report.html",
        "second.report.html",
    }
    assert first.unmet[0] in capsys.readouterr().err
    assert second.unmet == []
