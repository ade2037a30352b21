"""Which columns are scores.

1. Those that --score and --lower name.
2. Never an identifier, a row number, a fold, a count, a weight or a copy of the truth.
3. Columns named after the classes, and columns named like scores (`prob`, `risk`, `logit`).
4. Columns named like models (`model_a`, `xgboost`), with the probabilities beside them.
5. Failing those, the only numeric column, or all of them if all are probabilities.
6. Failing those, the predicted classes.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from rocteach.tables import vocabulary
from rocteach.tables.class_columns import ClassColumns, find_class_columns
from rocteach.tables.column import Column, names
from rocteach.tables.numbers import any_number, without_missing
from rocteach.tables.table import Table
from rocteach.tables.truth import Truth, is_copy, predictions
from rocteach.wording import quote


@dataclass(frozen=True, eq=False)
class Scores:
    plain: list[Column]  # each scores the positive class, whichever that is
    by_class: list[ClassColumns]
    order: Sequence[Column]  # as the options list them, or else as the table does

    @property
    def columns(self) -> list[Column]:
        return self.plain + _columns(self.by_class)


def given_scores(given: list[Column], truth: Truth) -> Scores:
    by_class = find_class_columns([c for c in given if c.is_numeric], truth.column, given=True)
    taken = set(_columns(by_class))
    return Scores([c for c in given if c not in taken], by_class, given)


def find_scores(table: Table, free: list[Column], truth: Truth, lower: list[Column]) -> Scores:
    """Choose among the `free` columns. Those in `lower` are scores whatever they look like."""
    numeric = [c for c in free if c in lower or _could_score(c, truth)]
    by_class = find_class_columns([c for c in numeric if c.is_numeric], truth.column, given=False)
    predicted = [column for column in predictions(table, truth) if column in free]
    taken = {*_columns(by_class), *predicted}
    rest = [c for c in numeric if c not in taken and not c.block and not _is_bookkeeping(c)]
    plausible = [c for c in rest if not _is_input(c) and c not in lower]

    if any(len(model.columns) > 2 for model in by_class):
        chosen = []
    elif by_class:
        chosen = [c for c in _by_name(rest, plausible) if not vocabulary.is_confidence(c.name)]
    elif not (chosen := _by_name(rest, plausible)):
        chosen = _by_values(
            rest if len(free) == 1 and not lower else plausible, lower, predicted, table
        )
    if not (chosen or by_class or lower):
        raise table.origin.error(
            f"no column beside {quote(truth.column.name)} is evidently a score. "
            f"The columns are {names(table.columns)}. Name one that holds numbers with --score."
        )
    plain = {*chosen, *lower} - set(_columns(by_class))
    return Scores([c for c in free if c in plain], by_class, table.columns)


def _columns(models: list[ClassColumns]) -> list[Column]:
    return [column for model in models for column in model.columns.values()]


def _by_name(columns: list[Column], plausible: list[Column]) -> list[Column]:
    named = [column for column in columns if vocabulary.is_score(column.name)]
    models = any(vocabulary.is_model(column.name) for column in named)
    return named + [c for c in plausible if models and c.is_probability]


def _by_values(
    columns: list[Column], lower: list[Column], predicted: list[Column], table: Table
) -> list[Column]:
    if not columns:
        return [] if lower else predicted
    if all(c.is_probability for c in columns) or len(columns + lower + predicted) == 1:
        return columns
    raise table.origin.error(
        f"columns {names(lower + columns + predicted)} could be scores or inputs, and nothing "
        "says which. Name each score with --score."
    )


def _could_score(column: Column, truth: Truth) -> bool:
    named = vocabulary.is_score(column.name)
    if column.is_numeric:
        return named or bool(column.block) or not is_copy(column, truth.column)
    if not named or column.cells.dtype != pl.String:
        return named
    # However badly a score is written, it must be refused rather than passed over.
    spoiled = column.cells.str.contains(r"\d[.,]\d").any() and not column.has_at_most(2)
    return bool(spoiled or any_number(column.cells) or not without_missing(column.cells).count())


def _is_input(column: Column) -> bool:
    return vocabulary.is_trait(column.name) or vocabulary.is_feature(column.name)


def _is_bookkeeping(column: Column) -> bool:
    if vocabulary.is_bookkeeping(column.name) or is_identifier(column):
        return True
    constant = not column.is_fractional and column.span[0] == column.span[1]
    return constant and (
        vocabulary.lists_models(column.name) or not vocabulary.is_score(column.name)
    )


def is_identifier(column: Column) -> bool:
    """Whether a column names its rows: by its own name, or by numbering them."""
    if vocabulary.is_identifier(column.name):
        return not (column.is_fractional and vocabulary.words(column.name) == ("index",))
    if vocabulary.is_score(column.name) or not column.is_numeric or column.is_fractional:
        return False
    index = vocabulary.is_unnamed(column.name) and column.name.endswith((" 0", " 1"))
    return (index or column.span[1] - column.span[0] == len(column.cells) - 1) and column.is_unique
