"""Whether a column sorts the rows into parts, such as train and test, and which is tested."""

import re
from dataclasses import replace

import polars as pl

from rocteach.tables import conventions
from rocteach.tables.column import Column


def rank(part: str) -> int:
    """0 for a word for training rows, 1 for tuning rows, 2 for test rows, and otherwise -1."""
    return next((i for i, is_part in enumerate(conventions.PARTS) if is_part(part)), -1)


def suggests_split(column: Column) -> bool:
    """Whether a column's name or its words say that it sorts rows into parts for a model."""
    named = conventions.is_split(column.name) or conventions.is_split_flag(column.name)
    if not (named or column.is_text or column.value_labels) or not column.has_at_most(50):
        return False
    parts = column.groups.names
    if len(parts) == 1:  # unless the other rows are left empty
        return (named or rank(parts[0]) == 0) and bool(column.groups.codes.min() < 0)
    worded = sum(map(conventions.has_part_word, parts)) if column.repeats else 0
    return len(parts) > 1 and (named or (worded > 1 and 2 * worded >= len(parts)))


def parts_in(column: Column) -> Column:
    """The parts that paths such as train/a.png or test_07.png show, or else the column itself."""
    if not column.is_text:
        return column
    cells = column.cells
    sample = cells.gather_every(len(cells) // 4000 * 2 + 1).append(cells.tail(1))
    examples = sample.filter(sample.str.contains("(?i)train|test"))
    if examples.is_empty() or suggests_split(column):
        return column
    steps = _steps(examples.head(1))[0]
    depths = [depth for depth, step in enumerate(steps) if rank(step) >= 0]
    # The paths may differ in length, so a part's place is counted from either end.
    places = depths + [depth - len(steps) for depth in depths]
    tried = {place: replace(column, cells=_step(sample, place)) for place in places}
    fitting = [place for place, one in tried.items() if one.distinct > 1 and suggests_split(one)]
    if not fitting:
        return column
    best = max(fitting, key=lambda place: sum(rank(step or "") >= 0 for step in tried[place].cells))
    return replace(column, cells=_step(cells, best))


def _steps(paths: pl.Series) -> pl.Series:
    """Each path's folders and file, up to any number in their names."""
    bare = paths.str.replace_all("\\", "/", literal=True).str.replace_all(r"[ _-]*\d[^/]*", "")
    return bare.str.split("/")


def _step(paths: pl.Series, place: int) -> pl.Series:
    return _steps(paths).list.get(place, null_on_oob=True)


def last_part(column: Column, certain: bool) -> str | None:
    """The test part, where every value is a word for a part and just one comes last."""
    parts, name = column.groups, column.name
    certain |= conventions.is_split(name)
    no, yes = parts.find("0") or parts.find("no"), parts.find("1") or parts.find("yes")
    sides = re.findall("train|test|val|out", name.lower())  # train_test names both
    if certain and conventions.is_split_flag(name) and no and yes and len(parts.names) == 2:
        return parts.names[(no if sides == ["train"] else yes)[0]] if len(sides) == 1 else None
    ranks = list(map(rank, parts.names))
    certain |= any(part.lower().startswith("train") for part in parts.names)
    last = max(ranks, default=0)
    if certain and last > 0 and -1 not in ranks and ranks.count(last) == 1:
        return parts.names[ranks.index(last)]
    return None
