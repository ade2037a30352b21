"""Tuning, gates, slices, periods and rare events, on cases built by hand."""

import math
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

import rocteach
from rocteach.errors import InputError
from rocteach.evaluation.evaluate import evaluate_cases
from rocteach.evaluation.verdict.headline import headline
from rocteach.options import Options
from rocteach.stats.areas import Area
from rocteach.stats.groups import differences, differing_rates
from rocteach.tables.cases import Cases, Factor, Model, Split
from rocteach.views import report
from rocteach.views.area_tables import scorecard

KINDS = ("binary", "multiclass", "multilabel")


def simulated(rows=600, shifts=(1.5,), kind="binary", seed=0, **fields):
    """Models a, b and so on, which err together. Each scores positives higher by its shift."""
    rng = np.random.default_rng(seed)
    truth = rng.integers(0, 2, (rows, 3) if kind == "multilabel" else rows)
    members = np.atleast_2d(truth.T)
    if kind == "multiclass":
        truth = rng.integers(0, 3, rows)
        members = truth == np.arange(3)[:, None]
    shared = rng.normal(size=members.shape)
    models = tuple(
        Model(name, tuple(shift * members + shared + 0.3 * rng.normal(size=members.shape)))
        for name, shift in zip("abcdef", shifts, strict=False)
    )
    classes = ("0", "1") if kind == "binary" else ("x", "y", "z")
    return Cases("data", None, "label", kind, classes, truth.astype(np.int8), models, **fields)


def run(cases, **options):
    return evaluate_cases(cases, Options(**options))


def changed(cases, position=0, **fields):
    models = list(cases.models)
    models[position] = replace(models[position], **fields)
    return replace(cases, models=tuple(models))


def factor(rows, levels, column="site"):
    names = tuple(f"2025-{k + 1:02}" if column == "date" else f"s{k}" for k in range(levels))
    return Factor(column, names, np.arange(rows) % levels)


def test_a_tuned_threshold_comes_from_the_tuning_rows_and_is_counted_on_the_test_rows():
    tuning, tested = simulated(60, seed=1), simulated(5000)
    split = Split("part", "test", 60, "validation")
    found = run(replace(tested, tuning=tuning, split=split), min_specificity=0.8)
    point, alone = found.models[0].operating_point, run(tuning, min_specificity=0.8).models[0]
    assert point.threshold == alone.operating_point.threshold
    assert point.tuning.matrix == alone.operating_point.matrix
    assert point.out_of_sample is None
    # The printed threshold must give the same counts, though the test scores are far denser.
    for threshold in (point.threshold, float(point.description.split()[-1])):
        called = tested.models[0].scores[0] >= threshold
        assert (point.tp, point.fp) == tuple(np.sum(called & (tested.truth == k)) for k in (1, 0))
    assert 'chosen on the "validation" rows' in found.answer[2]


def test_a_target_that_the_test_rows_miss_is_a_finding():
    tested = simulated()
    tuning = changed(tested, scores=(tested.models[0].scores[0] - 1,))
    assert run(replace(tested, tuning=tested), min_specificity=0.9).findings == ()
    [finding] = run(replace(tested, tuning=tuning), min_specificity=0.9).findings
    assert finding.code == "target-missed"


def test_each_label_is_tuned_by_itself():
    tuning = simulated(kind="multilabel", seed=1)
    found = run(simulated(kind="multilabel", tuning=tuning)).models[0]
    expected = [label.operating_point.threshold for label in run(tuning).models[0].classes]
    assert [label.operating_point.threshold for label in found.classes] == expected


def test_tuning_that_cannot_be_done_is_refused():
    tuning = simulated(seed=1)
    with pytest.raises(InputError, match='no "1" case'):
        run(simulated(tuning=tuning.take(tuning.truth == 0)))
    with pytest.raises(InputError, match="nothing to choose"):
        run(simulated(tuning=tuning), tune_on="validation", threshold=(0.5,))
    with pytest.raises(InputError, match="--tune-on needs one positive class"):
        run(simulated(kind="multiclass"), tune_on="validation")


