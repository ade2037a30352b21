"""The rules in their order: the truth, the rows that count, the scores, and the sampling."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from copy import copy
from dataclasses import dataclass, replace
from itertools import product

from rocteach.errors import InputError
from rocteach.tables.cases import Cases, Model
from rocteach.tables.origin import Origin, cell
from rocteach.tables.roles import KeptRows, Roles, repeats, sampling
from rocteach.tables.roles.join import join
from rocteach.tables.roles.missing import check_missing_codes
from rocteach.tables.roles.models import CaseReader
from rocteach.tables.roles.rows import check_paths, keep_tested, keep_wanted
from rocteach.tables.roles.scores import find_scores
from rocteach.tables.roles.stacked import unstack
from rocteach.tables.roles.truth import find_truth
from rocteach.wording import plural, quote


@dataclass(frozen=True, eq=False)
class Reading:
    """A table whose columns have their roles, with its cases and the rows that they came from."""

    roles: Roles
    reader: CaseReader
    parts: dict[str, Cases]  # under "test", and "tuning" and "training" if there are any
    rows: dict[str, KeptRows]  # under the same names

    @property
    def cases(self) -> Cases:
        return self.parts["test"]


def resolve(roles: Roles) -> Reading:
    """Give each column its role, or stop and say which options would."""
    try:
        join(roles)
    except InputError:
        find_truth(roles)  # if there are no labels at all, advice about keys would be no use
        raise
    truth = find_truth(roles)
    keep_wanted(roles)
    others = keep_tested(roles)
    sampling.find_fold(roles)
    check_paths(roles)
    outputs = find_scores(roles, truth)
    _check_short_rows(roles)
    stops: list[InputError] = []
    with _gathered(stops):
        check_missing_codes(roles)
    unstack(roles)
    with _gathered(stops):
        repeats.check_recurring(roles)
        repeats.find_cluster(roles)
    with _gathered(stops):
        sampling.check_amounts(roles)
    with _gathered(stops):
        reader = CaseReader(roles, truth, outputs)
        cases = reader.read(roles.rows, sliced=True)
    if stops:
        raise InputError("\n".join(map(str, stops)), " ".join(stop.public for stop in stops))
    check_two_classes(cases, roles.table.origin)
    reading = Reading(roles, reader, {"test": cases}, {"test": roles.rows})
    _add_parts(reading, others)
    _note_shared_clusters(reading)
    return reading


@contextmanager
def _gathered(stops: list[InputError]) -> Iterator[None]:
    """Doubts that do not depend on each other are raised together, to be settled in one rerun."""
    try:
        yield
    except InputError as stop:
        stops.append(stop)


def _add_parts(reading: Reading, others: dict[str, KeptRows]) -> None:
    """Add the cases that the models were trained on, and those that choose the thresholds."""
    roles, split = reading.roles, reading.roles.split
    if "training" in others:
        with suppress(InputError):  # one line about overfitting is not worth a stop
            reading.parts["training"], reading.rows["training"] = _part(reading, others["training"])
    if split and "tuning" in others:
        cases, rows = _part(reading, others["tuning"])
        if roles.options.tune_on or all(_has_two_classes(cases, m) for m in cases.models):
            check_two_classes(cases, roles.table.origin, f" in {cell(split.tune)}")
            reading.parts["tuning"], reading.rows["tuning"] = cases, rows
        else:
            text = (
                f"The {quote(split.tune)} rows lack scored cases of two classes, so any threshold "
                "was chosen on the test rows."
            )
            roles.findings.append(("not-tuned", text))
            roles.split = replace(split, tune=None)


def _part(reading: Reading, rows: KeptRows) -> tuple[Cases, KeptRows]:
    """The same models' cases in another part of the split."""
    roles = copy(reading.roles)
    roles.rows = rows
    check_missing_codes(roles)
    if roles["model"]:
        unstack(roles)
    return reading.reader.read(roles.rows), roles.rows


def _note_shared_clusters(reading: Reading) -> None:
    roles, rows = reading.roles, reading.rows
    for column, part in product(roles["cluster"], list(rows)[1:]):
        tested = rows["test"][column].keys.unique()
        if shared := tested.is_in(rows[part][column].keys.implode()).sum():
            text = (
                f"{shared:,} of the {len(tested):,} tested values of {quote(column.name)} also "
                f"have {part} rows, so the results may flatter the model on new ones."
            )
            roles.findings.append(("shared-clusters", text))


def _check_short_rows(roles: Roles) -> None:
    """A short row may lack any of its cells, which matters only if it lacks one that is used."""
    for table in (roles.table, roles.answers):
        if table.short_row is None:
            continue
        row, cells = table.short_row
        if lost := [c for c in table.columns if c.place > cells and c in roles.taken]:
            raise table.origin.error(
                f"{table.origin.where(row)} has only {plural(cells, 'cell')}, and ends before "
                f"column {quote(lost[0].name)}. Complete it, with NA for a missing value."
            )


def _has_two_classes(cases: Cases, model: Model) -> bool:
    """Whether there are two classes among the rows that count for a model."""
    left = cases.truth[cases.rows_of(model)]
    return bool(len(left) and ((left >= 0) & (left < left.max(axis=0))).any())


def check_two_classes(cases: Cases, origin: Origin, part: str = "") -> None:
    for model in (model for model in cases.models if not _has_two_classes(cases, model)):
        left = cases.truth[cases.rows_of(model)]
        lone = len(left) and left.ndim == 1
        found = f"only cases of {cell(cases.classes[left[0]])}" if lone else "too few cases"
        raise origin.error(
            f"{quote(model.name)} has {found} among the rows{part} with a label, a score and any "
            "weight. A ROC curve needs two classes: fill in the values, or change "
            f"{'--tune-on' if part else '--score'}."
        )
