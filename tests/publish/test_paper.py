"""A paper's files hold the report's numbers in a journal's words, and never replace an edit."""

import csv
import io
import re
import shutil
import subprocess

import docx
import numpy as np
import pytest

import rocteach
from rocteach.errors import InputError
from rocteach.publish.paper_files import paper_files
from rocteach.publish.writing import is_ours
from rocteach.views.paper import paper

MARKERS = rocteach.dataset("simulated_markers")
OPTIONS = {"score": ["crp", "severity_grade"], "lower": "albumin"}
TARGETS = {"min_sensitivity": 0.9, "min_specificity": 0.9}
NAMES = ["=1+1", "@SUM(A1)", r"\input{x} 5% a_b & $c$ #1 ~^", "[IL-1β] <w:p/>", "model", "a\x00\nb"]


def written(evaluation):
    """The Word document, its text, the LaTeX, and the CSV file's rows."""
    files = paper_files(paper(evaluation).data())
    document = docx.Document(io.BytesIO(files[".docx"]))
    rows = list(csv.reader(io.StringIO(files[".csv"].decode("utf-8-sig"))))
    text = "\n".join(paragraph.text for paragraph in document.paragraphs)
    return document, text, files[".tex"].decode(), rows


@pytest.fixture(scope="module")
def markers():
    evaluation = rocteach.evaluate(MARKERS, **OPTIONS)
    return evaluation, *written(evaluation)


@pytest.fixture(scope="module")
def awkward():
    rng, label = np.random.default_rng(0), np.arange(80) % 2
    table = {"label": label} | {name: label + rng.normal(size=80) for name in NAMES}
    options = {"min_sensitivity": 0.9, "min_specificity": 0.9, "prevalence": 0.05}
    return written(rocteach.evaluate(table, score=NAMES, **options))


def test_the_three_tables_hold_the_results(markers):
    evaluation, document, _, tex, rows = markers
    [table] = document.tables
    assert [[cell.text.replace("\n", " ") for cell in row.cells] for row in table.rows] == rows
    for model, row in zip(evaluation.models, rows[1:], strict=True):
        point = model.operating_point
        rates = (point.tpr, point.tnr, point.precision, point.npv)
        estimates = [(model.auc, 1), *((rate, 100) for rate in rates)]
        estimates += [(point.lr_positive, 1), (point.lr_negative, 1)]
        for (estimate, scale), cell in zip(estimates, [row[1], *row[7:]], strict=True):
            ends = (estimate.value, estimate.low, estimate.high)
            for shown, value in zip(re.findall(r"[\d.]+", cell), ends, strict=True):
                assert float(shown) == round(scale * value, len(shown.partition(".")[2]))
                assert shown in tex
        assert f"{row[0]} {row[2]}" == point.description
        assert list(map(int, row[3:7])) == [point.tp, point.fn, point.fp, point.tn]


def test_it_reads_as_a_journal_would_have_it(markers):
    _, document, text, tex, _ = markers
    assert len(document.inline_shapes) == 1
    assert "Clarke-Pearson DL (1988). Comparing the areas under two" in text
    assert not re.findall(r"\bAz\b|\bC\.\d|\bmodels?\b|[Tt]hreshold|nan", text + tex)


def test_the_flow_adds_up():
    label = ["yes", "no"] * 10 + [None] * 3 + ["yes", "no"] * 4
    table = {"died": label, "crp": [None, None, *range(29, 0, -1)], "split": ["test"] * 23}
    table["split"] += ["train"] * 8
    _, text, _, _ = written(rocteach.evaluate(table, label="died", score="crp"))
    flow = text.partition("Flow of cases")[2].partition("Figure 1.")[0]
    assert re.findall(r"\d+", flow) == ["31", "8", "3", "20", "10", "10", "2", "18", "9", "9"]


def test_names_stay_text(awkward):
    document, _, tex, rows = awkward
    assert [row.cells[0].text for row in document.tables[0].rows[1:-2:2]] == NAMES[:-1]
    assert [row[0] for row in rows[1:5:2]] == ["'=1+1", "'@SUM(A1)"]
    assert r"\input" not in tex
    assert r"\textbackslash{}input\{x\} 5\% a\_b \&" in tex


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_latex_sets_the_table(awkward, tmp_path):
    (tmp_path / "table.tex").write_text(awkward[2], "utf-8")
    source = r"\documentclass{article}\begin{document}\input{table}\end{document}"
    (tmp_path / "main.tex").write_text(source)
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "main.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True)
    assert done.returncode == 0
    assert not re.findall(rb"Overfull|too large", done.stdout)


@pytest.mark.parametrize(
    ("name", "options", "rows", "words"),
    [
        ("simulated_c1_c2", {"min_sensitivity": 0.95, "min_specificity": 0.95}, 4, "neither ruled"),
        ("simulated_c1_c2", {"max_fpr": 0.1, "prevalence": 0.01}, 2, "standardised partial AUC"),
        ("hanley_mcneil_ratings", {"smooth": True}, 1, "binormal AUC was 0.911"),
        ("simulated_markers", OPTIONS | TARGETS, 6, "rule-out cut-off (negative if > 42)"),
        ("hanley_mcneil_ratings", {"min_sensitivity": 0.8, "min_specificity": 0.7}, 2, "met both"),
        ("iris_scores", {}, 3, "Hand and Till's measure was"),
        ("simulated_sites", {"by": "site"}, 3, 'hold for the groups of "site" that were studied'),
        ("simulated_sites", {"by": "site"}, 3, 'for "rural" (p < 0.001)'),
        ("simulated_sites", {"by": "site", "baseline": "model_b"}, 3, "Superiority was shown"),
        ("simulated_credit", {}, 1, "calibration slope was"),
    ],
)
def test_other_analyses_reach_the_paper(name, options, rows, words):
    section = paper(rocteach.evaluate(rocteach.dataset(name), **options))
    assert len(section.parts[-1].rows) == rows
    assert words in " ".join(str(section).split())


def test_a_rerun_renews_the_files_but_never_an_edited_one(tmp_path):
    [report] = rocteach.report(MARKERS, tmp_path, paper=True, **OPTIONS)
    word, tex, sheet = (report.paper.with_suffix(suffix) for suffix in (".docx", ".tex", ".csv"))
    assert word.name == "simulated_markers.paper.docx"
    assert "paper(" not in report.notebook.read_text("utf-8")
    document = docx.Document(word)
    document.add_paragraph("Our discussion.")
    document.save(word)
    edited = word.read_bytes()
    with pytest.raises(InputError, match="edited since"):
        rocteach.report(MARKERS, tmp_path, paper=True, **OPTIONS)
    rocteach.report(MARKERS, tmp_path, score="crp")
    assert word.read_bytes() == edited
    for path in (sheet, tex):
        assert is_ours(path)
        assert b"albumin" not in path.read_bytes()
        path.write_bytes(path.read_bytes().replace(b"crp", b"CRP"))
        assert not is_ours(path)
