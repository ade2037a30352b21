"""Models that have a column for each class: `prob_cat` and `prob_dog`, or `p0` and `p1`."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from os.path import commonprefix

import numpy as np

from rocteach.core.classes import canonical, evident_positive
from rocteach.tables import vocabulary
from rocteach.tables.column import Column, names
from rocteach.tables.origin import LIMITS
from rocteach.tables.table import Table
from rocteach.wording import quote

_MARKS = " _.:=-/()[]'\""
_EDGE = re.compile(r"(?<=[ _.:=/(\['\"-])|(?<=[a-z])(?=[A-Z])|(?<=[^\W\d_])(?=\d)")
_END = re.compile(r"(?=[ _.:/(-])|(?<=[a-z])(?=[A-Z])")
_NEGATIONS = ("no", "not", "non")

Stem = tuple[str, str]  # a name's text before the class, and after it


@dataclass(frozen=True, eq=False)
class ClassColumns:
    """One model's columns, each under the canonical name of the class that it scores."""

    name: str
    columns: dict[str, Column]
    absent: dict[str, str]  # the spelling of each class that has a column but no rows
    by_position: bool = False


def find_class_columns(columns: list[Column], truth: Column, given: bool) -> list[ClassColumns]:
    """The models among numeric columns that say which class they score.

    A model has a column for every class, or else only for some: `prob_benign` alone.
    """
    keys = truth.levels.keys
    found = [_array(group, truth) for group in _blocks(columns, truth, given)]
    single = [c for c in columns if not c.block]
    by_name = [
        model
        for stem, group in _by_stem(single, truth).items()
        if (model := _named(stem, group, single, keys))
    ]
    complete = [model for model in by_name if len(model.columns) >= len(keys)]
    taken = {column for model in complete for column in model.columns.values()}
    for group in _sets([c for c in single if c not in taken]):
        if taken.isdisjoint(group) and (
            model := _unnamed(group, truth, given, bool(found or complete))
        ):
            found.append(model)
            taken.update(group)
    partial = [m for m in by_name if taken.isdisjoint(m.columns.values())]
    if len(keys) > 2 and (found or complete):
        partial = [m for m in partial if len(m.columns) > 1]
    return found + complete + partial


def names_classes(column: Column, table: Table, without: Collection[Column] = ()) -> bool:
    """Whether at least two of a column's values each have a column named after them."""
    if column.cells.head(LIMITS["classes"] + 2).n_unique() > len(table.columns) * 4:
        return False
    others = [c for c in table.columns if c is not column and c not in without and c.is_fractional]
    if len(others) < 2 or column.distinct > 4 * len(others):
        return False
    return any(len(group) > 1 for group in _by_stem(others, column).values())


def class_names(group: list[Column]) -> list[str]:
    """What is left of each name without the words that all of them start or end with.

    `true_cat` and `true_cow` give cat and cow.
    """
    before, after = _shared(group)
    return [c.name[len(before) : len(c.name) - len(after)].strip(_MARKS) or c.name for c in group]


def sum_to_one(group: Collection[Column]) -> bool:
    """Whether every full row adds up to 1, or to 100, as far as rounding allows."""
    for rows in (20, None):  # the first rows usually settle it
        total = sum(c.numbers.values[:rows].cast(float).to_numpy().clip(-9, 999) for c in group)
        total = np.extract(~np.isnan(total), total)
        slack = min(0.005 * len(group), 0.05) + 1e-6
        if not any((abs(total / whole - 1) <= slack).all() for whole in (1, 100)):
            return False
    return len(total) > 0 and all(column.span[0] >= 0 for column in group)


def _shared(group: list[Column]) -> Stem:
    first = group[0].name
    start = len(commonprefix([c.name for c in group]))
    end = len(first) - len(commonprefix([c.name[::-1] for c in group]))
    before = max((m.start() for m in _EDGE.finditer(first) if m.start() <= start), default=0)
    after = min(
        (m.start() for m in _END.finditer(first) if m.start() >= max(end, before + 1)),
        default=len(first),
    )
    return first[:before], first[after:]


def _model_name(stem: Stem) -> str:
    return "_".join(filter(None, (part.strip(_MARKS) for part in stem))) or "model"


def _loose(label: str) -> str:
    """Tools put dots or underscores for the spaces in a class's name."""
    return re.sub(r"(?<=[^\W\d_])[ _.-]+(?=\w)|[ _]+", " ", canonical(label))


def _splits(name: str) -> Iterator[tuple[Stem, str]]:
    """Each way that a name could end or start with a class, the longest class first."""
    yield ("", ""), name
    end = len(name.rstrip(")]'\""))
    for edge in _EDGE.finditer(name, 0, end):
        yield (name[: edge.start()], name[end:]), name[edge.start() : end]
    for edge in reversed(list(_END.finditer(name))):
        yield ("", name[edge.start() :]), name[: edge.start()]


def _by_stem(columns: Iterable[Column], truth: Column) -> dict[Stem, dict[str, Column]]:
    keys = truth.levels.keys
    known = {_loose(key): key for key in keys} | {key: key for key in keys}
    # Beside a truth called V1, the names V2 and V3 count columns and not classes.
    numbered = re.fullmatch(r"(\D*)\d+", truth.name)
    groups: dict[Stem, dict[str, Column]] = defaultdict(dict)
    for column in columns:
        for (before, after), text in _splits(column.name[:200]):
            key = known.get(canonical(text), known.get(_loose(text)))
            if key is None:
                continue
            last = vocabulary.words(before)[-1:]
            if last and last[0] in _NEGATIONS and len(keys) == 2:
                key = keys[1 - keys.index(key)]
                before = before[: before.casefold().rindex(last[0])]
            if not vocabulary.is_unnamed(column.name) and not (numbered and numbered[1] == before):
                groups[before.casefold(), after.casefold()].setdefault(key, column)
            break
    return {_spelled(stem, group): group for stem, group in groups.items()}


