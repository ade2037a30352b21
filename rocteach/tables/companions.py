"""A second file of scores, read under the first one's options and with its classes."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from rocteach.labels import canonical, evident_positive
from rocteach.options import NONE, Options
from rocteach.tables import conventions
from rocteach.tables.cases import Cases, Split
from rocteach.tables.column import Column
from rocteach.tables.files import WORKBOOKS, suffix
from rocteach.tables.origin import Origin, cell
from rocteach.tables.read import read_table
from rocteach.tables.resolve import Reading, resolve
from rocteach.tables.roles import Roles
from rocteach.tables.roles.parts import rank
from rocteach.tables.table import Table
from rocteach.wording import listing, quote


def read_companion(path: str, first: Table, options: Options) -> Table:
    """--sheet speaks of the first file if that is a workbook, and otherwise of this one."""
    sheet = None if suffix(first.origin.name) in WORKBOOKS else options.sheet
    return read_table(path, replace(options, sheet=sheet))


def labels_in(table: Table, first: Reading) -> list[Column]:
    """A second file's own truth: under the first one's names, or else a conventional one."""
    same = [c for label in first.roles["label"] for c in table.matching(label.name)]
    named = [c for c in table.columns if conventions.is_truth(c.name) and not c.is_fractional]
    return same or (named if len(named) == len(first.roles["label"]) == 1 else [])


def resolve_companion(table: Table, first: Reading, options: Options) -> Reading:
    """Each option holds if the file has its column. One without labels borrows the first's."""

    # Columns that are matched to the classes by position must come in the same order.
    ours = dict.fromkeys(c for score in first.roles["score"] for c in table.matching(score.name))
    in_order = iter(ours)
    table = replace(table, columns=tuple(next(in_order) if c in ours else c for c in table.columns))
    cases, labels = first.cases, [] if options.truth else labels_in(table, first)
    named, answers = labels or first.roles["label"], table if labels else first.roles.answers

    def held(names: Iterable[str], *tables: Table) -> tuple[str, ...]:
        return tuple(n for n in names if any(t.matching(n.partition("=")[0]) for t in tables))

    settled: dict[str, Any] = {
        "label": options.label if named[1:] else (named[0].name,),
        "positive": cases.classes[1] if cases.kind == "binary" else options.positive,
        "score": held(options.score, table),
        "lower": held(options.lower, table),
        "id": options.id if options.id == (NONE,) else held(options.id, table),
        "model": options.model
        if options.model == NONE or table.matching(options.model or "")
        else None,
        "where": held(options.where, table, answers),
    }
    usual = cases.kind == "binary" and evident_positive(*cases.classes) == 1
    if usual and not named[0].classes.find(cases.classes[1]):  # such as yes, where the first has 1
        settled["positive"] = None
    if options.split != NONE and not held((c.name for c in first.roles["split"]), table, answers):
        settled |= {"split": None, "test_on": None, "tune_on": None}
    own = replace(options, by=(), time=None, fold=NONE, baseline=None, **settled)
    return resolve(Roles(table, answers, own, first.roles))


def in_order_of(cases: Cases, other: Cases, origin: Origin) -> Cases:
    """The other file's cases, with their classes in the order of the first's."""
    ours, theirs = ([canonical(name) for name in one.classes] for one in (cases, other))
    if cases.kind == other.kind == "binary":
        return replace(other, classes=cases.classes)
    if cases.kind != other.kind or set(ours) != set(theirs):
        raise origin.error(
            f"it scores the classes {listing(map(cell, other.classes))}, and {quote(cases.name)} "
            f"scores {listing(map(cell, cases.classes))}. Give both files the same classes."
        )
    order = [theirs.index(name) for name in ours]
    if other.kind == "multilabel":
        truth = other.truth[:, order]
    else:
        truth = np.append(np.argsort(order), -1).astype(other.truth.dtype)[other.truth]
    models = (
        replace(model, scores=tuple(model.scores[k] for k in order)) for model in other.models
    )
    return replace(other, classes=cases.classes, truth=truth, models=tuple(models))


def add_tuning_file(first: Reading) -> None:
    """Add the cases of the file that --tune-on names."""
    roles, cases = first.roles, first.cases
    table = read_companion(str(roles.options.tune_on), roles.table, roles.options)
    if roles.answers is roles.table and not labels_in(table, first):
        raise table.origin.error(f"it has no column {quote(cases.label)}. --tune-on needs labels.")
    other = resolve_companion(table, first, replace(roles.options, tune_on=None))
    part = "tuning" if "tuning" in other.parts else "test"
    tested = other.roles.split and rank(str(other.roles.split.test)) == 2
    if (
        table.checksum == roles.table.checksum
        or (part == "test" and tested)
        or _share_cases(first, other, part)
    ):
        raise table.origin.error("it holds test cases. Give --tune-on a file of other cases.")
    tuning = in_order_of(cases, other.parts[part], table.origin)
    models = {canonical(model.name): model for model in tuning.models}
    for lacking in (model.name for model in cases.models if canonical(model.name) not in models):
        raise table.origin.error(
            f"it has no scores for {quote(lacking)}, only {listing(map(quote, models))}. Give each "
            "model the same name in both files."
        )
    same = (replace(models[canonical(model.name)], name=model.name) for model in cases.models)
    first.parts["tuning"] = replace(tuning, models=tuple(same))
    notes, split = other.roles.notes, other.roles.split
    if split and part == "tuning":  # its own notes are about its last part
        notes = [f"Used the rows where {quote(split.column)} is {quote(split.tune)}."]
    roles.cite("The thresholds are chosen on", table, notes)
    roles.split = Split(None, None, 0, tuning.name)


def _share_cases(first: Reading, other: Reading, part: str) -> bool:
    """Whether most of either file's cases are in the other. Each may number its own."""
    ids = [c for c in first.roles.table.columns if conventions.is_identifier(c.name)]
    plain = all(c.is_numeric or c.repeats for c in ids)
    key = ids + first.roles["score"][:1] if plain else ids
    pairs = [(c, twin) for c in key for twin in other.roles.table.matching(c.name)[:1]]
    if not ids or len(pairs) < len(key):
        return False
    ours, theirs = (
        pl.DataFrame(
            {str(i): rows[pair[side]].cells.cast(pl.String) for i, pair in enumerate(pairs)}
        ).hash_rows()
        for side, rows in enumerate((first.rows["test"], other.rows[part]))
    )
    return 2 * int(ours.is_in(theirs.implode()).sum()) > min(len(ours), len(theirs))
