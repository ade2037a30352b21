"""Which columns are scores.

1. Those that --score and --lower name.
2. Never an identifier, a row number, a fold, a count, a weight or a copy of the truth.
3. Columns named after the classes, and columns named like scores (`prob`, `risk`, `logit`).
4. Columns named like models (`model_a`, `xgboost`), with the probabilities beside them.
5. Failing those, the only numeric column, or all of them if all are probabilities.
6. Failing those, the predicted classes.
"""

from dataclasses import dataclass

import polars as pl

from rocteach.tables import vocabulary
from rocteach.tables.class_columns import ClassColumns, find_class_columns
from rocteach.tables.column import Column, names
from rocteach.tables.table import Table
from rocteach.tables.truth import Truth, is_copy, predictions
from rocteach.wording import quote


@dataclass(frozen=True, eq=False)
class Scores:
    plain: list[Column]  # each scores the positive class, whichever that is
    by_class: list[ClassColumns]
    order: tuple[Column, ...]  # the table's columns, whose order the models keep

    @property
    def columns(self) -> list[Column]:
        return self.plain + [c for model in self.by_class for c in model.columns.values()]


def given_scores(table: Table, given: set[Column], truth: Truth) -> Scores:
    columns = [column for column in table.columns if column in given]
    by_class = find_class_columns([c for c in columns if c.is_numeric], truth.column, given=True)
    taken = set(Scores([], by_class, ()).columns)
    return Scores([c for c in columns if c not in taken], by_class, table.columns)


def find_scores(table: Table, free: list[Column], truth: Truth, lower: list[Column]) -> Scores:
    """Choose among the `free` columns. Those in `lower` are scores whatever they look like."""
    predicted = predictions(table, truth)
    numeric = [c for c in free if c in lower or (c not in predicted and _could_score(c, truth))]
    by_class = find_class_columns([c for c in numeric if c.is_numeric], truth.column, given=False)
    taken = set(Scores([], by_class, ()).columns)
    rest = [c for c in numeric if c not in taken and not c.block and not _is_bookkeeping(c)]
    rest = [c for c in numeric if c in lower and c not in taken and c not in rest] + rest
    if any(len(model.columns) > 2 for model in by_class):
        return Scores([c for c in rest if c in lower], by_class, table.columns)

    chosen = {c for c in rest if vocabulary.is_output(c.name) or vocabulary.is_model(c.name)}
    plausible = [c for c in rest if not vocabulary.is_trait(c.name) and c not in lower]
    if any(vocabulary.is_model(c.name) for c in chosen):
        chosen.update(c for c in plausible if c.is_probability)
    if not chosen and not by_class:
        chosen.update(_without_names(plausible or [c for c in rest if not lower], table, lower))
    if not chosen and not by_class and not lower:
        if not predicted:
            raise table.origin.error(
                f"no column beside {quote(truth.column.name)} is evidently a score. "
                f"The columns are {names(table.columns)}. Name one that holds numbers with --score."
            )
        return Scores(predicted, [], table.columns)
    return Scores([c for c in rest if c in chosen or c in lower], by_class, table.columns)


def _without_names(columns: list[Column], table: Table, lower: list[Column]) -> list[Column]:
    features = len(columns) > 1 and any(vocabulary.is_trait(c.name) for c in columns)
    if (len(columns) < 2 or all(c.is_probability for c in columns)) and not features:
        return columns
    raise table.origin.error(
        f"columns {names(lower + columns)} hold numbers, and nothing says which are scores. "
        "Name each score with --score."
    )


def _could_score(column: Column, truth: Truth) -> bool:
    named = vocabulary.is_output(column.name) or vocabulary.is_model(column.name)
    if column.is_numeric:
        return named or bool(column.block) or not is_copy(column, truth.column)
    if not named or column.cells.dtype != pl.String:
        return named
    # However badly a score is written, it must be refused rather than passed over.
    spoiled = column.cells.str.contains(r"\d[.,]\d").any() and column.distinct > 2
    return bool(spoiled or column.numbers.values.count() or not column.numbers.strays)


def _is_bookkeeping(column: Column) -> bool:
    name = column.name
    if vocabulary.is_fold(name) or vocabulary.is_count(name) or vocabulary.is_weight(name):
        return True
    if vocabulary.lists_models(name) and not column.is_fractional and column.distinct < 3:
        return True
    return is_identifier(column) or not (
        vocabulary.is_output(name) or column.span[0] != column.span[1]
    )


def is_identifier(column: Column) -> bool:
    """Whether a column names its rows: by its own name, or by numbering them."""
    if vocabulary.is_identifier(column.name):
        return not (column.is_fractional and vocabulary.words(column.name)[-1] == "index")
    if vocabulary.is_output(column.name) or vocabulary.is_model(column.name):
        return False
    if not column.is_numeric or column.is_fractional:
        return False
    rows = len(column.cells)
    index = vocabulary.is_unnamed(column.name) and column.name.endswith((" 0", " 1"))
    return (index or column.span[1] - column.span[0] == rows - 1) and column.distinct == rows > 2
