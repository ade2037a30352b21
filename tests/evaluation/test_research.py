"""A researcher's options, from the table to the results and their sentences."""

import json

import numpy as np
import pytest
from pytest import approx
from scipy.special import expit, ndtri

import rocteach
from rocteach.cli import run as command
from rocteach.errors import InputError

MARKERS = rocteach.dataset("simulated_markers")
ROLES = {"label": "died", "score": ["crp", "albumin", "severity_grade"], "lower": "albumin"}
EVERYTHING = {"min_sensitivity": 0.9, "min_specificity": 0.9, "max_fpr": 0.2, "smooth": True}


def simulated(rows=400, slope=1.0, shift=0.0, seed=0):
    rng = np.random.default_rng(seed)
    logits = rng.normal(-0.5, 1.5, rows)
    return {
        "label": (rng.random(rows) < expit(slope * logits + shift)).astype(int),
        "a": expit(logits),
        "b": expit(logits + rng.normal(0, 2, rows)),
    }


def texts(found, code):
    return [finding.text for finding in found.findings if finding.code == code]


def test_the_rate_at_the_target_leads_and_the_models_meet_there():
    found = rocteach.evaluate(simulated(), score=["a", "b"], min_specificity=0.9, max_fpr=0.1)
    a, b = found.models
    assert found.answer[0].startswith("The sensitivity at 90% specificity is")
    assert a.at_target.value == a.operating_point.tpr.value
    assert a.at_target.low < a.operating_point.tpr.low
    rates, partial = (part.pairs[0] for part in found.contest.parts)
    assert rates.difference.value == approx(a.at_target.value - b.at_target.value)
    assert partial.difference.value == approx(
        a.partial_auc.standardised - b.partial_auc.standardised
    )
    assert a.partial_auc.low < a.partial_auc.standardised < a.partial_auc.high
    assert found.metrics()["a/at_target_low"] == a.at_target.low
    for pair in (rates, partial):
        assert (pair.p < 0.05) == (pair.difference.low > 0)


def test_counts_repeats_and_a_reversed_score_give_the_same(leaves):
    table, times = simulated(120), np.arange(120) % 3 + 1
    options = {"score": ["a", "b"], **EVERYTHING}
    repeated = rocteach.evaluate({k: v.repeat(times) for k, v in table.items()}, **options)
    counted = rocteach.evaluate(table | {"n": times}, count="n", **options)
    assert leaves(counted, ["rows"]) == approx(leaves(repeated, ["rows"]))
    turned = table | {"n": times, "a": -table["a"], "b": -table["b"]}
    lower = rocteach.evaluate(turned, count="n", lower=["a", "b"], **options)
    for other in (counted, lower):
        assert other.models[0].between == repeated.models[0].between
        assert other.models[0].binormal.a == approx(repeated.models[0].binormal.a)
        for ours, theirs in zip(other.contest.parts, repeated.contest.parts, strict=True):
            assert ours.pairs[0].p == approx(theirs.pairs[0].p)


def test_copies_in_a_cluster_do_not_narrow_the_intervals():
    table = simulated(200) | {"id": np.arange(200)}
    copies = {name: column.repeat(6) for name, column in table.items()}
    once, copied = (
        rocteach.evaluate(data, score="a", cluster="id", **EVERYTHING).models[0]
        for data in (table, copies)
    )

    def widths(model):
        found = model.at_target, model.partial_auc, model.binormal.auc, model.calibration.slope
        return [estimate.high - estimate.low for estimate in found]

    assert widths(copied) == approx(widths(once), rel=0.15)


def test_two_cut_offs_and_the_cases_between():
    table = simulated()
    found = rocteach.evaluate(table, score="a", min_sensitivity=0.95, min_specificity=0.95)
    model = found.to_dict()["models"][0]
    out, into = model["operating_points"]
    assert out == model["operating_point"]
    assert min(out["tpr"]["value"], into["tnr"]["value"]) >= 0.95
    between = table["label"][(table["a"] >= out["threshold"]) & (table["a"] < into["threshold"])]
    counts = {"positives": between.sum(), "negatives": (1 - between).sum(), "overlap": False}
    assert model["between"] == counts
    assert f"between them, {len(between)} cases" in " ".join(found.answer)
    easy = rocteach.evaluate(table, score="a", min_sensitivity=0.5, min_specificity=0.5)
    assert easy.models[0].between.overlap and "The two overlap" in " ".join(easy.answer)


