"""Rows become cases: their classes, each model's scores and their sampling, as arrays."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from functools import reduce
from itertools import combinations

import numpy as np

from rocteach.labels import canonical, evident_positive
from rocteach.tables.cases import Cases, Kind, Model
from rocteach.tables.column import Column, code_type, names
from rocteach.tables.roles import KeptRows, Roles, sampling, slices
from rocteach.tables.roles.class_columns import ClassColumns
from rocteach.tables.roles.indicators import Indicators, Truth
from rocteach.tables.roles.missing import missing_option
from rocteach.tables.roles.periods import periods
from rocteach.tables.roles.positive import binary_sides
from rocteach.tables.roles.predicted import called_positive, is_prediction, partner_of
from rocteach.tables.roles.scores import Output
from rocteach.wording import listing, quote


class CaseReader:
    """The classes and the models, settled on the test rows so that any rows are read alike."""

    kind: Kind
    scored: list[str]  # the keys of the classes that have scores: if binary, the positive's
    places: dict[str, int]  # under each label's key, its place in `classes`, or -1

    def __init__(self, roles: Roles, truth: Truth, outputs: list[Output]) -> None:
        self.roles, self.truth, self.outputs = roles, truth, outputs
        self.stacked = list(roles.rows.models) or [""]
        plain = [output for output in outputs if isinstance(output, Column)]
        if isinstance(truth, Indicators):
            self.kind, self.classes = "multilabel", tuple(truth.columns)
            self.scored = list(map(canonical, self.classes))
            if len(plain) == len(outputs) == len(self.scored):  # named scores go in order
                self.outputs = [ClassColumns("model", dict(zip(self.scored, plain, strict=True)))]
            self._complete_sets(self.scored)
            return
        self.partners = {score: partner_of(roles, score, truth) for score in plain}
        roles.give("score", filter(None, self.partners.values()))
        spelled = roles.rows[truth].classes.spelled
        if sides := binary_sides(roles, roles.rows[truth], outputs):
            self.kind, self.scored = "binary", [max(sides, key=sides.__getitem__)]
            self.places = {key: sides.get(key, -1) for key in spelled}
            negatives = (name for key, name in spelled.items() if self.places[key] == 0)
            self.classes = (listing(negatives, "or"), spelled[self.scored[0]])
        else:
            first = self._complete_sets(list(spelled))[0]
            roles.table.origin.check_limit(
                len(first.columns), "classes", "Choose one with --positive."
            )
            key_of = {column: key for key, column in first.columns.items()}
            self.kind, self.scored = "multiclass", [key_of[c] for c in roles.scores if c in key_of]
            self.places = {key: i for i, key in enumerate(self.scored)}
            spelled = first.spelling | spelled
            self.classes = tuple(spelled.get(key, key) for key in self.scored)

    def _complete_sets(self, keys: list[str]) -> list[ClassColumns]:
        """The models, each of which must have a column for each of the same classes."""
        sets = [model for model in self.outputs if isinstance(model, ClassColumns)]
        complete = all({*keys} <= {*model.columns} == {*sets[0].columns} for model in sets)
        if sets != self.outputs or not complete:
            raise self.roles.table.origin.error(
                f"the columns {names(self.roles.scores)} do not give each model a score for each "
                "class. Name one model's columns with --score, in the order of the classes."
            )
        return sets

    def read(self, rows: KeptRows, sliced: bool = False) -> Cases:
        """The cases in these rows, and if `sliced` their groups, periods and folds."""
        roles, whole = self.roles, rows.with_absent()
        if isinstance(self.truth, Indicators):
            truth = np.column_stack([_label(roles, whole[c]) for c in self.truth.columns.values()])
        else:
            truth = _recode(whole[self.truth], self.places)
        cluster, count, weight = map(roles.one, ("cluster", "count", "weight"))
        time, fold = map(roles.one, ("time", "fold")) if sliced else (None, None)
        return Cases(
            name=roles.table.origin.name,
            checksum=roles.table.checksum,
            label=self.truth.name,
            kind=self.kind,
            classes=self.classes,
            truth=truth,
            models=self._models(rows, (truth if truth.ndim == 1 else truth.max(axis=1)) >= 0),
            cluster=sampling.clusters(rows, cluster) if cluster else None,
            counts=sampling.amounts(rows, count, "--count") if count else None,
            weights=sampling.amounts(rows, weight, "--weight") if weight else None,
            count_column=count.name if count else None,
            weight_column=weight.name if weight else None,
            time=periods(whole[time], roles.options.every, roles.notes) if time else None,
            fold=slices.as_typed(whole[fold], "folds") if fold else None,
            by=tuple(slices.groups(whole[by]) for by in roles["by"] if sliced),
        )

    def _models(self, rows: KeptRows, labelled: np.ndarray) -> tuple[Model, ...]:
        origin, models = self.roles.table.origin, []
        origin.check_limit(
            len(self.stacked) * len(self.outputs), "models", "Choose some with --score."
        )
        for level in self.stacked:
            own = rows.scored_by(level).with_absent()
            for output in self.outputs:
                if isinstance(output, Column):
                    model = self._of_column(output, own)
                else:
                    model = self._of_classes(output, own)
                name = f"{level} {model.name}".strip() if self.outputs[1:] or not level else level
                models.append(replace(model, name=name, usable=all_of([model.usable, labelled])))
        ((name, times),) = Counter(model.name for model in models).most_common(1)
        if times > 1:
            raise origin.error(f"{times} scores are called {quote(name)}. Rename them.")
        return tuple(models)

    def _of_classes(self, model: ClassColumns, rows: KeptRows) -> Model:
        """A model that has a column for each class. Of two logits, each is less the other."""
        relative = self.kind != "multilabel" and model.is_relative
        keys = list(dict.fromkeys([*self.scored, *model.columns])) if relative else self.scored
        columns = [model.columns[key] for key in keys]
        if len(lower := {column in self.roles["lower"] for column in columns}) > 1:
            raise columns[0].origin.error("--lower names only some of a model's columns. Name all.")
        scores, present = zip(*(rows[column].values() for column in columns), strict=True)
        if relative:
            gap = scores[0].astype(float) - scores[1]
            scores = (gap, -gap)[: len(self.scored)]
        name = " − ".join(c.name for c in columns) if self.kind == "binary" else model.name
        return Model(name, scores, all_of(present), lower.pop())

    def _of_column(self, score: Column, rows: KeptRows) -> Model:
        """A model that has one column: scores, predicted classes, or the confidence in those."""
        roles, sides = self.roles, (tuple(self.places), self.scored[0])
        lower, partner = score in roles["lower"], self.partners[score]
        predicts = not roles.options.score and is_prediction(score, roles.columns)
        called = called_positive(rows[score], *sides) if predicts or not score.is_numeric else None
        if called is not None:
            return Model(score.name, (called,), all_of([called >= 0]), lower)
        values, usable = rows[score].values()
        if partner and (called := called_positive(rows[partner], *sides)) is not None:
            values, usable = np.where(called > 0, values, 1 - values), all_of([usable, called >= 0])
        return Model(score.name, (values,), usable, lower)


def _recode(truth: Column, places: dict[str, int]) -> np.ndarray:
    """Each row's place, or -1 if its class has none."""
    levels, dtype = truth.classes, code_type(max(places.values(), default=0) + 1)
    table = np.array([*(places.get(key, -1) for key in levels.keys), -1], dtype)
    unchanged = np.array_equal(table[:-1], range(len(table) - 1))
    return levels.codes.astype(dtype, copy=False) if unchanged else table[levels.codes]


