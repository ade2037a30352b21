"""Cases saved as Parquet beside a report from memory: what was used, with the roles resolved.

The arrays are the columns of an ordinary table, and the metadata says how to put them together
again. Clusters are saved as numbers and options as digests, so the file holds no identifier.
"""

import hashlib
import io
import json
from dataclasses import fields, is_dataclass, replace
from pathlib import PurePath
from typing import Any

import numpy as np
import polars as pl

from rocteach.options import FILE_OPTIONS, NONE, Options, flag
from rocteach.resources import SIGNATURE
from rocteach.tables.cases import Cases, Factor, Model, Split
from rocteach.tables.table import Table
from rocteach.wording import listing

_TYPES = {kind.__name__: kind for kind in (Cases, Factor, Model, Split)}
# A copy can be read again under other roles, but not under another choice of rows.
_COLUMNS = ("label", "score", "lower", "by", "time", "fold", "cluster", "count", "weight")
_ROLES = (*_COLUMNS, "positive", "every", "baseline")
_ROWS = ("truth", "id", "sheet", "where", "split", "test_on", "negative", "missing", "model")
type Places = dict[int, dict[str, Any]]  # under each array's id, how to get it back


def parquet(cases: Cases, options: Options) -> bytes:
    """A file that gives the same cases under these options, and holds nothing else."""
    parts = {"test": cases, "tuning": cases.tuning, "training": cases.training}
    places: Places = {}
    frames: dict[str, pl.DataFrame] = {}
    for name, part in parts.items():
        if part:
            frames[name] = _frame(part, sum(map(len, frames.values())), places)
    table = pl.concat(frames.values(), how="diagonal_relaxed")
    split = "split" + "'" * sum(name.startswith("split") for name in table.columns)
    if len(frames) > 1:
        names = pl.concat(pl.repeat(name, len(rows), eager=True) for name, rows in frames.items())
        table = table.with_columns(names.alias(split))

    def plain(value: Any) -> Any:
        if is_dataclass(value):
            parts = {field.name: getattr(value, field.name) for field in fields(value)}
            return {"type": type(value).__name__, **parts}
        return places[id(value)]

    about = {
        "version": 2,
        "cases": cases,
        "columns": table.columns,
        "split": split if len(frames) > 1 else NONE,
        "options": _digests(options),
        "notes": cases.assumptions,
        "findings": cases.findings,
    }
    file = io.BytesIO()
    table.write_parquet(file, metadata={SIGNATURE: json.dumps(about, default=plain)})
    return file.getvalue()


def _digests(options: Options) -> dict[str, str]:
    """Enough to tell whether an option that reads a table has changed. A file may have moved."""
    given = options.given()
    given |= {name: PurePath(given[name]).name for name in FILE_OPTIONS if name in given}
    return {
        name: hashlib.sha256(json.dumps(value).encode()).hexdigest()
        for name, value in given.items()
        if name in (*_ROLES, *_ROWS, "tune_on")
    }


def _frame(cases: Cases, start: int, places: Places) -> pl.DataFrame:
    """One part's rows, which will begin at `start` in the file."""
    columns: dict[str, pl.Series] = {}
    rows = {"start": start, "size": len(cases.truth)}

    def add(array: Any, name: str, empty: Any = None, levels: tuple[str, ...] = ()) -> str:
        cells = pl.Series(levels).gather(array.clip(0)) if levels else pl.Series(array)
        cells = cells if empty is None else cells.set(pl.Series(empty), None)
        while name in columns and not columns[name].equals(cells):
            name += "'"
        columns[name] = cells
        places[id(array)] = {"column": name, "levels": levels, "dtype": array.dtype.name, **rows}
        return name

    if cases.kind == "multilabel":
        labels = zip(cases.truth.T, cases.classes, strict=True)
        places[id(cases.truth)] = {"stack": [add(a, f"true_{n}", a < 0) for a, n in labels], **rows}
    else:
        add(cases.truth, cases.label, cases.truth < 0, cases.classes)
    for model in cases.models:
        names = [f"{model.name}_{c}" for c in cases.classes] if model.scores[1:] else [model.name]
        for scores, name in zip(model.scores, names, strict=True):
            name = add(scores, name, None if model.usable is None else ~model.usable)
        places[id(model.usable)] = {"filled": name, **rows}
    for factor in cases.factors:
        add(factor.codes, factor.column, levels=factor.levels)
    for array, heading in (
        (cases.counts, cases.count_column),
        (cases.weights, cases.weight_column),
    ):
        if heading:
            add(array, heading)
    return pl.DataFrame(columns)


def restore(table: Table, saved: dict[str, Any], options: Options) -> Cases | Options:
    """The cases as they were saved or, if other roles are wanted, the options still to apply."""
    cells = pl.DataFrame([column.cells for column in table.columns], saved["columns"])
    cases: Cases = _rebuilt(saved["cases"], cells)
    changed = [name for name, now in _digests(options).items() if now != saved["options"].get(name)]
    if not changed:
        return replace(
            cases,
            name=table.origin.name,
            checksum=table.checksum,
            by=cases.by if options.by else (),
            time=cases.time if options.time else None,
            baseline=cases.baseline if options.baseline else None,
        )
    untuned = options.tune_on == NONE
    settled = {*_ROWS, *options.files(), *(() if untuned else ["tune_on"])}
    if refused := [flag(name) for name in changed if name in settled]:
        raise table.origin.error(
            f"this copy holds only the rows that its report used. To change {listing(refused)}, "
            "start from the whole table."
        )
    if options.baseline and "baseline" not in changed:  # any file's scores are among those saved
        score = options.score if "score" in changed else filter(table.matching, options.score)
        options = replace(options, baseline=cases.baseline, score=tuple(score))
    return replace(
        replace(options, **{name: getattr(Options(), name) for name in _ROWS}),
        split=saved["split"],
        tune_on=NONE if untuned else None,
        cluster=options.cluster or (cases.cluster.column if cases.cluster else NONE),
        missing=(NONE,),
        model=NONE,
    )


def _rebuilt(value: Any, cells: pl.DataFrame) -> Any:
    """What a part of the metadata stands for."""
    if isinstance(value, list):
        return tuple(_rebuilt(item, cells) for item in value)
    if not isinstance(value, dict):
        return value
    if "type" in value:
        parts = {name: _rebuilt(part, cells) for name, part in value.items() if name != "type"}
        return _TYPES[value["type"]](**parts)
    rows = cells.slice(value["start"], value["size"])
    if "stack" in value:
        return np.column_stack([rows[name].fill_null(-1) for name in value["stack"]])
    if "filled" in value:
        return rows[value["filled"]].is_not_null().to_numpy()
    found, levels = rows[value["column"]], value["levels"]
    codes = found.replace_strict(levels, range(len(levels))) if levels else found
    return codes.fill_null(-1 if levels else 0).to_numpy().astype(value["dtype"], copy=False)
