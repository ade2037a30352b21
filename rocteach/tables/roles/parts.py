"""Whether a column sorts the rows into parts, such as train and test, and which is tested."""

import re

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


def shows_split(column: Column) -> bool:
    """Whether nearly all paths name a part, as test/a.png does: some training, some held out."""

    def mentions(paths: pl.Series, words: str) -> pl.Series:
        spaced = paths.str.replace_all("([a-z])([A-Z])", "$1 $2").str.replace_all("[\\d_]", " ")
        return spaced.str.count_matches(rf"(?i)\b({words})\b")

    if not column.is_text:
        return False
    paths = column.cells.filter(column.cells != "")
    parts, spread = (conventions.TRAINING, conventions.HELD_OUT), paths[:: 1 + len(paths) // 20]
    if 2 * len(paths) < len(column.cells) or not mentions(spread, "|".join(parts)).median():
        return False
    # A folder that all the paths share says nothing, whatever it is called.
    counts = (mentions(paths, words) for words in parts)
    training, held_out = (count > count.min() for count in counts)
    return held_out.any() and training.any() and (training | held_out).sum() >= 0.9 * len(paths)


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
