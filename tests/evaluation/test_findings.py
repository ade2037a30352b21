"""Each finding appears when it should, alone, and no winner is named without a test."""

import numpy as np
import pytest
from scipy.special import ndtri

import rocteach
from rocteach.stats.areas import NO_AREA, Area
from rocteach.stats.groups import differing


def ideal(size=200, mean=1.5, sd=1.0, seed=0):
    """Normal scores with no sampling noise in either class, in a seeded order."""
    rng, spread = np.random.default_rng(seed), ndtri((np.arange(size) + 0.5) / size)
    scores = np.r_[rng.permutation(spread), mean + sd * rng.permutation(spread)]
    return {"label": np.repeat([0, 1], size), "a": scores}


def sites(**tables):
    parts = [table | {"site": [name] * len(table["a"])} for name, table in tables.items()]
    return {column: np.concatenate([part[column] for part in parts]) for column in parts[0]}


def rescored(change):
    return ideal() | {"a": change(ideal()["a"])}


RAISED = sites(x=ideal(), y=ideal(), z=rescored(lambda s: s + 1))
ONE_CLASS = sites(x=ideal(), y=ideal(), z={"label": [0, 0], "a": [0.1, 0.2]})
CASES = {
    "sound": (ideal(), {}, []),
    "reversed": (ideal(mean=-1), {}, ["below-chance"]),
    "declared reversed": (ideal(mean=-1), {"lower": "a"}, []),
    "hard": (rescored(lambda s: (s > 1) * 1), {}, ["hard-predictions"]),
    "three levels": (rescored(lambda s: np.digitize(s, [0, 1])), {}, []),
    "constant": (rescored(lambda s: s * 0 + 0.5), {}, ["constant-score"]),
    "perfect": (ideal(mean=9), {}, ["perfect-separation"]),
    "nearly perfect": (ideal(mean=5.5), {}, []),
    "29 cases": (ideal(29), {}, ["few-cases"]),
    "30 cases": (ideal(30), {}, []),
    "few clusters": (ideal() | {"id": np.arange(400) // 10}, {"cluster": "id"}, ["few-cases"]),
    "missing": (rescored(lambda s: np.r_[np.nan, s[1:]]), {}, ["rows-dropped"]),
    "crossing": (
        ideal(mean=1, sd=0.5) | {"b": ideal(mean=2, sd=2, seed=1)["a"]},
        {},
        ["curves-cross"],
    ),
    "dominating": (ideal(mean=1) | {"b": ideal(mean=2, seed=1)["a"]}, {}, []),
    "weak site": (sites(x=ideal(), y=ideal(), z=ideal(60, 0.3)), {"by": "site"}, ["group-differs"]),
    "weak but tiny": (sites(x=ideal(), y=ideal(), z=ideal(4, 0.3)), {"by": "site"}, []),
    "perfect but tiny": (sites(x=ideal(), y=ideal(), z=ideal(4, 9)), {"by": "site"}, []),
    "raised site": (RAISED, {"by": "site", "min_specificity": 0.9}, ["target-missed"]),
    "raised site, no target": (RAISED, {"by": "site"}, ["rates-differ"]),
    "alike sites": (sites(x=ideal(), y=ideal()), {"by": "site", "min_sensitivity": 0.9}, []),
    "group of one class": (ONE_CLASS, {"by": "site"}, ["class-absent"]),
    "fold of one class": (ONE_CLASS, {"fold": "site"}, ["class-absent"]),
    "required": (ideal(), {"require_auc": 0.85}, ["auc-required"]),
    "required and met": (ideal(), {"require_auc": 0.8}, []),
}


@pytest.mark.parametrize("name", CASES)
def test_codes(run, name):
    data, options, codes = CASES[name]
    assert [finding.code for finding in run(data, **options).findings] == codes


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("crossing", "b is better when false alarms must be rarer"),
        ("weak site", 'does worse where "site" is "z"'),
        ("raised site", '90% specificity where "site" is "z"'),
        ("reversed", "becomes 0.760"),
    ],
)
def test_findings_point_the_right_way(run, name, words):
    data, options, _ = CASES[name]
    assert words in run(data, **options).findings[0].text


def test_the_bundled_sites_show_both_failures():
    found = rocteach.evaluate(rocteach.dataset("simulated_sites"), by="site", min_specificity=0.95)
    groups = found.ranked[0].groups
    assert [group.name for group in groups if group.differs] == ["rural"]
    assert "coastal" in [group.name for group in groups if group.target_missed]
    assert [finding.code for finding in found.findings[:2]] == ["group-differs", "target-missed"]


def test_one_bad_group_does_not_make_the_others_stand_out():
    usual, bad = Area(0.85, 0.01, 900, 900), Area(0.6, 0.01, 2000, 2000)
    assert differing([usual, NO_AREA, usual, bad, usual], 0.05) == {3}
    assert differing([usual, bad], 0.05) == {1}
    assert differing([usual, NO_AREA], 0.05) == set()


def test_a_winner_is_named_only_when_it_beats_every_other_model(run):
    rng, label, verdicts = np.random.default_rng(0), np.repeat([0, 1], 50), set()
    for gap in np.linspace(0, 1.5, 25):
        scores = rng.normal(size=(3, 100)) + np.outer([0.6, 0.6 + gap, 0.4], label)
        found = run({"label": label, **dict(zip("abc", scores, strict=True))}, threshold=0)
        best = found.ranked[0].name
        won = all(p.p_adjusted < 0.05 for p in found.comparisons if best in (p.a, p.b))
        text = " ".join(found.answer)
        assert (f"{best} ranks cases better" in text, "do not show that " + best in text) == (
            won,
            not won,
        )
        verdicts.add(won)
    assert verdicts == {True, False}


@pytest.mark.parametrize(("threshold", "flagged"), [(50, True), (0, True), (3, False)])
def test_a_fixed_threshold_beyond_the_scores_is_flagged(threshold, flagged):
    found = rocteach.evaluate({"label": [0, 1, 0, 1], "score": [1, 2, 3, 5]}, threshold=threshold)
    assert ("threshold-outside" in [finding.code for finding in found.findings]) == flagged


def test_the_headline_predictive_value_comes_from_the_out_of_sample_rates():
    found = rocteach.evaluate(rocteach.dataset("simulated_c1_c2"), prevalence=0.05)
    fresh = found.ranked[0].operating_point.out_of_sample
    right = 0.05 * fresh.tpr / (0.05 * fresh.tpr + 0.95 * (1 - fresh.tnr))
    assert f"out-of-sample rates make about {right:.0%} of" in found.answer[-1]


def test_a_requirement_with_no_interval_says_why_it_is_not_met():
    [gate] = rocteach.evaluate([0, 0, 0, 1], [0.1, 0.2, 0.3, 0.9], require_auc=0.6).unmet
    assert gate.text.endswith("(too few cases for one).")