def test_a_baseline_without_tuning_rows_has_apparent_rates():
    tuning = changed(simulated(shifts=(1, 1), seed=1), 1, usable=np.zeros(600, bool))
    found = run(simulated(shifts=(1, 1), tuning=tuning, baseline="b"))
    assert [m.operating_point.tuning is None for m in found.models] == [False, True]
    assert found.models[1].operating_point.out_of_sample


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(("shift", "words"), [(3, "it overfits by"), (1.5, "no clear sign")])
def test_training_rows_give_one_line_and_change_no_number(kind, shift, words):
    training = simulated(shifts=(shift,), kind=kind)
    found, plain = run(simulated(kind=kind, training=training)), run(simulated(kind=kind))
    assert replace(found.models[0], training=None) == plain.models[0]
    assert found.models[0].training.auc.value == pytest.approx(run(training).models[0].auc.value)
    assert words in found.answer[-1]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    ("rows", "shift", "margin", "verdict", "words"),
    [
        (2000, 2.0, 0, "better", "Passed: a is better than"),
        (2000, 1.5, 0.02, "no-worse", "Passed: a is no worse than"),
        (2000, 1.0, 0.02, "worse", "Not passed: a is worse than the baseline, b, by more"),
        (60, 1.5, 0.001, "undecided", "Not passed: there are too few cases to say"),
    ],
)
def test_the_verdict_opens_the_answer(kind, rows, shift, margin, verdict, words):
    found = run(simulated(rows, (shift, 1.5), kind, seed=3, baseline="b"), margin=margin)
    [gate] = found.gates
    assert (gate.verdict, gate.passed) == (verdict, words.startswith("Passed"))
    assert gate.passed == (gate.difference.low > -margin)
    assert gate.difference.value == found.comparisons[0].difference.value
    assert found.answer[0].startswith(words)


@pytest.mark.parametrize("kind", KINDS)
def test_a_candidate_gains_nothing_by_skipping_cases(kind):
    cases, some = simulated(2000, (1.6, 1.5), kind, baseline="b"), np.arange(2000) >= 200
    assert run(cases).gates[0].passed
    skipped = run(changed(cases, 0, usable=some)).gates[0]
    assert (skipped.verdict, skipped.unscored, skipped.cases) == ("worse", 200, 2000)
    assert skipped.text.startswith("Not passed: with its 200 unscored cases")
    for lacking in (
        changed(cases, 1, usable=some),
        changed(changed(cases, usable=some), 1, usable=some),
    ):
        gate = run(lacking).gates[0]
        assert (gate.unscored, gate.cases) == (0, 1800)
        assert gate.difference.value == pytest.approx(
            run(cases.take(some)).gates[0].difference.value
        )


def test_only_candidates_face_the_required_area():
    found = run(simulated(shifts=(2, 0.2, 0.5), baseline="b"), require_auc=0.8)
    required = [(gate.model, gate.passed) for gate in found.gates if gate.kind == "require-auc"]
    assert required == [("a", True), ("c", False)]
    assert [model.name for model in found.short_of_requirement] == ["c"]
    assert found.findings[0].code == "auc-required"
    assert all(gate.passed for gate in found.gates if gate.kind == "baseline")
    assert found.answer[0].startswith("Not passed: an Az above 0.8")
    assert headline(found)[0] == found.answer[0]


def test_a_few_gross_failures_widen_the_gate_alike_for_counts_and_repeats():
    cases = simulated(400, (1.5, 1.5), baseline="b")
    scores = cases.models[1].scores[0].copy()
    scores[np.flatnonzero(cases.truth)[:2]] = -9
    cases, counts = changed(cases, scores=(scores,)), np.arange(400) % 3 + 1
    counted, repeated = replace(cases, counts=counts), cases.take(np.arange(400).repeat(counts))
    low = run(counted).gates[0].difference.low
    assert low == pytest.approx(run(repeated).gates[0].difference.low)
    assert low < run(counted, interval="delong").gates[0].difference.low