def test_targets_that_no_useful_cut_off_meets():
    table = {"label": [0, 1, 0, 1, 1, 0, 1, 0], "score": [9, 8, 7, 6, 5, 4, 3, 3]}
    text = rocteach.evaluate(table, min_sensitivity=1, min_specificity=1).answer[-1]
    assert "rules any case out" in text and "rules any case in" in text and "8 cases" in text


def test_both_cut_offs_can_be_tuned_elsewhere():
    table = simulated(800) | {"split": np.repeat(["validation", "test"], 400)}
    both = {"score": "a", "min_sensitivity": 0.9, "min_specificity": 0.9}
    tuned = rocteach.evaluate(table, **both).models[0]
    alone = rocteach.evaluate({k: table[k][:400] for k in ("label", "a")}, **both).models[0]
    assert [p.threshold for p in tuned.points] == [p.threshold for p in alone.points]
    assert all(point.tuning and point.at_target for point in tuned.points)


@pytest.mark.parametrize("given", [{"crp": 50, "albumin": 35}, ["crp=50", "albumin=35"]])
def test_each_marker_can_have_its_own_threshold(given):
    found = rocteach.evaluate(MARKERS, **ROLES, threshold=given)
    points = [model.operating_point for model in found.models]
    assert [point.description for point in points[:2]] == ["crp ≥ 50", "albumin ≤ 35"]
    assert [point.rule for point in points] == ["fixed", "fixed", "youden"]
    again = rocteach.evaluate(MARKERS, **found.to_dict()["options"])
    assert again.to_dict() == found.to_dict()


def test_a_known_cut_off_can_meet_targets_for_the_other_markers():
    found = rocteach.evaluate(MARKERS, **ROLES, threshold={"crp": 50}, **EVERYTHING)
    crp, albumin, _ = found.models
    assert [point.rule for point in crp.points] == ["fixed"] and crp.at_target
    assert crp.operating_point.at_target is None
    assert [point.cut_off.cleared() for point in albumin.points] == ["albumin > 42", "albumin > 32"]
    assert "albumin > 42" in str(found)


def test_a_bare_threshold_serves_the_models_that_are_not_named():
    found = rocteach.evaluate(MARKERS, **ROLES, threshold=[3, "crp=50", "albumin=35"])
    assert [model.operating_point.threshold for model in found.models] == [50, 35, 3]


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ("cpr=5", '"crp"'),
        (["crp=5", "crp=6"], "once for each"),
        ([1, 2], "one number"),
        ("crp=high", "MODEL=NUMBER"),
    ],
)
def test_thresholds_that_make_no_sense_are_refused(given, words):
    with pytest.raises(InputError, match=words):
        rocteach.evaluate(MARKERS, **ROLES, threshold=given, only="crp")


def test_an_unstable_cut_off_is_a_finding():
    found = rocteach.evaluate(MARKERS, label="died", score=["crp", "severity_grade"])
    [text] = texts(found, "threshold-unstable")
    assert text.startswith("severity_grade") and "from ≥ 4 (" in text and "to ≥ 2 (" in text


@pytest.mark.parametrize(
    ("slope", "shift", "words"),
    [(0.4, 0, "too extreme"), (2, 0.5, "too timid"), (1, -0.8, "They predict 40% positives")],
)
def test_poor_calibration_is_a_finding(slope, shift, words):
    [text] = texts(rocteach.evaluate(simulated(3000, slope, shift), score="a"), "miscalibrated")
    assert words in text


@pytest.mark.parametrize(("rows", "slope"), [(300, 1), (100_000, 0.95)])
def test_honest_or_nearly_honest_probabilities_are_no_finding(rows, slope):
    assert not texts(rocteach.evaluate(simulated(rows, slope), score="a"), "miscalibrated")


