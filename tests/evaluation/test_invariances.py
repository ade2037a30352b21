"""What must make no difference to an evaluation."""

import duckdb
import numpy as np
import pandas as pd
import pytest
from pytest import approx

import rocteach
from rocteach.evaluation import threads

EVERYTHING = {"by": "site", "fold": "part", "max_fpr": 0.2, "prevalence": 0.1}
SAMPLINGS = [{}, {"weight": "w"}, {"cluster": "patient"}, {"weight": "w", "cluster": "patient"}]
RULES = [{}, {"min_specificity": 0.9}, {"min_sensitivity": 0.8}, {"cost_ratio": 3}]


def take(data, rows):
    return {name: column[rows] for name, column in data.items()}


def close(leaves):
    return {k: approx(v, rel=1e-9) if isinstance(v, float) else v for k, v in leaves.items()}


def shuffled(data):
    return take(data, np.random.default_rng(1).permutation(len(data["label"])))


@pytest.mark.parametrize("sampling", SAMPLINGS, ids=str)
@pytest.mark.parametrize("more", [{}, {"count": "times"}, {"score": "a"}], ids=str)
def test_row_order(run, table, sampling, more):
    data, options = table(), EVERYTHING | sampling | more
    data["b"][:7] = np.nan
    assert run(data, **options).to_json() == run(shuffled(data), **options).to_json()


@pytest.mark.parametrize("sampling", SAMPLINGS, ids=str)
def test_row_order_with_several_classes(run, three_classes, sampling):
    data, options = three_classes(), {"by": "site", **sampling}
    assert run(data, **options).to_json() == run(shuffled(data), **options).to_json()


def test_row_order_with_huge_integers(run, table):
    data = table()
    data |= {name: 2**62 + (100 * data[name]).astype(int) for name in "ab"}
    assert run(data).to_json() == run(shuffled(data)).to_json()


def test_the_number_of_threads(run, table, monkeypatch):
    data, results = table(101_000), []
    for cores in (1, 4):
        monkeypatch.setattr(threads, "process_cpu_count", lambda cores=cores: cores)
        results.append(run(data, weight="w").to_json())
    assert results[0] == results[1]


@pytest.mark.parametrize("sampling", [*SAMPLINGS, {"cluster": "row"}], ids=str)
@pytest.mark.parametrize("rule", RULES[:2], ids=str)
def test_counts_equal_repeated_rows(run, table, leaves, sampling, rule):
    data, options = table() | {"row": np.arange(120)}, EVERYTHING | sampling | rule
    data["times"][:5] = 0
    counted = run(data, count="times", **options)
    repeated = run(take(data, np.arange(120).repeat(data["times"])), **options)
    assert leaves(counted, ["rows"]) == close(leaves(repeated, ["rows"]))
    assert (counted.answer, counted.findings) == (repeated.answer, repeated.findings)
    assert counted.data.class_sizes == repeated.data.class_sizes


@pytest.mark.parametrize("sampling", SAMPLINGS, ids=str)
def test_counts_equal_repeated_rows_with_several_classes(run, three_classes, leaves, sampling):
    data, options = three_classes(), {"by": "site", **sampling}
    counted = run(data, count="times", **options)
    repeated = run(take(data, np.arange(120).repeat(data["times"])), **options)
    assert leaves(counted, ["rows"]) == close(leaves(repeated, ["rows"]))


@pytest.mark.parametrize("sampling", [{"weight": "same"}, {"cluster": "row"}], ids=str)
@pytest.mark.parametrize("rule", RULES, ids=str)
def test_equal_weights_and_single_clusters_equal_none(run, table, leaves, sampling, rule):
    data = table() | {"same": np.full(120, 0.3), "row": np.arange(120)}
    skip = ["tp", "fn", "fp", "tn", "lr_positive", "lr_negative", "at_prevalence"]
    skip += ["band", "observed"]  # these intervals are given for plain rows only
    plain, sampled = (run(data, **EVERYTHING | rule | more) for more in ({}, sampling))
    assert leaves(sampled, skip) == close(leaves(plain, skip))


@pytest.mark.parametrize("scale", [1e-9, 1e12])
def test_the_scale_of_the_weights(run, table, leaves, scale):
    data, skip = table(), ["tp", "fn", "fp", "tn"]
    one, other = (run(data | {"w": data["w"] * k}, weight="w", by="site") for k in (1, scale))
    assert leaves(other, skip) == close(leaves(one, skip))


@pytest.mark.parametrize("rule", RULES, ids=str)
def test_rising_transforms_and_lower(run, table, leaves, rule):
    data, skip = table(), ["threshold", "description", "brier", "calibration"]
    plain = run(data, **EVERYTHING | rule)
    raised = run(data | {"a": np.exp(9 * data["a"])}, **EVERYTHING | rule)
    turned = run(data | {"a": -data["a"]}, lower="a", **EVERYTHING | rule)
    for other in (raised, turned):
        assert leaves(other, skip) == close(leaves(plain, skip))
    assert turned.models[0].operating_point.threshold == -plain.models[0].operating_point.threshold


def test_arrays_and_tables_agree(run, table):
    data = table()
    found = run(data, weight="w")
    direct = rocteach.compare(data["label"], {k: data[k] for k in "ab"}, weights=data["w"])
    assert vars(found.models[0].auc) == approx(vars(direct.curves["a"].interval()))
    assert found.comparisons[0].p == approx(direct.pairs[0].p)


def test_duckdbs_counts_give_the_raw_rows_results(table, leaves, tmp_path):
    data = table(3000)
    predictions = pd.DataFrame({"label": data["label"], "score": data["a"]})
    query = "SELECT label, score, COUNT(*) AS n FROM predictions GROUP BY label, score"
    with duckdb.connect() as database:
        database.register("predictions", predictions)
        database.sql(query).write_csv(str(tmp_path / "counts.csv"))
    raw = rocteach.evaluate(predictions)
    counted = rocteach.evaluate(tmp_path / "counts.csv", count="n")
    assert counted.data.rows < 250
    assert leaves(counted, ["rows"]) == leaves(raw, ["rows"])
    for part in ("thresholds", "fpr", "tpr"):
        np.testing.assert_array_equal(*(getattr(e.models[0].curve, part) for e in (raw, counted)))


@pytest.mark.parametrize("sampling", SAMPLINGS[:2], ids=str)
def test_ten_billion_cases(run, table, sampling):
    data, options = table(), EVERYTHING | sampling | {"count": "times"}
    small, large = (
        run(data | {"times": data["times"] * k}, **options) for k in (4 * 10**3, 4 * 10**7)
    )
    assert sum(large.data.class_sizes.values()) > 10**10
    for few, many in zip(small.models, large.models, strict=True):
        assert (many.auc.value, many.brier) == approx((few.auc.value, few.brier))
        assert many.auc.se == approx(few.auc.se / 100, rel=1e-4)
        point = many.operating_point
        assert point.threshold == few.operating_point.threshold
        assert point.out_of_sample.tpr == approx(point.tpr.value, abs=1e-3)
    assert large.comparisons[0].z == approx(100 * small.comparisons[0].z, rel=1e-4)
