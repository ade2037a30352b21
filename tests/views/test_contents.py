"""Each table cell and each drawn line holds the number that its heading or axis says."""

import csv
from dataclasses import replace

import numpy as np
import pytest
from matplotlib.axes import Axes
from pytest import approx

import rocteach
from rocteach.evaluation.results import Finding
from rocteach.views import report
from rocteach.views.equations import matrix_table, worked
from rocteach.views.explorer import explorer
from rocteach.wording import p_value

# At a threshold of 0.5: a = 40, b = 10, c = 30 and d = 270.
COUNTED = {
    "label": [1, 1, 1, 0, 0, 0],
    "risk": [0.9, 0.5, 0.1, 0.9, 0.5, 0.1],
    "n": [30, 10, 10, 9, 21, 270],
}
FPR, TPR = [0, 0.03, 0.1, 1], [0, 0.6, 0.8, 1]


@pytest.fixture(scope="module")
def counted():
    return rocteach.evaluate(COUNTED, score="risk", count="n")


@pytest.fixture(scope="module")
def sites():
    return rocteach.evaluate(rocteach.dataset("simulated_sites"), by="site", min_specificity=0.95)


@pytest.fixture
def lines(monkeypatch):
    """Draws a section, and returns the (x, y) points of each line in its figures."""
    drawn, plot = [], Axes.plot

    def recording(*arguments, **style):
        made = plot(*arguments, **style)
        drawn.extend(line.get_xydata().T.round(9).tolist() for line in made)
        return made

    monkeypatch.setattr(Axes, "plot", recording)
    return lambda section, evaluation: section(evaluation) and drawn


def tables(section):
    return [block for block in section.data() if block["kind"] == "table"]


def test_the_first_line_counts_each_class(counted):
    assert "50 positive cases (label = 1) and 300 negative" in str(report.answer(counted))


def test_the_matrix_and_the_worked_equations(counted):
    matrix = counted.models[0].operating_point.matrix
    assert matrix_table(matrix).rows == [
        ["Truly positive", "a = 40", "b = 10", "50"],
        ["Truly negative", "c = 30", "d = 270", "300"],
    ]
    assert worked(matrix, "precision").latex == r"\dfrac{a}{a+c} = \dfrac{40}{40+30}"
    assert worked(matrix, "tnr").latex == r"\dfrac{d}{c+d} = \dfrac{270}{30+270}"


def test_each_rate_stands_above_its_own_out_of_sample_rate(sites):
    row, below, *_ = tables(report.thresholds(sites))[0]["rows"]
    point = sites.ranked[0].operating_point
    assert (row[1], below[1]) == ("Apparent", "Out of sample")
    rates = point.tpr.value, point.out_of_sample.tpr, point.tnr.value, point.out_of_sample.tnr
    shown = [cell["value"] for cell in (row[2], below[2], row[3], below[3])]
    assert list(map(float, shown)) == approx(rates, abs=5e-4)


def test_an_asterisk_marks_just_the_area_or_rate_at_fault(sites):
    marked = {
        (row[0], heading)
        for table in tables(report.groups(sites))
        for row in table["rows"]
        for heading, cell in zip(table["header"], row, strict=True)
        if isinstance(cell, dict) and cell["mark"] == " *"
    }
    assert marked == {
        *(("rural", heading) for heading in ("Az (AUC)", "Sensitivity")),
        *(("coastal", heading) for heading in ("Sensitivity", "Specificity")),
    }


def test_plain_and_adjusted_p_values_keep_their_columns():
    rng, label = np.random.default_rng(0), np.arange(80) % 2
    scores = {name: rng.normal(size=80) + label for name in "abc"}
    found = rocteach.evaluate({"label": label, **scores}, score=list(scores))
    expected = [[p_value(pair.p), p_value(pair.p_adjusted)] for pair in found.comparisons]
    shown = {frozenset(row[:2]): row[-2:] for row in tables(report.comparison(found))[0]["rows"]}
    assert [shown[frozenset((pair.a, pair.b))] for pair in found.comparisons] == expected
    assert any(plain != adjusted for plain, adjusted in expected)


def test_each_fold_keeps_its_models_area_and_cases_where_a_model_skips_rows():
    rng, label, fold = np.random.default_rng(0), np.arange(120) % 2, np.arange(120) // 40
    a, b = rng.normal(2 * label), np.where(np.arange(120) < 10, np.nan, rng.normal(label))
    data = {"label": label, "a": a, "b": b, "fold": fold}
    found = rocteach.evaluate(data, score=["a", "b"], fold="fold")
    [table] = tables(report.folds(found))
    first = dict(zip(table["header"], table["rows"][0], strict=True))
    assert (first["Cases of a"], first["Cases of b"]) == ("40", "30")
    for name, rows in (("a", slice(40)), ("b", slice(10, 40))):
        area = rocteach.auc(label[rows], data[name][rows])
        assert float(first[f"Az of {name}"]["value"]) == approx(area, abs=5e-4)
    assert "Cases of b" in str(found)


def test_the_curve_and_its_dot(counted, lines):
    drawn = lines(report.curves, counted)
    assert [FPR, TPR] in drawn and [[0.1], [0.8]] in drawn


def test_calibration_has_the_score_across_and_the_outcome_up(lines):
    data = COUNTED | {"n": [20, 10, 3, 10, 20, 27]}
    drawn = lines(report.beyond_ranking, rocteach.evaluate(data, score="risk", count="n"))
    assert np.round([[0.1, 0.5, 0.9], [0.1, 1 / 3, 2 / 3]], 9).tolist() in drawn


def test_the_saved_points(counted):
    rows = list(csv.DictReader(report.files(counted, True).data()[1]["text"].splitlines()))
    assert [[float(row[rate]) for row in rows] for rate in ("fpr", "tpr")] == [FPR, TPR]
    assert [row["threshold"] for row in rows] == ["", "0.9", "0.5", "0.1"]


def test_the_explorer_places_each_point_from_the_top_left(counted):
    squares = [frame["panels"][1] for frame in explorer(counted.models[0].curve).printed]
    places = [square.partition('class="dot" transform="translate(')[2] for square in squares]
    assert [place.partition(")")[0] for place in places] == ["3,40", "10,20", "100,0"]


@pytest.mark.parametrize("code", ["training-rows", "from-another-version"])
def test_a_finding_with_no_lead_of_its_own_is_still_shown(counted, code):
    saved = replace(counted, findings=(Finding(code, "Saved with the data."),))
    assert "Saved with the data." in str(report.answer(saved))
