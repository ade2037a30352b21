"""Tables say what their numbers are, whichever kinds of result share them."""

import numpy as np
import polars as pl
import pytest

import rocteach
from rocteach.views.area_tables import fold_table
from rocteach.views.rate_tables import threshold_tables
from rocteach.views.slice_tables import slice_tables


def simulated(models, rows=600):
    rng = np.random.default_rng(0)
    label = rng.integers(0, 2, rows)
    scores = {f"model_{k}": rng.normal(label * (1 + k / 4)) for k in range(models)}
    return pl.DataFrame({"id": [f"c{i}" for i in range(rows)], "label": label, **scores})


def test_an_untuned_baselines_rates_are_not_shown_as_test_rates(tmp_path):
    table = simulated(2).with_columns(split=pl.Series(["validation", "test"] * 300))
    table.filter(split="test").select("id", "label", "model_0").write_csv(tmp_path / "old.csv")
    found = rocteach.evaluate(table.drop("model_0"), baseline=tmp_path / "old.csv")
    rows = next(threshold_tables(found)).rows
    assert [(row[0].split(" ")[0], row[1]) for row in rows] == [
        ("model_1", "Tuning"),
        ("model_1", "Test"),
        ("model_0", "Apparent"),
        ("model_0", "Out of sample"),
    ]
    fresh = found.models[1].operating_point.out_of_sample
    assert [float(cell.value) for cell in rows[3][2:4]] == pytest.approx(
        [fresh.tpr, fresh.tnr], abs=5e-4
    )


def test_each_of_two_cut_offs_says_what_it_is_for():
    options = {"min_sensitivity": 0.9, "min_specificity": 0.9, "threshold": {"model_1": 0}}
    rows = next(threshold_tables(rocteach.evaluate(simulated(2), **options))).rows
    assert [row[1] for row in rows] == [
        *["Negative rules out"] * 2,
        *["Positive rules in"] * 2,
        "–",
    ]
    assert rows[-1][2] == "Test"


@pytest.mark.parametrize("lower", [[], ["model_0"]])
def test_the_zone_between_names_its_model_and_its_ends(lower):
    table = simulated(1).with_columns(-pl.col(name) for name in lower)
    found = rocteach.evaluate(table, min_sensitivity=0.95, min_specificity=0.95, lower=lower)
    out, between, into = (row[1] for row in list(threshold_tables(found))[1].rows)
    low, high = (text.split()[-1] for text in ((into, out) if lower else (out, into)))
    assert between == f"model_0 between {low} and {high}"


def test_a_rule_that_calls_nothing_keeps_its_models_name():
    found = rocteach.evaluate(simulated(2), cost_ratio=1e-9, lower=["model_0", "model_1"])
    named = {row[0] for row in next(threshold_tables(found)).rows}
    assert named == {f"model_{k} (nothing called positive)" for k in range(2)}


def test_the_folds_have_one_column_a_model_when_rows_differ():
    gaps = pl.when(pl.int_range(600) > 20).then("model_4")
    table = simulated(5).with_columns(gaps, fold=pl.int_range(600) % 3)
    assert len(fold_table(rocteach.evaluate(table)).header) == 1 + 5


def test_groups_of_any_size_have_their_rates_to_the_same_places():
    found = rocteach.evaluate(simulated(1).with_columns(site=pl.int_range(600) < 100), by="site")
    [model] = found.models
    *_, rates = slice_tables(found, model, model.slicings[0])
    assert {len(cell.value) for row in rates.rows for cell in row[2:]} == {len("0.50")}


def test_the_summary_says_when_a_model_has_no_tables():
    assert "Only 3 models" in str(rocteach.evaluate(simulated(4)))
    assert "Only 3 models" not in str(rocteach.evaluate(simulated(3)))
