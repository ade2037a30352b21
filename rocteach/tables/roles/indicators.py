"""A truth in several columns of 0 and 1: one-hot classes, or several labels for each case."""

from collections import defaultdict
from dataclasses import dataclass

import polars as pl

from rocteach.labels import canonical
from rocteach.tables import conventions
from rocteach.tables.column import Column
from rocteach.tables.roles.class_columns import Stem, class_part, splits, stem_name
from rocteach.tables.roles.predicted import follows_from, is_prediction


@dataclass(frozen=True, eq=False)
class Indicators:
    """Columns such as `true_cat` and `true_dog`, each under the name of its class."""

    name: str
    columns: dict[str, Column]
    scores: frozenset[Column] = frozenset()  # those named after the same classes

    def scores_beside(self, label: Column) -> set[Column]:
        """If this is one of several labels with a score each, the other labels' scores."""
        scored = _by_class(list(self.scores))
        own = [scored[canonical(name)] for name, c in self.columns.items() if c is label]
        return set(self.scores - own[0]) if own and own[0] else set()

    def one_hot(self) -> Column | None:
        """The column of classes that these stand for, if each row has exactly one of them."""
        columns = list(self.columns.values())
        if not all(column.in_unit_range for column in columns):
            return None
        frame = pl.DataFrame([c.numbers.values.alias(str(i)) for i, c in enumerate(columns)])
        total = frame.cast(pl.Int32).sum_horizontal(ignore_nulls=False)
        if not total.count() or not (total == 1).all():
            return None
        place = pl.Series(frame.to_numpy().argmax(axis=1)).set(total.is_null(), None)
        unnamed = conventions.is_unnamed(columns[0].name)
        classes = pl.Series([str(i) if unnamed else name for i, name in enumerate(self.columns)])
        return Column(self.name, classes.gather(place), columns[0].origin)


type Truth = Column | Indicators  # a column of classes, or for multilabel, a column for each label


def indicator_sets(columns: list[Column], scores: list[Column]) -> list[Indicators]:
    """The sets of such columns that share a stem. Those that have scores come first."""
    groups: dict[Stem, dict[str, Column]] = defaultdict(dict)
    for column in columns:
        if column.is_fractional or not column.size_up_to(3) or is_prediction(column, columns):
            continue
        if {"0", "1", "no", "yes", "false", "true"} & set(column.classes.keys):
            for stem, _ in splits(column.name):
                if not column.block or stem == (f"{column.block}_", ""):
                    groups[stem][class_part(column, stem)] = column
    groups = {stem: group for stem, group in groups.items() if len(group) > 1}
    scored = _by_class(scores if groups else [])
    found = []
    for stem, group in groups.items():
        name, array = stem_name(stem), any(column.block for column in group.values())
        # A digit or a letter would match by chance, and a model's calls would match its scores.
        coded = array or conventions.is_truth(name)
        matched = {p: c for p, c in group.items() if coded or p[1:].strip("0123456789")}
        matched = {p: c for p, c in matched.items() if scored[canonical(p)]}
        pairs = [(c, score) for p, c in matched.items() for score in scored[canonical(p)]]
        if len(matched) < 2 or (not coded and all(follows_from(*pair) for pair in pairs)):
            pairs = []
        whole = Indicators(name or "class", group, frozenset(score for _, score in pairs))
        partly = pairs and not array and not whole.one_hot()
        found.append(Indicators(name or "labels", matched, whole.scores) if partly else whole)
    return sorted(found, key=lambda one: (not one.scores, -len(one.columns)))


def _by_class(scores: list[Column]) -> dict[str, set[Column]]:
    """The scores under each class that their names could hold."""
    found: dict[str, set[Column]] = defaultdict(set)
    for score in scores:
        for stem, key in splits(score.name):
            name = stem_name(stem)
            if conventions.has_possible_score_word(name) or not name or score.is_probability:
                found[key].add(score)
    return found
