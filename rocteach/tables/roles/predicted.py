"""Predicted classes, and scores that give only the confidence in one."""

import re
from collections.abc import Iterable

import numpy as np
import polars as pl

from rocteach.labels import evident_positive
from rocteach.tables import conventions
from rocteach.tables.column import Column
from rocteach.tables.origin import option
from rocteach.tables.roles import Roles
from rocteach.tables.table import Table
from rocteach.wording import quote


def is_prediction(column: Column, beside: Iterable[Column]) -> bool:
    """Whether it has a prediction's name: `score`, `rf_pred`, or `churn_pred` beside `churn`."""
    name = "" if column.block else column.name
    if not conventions.has_prediction_word(name):
        return conventions.is_score(name) and conventions.has_score_word(name)
    known = {word for c in beside if c is not column for word in conventions.words(c.name)}
    unknown = (word for word in conventions.words(name) if len(word) > 2 and word not in known)
    return all(conventions.has_possible_score_word(w) or conventions.is_truth(w) for w in unknown)


def follows_from(calls: Column, score: Column) -> bool:
    """Whether two-valued calls are a model's own: so named, or its score cut at a threshold."""
    if conventions.has_model_word(calls.name) or calls.origin is not score.origin:
        return calls.origin is score.origin
    return _is_cut(score, calls.classes.codes) or _is_likeliest(score, 2)


def _is_likeliest(score: Column, classes: int, whole: int = 1) -> bool:
    """Whether a score could be the probability of whichever class is likeliest."""
    return bool(score.numbers.values.is_between(whole / classes, whole).all())


def may_be_calls(
    column: Column, scores: list[Column], layout: dict[Column, Column], rivals: list[Column]
) -> bool:
    """Whether a column named like the truth may hold a model's calls, beside these rivals."""
    levels = column.classes
    enough = len(levels.codes) >= 20 and len(levels.keys) > 1
    for score in (score for score, label in layout.items() if label is column):
        # With no rival, it takes high scores in every class to show a confidence.
        sure = np.bincount(levels.codes.clip(0), (score.numbers.values > 0.9).fill_null(False))
        return bool(rivals) or (enough and bool((2 * sure > levels.sizes).all()))
    scores = [c for c in scores if c.origin is column.origin and c.is_probability]
    if not (rivals and enough and scores):
        return False
    if len(levels.keys) == 2:
        return any(_is_cut(score, levels.codes) for score in scores)
    largest = np.column_stack([c.numbers.values.to_numpy() for c in scores]).argmax(axis=1)
    return pl.DataFrame([largest, levels.codes]).n_unique() == len(levels.keys) == len(set(largest))


def _is_cut(score: Column, codes: np.ndarray) -> bool:
    no, yes = (score.numbers.values.filter(codes == k).drop_nulls().to_numpy() for k in (0, 1))
    return not (len(yes) and len(no) and yes.min() < no.max() and no.min() < yes.max())


def tool_layout(table: Table) -> dict[Column, Column]:
    """Each score that a tool saves as the confidence in its predicted class, with that class.

    PyCaret writes prediction_label and prediction_score, or Label and Score after the truth.
    A Hugging Face pipeline writes a label in words and a score.
    """
    found, named = {}, {column.name: column for column in table.columns}
    for name, label in named.items():
        score = named.get("Score" if name == "Label" else re.sub("label$", "score", name), label)
        if score is label or not score.in_unit_range:
            continue
        known = not label.is_numeric
        if name == "Label" and label is table.columns[-2] and label.size_up_to(50):
            truths = (c.classes.keys for c in table.columns[:-2] if c.size_up_to(50))
            known = label.classes.keys in truths
        if name == "prediction_label" or (known and (score.numbers.values >= 0.5).all()):
            found[score] = label
    return found


def called_positive(column: Column, classes: tuple[str, ...], positive: str) -> np.ndarray | None:
    """1 where a column predicts the positive class, 0 elsewhere, and -1 where it is empty.

    None if its values are not the classes, under their own names or as another evident pair.
    """
    if column.is_fractional or not column.size_up_to(len(classes)):
        return None
    keys = [re.sub(r"^label_(?=\d)", "", key) for key in column.classes.keys]
    if set(keys) <= set(classes):
        called = [key == positive for key in keys]
    elif len(classes) == len(keys) == 2 and (evident := evident_positive(*keys)) is not None:
        same = evident_positive(*classes) in (None, classes.index(positive))
        called = [(place == evident) == same for place in range(2)]
    else:
        return None
    return np.array([*called, -1], np.int8)[column.classes.codes]


def partner_of(roles: Roles, score: Column, truth: Column) -> Column | None:
    """The predicted class in which a score is the confidence, in a tool's known layout.

    Stops if a guessed score only looks like one, or if there are more than two classes.
    """
    rows, classes = roles.rows, roles.rows[truth].classes.keys
    partner = tool_layout(roles.table).get(score)
    partner = None if partner is truth else partner
    others = [c for c in roles.table.columns if c is not score and c is not truth]
    own = set(conventions.words(score.name))
    namesakes = [c for c in others if own.intersection(conventions.words(c.name))]
    namesakes = [c for c in namesakes if c.size_up_to(len(classes)) and c not in roles.taken]
    possible = [partner] if partner else [c for c in others if is_prediction(c, others)]
    if roles.table.saved and len(possible) == 1:  # version 1 saved it only to convert the score
        partner = possible[0]
    named = conventions.is_confidence(score.name) or score.name == "prediction_score"
    guessed = not roles.options.score and (namesakes or conventions.has_output_word(score.name))
    possible = possible or namesakes
    if not (partner or guessed) or not (possible or named) or not score.is_numeric:
        return None
    whole = 1 if score.in_unit_range else 100
    likeliest = _is_likeliest(score, len(classes), whole)
    calls = (called_positive(rows[column], classes, classes[-1]) for column in possible)
    cuts = [_is_cut(rows[score], called) for called in calls if called is not None]
    overlap = bool(cuts) and not any(cuts)  # an ordinary score gives its calls by a threshold
    if not ((named and (likeliest or overlap)) or (likeliest and overlap and whole == 1)):
        return None
    if partner and cuts and len(classes) == 2:
        text = (
            f"{quote(score.name)} is the probability of the class that {quote(partner.name)} "
            "predicts, not of the positive class. It was converted: 1 − score where the "
            "prediction is negative. Thresholds are in the converted units."
        )
        roles.findings.append(("score-converted", text))
        return partner
    as_it_is = "" if partner else f" If it is one already, add {option('--score', score.name)}."
    if cuts and len(classes) == 2:
        as_it_is += (
            " To have it converted, call it prediction_score and its class prediction_label."
        )
    raise score.error(
        "seems to be the confidence in the predicted class, whichever that is. Save a score for "
        f"each class, or for the positive one (in PyCaret, with raw_score=True).{as_it_is}"
    )
