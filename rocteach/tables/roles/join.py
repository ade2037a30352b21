"""Labels from a second file, matched to the scores by a key."""

from collections.abc import Iterator
from itertools import chain, combinations, product

import numpy as np
import polars as pl

from rocteach.options import NONE
from rocteach.tables import conventions
from rocteach.tables.column import Column, names
from rocteach.tables.roles import KeptRows, Roles
from rocteach.tables.table import RowNote
from rocteach.wording import plural, quote

type Key = tuple[tuple[Column, Column], ...]  # each of the scores' columns with the truth's


def join(roles: Roles) -> None:
    """Give each row of scores its row of the truth's table."""
    table, answers, other = roles.table, roles.answers, quote(roles.answers.origin.name)
    given = [text.partition("=") for text in roles.options.id if text != NONE]
    ours = [table.find(name, "--id")[0] for name, _, _ in given]
    if answers is table:
        return roles.give("id", ours)
    theirs = [answers.find(second or first, "--id")[0] for first, _, second in given]
    key = tuple(zip(ours, theirs, strict=True)) if roles.options.id else _find_key(roles)
    if not key:
        if table.rows != answers.rows:
            raise table.origin.error(
                f"it has {plural(table.rows, 'row')} and {other} has {answers.rows:,}, with no "
                "identifier in common. Give both files one, or the same cases in the same order."
            )
        return roles.notes.append(f"Paired rows with {other} in order: no identifier is shared.")

    for column in key[0] if len(key) == 1 else ():
        if len(empty := column.keys.is_null().arg_true()):
            raise column.error_at(
                empty[0], "but matching two files needs an identifier on every row."
            )
    left, right = _comparable(key)
    in_order = (
        ", or add --id none if the files' rows are in one order" if len(left) == len(right) else ""
    )
    may_repeat = key[0][1].is_text or key[0][1].repeats  # as keys, texts lose their spaces
    if may_repeat and len(again := (~right.is_first_distinct()).arg_true()):
        first = answers.origin.where((right == right[again[0]]).arg_true()[0])
        raise key[0][1].error_at(
            again[0], f"as {first} does. Give each row its own identifier{in_order}."
        )
    lookup = right.to_frame("key").with_row_index("row")
    rows = left.to_frame("key").join(lookup, "key", "left", maintain_order="left")["row"]
    absent = lookup["row"].filter(np.bincount(rows.drop_nulls(), minlength=len(lookup)) == 0)
    unlabelled = plural(rows.null_count(), "row")
    # Two files of scores may each lack some of the other's cases.
    mostly = roles.first and 2 * min(rows.null_count(), len(absent)) < min(len(left), len(right))
    if rows.has_nulls() and len(absent) and not mostly:  # the matches may be chance too
        raise key[0][0].error_at(
            rows.is_null().arg_true()[0],
            f"which is not in {quote(key[0][1].name)} of {other}. {unlabelled} here and "
            f"{len(absent):,} there have no match. Make the files' identifiers agree, or name "
            f"others with --id OURS=THEIRS{in_order}.",
        )
    note = f"Matched rows with {other} by {names(a for a, _ in key)}."
    roles.give("id", [c for pair in key for c in pair if not _is_output(roles, c)], note)
    if rows.has_nulls():
        roles.notes.append(RowNote(f"{other} has no match for {unlabelled} of scores."))
    every_row = pl.int_range(table.rows, dtype=pl.UInt32, eager=True)
    roles.rows = KeptRows(table, every_row, rows, absent)
    _drop_copies(roles)


def _drop_copies(roles: Roles) -> None:
    """A column that both files hold is one column. The truth's also covers the unscored cases."""
    for ours in (c for c in roles.table.columns if not c.is_fractional):
        for theirs in roles.answers.matching(ours.name)[:1]:
            spare = theirs if ours in roles.taken else ours
            if spare not in roles.taken and spare in roles.columns:
                a, b = (roles.rows[c].cells.cast(pl.String) for c in (ours, theirs))
                if (a == b).all():
                    roles.columns.remove(spare)


def _is_output(roles: Roles, column: Column) -> bool:
    name = column.name
    named = conventions.has_possible_score_word(name) and not conventions.is_identifier(name)
    return named or column in roles.scores