@pytest.mark.parametrize("kind", ["binary", "multilabel"])
@pytest.mark.parametrize("sampling", ["counts", "weights", "cluster"])
def test_a_rescaled_month_is_flagged_and_no_other(kind, sampling):
    rows = 6000
    how = {
        "counts": np.ones(rows, int),
        "weights": np.arange(rows) % 5 + 1.0,
        "cluster": Factor("patient", (), np.arange(rows) // 3),
    }
    cases = simulated(rows, kind=kind, time=factor(rows, 12, "date"), **{sampling: how[sampling]})
    first, *others = cases.models[0].scores
    found = run(changed(cases, scores=(first - 2 * (cases.time.codes == 8), *others)))
    periods = found.models[0].periods
    assert [(p.name, p.differs) for p in periods if p.flagged] == [("2025-09", False)]
    [finding] = (one for one in found.findings if one.code != "threshold-unstable")
    assert finding.code == "rates-differ"
    assert '"date" is "2025-09" (sensitivity' in finding.text


@pytest.mark.parametrize("seed", range(4))
def test_a_lasting_change_is_told_from_when_it_began(seed):
    cases = simulated(6000, seed=seed, time=factor(6000, 12, "date"))
    later, truth = cases.time.codes >= 6, cases.truth == 1
    scores = cases.models[0].scores[0] - 1.5 * later
    found = run(changed(cases, scores=(scores,)))
    periods = found.models[0].periods
    assert [period.rates_differ for period in periods] == [False] * 6 + [True] * 6
    before = np.mean(scores[truth & ~later] >= found.models[0].operating_point.threshold)
    assert {period.rate_gaps[0].elsewhere for period in periods[6:]} == {before}
    assert '"2025-07" to "2025-12" (sensitivity ' in found.findings[0].text


@pytest.mark.parametrize("shift", [-1, 1])
def test_of_two_groups_only_the_smaller_is_named(shift):
    small = np.arange(3000) < 300
    cases = simulated(3000, by=(Factor("site", ("big", "small"), small * 1),))
    found = run(changed(cases, scores=(cases.models[0].scores[0] + shift * small,)))
    assert [len(group.rate_gaps) for group in found.models[0].groups] == [0, 2]


@pytest.mark.parametrize(("rows", "passed"), [(100, False), (400, False), (800, True)])
def test_a_copy_passes_only_with_enough_cases_to_show_a_rare_failure(rows, passed):
    cases = simulated(rows, (1.5, 1.5), baseline="b")
    copy = changed(cases, scores=cases.models[1].scores)
    [gate] = run(copy, margin=0.01).gates
    assert gate.passed == passed
    assert gate.difference.low == pytest.approx(-3 / (rows / 2), rel=0.2)
    assert run(copy, margin=0.01, interval="delong").gates[0].passed


def test_each_slice_holds_its_own_counts():
    cases = simulated(by=(factor(600, 2), factor(600, 3, "age")), time=factor(600, 4, "date"))
    model = run(cases, threshold=(0.7,)).models[0]
    assert [part.by for part in model.slices] == ["site"] * 2 + ["age"] * 3 + ["date"] * 4
    members = [f.codes == k for f in cases.factors for k in range(len(f.levels))]
    for part, rows in zip(model.slices, members, strict=True):
        truth, called = cases.truth[rows] == 1, cases.models[0].scores[0][rows] >= 0.7
        assert (part.positives, part.prevalence) == (truth.sum(), truth.mean())
        assert part.operating_point.precision.value == truth[called].mean()


def test_flagged_rates_agree_with_fishers_test():
    rng, agreed = np.random.default_rng(0), []
    for sizes in rng.integers(5, 300, (300, 2)):
        hits = rng.binomial(sizes, rng.uniform(0.6, 0.95, 2))
        p = stats.fisher_exact([hits, sizes - hits]).pvalue
        if not 0.015 < p < 0.07:
            assert bool(differing_rates(*np.array([[hits / sizes], [sizes], [sizes]]), 0.05)) == (
                p < 0.05
            )
            agreed.append(p < 0.05)
    assert 50 < sum(agreed) < len(agreed) - 50


def test_a_groups_interval_leaves_out_zero_just_when_its_p_is_significant():
    rng, verdicts = np.random.default_rng(0), []
    for _ in range(150):
        values = np.minimum(rng.uniform(0.6, 1.1, 3), 1)
        areas = [
            Area(az, math.sqrt(az * (1 - az) / size / 2), size, 3 * size)
            for az, size in zip(values, rng.integers(2, 200, 3), strict=True)
        ]
        for gap, p in differences(areas, 0.95, "default").values():
            assert -1 <= gap.low <= gap.value <= gap.high <= 1
            assert (gap.low > 0 or gap.high < 0) == (p < 0.05)
            verdicts.append(p < 0.05)
    assert 50 < sum(verdicts) < 400


@pytest.mark.parametrize(
    ("site", "t", "p"),  # from frozen_groups.R, with pROC 1.18.0
    [
        ("coastal", 0.95777285807993, 0.33865679661814),
        ("north", -0.13174567387103, 0.89524461066825),
    ],
)
def test_two_groups_match_the_unpaired_test_of_proc(site, t, p):
    options = {"by": "site", "where": {"site": [site, "rural"]}, "interval": "delong"}
    found = rocteach.evaluate(rocteach.dataset("simulated_sites"), score="model_b", **options)
    one, other = found.models[0].groups
    assert one.difference.value / one.difference.se == pytest.approx(t, abs=1e-9)
    assert [one.p, other.p] == pytest.approx([p, p], abs=1e-9)


def test_cases_without_a_group_leave_the_groups_test_as_it_was():
    codes = np.where(np.arange(600) < 12, 2, np.arange(600) % 2)
    cases = simulated(by=(Factor("site", ("a", "b", "(missing)"), codes),))
    groups, known = (run(c).models[0].groups for c in (cases, cases.take(codes < 2)))
    assert [(g.difference, g.p) for g in groups[:2]] == [(g.difference, g.p) for g in known[:2]]
    assert groups[2].difference


@pytest.mark.parametrize("prevalence", [None, 0.2])
@pytest.mark.parametrize("least", [0.3, 0.7, 0.9, 1])
def test_min_precision_is_the_most_sensitive_threshold_that_reaches_it(least, prevalence):
    cases = simulated(200)
    truth, scores = cases.truth == 1, np.round(cases.models[0].scores[0], 1)
    share, best = prevalence or truth.mean(), 0
    for threshold in scores:
        tpr, fpr = (np.mean(scores[side] >= threshold) for side in (truth, ~truth))
        if share * tpr >= least * (share * tpr + (1 - share) * fpr) - 1e-12:
            best = max(best, tpr)
    found = run(changed(cases, scores=(scores,)), min_precision=least, prevalence=prevalence)
    assert found.models[0].operating_point.tpr.value == best > 0


def test_the_opening_says_what_the_hits_cost():
    truth, scores = np.array([1, 1, 0, 0], np.int8), np.array([1, 0, 1, 0])
    counts = np.array([105, 15, 43_951, 76_000])
    cases = Cases("data", None, "label", "binary", ("0", "1"), truth, (Model("a", (scores,)),))
    text = run(replace(cases, counts=counts)).answer[1]
    assert "105 hits come with 43,951 false alarms, a precision of 0.24%" in text
    row = scorecard(run(replace(cases, counts=counts), prevalence=0.1)).rows[0]
    assert [cell.value for cell in row[-2:]] == ["0.0024", "0.210"]


@pytest.mark.parametrize("kind", KINDS)
def test_many_slices_make_a_page_of_bounded_size(kind):
    cases = simulated(900, kind=kind, by=(factor(900, 150),), time=factor(900, 60, "date"))
    blocks = report.groups(run(cases)).data()
    assert max(len(block["rows"]) for block in blocks if block["kind"] == "table") == 40
    assert [block["name"] for block in blocks if block["kind"] == "picture"] == [
        "groups",
        "periods",
    ]
