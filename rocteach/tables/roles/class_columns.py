"""Models that have a column for each class: `prob_cat` and `prob_dog`, or `p0` and `p1`."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np

from rocteach.errors import InputError
from rocteach.labels import canonical, evident_positive
from rocteach.tables import conventions
from rocteach.tables.column import Column, names
from rocteach.tables.origin import cell, choices, option
from rocteach.wording import listing, quote

type Classes = Mapping[str, str]  # each class's name, under its key
type Stem = tuple[str, str]  # a name's text before the class, and after it

_START = re.compile(r"(?<=[ _.:=/(\['\"-])|(?<=[a-z])(?=[A-Z])|(?<=[^\W\d_])(?=\d)")
_END = re.compile(r"(?=[ _.:/()-])|(?<=[a-z])(?=[A-Z])")
_DENIAL = re.compile(r"(?<![^\W_])(no|not|non)[ _.-]*$", re.I)


@dataclass(frozen=True, eq=False)
class ClassColumns:
    """One model's columns, each under the key of the class that it scores."""

    name: str
    columns: dict[str, Column]
    spelling: dict[str, str] = field(default_factory=dict)  # of classes that have no rows
    by_position: bool = False

    @property
    def is_relative(self) -> bool:
        """Whether it is a pair such as logits, which mean nothing but by their difference."""
        pair = self.columns.values()
        if len(pair) != 2 or conventions.has_logit_word(self.name):
            return len(pair) == 2
        return not (all(column.in_unit_range for column in pair) or sum_to_one(pair))


@lru_cache(maxsize=2**16)
def splits(name: str) -> list[tuple[Stem, str]]:
    """Each way that a name could end or start with a class, the longest class first."""
    spans = [(0, len(name))]
    for end in dict.fromkeys([len(name), len(name.rstrip(")]'\""))]):
        spans += [(edge.start(), end) for edge in _START.finditer(name, 0, end)]
    spans += [(0, edge.start()) for edge in reversed(list(_END.finditer(name)))]
    return [((name[:a], name[b:]), canonical(name[a:b])) for a, b in spans[:40] if a < b]


def stem_name(stem: Stem) -> str:
    """A stem as a name of its own.

    >>> stem_name(("forest_", "_prob")), stem_name(("P(", ")"))
    ('forest_prob', 'P')
    """
    return "_".join(filter(None, (part.strip(" _.:=-/()[]'\"") for part in stem)))


def class_part(column: Column, stem: Stem) -> str:
    """What is left of a name without its stem."""
    return column.name[len(stem[0]) : len(column.name) - len(stem[1])].strip() or column.name


@lru_cache(maxsize=2**16)
def _loose(key: str) -> str:
    """Tools put dots or underscores for the spaces in a class's name."""
    return re.sub(r"(?<=[^\W\d_])[ _.-]+(?=\w)|[ _]+", " ", key)


def by_stem(columns: Iterable[Column], classes: Classes) -> dict[Stem, dict[str, Column]]:
    """The columns named after a class, under its key, grouped by the rest of their names."""
    keys = list(classes)
    known = {"0": "false", "1": "true"} if keys == ["false", "true"] else {}
    known |= {_loose(canonical(name)): key for key, name in classes.items()} | {k: k for k in keys}
    groups: dict[Stem, dict[str, Column]] = defaultdict(dict)
    spelled: dict[Stem, Stem] = {}
    for column in (c for c in columns if not conventions.is_unnamed(c.name)):
        for (before, after), text in splits(column.name):
            if (key := known.get(text, known.get(_loose(text)))) is not None:
                if len(keys) == 2 and (denial := _DENIAL.search(before)):
                    key, before = keys[1 - keys.index(key)], before[: denial.start()]
                stem = spelled.setdefault((before.lower(), after.lower()), (before, after))
                if (twin := groups[stem].setdefault(key, column)) is not column:
                    raise column.error(f"and {quote(twin.name)} name one class. Rename either.")
                break
    return groups


def siblings(stem: Stem, own: Collection[Column], columns: Iterable[Column]) -> list[Column]:
    """The other columns with this stem, which may score classes that have no rows."""
    others = [c for c in columns if c not in own and not conventions.is_about_a_score(c.name)]
    return [c for c in others if stem in dict(splits(c.name)) and (any(stem) or c.in_unit_range)]


def sum_to_one(group: Collection[Column]) -> bool:
    """Whether every full row adds up to 1, or to 100, as far as rounding allows."""
    slack = min(0.005 * len(group), 0.05) + 1e-6
    for rows in (20, None):  # the first rows usually settle it
        parts = (c.numbers.values[:rows].cast(float).to_numpy() for c in group)
        total = np.asarray(sum(np.where(part < 0, 999, part.clip(0, 999)) for part in parts))
        total = total[~np.isnan(total)]
        if not any((abs(total / whole - 1) <= slack).all() for whole in (1, 100)):
            return False
    return len(total) > 0 and len(group) > 1


def has_class_columns(truth: Column, scores: list[Column]) -> bool:
    """Whether a column's values match the scores. Any 0 and 1 would, so those show nothing."""
    classes = truth.classes.spelled
    if len(classes) == 2 and (truth.is_numeric or "true" in classes):
        return False
    try:
        return bool(class_columns(scores, classes, truth, given=False))
    except InputError:
        return False