def _find_key(roles: Roles) -> Key:
    """The first key that matches. Failing that, any identifiers, which are then refused."""
    labels = [c for name in roles.options.label for c in roles.answers.matching(name)]
    ours = [c for c in roles.table.columns if not c.block]
    theirs = [c for c in roles.answers.columns if not c.block and c not in labels]
    theirs = [c for c in theirs if not conventions.is_usually_truth(c.name)]
    for key in _possible_keys(ours, theirs):
        left, right = _comparable(key)
        left = left.unique() if key[0][0].repeats else left
        matched, cases = left.is_in(right.implode()).sum(), len(left)
        # Row numbers always overlap, so they show something only if they match to the last.
        if any(c.counts_rows and conventions.is_row_number(c.name) for c in key[0]):
            if matched == cases == len(right):
                return key
        elif 2 * matched > min(cases, len(right)) and (len(key) == 1 or right.is_unique().all()):
            return key
    left_ids, right_ids = (
        [c for c in side if _identifies(c) and not _is_output(roles, c)] for side in (ours, theirs)
    )
    pairs = sorted(product(left_ids, right_ids), key=lambda pair: pair[0].name != pair[1].name)
    return tuple(pairs[:1])


def _possible_keys(ours: list[Column], theirs: list[Column]) -> Iterator[Key]:
    """Single columns, then several that share their names, and row numbers last."""

    def likeliest(columns: list[Column]) -> list[Column]:
        return sorted(columns, key=lambda c: (not _identifies(c), c.is_fractional))[:8]

    twins = {conventions.words(column.name): column for column in theirs}
    shared = [(c, twins[key]) for c in ours if (key := conventions.words(c.name)) in twins]
    # Under another name, a few values such as grades would match some numbers by chance.
    varied = [c for c in likeliest(ours) if _identifies(c) or not c.repeats]
    singles = [(a, b) for a, b in [*shared, *product(varied, likeliest(theirs))] if not b.repeats]
    singles.sort(key=lambda pair: pair[0].is_fractional)
    counting = [(a, b) for a, b in singles if a.counts_rows and b.counts_rows]
    numbers = [pair for pair in singles if any(conventions.is_row_number(c.name) for c in pair)]
    yield from ((pair,) for pair in singles if pair not in counting + numbers)
    parts = [(a, b) for a, b in shared if b.repeats and not a.is_fractional]
    parts = sorted(parts, key=lambda pair: not _identifies(pair[0]))[:6]
    yield from (key for size in range(2, len(parts) + 1) for key in combinations(parts, size))
    renamed = [(a, b) for a, b in product(likeliest(ours), likeliest(theirs)) if _is_part(a, b)]
    for pairs in chain(*(combinations(renamed[:12], size) for size in (2, 3))):
        if len(set(chain(*pairs))) == 2 * len(pairs):
            yield pairs
    yield from ((pair,) for pair in numbers if pair not in counting)
    # Two counts in order say no more than the order does, unless they have one name.
    yield from ((pair,) for pair in counting if pair in shared)


def _is_part(ours: Column, theirs: Column) -> bool:
    """Whether two columns that repeat hold the same values, as parts of one key would."""
    if ours.is_fractional or not theirs.repeats or not 1 < ours.distinct <= theirs.distinct:
        return False
    left, right = (c.cells.unique().cast(pl.String).str.to_lowercase() for c in (ours, theirs))
    return 2 * len(left) > len(right) and left.is_in(right.implode()).all()


def _identifies(column: Column) -> bool:
    """Whether it tells cases apart, but for a few slips, and does more than number the rows."""
    slips = column.is_text and column.repeats and column.distinct > 0.9 * len(column.cells)
    unique = not column.is_fractional and (slips or not column.repeats)
    return not column.counts_rows and (unique or conventions.is_subject(column.name))


def _comparable(key: Key) -> tuple[pl.Series, pl.Series]:
    """The keys of both files. One file's 007, 7.0 or A7 is another's 7 or a7, if none clash."""
    ours, theirs = ([column.keys for column in side] for side in zip(*key, strict=True))
    if len(key) == 1 and ours[0].dtype == theirs[0].dtype != pl.String:
        return ours[0], theirs[0]

    def joined(parts: list[pl.Series], form: pl.Expr) -> pl.Series:
        frame = pl.DataFrame({str(i): part for i, part in enumerate(parts)})
        return frame.select(pl.concat_str(form, separator="\x1f")).to_series()

    exact = pl.all().cast(pl.String).fill_null("")
    loose = exact.str.to_lowercase().str.replace(r"^0*(\d+)(\.0+)?$", "${1}")
    clash = joined(theirs, loose).n_unique() < joined(theirs, exact).n_unique()
    return joined(ours, exact if clash else loose), joined(theirs, exact if clash else loose)
