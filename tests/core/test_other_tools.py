"""Agreement with pROC's frozen answers, and with scikit-learn."""

import json
from pathlib import Path

import numpy as np
import pytest
from pytest import approx
from sklearn import metrics

import rocteach
from rocteach.core.shape import partial_area

ROOT = Path(__file__).parents[2]
PROC = json.loads((Path(__file__).parent / "frozen" / "proc_answers.json").read_text())


def file_name(case):
    return Path(case["file"]).stem


@pytest.mark.parametrize("case", PROC["two_classes"], ids=file_name)
def test_areas_and_paired_tests_match_proc(case):
    found = rocteach.evaluate(
        ROOT / case["file"],
        score=[model["name"] for model in case["models"]],
        interval="delong",
        **{name: case[name] for name in ("label", "positive", "lower")},
    )
    for ours, theirs in zip(found.models, case["models"], strict=True):
        expected = {"value": theirs["auc"], **{key: theirs[key] for key in ("low", "high", "se")}}
        assert vars(ours.auc) == approx(expected, abs=1e-9)
        for part in theirs["partial"]:
            area = partial_area(ours.curve, part["max_fpr"])
            assert (area.raw, area.standardised) == approx(
                (part["raw"], part["standardised"]), abs=1e-9
            )
    for ours, theirs in zip(found.comparisons, case["pairs"], strict=True):
        values = vars(ours) | vars(ours.difference)
        assert {key: values[key] for key in theirs} == approx(theirs, abs=1e-9)
        assert ours.p == approx(theirs["p"], rel=1e-9, abs=0)


@pytest.mark.parametrize("case", PROC["several_classes"], ids=file_name)
def test_hand_and_till_matches_proc(case):
    found = rocteach.evaluate(ROOT / case["file"], label=case["label"], score=case["columns"])
    assert found.models[0].hand_till.value == approx(case["hand_till"], abs=1e-9)


@pytest.mark.parametrize("weighted", [False, True])
def test_two_classes_match_scikit_learn(tied, weighted):
    risk, weights = 1 / (1 + np.exp(-tied.a)), tied.weights if weighted else None
    table = {"label": tied.labels, "risk": risk, "w": tied.weights}
    options = {"score": "risk", "weight": "w" if weighted else None, "max_fpr": 0.3}
    model = rocteach.evaluate(table, **options).models[0]

    def theirs(metric, **more):
        return metric(tied.labels, risk, sample_weight=weights, **more)

    assert model.auc.value == approx(theirs(metrics.roc_auc_score), abs=1e-12)
    assert model.partial_auc.standardised == approx(theirs(metrics.roc_auc_score, max_fpr=0.3))
    assert model.average_precision == approx(theirs(metrics.average_precision_score), abs=1e-12)
    assert model.brier == approx(theirs(metrics.brier_score_loss), abs=1e-12)
    points = model.curve.fpr, model.curve.tpr, model.curve.thresholds
    np.testing.assert_allclose(points, theirs(metrics.roc_curve, drop_intermediate=False))


@pytest.mark.parametrize("weighted", [False, True])
def test_several_classes_match_scikit_learn(weighted):
    rng = np.random.default_rng(1)
    truth, w = rng.choice(4, 200, p=[0.5, 0.3, 0.15, 0.05]), rng.lognormal(size=200)
    votes = rng.integers(1, 5, (200, 4)) + 2 * np.eye(4)[truth]
    scores, weights = votes / votes.sum(axis=1, keepdims=True), w if weighted else None
    table = {"label": truth, "w": w, **{f"prob_{k}": scores[:, k] for k in range(4)}}
    model = rocteach.evaluate(table, weight="w" if weighted else None).models[0]

    def theirs(average):
        return metrics.roc_auc_score(
            truth, scores, average=average, multi_class="ovr", sample_weight=weights
        )

    assert (model.auc.value, model.micro) == approx((theirs("macro"), theirs("micro")), abs=1e-12)
    assert [part.auc.value for part in model.classes] == approx(theirs(None), abs=1e-12)
    matrix = metrics.confusion_matrix(truth, scores.argmax(axis=1), sample_weight=weights)
    np.testing.assert_allclose(model.confusion, matrix)
