"""The model that the others must beat: one of the table's own, or one from a second file."""

from dataclasses import replace
from pathlib import PurePath
from typing import Any

import numpy as np
import polars as pl

from rocteach.errors import InputError
from rocteach.labels import canonical
from rocteach.options import NONE, Options
from rocteach.tables.cases import Cases, Split
from rocteach.tables.column import Column
from rocteach.tables.companions import in_order_of, resolve_companion
from rocteach.tables.origin import cell, choices
from rocteach.tables.resolve import Reading, check_two_classes
from rocteach.tables.roles import KeptRows, Roles
from rocteach.tables.roles.join import join
from rocteach.tables.roles.models import all_of
from rocteach.tables.table import Table
from rocteach.wording import listing, plural, quote, suggest


def own_baseline(new: Reading, name: str) -> str:
    """The one of the table's own models that --baseline means."""
    origin, names = new.roles.table.origin, [model.name for model in new.cases.models]
    found = [n for n in names if n == name] or [n for n in names if canonical(n) == canonical(name)]
    if not found:
        raise origin.error(
            f"--baseline {cell(PurePath(name).name)} is neither a file nor one of the models, "
            f"which are {listing(map(quote, names))}.{suggest(name, names)}"
        )
    if len(names) == 1:
        raise origin.error(f"{quote(found[0])} is the only model. Name a candidate with --score.")
    return found[0]


def add_baseline_file(new: Reading, table: Table, options: Options) -> str:
    """Add a file's model to every part, and any cases that only it has. Return the model's name."""
    old = _read(table, new, options)
    link, names = _link(new, old, options), _names(new.cases, old.cases)
    _check_splits(new, old, link)
    for part, ours in new.parts.items():
        source = part if old.roles.split else "test"
        theirs = in_order_of(ours, old.parts.get(source, old.cases), table.origin)
        places = np.full(len(ours.truth), -1)
        if part in new.rows and source in old.rows:
            places = _places(link, new.rows[part], old.rows[source])
            _check_agreement(new, part, theirs, places)
        if part == "test" and new.roles.answers is new.roles.table:
            ours, places = _with_unscored(new, old, theirs, link, places)
        (model,) = theirs.take(places).models
        model = replace(model, usable=all_of([model.usable, places >= 0]))
        models = (replace(m, name=n) for m, n in zip((*ours.models, model), names, strict=True))
        new.parts[part] = replace(ours, models=tuple(models))
    check_two_classes(new.cases, table.origin)
    new.roles.cite("The baseline comes from", table, old.roles.notes)
    new.roles.findings += old.roles.findings
    return names[-1]


def _read(table: Table, new: Reading, options: Options) -> Reading:
    """The second file's one model. The first file says how the cases were sampled."""
    changes: dict[str, Any] = {"tune_on": None} if "tune_on" in options.files() else {}
    for role in ("count", "weight"):
        changes[role] = name if table.matching(name := getattr(options, role) or "") else NONE
    if new.cases.cluster:
        changes["cluster"] = NONE
    old = resolve_companion(table, new, replace(options, **changes))
    if old.cases.cluster:
        raise _only_there(new, old, old.cases.cluster.column, "--cluster")
    if len(models := [model.name for model in old.cases.models]) > 1:
        advice = choices("--score", filter(table.matching, models))
        raise table.origin.error(
            f"it holds several models, {listing(map(quote, models))}, and a baseline is one. "
            + (f"Add {advice}." if advice else "Keep only its rows or columns.")
        )
    return old


def _check_splits(new: Reading, old: Reading, link: np.ndarray) -> None:
    """Neither file may test a case that the other keeps for another part."""
    table, split = old.roles.table, new.roles.split
    if old.roles.split and not new.roles["split"]:
        used = link[new.rows["test"].numbers()[0]]
        if ((used >= 0) & (_find(used, old.rows["test"].numbers()[0]) < 0)).any():
            raise _only_there(new, old, str(old.roles.split.column), "--split")
    for ours in new.roles.own("split"):
        for theirs in old.roles.own("split") or table.matching(ours.name):
            differ = _tested(ours, split) != _tested(theirs, old.roles.split or split)[link]
            if len(rows := np.flatnonzero(differ & (link >= 0))):
                raise ours.error_at(
                    rows.item(0),
                    f"but {quote(old.cases.name)} puts that case in another part. The files "
                    f"disagree on {plural(len(rows), 'test case')}. Give both the same split.",
                )


def _tested(column: Column, split: Split | None) -> np.ndarray:
    parts = column.groups
    return np.isin(parts.codes, parts.find(str(split and split.test)))


