"""Several models' rows for the same cases, one under another."""

from dataclasses import replace

import numpy as np
import polars as pl

from rocteach.tables import conventions
from rocteach.tables.origin import LIMITS, option
from rocteach.tables.roles import Roles
from rocteach.tables.roles.repeats import MANY, identifiers, is_irregular
from rocteach.wording import quote


def unstack(roles: Roles) -> None:
    """Keep one row for each case, with each model's own row for it."""
    rows, found = roles.rows, roles["model"]
    if roles.options.model is None and not found:
        named = [c for c in roles.free() if conventions.is_model_column(c.name)]
        found = [c for c in named if rows[c].size_up_to(LIMITS["models"]) > 1]
    for column in found:
        rows[column].check_levels("models", "Choose some with --where.")
        models = rows[column].groups
        case = _cases(roles, models.codes) if models.codes.min() >= 0 else None
        if case is not None:
            note = f"Took each value of {quote(column.name)} as a model, on the same cases."
            roles.give("model", [column], note)
            places = np.full((len(models.keys), case.max() + 1), -1)
            places[models.codes, case] = np.arange(len(case))
            _check_sampling(roles, places.max(axis=0)[case])
            own = dict(zip(models.names, map(rows.take, places), strict=True))
            roles.rows = replace(rows.take(places.max(axis=0)), models=own)
            return
        # A model of car or of scanner is on rows that all differ, or in uneven numbers.
        repeated = [rows[c].repeats for c in identifiers(roles)]
        if roles["model"] or (any(repeated) if repeated else _are_even(models.sizes)):
            one = option("--where", f"{column.name}={models.names[0]}", True)
            raise column.error(
                "names several models, but their rows cannot be matched case by case. That needs "
                "an identifier under which each case keeps its label. Add one, report a model "
                f"alone with {one}, or pool the rows with --model none or --by."
            )


def _are_even(sizes: tuple[int, ...]) -> bool:
    return min(sizes) >= 0.9 * max(sizes)


def _cases(roles: Roles, model: np.ndarray) -> np.ndarray | None:
    """Each row's case: by an identifier under which cases keep their labels, or else by order."""
    rows, labels = roles.rows, roles.labels()
    key = roles.own("id")
    named = [[c] for c in identifiers(roles) + roles["cluster"] if rows[c].repeats]
    others = [[c] for c in roles.evidence() if not c.is_fractional and not c.has_at_most(MANY - 1)]
    for columns in [key] if key else named or [*others, []]:
        ids = [rows[column].keys for column in columns]
        # One identifier's rows are paired in order. With no identifier, all of them are.
        turn = _occurrences([*ids, pl.Series(model)])[1]
        first = _occurrences([*ids, pl.Series(turn)])[0]
        starts = first == np.arange(len(first))
        cases = np.count_nonzero(starts)
        if (labels != labels[first]).any() or len(labels) < 1.25 * cases:
            continue
        trusted = bool(key or named) or not turn.any()
        if not columns:
            whole = cases * (int(model.max()) + 1) == len(labels)
            trusted = whole and (bool(roles["model"]) or is_irregular(labels[model == 0]))
        if trusted:
            return np.asarray(starts.cumsum()[first] - 1)
    return None


def _occurrences(columns: list[pl.Series]) -> tuple[np.ndarray, np.ndarray]:
    """For each row, the first row that holds the same, and how many such come before it."""
    frame = pl.DataFrame({str(i): cells for i, cells in enumerate(columns)})
    ranked = frame.with_row_index().sort(frame.columns, maintain_order=True)
    order = ranked["index"].to_numpy()
    runs = ranked.drop("index").to_struct().rle_id().to_numpy()
    start = np.flatnonzero(np.diff(runs, prepend=-1))[runs]
    first, earlier = np.empty((2, len(order)), np.intp)
    first[order], earlier[order] = order[start], np.arange(len(order)) - start
    return first, earlier


def _check_sampling(roles: Roles, kept: np.ndarray) -> None:
    """`kept` has, for each row, the row that will stand for its case."""
    for role in ("by", "time", "fold", "cluster", "count", "weight"):
        for column in (roles.rows[c] for c in roles[role]):
            if len(differs := column.cells.ne_missing(column.cells.gather(kept)).arg_true()):
                advice = "Add --fold none" if role == "fold" else f"Leave out --{role}"
                raise column.error_at(differs[0], f"unlike another model's row for it. {advice}.")
