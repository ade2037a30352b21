"""Rows that are not independent, because the same subject comes again."""

import numpy as np
import polars as pl

from rocteach.options import NONE
from rocteach.tables import conventions
from rocteach.tables.column import Column, names
from rocteach.tables.origin import LIMITS, choices, option
from rocteach.tables.roles import Roles
from rocteach.tables.roles.copies import check_copies
from rocteach.tables.roles.periods import holds_dates
from rocteach.tables.roles.sampling import sampled
from rocteach.wording import quote

MANY = 20  # values of an identifier, or labels in a run
_HARMLESS = 1.2  # with a variance this many times too small, a 95% interval still covers 92.6%


def identifiers(roles: Roles) -> list[Column]:
    """The columns that say whose row it is: those so named, and a key of one column."""
    key = roles.own("id")
    named = [c for c in roles.free() + key if conventions.is_subject(c.name)]
    return list(dict.fromkeys(named + key if len(key) == 1 else named))


def _keeps_label(column: Column, labels: np.ndarray, rows: int = 100_000) -> bool:
    """Whether, in the first rows, those that share a value share their label."""
    frame = pl.DataFrame({"key": column.cells[:rows], "label": labels[:rows]}).drop_nulls()
    return frame.filter(pl.col("label") >= 0).pipe(lambda f: f.n_unique() == f["key"].n_unique())


def find_cluster(roles: Roles) -> None:
    """An identifier that repeats marks the clusters. Any other column that acts as one stops."""
    rows, given = roles.rows, roles.one("cluster")
    if roles.options.cluster is not None:  # a column that never repeats accounts for no copies
        return check_copies(roles) if given and not rows[given].repeats else None
    labels = roles.labels()
    repeated = [c for c in identifiers(roles) if rows[c].repeats and rows[c].distinct > 1]
    many = sorted((c for c in repeated if rows[c].distinct >= MANY), key=lambda c: rows[c].distinct)
    pairs = (pl.DataFrame({"a": rows[many[0]].cells, "b": rows[c].cells}) for c in many[1:])
    if many and all(pair.n_unique() == pair["b"].n_unique() for pair in pairs):  # nested in it
        note = f"Took the rows that share a value of {quote(many[0].name)} as one cluster."
        return roles.give("cluster", many[:1], note)
    others = roles.evidence() + roles.own("id")
    if found := many or repeated or [c for c in others if _acts_as_identifier(roles, c, labels)]:
        cells, advice = rows[found[0]].cells, choices("--cluster", (c.name for c in found))
        if roles.first and not roles.first.table.matching(found[0].name):
            advice = f"that column to {quote(roles.first.table.origin.name)} too, and {advice}"
        raise rows[found[0]].error_at(
            (~cells.is_first_distinct() & cells.is_not_null()).arg_true()[0],
            f"as an earlier row does. If rows that share a value of {names(found, 'or')} belong "
            f"together, as one patient's do, add {advice}. If each row is an independent case, add "
            "--cluster none.",
        )
    return check_copies(roles)


def _acts_as_identifier(roles: Roles, column: Column, labels: np.ndarray) -> bool:
    """Many values, most of which repeat, whose rows have one label or like scores."""
    key = roles.rows[column]
    if key.is_fractional:
        return False
    constant = _keeps_label(key, labels, 2000)
    if not constant and key.cells.eq_missing(key.cells[:1]).sum() > 10 * MANY:  # a broad group
        return False
    kept = sampled(key) & pl.Series(labels >= 0)
    frame = pl.DataFrame({"key": key.cells, "label": labels}).filter(kept)
    sizes, classes = (part.unique_counts().to_numpy() for part in frame)
    if len(sizes) < MANY or 10 * sizes.max() > len(labels):
        return False
    if 2 * sizes[sizes > 1].sum() < len(frame):
        return False
    if constant and frame.n_unique() == len(sizes):
        # The chance that a group of this size would have one label, were the rows independent.
        size, groups = np.unique(sizes, return_counts=True)
        log_chance = np.logaddexp.reduce(np.outer(size, np.log(classes / len(frame))), axis=1)
        return bool(groups @ log_chance < np.log(1e-6))
    # Words, or groups of more than a few rows that lie anyhow, are more often categories.
    coded = frame["key"].cast(pl.String).str.contains(r"\d").sum() >= 0.9 * len(frame)
    together = frame["key"].rle().len() == len(sizes)
    scores = [c for c in roles.scores if c is not column and c.is_numeric]
    small = sizes.mean() <= (MANY if together or np.ptp(sizes) == 0 else 5)
    files = together and not key.is_numeric  # long runs of a plain number are weeks or batches
    if not (coded and scores and (small or files)) or conventions.is_place(column.name):
        return False
    score = roles.rows[max(scores, key=lambda c: c.is_fractional)].numbers.values.filter(kept)
    order = (key.numbers.values if key.is_numeric else key.cells).filter(kept)
    frame = frame.with_columns(score=score, key=order).drop_nulls()
    return _scores_cluster(frame, together) and _clusters_matter(frame) and not holds_dates(key)


