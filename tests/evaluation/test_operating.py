"""The threshold, its printed rule, its rates, and the rates out of sample."""

import math
import operator

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from scipy import stats

from rocteach import roc
from rocteach.core.curve import curve_of
from rocteach.core.thresholds import with_specificity, youden
from rocteach.evaluation.calls import Calls
from rocteach.evaluation.cut_off import CutOff
from rocteach.evaluation.resampling import cross_validated
from rocteach.stats.intervals import wilson
from rocteach.stats.sample import Sample


def rule_text(curve, point):
    return str(CutOff.at(curve, point, "score"))


def out_of_sample(curve, pick, seed):
    return cross_validated(curve, pick, seed)[0]


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(st.data(), st.sampled_from([32, 64]), st.booleans())
def test_the_printed_rule_gives_its_points_counts(data, width, lower):
    values = data.draw(st.lists(st.floats(allow_nan=False, width=width), min_size=2, max_size=5))
    scores = np.array(values, f"float{width}")
    scores = np.append(scores, np.nextafter(scores[0], 0))
    curve = roc(np.arange(len(scores)) % 2, scores, lower=lower)
    for point in range(1, len(curve.tp)):
        _, sign, number = rule_text(curve, point).split()
        with np.errstate(over="ignore"):
            called = {"≥": operator.ge, "≤": operator.le}[sign](scores, float(number))
        assert called.sum() == curve.tp[point] + curve.fp[point]


def test_the_printed_rule_is_no_longer_than_it_needs_to_be():
    curve = roc([0, 0, 1, 1], [0.1, 0.567801, 0.567899, 0.912345])
    assert [rule_text(curve, point) for point in (1, 2)] == ["score ≥ 0.912", "score ≥ 0.56789"]
    assert rule_text(roc([0, 1], [2**62, 2**62 + 1]), 1) == f"score ≥ {2**62 + 1}"


@pytest.mark.parametrize(
    ("options", "rule"),
    [
        ({}, "youden"),
        ({"threshold": 0.4}, "fixed"),
        ({"min_sensitivity": 0.9}, "min-sensitivity"),
        ({"min_specificity": 0.9}, "min-specificity"),
        ({"cost_ratio": 2}, "cost"),
    ],
)
def test_counts_overall_and_in_each_group(run, table, options, rule):
    data = table()
    model = run(data, by="site", **options).models[0]
    pooled, y = model.operating_point, data["label"] == 1
    called = data["a"] >= float(pooled.description.split()[-1])
    assert (pooled.rule, pooled.out_of_sample is None) == (rule, rule == "fixed")
    assert pooled.tpr.value >= options.get("min_sensitivity", 0)
    assert pooled.tnr.value >= options.get("min_specificity", 0)
    parts = [(pooled, True), *((g.operating_point, data["site"] == g.name) for g in model.groups)]
    for point, rows in parts:
        a, b, c, d = (int(np.sum(rows & u & v)) for u in (y, ~y) for v in (called, ~called))
        assert (point.threshold, *vars(point.matrix).values()) == (pooled.threshold, a, b, c, d)
        shares = {"tpr": (a, b), "fnr": (b, a), "tnr": (d, c), "fpr": (c, d), "npv": (d, b)}
        for name, (yes, no) in (shares | {"precision": (a, c), "accuracy": (a + d, b + c)}).items():
            rate, limits = getattr(point, name), stats.binomtest(yes, yes + no).proportion_ci
            assert (rate.value, rate.low, rate.high) == approx(
                (yes / (yes + no), *limits(method="wilson"))
            )


def test_ratios_and_predictive_values(run):
    data = {"label": [1, 1, 0, 0], "a": [1, 0, 1, 0], "times": [90, 10, 20, 180]}
    point = run(data, count="times", prevalence=0.01).models[0].operating_point
    assert (point.lr_positive.value, point.lr_negative.value) == approx((9, 1 / 9))
    precision, npv = point.at_prevalence.precision, point.at_prevalence.npv
    assert (precision.value, npv.value) == approx((1 / 12, 0.891 / 0.892))
    assert precision.low / (1 - precision.low) == approx(point.lr_positive.low / 99)
    assert npv.low < npv.value < npv.high


@pytest.mark.parametrize("sampling", [{"weight": "w"}, {"cluster": "patient"}], ids=str)
def test_intervals_that_need_independent_rows_are_left_out(run, table, sampling):
    found = run(table(), prevalence=0.1, **sampling)
    point = found.models[0].operating_point
    kept = found.models[0].auc, found.comparisons[0].difference, point.tpr, point.precision
    assert all(estimate.low < estimate.value < estimate.high for estimate in kept)
    use = point.at_prevalence
    for estimate in (point.lr_positive, point.lr_negative, use.precision, use.npv):
        assert estimate.value > 0 and math.isnan(estimate.low) and math.isnan(estimate.high)