def test_smoothing_says_when_it_cannot_be_done_or_trusted():
    table = simulated(4000)
    spread = np.random.default_rng(1).exponential(size=4000)
    # The classes are skewed in opposite directions, which no rescaling makes normal.
    scores = {"hard": table["a"] > 0.5, "odd": np.where(table["label"], 2.5 - spread, spread)}
    found = rocteach.evaluate(table | scores, score=["a", "hard", "odd"], smooth=True)
    assert [model.binormal is None for model in found.models] == [False, True, False]
    assert [text[:4] for text in texts(found, "binormal-degenerate")] == ["hard"]
    assert [text[:3] for text in texts(found, "binormal-misfit")] == ["odd"]


def test_each_class_gets_its_own_smooth_curve():
    found = rocteach.evaluate(rocteach.dataset("iris_scores"), smooth=True)
    assert [part.binormal is None for part in found.models[0].classes] == [True, False, False]
    assert '"setosa"' in texts(found, "binormal-degenerate")[0]


def test_a_gap_among_groups_is_claimed_for_those_groups_only():
    table = simulated(900) | {"reader": np.arange(900) % 3, "case": np.arange(900) // 3}
    answer = " ".join(
        rocteach.evaluate(table, score=["a", "b"], by="reader", cluster="case").answer
    )
    assert 'For these 3 groups of "reader", a ranks' in answer and "gap is real" not in answer


def test_a_weighted_share_is_not_worded_as_a_count():
    right = np.eye(3)[[0, 0, 1, 1, 2, 0]]
    table = {"label": [0, 0, 1, 1, 2, 2], "w": [1, 1, 1, 1, 1, 15]}
    found = rocteach.evaluate(
        table | {f"prob_{k}": 0.1 + 0.7 * right[:, k] for k in range(3)}, weight="w"
    )
    assert "gets 25% of the cases right, by weight" in " ".join(found.answer)


def test_the_commands(capsys):
    assert command(["plan", "--auc", "0.73", "--power", "0.95", "--ratio", "1.7", "--json"]) == 0
    assert json.loads(capsys.readouterr().out).items() >= {"positives": 30, "negatives": 51}.items()
    assert command(["plan", "--auc", "0.85", "--against", "0.75"]) == 0
    assert "correlate at 0.5" in " ".join(capsys.readouterr().out.split())
    words = "--label died --score crp --score albumin --threshold crp=50 --threshold albumin=35"
    assert command(["summary", str(MARKERS), *words.split(), "--lower", "albumin", "--smooth"]) == 0
    shown = capsys.readouterr().out
    assert "albumin ≤ 35" in shown and "Binormal Az" in shown


def test_plans_move_as_they_should():
    def positives(**asked):
        return rocteach.plan(auc=0.8, **asked).positives

    assert positives(width=0.05) == approx(4 * positives(width=0.1), abs=4)
    assert positives(against=0.7, correlation=0) > positives(against=0.7) > positives()
    assert positives(against=0.7) == rocteach.plan(auc=0.7, against=0.8).positives
    assert positives(against=0.7, correlation=0, width=0.1) > 2 * positives(width=0.1)


@pytest.mark.parametrize(("az", "width"), [(0.98, 0.1), (0.99, 0.05)])
def test_a_plan_near_1_allows_for_the_wider_interval(az, width):
    study, rng = rocteach.plan(auc=az, width=width), np.random.default_rng(0)
    labels = np.repeat([1, 0], [study.positives, study.negatives])
    scores = rng.normal(labels * 2**0.5 * ndtri(az), size=(50, len(labels)))
    found = (rocteach.roc(labels, row).interval() for row in scores)
    assert np.mean([one.high - one.low for one in found]) == approx(width, rel=0.1)


@pytest.mark.parametrize(
    ("asked", "words"),
    [
        ({"auc": 0.5}, "above 0.5"),
        ({"auc": 1}, "between 0 and 1"),
        ({"auc": None}, "--auc"),
        ({"auc": 0.8, "power": 80}, "0.95"),
        ({"auc": 0.8, "against": 0.8}, "equal areas"),
        ({"auc": 0.8, "width": 0.1, "power": 0.9}, "only one"),
        ({"auc": 0.8, "correlation": 0.3}, "needs --against"),
        ({"auc": 0.8, "width": 1e-200}, "trillion"),
        ({"auc": 0.8, "ratio": 1e-320}, "trillion"),
    ],
)
def test_plans_that_make_no_sense_are_refused(asked, words):
    with pytest.raises(InputError, match=words):
        rocteach.plan(**asked)