def class_columns(
    columns: list[Column], classes: Classes, truth: Column | None, given: bool
) -> list[ClassColumns]:
    """The models among numeric columns that score two or more classes.

    `truth` is None for multilabel. `given` says that the user named these columns as scores.
    """
    arrays: dict[str, list[Column]] = defaultdict(list)
    for column in columns:
        arrays[column.block].append(column)
    found, flat = [], arrays.pop("", [])
    if "probability" in arrays and not given:
        arrays.pop("rawPrediction", None)  # Spark saves one model twice
    for name, group in arrays.items():
        evident = conventions.has_possible_score_word(name) or name in ("y", "Y")  # as in MATLAB
        if len(group) == 1:
            flat += group
        elif given or evident or len(group) == len(columns) or sum_to_one(group):
            numbered = {column.name.removeprefix(f"{name}_"): column for column in group}
            if numbered.keys() >= classes.keys():
                found.append(ClassColumns(name, numbered, by_position=True))
            else:
                found.append(_in_order(name, group, classes))
    # V2 beside a truth called V1 counts columns, and not classes.
    counting = re.sub(r"\d+$", "0", truth.name) if truth else ""
    named = [c for c in flat if re.sub(r"\d+$", "0", c.name) != counting]
    groups = by_stem(named, classes).items()
    models = (_by_name(stem, group, flat, classes, not truth, given) for stem, group in groups)
    by_name = [model for model in models if model]
    return found + (by_name if by_name or not truth else _by_position(flat, named, classes, given))


def _by_name(
    stem: Stem,
    group: dict[str, Column],
    columns: list[Column],
    classes: Classes,
    multilabel: bool,
    given: bool,
) -> ClassColumns | None:
    """`visit_no`, `is_cat` and `model_1` have a class in their names, and are no such model."""
    name, own = stem_name(stem), list(group.values())
    worded = given or conventions.has_output_word(name)
    if len(group) < 2 or (_are_indicators(own) and not worded):
        return None
    model = ClassColumns(name or "model", group)
    if multilabel or sum_to_one(own):
        return model
    # A number or a letter at the end of a name more often counts models than names a class.
    coded = all(re.fullmatch(r".|-?\d+", class_part(column, stem)) for column in own)
    extra = siblings(stem, own, columns)
    if not sum_to_one(own + extra):
        many = len(group) > 2 and not (coded and conventions.has_model_word(name))
        worded |= all(c.is_fractional for c in own) and (not name or (many and not coded))
        if not (conventions.has_logit_word(name) or (worded and (many or not coded))):
            return None
        extra = extra if name else []
    if len(group) < len(classes):  # the label that has no column is pointed out later
        return None if coded and extra else model
    absent = {canonical(class_part(column, stem)): column for column in extra}
    spelling = {key: class_part(column, stem) for key, column in absent.items()}
    return ClassColumns(model.name, absent | group, spelling)


def _by_position(
    columns: list[Column], named: list[Column], classes: Classes, given: bool
) -> list[ClassColumns]:
    """Sets with a column for each class, under names that are not the labels."""
    sets = defaultdict(list)
    for column in columns:
        sets[conventions.words(column.name)[:1]].append(column)
    kinds = ("is_probability", "in_unit_range", "is_fractional", "is_numeric")
    outputs = not given and any(conventions.has_possible_score_word(c.name) for c in columns)
    found: list[ClassColumns] = []
    for group in [*sets.values(), *([c for c in columns if getattr(c, k)] for k in kinds)]:
        worded = given or all(conventions.has_output_word(column.name) for column in group)
        taken = any({*group} & {*model.columns.values()} for model in found)
        # Beside evident scores, other columns that add up to 1 are shares of something else.
        if len(group) < len(classes) or taken or (outputs and not worded) or _are_indicators(group):
            continue
        stem = max(set.intersection(*(set(dict(splits(column.name))) for column in group)))
        name = stem_name(stem) if group[0] in named and stem[0] != "column " else ""
        numbered = classes.keys() == {str(i) for i in range(len(group))}
        raw = numbered and len(group) > 2 and worded and not conventions.has_model_word(name)
        if sum_to_one(group) or (raw and all(column.is_fractional for column in group)):
            # Names can contradict positions: `pos` before `neg`, or `p1` and `p2` for 0 and 1.
            first, second, *more = (canonical(class_part(column, stem)) for column in group)
            contrary = evident_positive(first, second) == 0 or bool(name and first == "1")
            found.append(_in_order(name or "model", group, classes, contrary and not more))
    return found


def _are_indicators(columns: list[Column]) -> bool:
    return all(column.in_unit_range and not column.is_fractional for column in columns)


def _in_order(
    name: str, group: list[Column], classes: Classes, doubt: bool = False
) -> ClassColumns:
    """Labels 0 to S−1 match S columns by position. No others do."""
    order = [*classes] if [*classes] == ["false", "true"] else [*map(str, range(len(group)))]
    strays = [spelling for key, spelling in classes.items() if key not in order]
    if len(order) == len(group) and not (strays or doubt):
        return ClassColumns(name, dict(zip(order, group, strict=True)), by_position=True)
    advice = "Name each column after its class"
    if len(strays) == 1 and len(classes) == len(group) + 1:
        advice = f"If {cell(strays[0])} marks no label, add {option('--missing', strays[0], True)}"
    elif len(classes) == len(group) == 2:
        scores = choices("--score", (column.name for column in group))
        advice += f", or give the positive class's column: {scores}"
    why = (
        f"only 0 to {len(group) - 1} can match by position"
        if strays
        else "the names suggest another order"
    )
    raise group[0].origin.error(
        f"columns {names(group)} each score one class, but their names do not say which. The "
        f"labels are {listing(map(cell, classes.values()))}, and {why}. {advice}."
    )