def test_a_rate_whose_few_errors_are_heavy_is_as_uncertain_as_they_are():
    found = np.arange(10_000) >= 100
    weights = np.where(found, 1.0, 10.0)
    rate = Calls(2 + found, Sample(weights=weights)).rate("tpr", 0.95)
    se = math.hypot(*(weights * (found - rate.value))) / weights.sum()
    assert (rate.high - rate.low) / 2 == approx(1.96 * se, rel=0.01)


def test_copies_within_a_cluster_do_not_narrow_a_rate():
    rows = np.arange(200).repeat(5)
    rate, alone = (
        Calls(2 + (rows < 150), Sample(clusters=rows)).rate("tpr", 0.95),
        wilson(0.75, 200),
    )
    assert alone.low - 0.002 < rate.low < alone.low


def test_a_few_large_clusters_count_as_few():
    clusters = np.arange(30).repeat([300] * 3 + [1] * 27)
    rate = Calls(np.full(927, 3), Sample(clusters=clusters)).rate("tpr", 0.95)
    assert wilson(1, 3).low < rate.low < wilson(1, 4).low


@pytest.mark.parametrize("size", [10, 30, 200])
@pytest.mark.parametrize("least", [0.8, 0.95, 0.99])
def test_falling_short_follows_the_binomial_tail(size, least):
    for errors in range(size + 1):
        calls = Calls(np.repeat([0, 1], [size - errors, errors]), Sample())
        tail = stats.binom.sf(errors - 1, size, 1 - least)
        assert tail < 0.005 if calls.falls_short("tnr", least, 0.995) else tail > 0.001


def test_leave_one_out_by_hand():
    # Only the lowest positive falls below the threshold that the other cases choose.
    curve = roc([0] * 10 + [1] * 10, range(20))
    assert vars(out_of_sample(curve, youden, 0)) == approx({"tpr": 0.9, "tnr": 1})


def test_noise_looks_useful_only_in_sample():
    rng, apparent, fresh = np.random.default_rng(0), [], []
    for seed in range(40):
        curve = roc([0, 1] * 30, rng.normal(size=60))
        point, held_out = curve.point(youden(curve)), out_of_sample(curve, youden, seed)
        apparent.append(point.tpr + point.tnr - 1)
        fresh.append(held_out.tpr + held_out.tnr - 1)
    assert np.mean(apparent) > 0.1 and abs(np.mean(fresh)) < 0.05


def test_clusters_stay_whole_across_folds():
    rows = np.arange(20).repeat(8)
    copied = curve_of(rows >= 10, rows, Sample(clusters=rows))
    assert out_of_sample(copied, youden, 0).tpr == approx(0.9)
    assert out_of_sample(roc(rows >= 10, rows), youden, 0).tpr == 1


def test_training_curves_are_level_where_only_held_out_cases_lie(table):
    data, rises = table(), []

    def rule(curve):
        rises.extend(np.diff([curve.tp, curve.fp]).ravel())
        return with_specificity(curve, 0.8)

    out_of_sample(roc(data["label"], data["a"], weights=data["w"]), rule, 0)
    assert min(rise for rise in rises if rise) > 0.05


def test_the_seed_moves_only_the_rates_out_of_sample(run, table, leaves):
    one, again, other = (run(table(), seed=seed) for seed in (1, 1, 2))
    assert leaves(one) == leaves(again) != leaves(other)
    resampled = ["out_of_sample", "unstable"]
    assert leaves(one, resampled) == leaves(other, resampled)


def test_calibration_and_net_benefit(run):
    data = {"label": [1, 0] * 3, "a": np.repeat([0.1, 0.5, 0.8], 2), "n": [5, 25, 15, 15, 27, 3]}
    model = run(data, count="n").models[0]
    bins = [(part.expected, part.observed.value) for part in model.calibration.bins]
    np.testing.assert_allclose(bins, [(0.1, 5 / 30), (0.5, 0.5), (0.8, 0.9)])
    assert model.calibration.bins[1].observed == wilson(0.5, 30)
    weighted = run(data, weight="n").models[0]
    assert all(math.isnan(part.observed.low) for part in weighted.calibration.bins)
    at = [16, 40, 72]
    assert model.net_benefit.x[at] == approx([0.2, 0.5, 0.9])
    assert model.net_benefit.y[[16, 32, 72]] * 90 == approx([42 - 18 / 4, 42 - 18 * 2 / 3, 0])
    assert model.net_benefit_of_all.y[at] * 90 == approx([47 - 43 / 4, 47 - 43, 47 - 43 * 9])
    recall, precision = model.precision_recall.x, model.precision_recall.y
    assert (recall * 47, precision) == (approx([0, 27, 42, 47]), approx([0.9, 0.9, 0.7, 47 / 90]))


@pytest.mark.parametrize("scores", [[0, 1, 0, 1], [0.1, 0.5, 0.7, 1.2], [-0.1, 0.5, 0.7, 0.9]])
def test_only_probabilities_get_a_brier_score(run, scores):
    assert run({"label": [0, 1, 1, 1], "a": scores}).models[0].brier is None