def _only_there(new: Reading, old: Reading, column: str, flag: str) -> InputError:
    return old.roles.table.origin.error(
        f"column {quote(column)} says how the cases were sampled, and {quote(new.cases.name)} "
        f"lacks it. Put it in both files, or add {flag} none."
    )


def _link(new: Reading, old: Reading, options: Options) -> np.ndarray:
    """The baseline's row for each row of the first file, or -1. Scores and labels are no key."""

    def others(roles: Roles) -> Table:
        used = {*roles.scores, *roles["label"]}
        return replace(roles.table, columns=tuple(c for c in roles.table.columns if c not in used))

    ours, theirs = others(new.roles), others(old.roles)
    if not (ours.columns and theirs.columns):  # there is nothing to match by but the order
        ours, theirs, options = new.roles.table, old.roles.table, Options(id=(NONE,))
    key = (
        pair if theirs.matching(pair.partition("=")[2]) else pair.partition("=")[0]
        for pair in options.id
    )
    pairing = Roles(ours, theirs, Options(id=tuple(key)), new.roles)
    join(pairing)
    new.roles.notes += pairing.notes
    return pairing.rows.numbers()[1]


def _find(wanted: np.ndarray, among: np.ndarray) -> np.ndarray:
    """The position of each wanted row among some rows, or -1. Nothing matches -1 itself."""
    position = np.full(max(wanted.max(), among.max()) + 2, -1)
    position[among] = np.arange(len(among))
    position[-1] = -1
    return np.asarray(position[wanted])


def _places(link: np.ndarray, new: KeptRows, old: KeptRows) -> np.ndarray:
    """Each case's position among the baseline's cases, or -1."""
    (rows, answers), (old_rows, old_answers) = (one.with_absent().numbers() for one in (new, old))
    # A case that only --truth has is known by its row there.
    return np.where(rows < 0, _find(answers, old_answers), _find(link[rows], old_rows))


def _check_agreement(new: Reading, part: str, theirs: Cases, places: np.ndarray) -> None:
    """A case has one label, one count and one weight."""
    for role, field in (("label", "truth"), ("count", "counts"), ("weight", "weights")):
        ours, other = getattr(new.parts[part], field), getattr(theirs, field)
        if other is None:
            continue
        alike = np.isclose(ours, other[places], rtol=1e-4 * (role == "weight"), atol=0)
        differs = (~alike & (other[places] >= 0)).reshape(len(places), -1).any(axis=1)
        if len(rows := np.flatnonzero(differs & (places >= 0))):
            column = new.rows[part].with_absent()[new.roles[role][0]]
            raise column.error_at(
                rows.item(0),
                f"but {quote(theirs.name)} gives that case another {role}. The files disagree "
                f"on {plural(len(rows), 'case')}. A paired comparison needs the same cases: "
                "correct them, or if rows were matched wrongly, name their identifier with --id.",
            )


def _with_unscored(
    new: Reading, old: Reading, theirs: Cases, link: np.ndarray, places: np.ndarray
) -> tuple[Cases, np.ndarray]:
    """The test cases, then those that only the baseline's file has, with all their places."""
    roles, other = new.roles, old.roles.table
    rows = old.rows["test"].with_absent().numbers()[0]
    extra = np.flatnonzero((rows >= 0) & (_find(rows, link) < 0) & theirs.labelled)
    if not len(extra):
        return new.cases, places
    needed = roles["where"] + roles["count"] + roles["weight"]
    for column in needed + ([] if old.roles.split else roles["split"]):
        if not other.matching(column.name):
            raise other.origin.error(
                f"it has {plural(len(extra), 'case')} that {quote(new.cases.name)} lacks, and no "
                f"column {quote(column.name)} to say how they count. Add that column, or "
                "remove those rows."
            )
    absent = pl.Series(dtype=pl.UInt32).extend_constant(None, len(extra))
    longer = replace(new.rows["test"].take(np.arange(len(places))), absent=absent)
    added: dict[str, Any] = {
        name: np.concatenate([ours, getattr(theirs, name)[extra]])
        for name in ("truth", "counts", "weights")
        if (ours := getattr(new.cases, name)) is not None
    }
    return replace(new.reader.read(longer, sliced=True), **added), np.append(places, extra)


def _names(new: Cases, old: Cases) -> list[str]:
    """Each model's name, the baseline's last. Two that share one are named after their files."""
    *names, last = (model.name for model in new.models + old.models)
    if canonical(last) not in map(canonical, names):
        return [*names, last]
    ours, theirs = (PurePath(one.name.removesuffix(".gz")).stem for one in (new, old))
    if canonical(theirs) in map(canonical, [ours, *names]):
        ours, theirs = "candidate", "baseline" + "'" * names.count("baseline")
    return [*(names if names[1:] else [ours]), theirs]