def _spelled(stem: Stem, group: dict[str, Column]) -> Stem:
    name = next(iter(group.values())).name
    return name[: len(stem[0])], name[len(name) - len(stem[1]) :]


def _named(
    stem: Stem, group: dict[str, Column], columns: list[Column], keys: tuple[str, ...]
) -> ClassColumns | None:
    name = _model_name(stem)
    before, after = (part.casefold() for part in stem)
    own = set(group.values())
    siblings = [
        c
        for c in columns
        if c not in own
        and c.name.casefold().startswith(before)
        and c.name.casefold().endswith(after)
    ]
    # A number or a letter at the end of a name more often counts models than names a class.
    coded = all(len(key) == 1 or key.lstrip("-").isdecimal() for key in group)
    if len(group) < len(keys):
        telling = vocabulary.is_probability(name) and not (any(stem) and siblings)
        several = len(group) > 2 and not vocabulary.is_model(name)
        return ClassColumns(name, group, {}) if telling or several or not coded else None
    if sum_to_one(own):
        return ClassColumns(name, group, {})
    extra = siblings if any(stem) else [c for c in siblings if c.span[0] >= 0 and c.span[1] <= 1]
    if not (extra and sum_to_one([*own, *extra])):
        counting = len(keys) == 2 or vocabulary.is_model(name) or vocabulary.is_trait(f"{name}1")
        if coded and counting:
            return None
        extra = extra if any(stem) else []
    spelled = [c.name[len(before) : len(c.name) - len(after)] for c in extra]
    absent = {canonical(text): text for text in spelled}
    return ClassColumns(
        name, group | dict(zip(map(canonical, spelled), extra, strict=True)), absent
    )


def _blocks(columns: list[Column], truth: Column, given: bool) -> list[list[Column]]:
    """The arrays that hold scores, rather than features."""
    blocks = defaultdict(list)
    for column in columns:
        if column.block:
            blocks[column.block].append(column)
    named = [
        group
        for name, group in blocks.items()
        if given or vocabulary.is_output(name) or vocabulary.is_model(name) or sum_to_one(group)
    ]
    alone = len(blocks) == 1 and all(c.block for c in columns)
    return list(blocks.values()) if alone else named


def _array(group: list[Column], truth: Column) -> ClassColumns:
    name = group[0].block
    # MATLAB's arrays are numbered from 1, but may come with labels that start at 0.
    numbers = [column.name.removeprefix(f"{name}_") for column in group]
    if len(group) == 1 or set(truth.levels.keys) <= set(numbers):
        absent = {key: key for key in numbers if key not in truth.levels.keys}
        return ClassColumns(name, dict(zip(numbers, group, strict=True)), absent, True)
    if model := _by_position(name, group, truth):
        return model
    raise truth.origin.error(
        f"{quote(name)} has {len(group)} columns, and the labels in {quote(truth.name)} are not "
        f"0 to {len(group) - 1}, so nothing says which column scores which class. "
        "Give each column under the name of its class, or number the labels in column order."
    )


def _by_position(name: str, group: list[Column], truth: Column) -> ClassColumns | None:
    keys = truth.levels.keys
    order = list(keys) if keys == ("false", "true") else [str(i) for i in range(len(group))]
    if len(order) != len(group) or not set(keys) <= set(order):
        return None
    present = set(keys)
    spelled = zip(order, class_names(group), strict=True)
    absent = {key: key for key, _ in spelled if key not in present}
    return ClassColumns(name, dict(zip(order, group, strict=True)), absent, True)


def _sets(columns: list[Column]) -> Iterator[list[Column]]:
    """Columns that may be one model: those with the same first word, then all that are left."""
    groups = defaultdict(list)
    for column in columns:
        groups[vocabulary.words(column.name)[:1]].append(column)
    shares = [c for c in columns if c.is_probability]
    yield from (group for group in (*groups.values(), shares, columns) if len(group) > 1)


def _unnamed(
    group: list[Column], truth: Column, given: bool, optional: bool
) -> ClassColumns | None:
    """A column for each class, under names that are not the labels."""
    classes = len(truth.levels.keys)
    name = _model_name(_shared(group))
    if len(group) < classes:
        return None
    if not (any(c.is_fractional for c in group) and sum_to_one(group)):
        outputs = given or (vocabulary.is_output(name) and not vocabulary.is_model(name))
        return _by_position(name, group, truth) if outputs and len(group) == classes > 2 else None
    model = _by_position(name, group, truth)
    spelled = [canonical(text) for text in class_names(group)]
    # Names can contradict positions: `pos` before `neg`, or `p1` and `p2` for labels 0 and 1.
    contrary = len(group) == 2 and (evident_positive(*spelled) == 0 or spelled[0] == "1")
    if model and (not contrary or vocabulary.is_unnamed(group[0].name) or _counted(truth, group)):
        return model
    if optional or (classes > 2 and len(_by_stem(group, truth)) == 1):
        return None
    advice = ", or give the positive class's column with --score" if classes == 2 else ""
    raise truth.origin.error(
        f"columns {names(group)} add up to 1, so each scores one class, but their names do not "
        f"say which: {quote(truth.name)} holds {truth.levels.described()}. "
        f"Name each column after its class{advice}."
    )


def _counted(truth: Column, group: list[Column]) -> bool:
    return truth.name.rstrip("0123456789") == group[0].name.rstrip("0123456789")
