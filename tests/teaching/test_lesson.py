"""The checks that a notebook makes of its own parameters, and the lessons' claims about data."""

import numpy as np
import pytest

from rocteach.core.binormal import Binormal
from rocteach.core.curve import auc
from rocteach.errors import InputError
from rocteach.teaching import samples
from rocteach.teaching.lesson import Lesson

CHANCE = {"rates": "0.2, 0.4", "positives": "10", "negatives": 5.0, "seed": 0, "student": 7}


def test_values_are_converted_in_the_notebooks_namespace():
    namespace = dict(CHANCE)
    Lesson("03-chance-diagonal", namespace)
    assert namespace == CHANCE | {"rates": [0.2, 0.4], "positives": 10, "student": "7"}


@pytest.mark.parametrize(
    "change",
    [
        *({"positives": value} for value in (0, 2.5, True, "nan", "1e999", None, [3])),
        *({"rates": value} for value in ("", "0.2,0.2", [1.5], "half")),
        {"seed": -1},
    ],
    ids=str,
)
def test_a_bad_value_is_refused_with_the_valid_ones(change):
    with pytest.raises(InputError, match=f"{next(iter(change))} must be .* to "):
        Lesson("03-chance-diagonal", CHANCE | change)


def test_a_name_misspelt_by_hand_is_noticed():
    with pytest.raises(InputError, match="does not set positives and negatives"):
        Lesson("02-corners", {"positves": 3, "seed": 0, "student": ""})


def test_a_marked_copy_gives_no_answers():
    lesson = Lesson("03-chance-diagonal", dict(CHANCE), marked=True)
    for attempt in (lambda: lesson.check(1, 5), lambda: lesson.solution(1)):
        with pytest.raises(InputError, match="to be marked"):
            attempt()


@pytest.mark.parametrize("scenario", samples.SCENARIOS)
def test_simulated_classifiers_follow_their_true_models(scenario):
    models = samples.SCENARIOS[scenario]
    labels, *scores = samples.two_classifiers(models, 20_000, 20_000, np.random.default_rng(0))
    assert [auc(labels, s) for s in scores] == pytest.approx([m.auc for m in models], abs=0.01)


def test_the_scenarios_are_what_the_lesson_calls_them():
    grid = np.linspace(0.001, 0.999, 200)
    leads = {
        name: set(np.sign(c2.tpr(grid) - c1.tpr(grid)).tolist())
        for name, (c1, c2) in samples.SCENARIOS.items()
    }
    assert leads == {"dominant": {1}, "close": {1}, "equal": {0}, "crossing": {-1, 1}}
    assert Binormal(1, 0.5).auc == pytest.approx(Binormal(2, 2).auc)


@pytest.mark.parametrize("dataset", samples.DATASETS)
def test_each_transform_keeps_or_reverses_the_order(dataset):
    data = samples.scored(dataset, np.random.default_rng(0))
    az = auc(data.labels, data.scores)
    for name, (_, change) in samples.TRANSFORMS.items():
        expected = 1 - az if name == "negate" else az
        assert auc(data.labels, change(data.scores)) == pytest.approx(expected, abs=1e-12)
