"""A file or a table in memory becomes the cases to evaluate."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from rocteach.errors import InputError
from rocteach.options import Options
from rocteach.tables import conventions, saved
from rocteach.tables.baseline import add_baseline_file, own_baseline
from rocteach.tables.cases import Cases
from rocteach.tables.column import names
from rocteach.tables.companions import add_tuning_file, read_companion
from rocteach.tables.read import read_table
from rocteach.tables.resolve import resolve
from rocteach.tables.roles import Roles, slices
from rocteach.tables.table import RowNote
from rocteach.wording import listing, printable, quote, suggest


def load_cases(data: Any, options: Options) -> Cases:
    """Read a path, "-" for standard input, a data frame or a dict of columns.

    >>> cases = load_cases({"outcome": ["no", "yes", "no"], "risk": [0.2, 0.9, 0.4]}, Options())
    >>> cases.classes, cases.truth.tolist(), cases.models[0].name
    (('no', 'yes'), [0, 1, 0], 'risk')
    """
    cases = _all_models(data, options)
    _check_named_thresholds(cases, options)
    if options.only is None:
        return cases
    if options.only not in cases.candidates:
        models = listing(map(quote, cases.candidates), "or")
        cause = f"--only {quote(options.only)} is not a model to report. Use {models}."
        raise InputError.about(printable(cases.name), cause)
    return cases.only(options.only)


def _check_named_thresholds(cases: Cases, options: Options) -> None:
    """Stop at a misspelt name, which would leave that score with another threshold."""
    scores = [model.name for model in cases.models]
    scores += cases.classes if cases.kind == "multilabel" else ()
    for name in options.fixed:
        if name is not None and name not in scores:
            cause = (
                f"--threshold names {quote(name)}, which is not a score here."
                f"{suggest(name, scores)} The scores are {listing(map(quote, scores))}."
            )
            raise InputError.about(printable(cases.name), cause)


def _all_models(data: Any, options: Options) -> Cases:
    table = answers = read_table(data, options)
    if table.saved and "cases" in table.saved:
        restored = saved.restore(table, table.saved, options)
        if isinstance(restored, Cases):
            return restored
        options = restored
    if options.truth is not None:
        answers = read_companion(options.truth, table, options)
    own, old = options, None
    if "baseline" in options.files() and not table.matching(str(options.baseline)):
        old = read_companion(str(options.baseline), table, options)
        # A score that only the baseline's file has is the baseline's.
        score, lower = (
            tuple(name for name in given if table.matching(name) or not old.matching(name))
            for given in (options.score, options.lower)
        )
        own = replace(options, score=score, lower=lower, baseline=None)
    reading = resolve(Roles(table, answers, own))
    roles = reading.roles
    if answers is not table:
        roles.cite("The labels come from", answers)
    if "tune_on" in options.files() and not roles.split:
        add_tuning_file(reading)
    if old:
        baseline: str | None = add_baseline_file(reading, old, options)
    else:
        baseline = own.baseline and own_baseline(reading, own.baseline)
    earlier = table.saved or {"notes": (), "findings": ()}
    notes = dict.fromkeys([*earlier["notes"], *table.notes, *roles.notes, *_last_notes(roles)])
    return replace(
        reading.cases,
        split=roles.split,
        tuning=reading.parts.get("tuning"),
        training=reading.parts.get("training"),
        baseline=baseline,
        assumptions=tuple(map(str, notes)),
        row_notes=tuple(str(note) for note in notes if isinstance(note, RowNote)),
        findings=(*roles.findings, *map(tuple, earlier["findings"])),
    )


def _last_notes(roles: Roles) -> Iterator[str]:
    """How values were cut, merged or left out, and which columns were not used."""
    measures = [c for c in roles["by"] if slices.is_measure(roles.rows[c])]
    if measures:
        yield f"Cut {names(measures)} into ranges that hold about as many rows each."
    levels = [(c, roles.rows[c].classes) for c in roles["label"]]
    levels += [(c, roles.rows[c].groups) for c in roles["by"] + roles["fold"] if c not in measures]
    for column, found in levels:
        if merged := [" and ".join(map(quote, same)) + " as one" for same in found.merged]:
            yield f"In {quote(column.name)}, took {listing(merged, most=50)}."
    if codes := roles.table.origin.missing:
        yield f"Took {listing(map(quote, codes))} as missing."
    unused = [column for column in roles.free(roles.table) if column.is_numeric]
    if unused := [c for c in unused if not (conventions.is_unnamed(c.name) and c.counts_rows)]:
        yield f"Numeric columns not used: {names(unused)}."
