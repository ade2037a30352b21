"""The columns that say how rows were sampled: folds, clusters, counts and weights."""

import numpy as np
import polars as pl

from rocteach.tables import conventions
from rocteach.tables.cases import Factor
from rocteach.tables.column import Column
from rocteach.tables.numbers import parse
from rocteach.tables.origin import LIMITS, option
from rocteach.tables.roles import KeptRows, Roles
from rocteach.wording import quote


def clusters(rows: KeptRows, column: Column) -> Factor:
    """Each absent case, which no model scored, is a cluster of its own."""
    column, absent = rows[column], len(rows.absent)
    keys = column.keys.str.to_lowercase() if column.is_text else column.keys
    if len(empty := keys.is_null().arg_true()):
        advice = "Fill it in, or add --cluster none."
        raise column.error_at(empty[0], f"but every row needs its cluster. {advice}")
    codes = keys.rank("dense").to_numpy().astype(np.intp) - 1
    return Factor(column.name, (), np.append(codes, codes.max() + 1 + np.arange(absent)))


def amounts(rows: KeptRows, column: Column, flag: str) -> np.ndarray:
    """Counts or weights. An absent case's is unknown: it gets the largest, so no gate gains."""
    column, absent = rows[column], len(rows.absent)
    numbers = parse(column.cells, column.origin.decimal_comma)
    values = np.pad(numbers.values.cast(pl.Float64).to_numpy(), (0, absent), "maximum")
    if (wrong := ~((values >= 0) & (values < 1e100))).any() or numbers.strays:
        row = numbers.first_stray if numbers.strays else int(wrong.argmax())
        raise column.error_at(row, f"but {flag} needs a plain number, 0 or more, on every row.")
    if flag == "--weight":
        return values
    if (wrong := values % 1 != 0).any():
        raise column.error_at(int(wrong.argmax()), "but --count needs whole numbers. Use --weight.")
    if values.sum() >= 2**53:
        raise column.error_at(int(values.argmax()), "and the counts may add up to 2^53 at most.")
    return values.astype(np.int64)


def find_fold(roles: Roles) -> None:
    """A fold is known by its name, or by values such as Fold01."""
    if roles.options.fold is not None:
        return
    found = [
        c
        for c in roles.free()
        if conventions.is_fold(c.name) or conventions.is_fold_value(str(c.cells[0]))
        if not c.is_fractional
        and 1 < roles.rows[c].distinct <= min(LIMITS["folds"], len(roles.rows[c].cells) // 2)
    ]
    if len(found) == 1:
        roles.give("fold", found, f"Took {quote(found[0].name)} as the cross-validation fold.")


def sampled(column: Column) -> pl.Series:
    """All the rows of a sample of a column's values: enough to judge a column of any length."""
    cells = column.cells
    return cells.is_in(cells.gather_every(1 + len(cells) // 2000).implode()).fill_null(False)


def check_amounts(roles: Roles) -> None:
    """Stop at sampling weights or a table of counts that no option speaks of."""
    for column in (c for c in roles.evidence() if c.is_numeric):
        if conventions.is_sampling_weight(column.name):
            if roles.options.weight is None and roles.rows[column].distinct > 1:
                raise column.error(
                    f"is named as sampling weights are. Add {option('--weight', column.name)} to "
                    "use them, or --weight none to count each row once."
                )
        elif roles.options.count is None and _holds_counts(roles, column):
            raise column.error(
                "seems to say how many cases each row stands for. Add "
                f"{option('--count', column.name)}, or --count none if each row is one case."
            )


def _holds_counts(roles: Roles, column: Column) -> bool:
    """Whole numbers, beside which each label and score comes once, or once for each stratum."""
    rows, named = roles.rows, conventions.is_count(column.name)
    scores = [rows[c] for c in roles.scores if c is not column]
    if column.is_fractional or column.in_unit_range or column.counts_rows or not scores:
        return False
    if conventions.is_identifier(column.name) or (column.numbers.values < 0).any():
        return False
    if not named and not _may_be_tallied(scores[0]):
        return False
    # The rows may have been counted by site or by sex as well.
    words = [c for c in roles.free() if not c.is_numeric and c.has_at_most(len(c.cells) // 3)]
    key = dict.fromkeys(
        [*scores, *(rows[c] for c in words + roles["by"] + roles["time"] + roles["fold"])]
    )
    frame = pl.DataFrame([c.cells.alias(str(i)) for i, c in enumerate(key)])
    frame = frame.with_columns(label=roles.labels())
    if len(frame) > 5000 and frame.head(5000).is_duplicated().any():
        return False
    frame = frame.filter(sampled(scores[0]))
    kinds = frame.group_by(pl.all()).len()
    in_both = kinds.drop("label", "len").is_duplicated().sum() >= 0.8 * len(kinds)
    if len(kinds) == len(frame):
        return named or in_both
    return named and in_both and kinds["len"].n_unique() == 1


def _may_be_tallied(score: Column) -> bool:
    """Whether any of the first scores comes again, as nearly all would in a table of counts."""
    return (
        score.cells.filter(score.cells.is_in(score.cells.head(10).implode())).is_duplicated().any()
    )
