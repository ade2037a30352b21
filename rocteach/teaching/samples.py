"""The cases that the lessons and their exercises work on, real and simulated."""

import csv
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.random import Generator

from rocteach.core.binormal import Binormal
from rocteach.core.curve import auc
from rocteach.errors import InputError
from rocteach.resources import EXAMPLES, dataset, user_path
from rocteach.teaching.exercise import between, commas
from rocteach.wording import listing, quote

MEASUREMENTS = ("sepal_length", "sepal_width", "petal_length", "petal_width")
DATASETS = ("simulated", "ratings", "breast_cancer", "iris")

# Each one's formula in a score s, and the same as a function.
TRANSFORMS: dict[str, tuple[str, Callable[[np.ndarray], np.ndarray]]] = {
    "exp": ("e^{s}", np.exp),
    "cube": ("s^3", lambda s: s**3),
    "logistic": ("1 / (1 + e^{-s})", lambda s: 1 / (1 + np.exp(-s))),
    "stretch": ("100 s + 7", lambda s: 100 * s + 7),
    "negate": ("-s", np.negative),
}

# The true models of C1 and C2.
SCENARIOS = {
    "dominant": (Binormal(1), Binormal(2)),
    "close": (Binormal(1), Binormal(1.2)),
    "equal": (Binormal(1), Binormal(1)),
    "crossing": (Binormal(1.2, 0.5), Binormal(2, 2)),
}


def columns(name: str) -> dict[str, np.ndarray]:
    """A bundled dataset that has no gaps, as numbers where it holds numbers."""
    with dataset(name).open(encoding="utf-8", newline="") as file:
        header, *rows = csv.reader(file)
    return {
        title: np.array(cells, str if cells[0].isalpha() else float)
        for title, cells in zip(header, zip(*rows, strict=True), strict=True)
    }


@dataclass(frozen=True, eq=False)
class Scored:
    """Labels of 1 and 0, their scores, and a phrase that says what they are."""

    labels: np.ndarray
    scores: np.ndarray
    about: str


def scored(name: str, rng: Generator, separation: float = 1.5) -> Scored:
    """One of DATASETS. `separation` applies to the simulated one."""
    if name == "simulated":
        about = (
            "**simulated** cases, whose scores follow two bell curves with a standard deviation "
            f"of 1, centred on 0 for the negatives and on {separation:g} for the positives"
        )
        labels, scores = Binormal(separation).sample(100, 100, rng)
        return Scored(labels, scores.round(6), about)
    if name == "ratings":
        table = columns("hanley_mcneil_ratings")
        about = (
            "CT images from Hanley and McNeil's 1982 paper, each rated from 1 (definitely normal) "
            "to 5 (definitely abnormal), where the truly abnormal images are the positives"
        )
        return Scored((table["status"] == "abnormal").astype(int), table["rating"], about)
    if name == "breast_cancer":
        table = columns("breast_cancer_scores")
        about = (
            "breast masses from the Wisconsin study, each scored by a random forest that was "
            "trained on other masses, where the malignant ones are the positives"
        )
        return Scored(
            (table["diagnosis"] == "malignant").astype(int), table["random_forest"], about
        )
    labels, table = two_species()
    about = (
        "iris flowers, scored by the length of a sepal in centimetres, where the species "
        "virginica is positive and versicolor is negative"
    )
    return Scored(labels, table["sepal_length"], about)


def two_species() -> tuple[np.ndarray, dict[str, np.ndarray]]:
    """Virginica (1) and versicolor (0), the two irises that are hard to tell apart."""
    table = columns("iris")
    keep = table["species"] != "setosa"
    labels = (table["species"][keep] == "virginica").astype(int)
    return labels, {name: table[name][keep] for name in MEASUREMENTS}


def handful(
    labels: np.ndarray, scores: np.ndarray, each: int, rng: Generator
) -> tuple[list[float], list[float]]:
    """The scores of a few positives and a few negatives, highest first.

    They are picked to rank about as well as the whole does, but not perfectly if that can be
    helped: a perfect ranking has nothing to teach.
    """
    aim, few = min(auc(labels, scores), 0.84), np.repeat([1, 0], each)
    tries = (
        np.array([rng.choice(scores[labels == label], each, replace=False) for label in (1, 0)])
        for _ in range(50)
    )
    chosen = min(tries, key=lambda picked: abs(auc(few, picked.ravel()) - aim))
    high, low = np.sort(chosen)[:, ::-1].tolist()
    return high, low


def two_classifiers(
    models: tuple[Binormal, Binormal], positives: int, negatives: int, rng: Generator
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Labels, and two classifiers' scores for the same simulated cases.

    A case that is hard for one tends to be hard for the other, as with real classifiers.
    """
    labels = np.repeat([1, 0], [positives, negatives])
    shared, *own = rng.normal(size=(3, len(labels)))
    noises = (np.sqrt(0.8) * shared + np.sqrt(0.2) * part for part in own)
    first, second = (
        np.where(labels, model.mean + model.sd * noise, noise)
        for model, noise in zip(models, noises, strict=True)
    )
    return labels, first, second


def own_data(values: Mapping[str, Any]) -> tuple[Path, dict[str, Any]]:
    """The file that lesson 9's parameters name, and the options to evaluate it with."""
    name = values["data"]
    options = {
        k: v for k, v in values.items() if v not in ("", []) and k not in ("data", "student")
    }
    if name not in EXAMPLES:
        if not user_path(name).exists():
            raise InputError(
                f"data: there is no file {quote(Path(name).name)}. Give a path, or one of"
                f" {listing(EXAMPLES, 'or')}."
            )
        return user_path(name), options
    example = {
        k: v
        for k, v in EXAMPLES[name][1].items()
        if k in ("score", "lower") and "score" not in options
    }
    return dataset(name), example | options


def random_counts(rng: Generator) -> tuple[int, int, int, int]:
    """a, b, c and d for a fair classifier of a fairly rare class."""
    return between(rng, 20, 90), between(rng, 5, 40), between(rng, 15, 120), between(rng, 200, 600)


def random_scores(rng: Generator, size: int, low: int, high: int) -> list[int]:
    """Whole-number scores, highest first. Some may tie."""
    return sorted((between(rng, low, high) for _ in range(size)), reverse=True)


def labelled[Score: float](
    high: Sequence[Score], low: Sequence[Score]
) -> tuple[list[int], list[Score]]:
    """Labels and scores, from the positives' scores and the negatives'."""
    return [1] * len(high) + [0] * len(low), [*high, *low]


def score_lists(high: list[int], low: list[int]) -> str:
    """Two classes' scores, as a question states them."""
    return f"The positives score {commas(high)}. The negatives score {commas(low)}."