def _label(roles: Roles, label: Column) -> np.ndarray:
    """One label of several, as 1, 0 or -1. It may happen that no case has it, or that all do."""
    levels, wanted = label.classes, roles.options.positive
    if len(levels.keys) > 2:
        pairs = (two for two in combinations(levels.names[:9], 2) if evident_positive(*two) == 1)
        usual = min(pairs, key=lambda two: "-1" in two, default=levels.names[:2])
        odd = [name for name in levels.names if name not in usual][:5]
        codes = " ".join(missing_option(roles, name, roles["label"]) for name in odd)
        raise label.error(
            f"is one of several labels, but holds {levels.described()}. Keep two values, or add "
            f"{codes} for those that mean unknown."
        )
    ones = levels.find(wanted) if wanted else levels.find("1") or levels.find("yes")
    if len(levels.keys) == 2 and not wanted:
        ones = [place for place in [evident_positive(*levels.keys)] if place is not None]
    if len(levels.keys) == 2 and not ones:
        raise label.error(f"holds {levels.described()}. Say which is which with --positive.")
    return _recode(label, {key: int(i in ones) for i, key in enumerate(levels.keys)})


def all_of(masks: Iterable[np.ndarray | None]) -> np.ndarray | None:
    """The rows in every mask, or None if that is all of them."""
    given = [mask for mask in masks if mask is not None and not mask.all()]
    return reduce(np.logical_and, given) if given else None
