"""What the array functions refuse, and what they say."""

import math

import numpy as np
import pandas as pd
import polars as pl
import pytest

from rocteach import Confusion, InputError, auc, compare, roc
from rocteach.core.binormal import Binormal
from rocteach.core.shape import partial_area
from rocteach.core.thresholds import cheapest

GOOD = {"labels": [0, 1, 0, 1], "scores": [1, 2, 3, 4]}


@pytest.mark.parametrize("function", [auc, roc])
@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"scores": [1, 2, math.nan, 4]}, "position 2 is missing"),
        ({"scores": [1, None, 3, 4]}, "position 1 is missing"),
        ({"scores": pd.Series([1, 2, 3, None], dtype="Int64")}, "position 3 is missing"),
        ({"scores": pl.Series([1, None, 3, 4])}, "position 1 is missing"),
        ({"scores": np.ma.array([1, 2, 3, 4], mask=[0, 0, 1, 0])}, "position 2 is missing"),
        ({"scores": [1, 2, "high", 4]}, "position 2 is not a number"),
        ({"scores": ["10", "9", "8", "7"]}, "not a number"),
        ({"scores": [1j, 2, 3, 4]}, "not a number"),
        ({"scores": [1, 2, 3]}, "4 labels but 3 scores"),
        ({"scores": np.ones((4, 2))}, "predict_proba"),
        ({"scores": [[1, 2], [3], [4], [5]]}, "differing lengths"),
        ({"scores": 0.5}, "one value a case"),
        ({"labels": [], "scores": []}, "empty"),
        ({"labels": [0, 1, math.nan, 1]}, "position 2 is missing"),
        ({"labels": ["no", "yes", math.nan, "no"]}, "position 2 is missing"),
        ({"labels": pd.Series([True, None, False, True], dtype="boolean")}, "position 1"),
        ({"labels": [1, 1, 1, 1]}, 'every case is "1"'),
        ({"labels": [0, 1, 2, 1]}, "more than two classes"),
        ({"labels": ["A", "B", "A", "B"]}, "Which is positive"),
        ({"positive": 2}, "Neither"),
        ({"weights": [1, -1, 1, 1]}, "position 1 is negative"),
        ({"weights": [1, 1, math.inf, 1]}, "position 2 is infinite"),
        ({"weights": [1, 0, 1, 0]}, "Every positive case"),
        ({"weights": [1e308] * 4}, "Rescale"),
        ({"weights": [1e-320] * 4}, "Rescale"),
        ({"weights": [1, 1]}, "4 labels but 2 weights"),
        ({"counts": [1, 1.5, 1, 1]}, "position 1 is a fraction"),
        ({"counts": [2**62] * 4}, "limit"),
    ],
)
def test_bad_arrays(function, change, message):
    with pytest.raises(InputError, match=message):
        function(**GOOD | change)


@pytest.mark.parametrize(
    "call",
    [
        lambda curve: curve.at(math.nan),
        lambda curve: curve.interval(95),
        lambda curve: curve.interval(method="bootstrap"),
        lambda curve: partial_area(curve, 0),
        lambda curve: cheapest(curve, 0),
        lambda curve: cheapest(curve, 1, prevalence=1),
        lambda curve: curve.at(2).at_prevalence(2),
        lambda _: compare([0, 1], {"alone": [1, 2]}),
        lambda _: compare([0, 1], {"a": [1, 2], "b": [1]}),
        lambda _: compare([0, 1], {"a": [1, 2], "b": [2, 1]}, confidence=0),
        lambda _: Confusion(1, -1, 1, 1),
        lambda _: Confusion(1, math.nan, 1, 1),
        lambda _: Binormal(1, sd=0),
        lambda _: Binormal.fit(roc([0, 0, 1, 1], [1, 2, 3, math.inf])),
    ],
)
def test_bad_arguments(call):
    with pytest.raises(InputError):
        call(roc(**GOOD))


def test_narrow_counts_do_not_overflow_a_matrix():
    assert Confusion(*np.full(4, 200, np.uint8)).total == 800