def _clusters_matter(frame: pl.DataFrame) -> bool:
    """Whether an area's variance is notably larger if the rows that share a key are one cluster.

    A shift that a cluster's positives and negatives share mostly cancels out.
    """
    positive, rank = pl.col("label") == pl.col("label").max(), pl.col("score").rank()
    beaten = rank - rank.over(positive)  # the cases of the other class that score lower
    rows = frame.with_columns(beaten=beaten).select(
        "key", influence=(2 * positive - 1) * (pl.col("beaten") - pl.mean("beaten").over(positive))
    )
    apart, clustered = (
        (part["influence"] ** 2).sum() for part in (rows, rows.group_by("key").sum())
    )
    return float(clustered) > _HARMLESS * float(apart)


def _scores_cluster(frame: pl.DataFrame, in_order: bool) -> bool:
    """Whether, given the labels, scores differ far more between values of the key than within one.

    This is an analysis of variance on ranks. It compares each value only with the next, so that
    a smooth effect, as of age or of time, counts for nothing: an identifier has no such order.
    """
    frame = frame.with_columns(rank=((pl.col("score").rank() - 0.5) / pl.len()).over("label") - 0.5)
    groups = frame.group_by("key", maintain_order=True).agg(
        size=pl.len(), mean=pl.mean("rank"), squares=pl.var("rank", ddof=0) * pl.len()
    )
    _, size, mean, squares = (c.to_numpy() for c in (groups if in_order else groups.sort("key")))
    repeats = len(frame) - len(groups)
    tied = 2 * frame["score"].unique_counts().to_numpy().max(initial=0) > len(frame)
    if min(len(groups), repeats) < MANY or tied:  # a few rows would decide it
        return False
    within, overall = squares.sum() / repeats, np.mean(size * mean**2)
    between = np.mean(np.diff(mean) ** 2 / (1 / size[1:] + 1 / size[:-1]))
    se = np.sqrt(3 / len(groups) + 2 / repeats)  # of the logarithm of between / within
    return bool(between > within * np.exp(3.5 * se) and 2 * between > overall + within)


def is_irregular(run: np.ndarray) -> bool:
    """Whether labels are too mixed for two runs of them to agree by design or by luck."""
    run = run[:5000]
    mixed = len(run) >= MANY and np.count_nonzero(np.diff(run)) > len(set(run)) + 1
    periods = range(1, min(len(run) // 2, 99) + 1)
    return bool(mixed) and not any((run[p:] == run[:-p]).all() for p in periods)


def check_recurring(roles: Roles) -> None:
    """Stop if the same cases come again under each value of some column."""
    settles = "cluster" if roles["model"] else "model"
    if roles["cluster"] or getattr(roles.options, settles) == NONE:
        return
    rows, labels = roles.rows, roles.labels()
    ids = [c for c in identifiers(roles) if rows[c].repeats and _keeps_label(rows[c], labels)]
    for column in roles.evidence() + ([] if roles.options.fold else roles["fold"]):
        if column not in ids and _recur(rows[column], [rows[c] for c in ids], labels):
            one = option("--where", f"{column.name}={rows[column].cells[0]}", True)
            steady = (c for c in roles.evidence() if _keeps_label(rows[c], labels))
            keys = ids or [c for c in steady if _acts_as_identifier(roles, c, labels)]
            cluster = option("--cluster", keys[0].name) if keys else "an identifier for --cluster"
            models = f" If those are models, add {option('--model', column.name)}."
            models = "" if roles["model"] else models
            raise column.error(
                f"holds the same cases again under each of its values.{models} If they are visits "
                f"or repeats, add {cluster}, or keep one with {one}. If the cases differ, add "
                f"--{settles} none."
            )


def _recur(column: Column, ids: list[Column], labels: np.ndarray) -> bool:
    """Whether the column's first two values have the same identifiers, or the same labels."""
    cells = column.cells
    if cells[0] is None or (cells.head(2 * LIMITS["models"]) == cells[0]).sum() < 2:
        return False
    first = cells.eq_missing(cells[0])
    one, two = first.arg_true(), (~first & cells.eq_missing(cells[first.arg_min() or 0])).arg_true()
    for a, b in ((key.keys.gather(one), key.keys.gather(two)) for key in ids):
        shared = a.is_in(b.implode()).sum()
        if a.is_unique().all() and 2 * shared > max(len(a), len(b), ids[0].distinct):
            return True
    size = min(len(one), len(two), 5000)
    a, b = (labels[rows[:size].to_numpy()] for rows in (one, two))
    return is_irregular(a[: np.append(a == b, False).argmin()])
