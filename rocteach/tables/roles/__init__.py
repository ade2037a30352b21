"""A table becomes cases: each column is given its role, first by the options and then by rule."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

import numpy as np
import polars as pl

from rocteach.options import NONE, Options, flag
from rocteach.tables import conventions
from rocteach.tables.cases import Split
from rocteach.tables.column import Column
from rocteach.tables.table import Table
from rocteach.wording import quote

_SHARED = {"by", "time", "fold", "cluster", "split", "model", "id", "where"}  # may go together
_SCORES = {"score", "lower"}


@dataclass(frozen=True, eq=False)
class KeptRows:
    """Some rows of the scores' table, each with its row of the truth's. Index it by a column."""

    table: Table  # of scores
    ours: pl.Series | None = None  # None is every row, in order
    theirs: pl.Series | None = None
    absent: pl.Series = field(default_factory=pl.Series)  # the truth's rows that have no scores
    models: dict[str, "KeptRows"] = field(default_factory=dict)  # stacked models' own rows
    _cache: dict[Column, Column] = field(default_factory=dict, init=False)

    def __getitem__(self, column: Column) -> Column:
        rows = self.ours if column.origin is self.table.origin else self.theirs
        if column not in self._cache:
            self._cache[column] = column if rows is None else column.take(rows)
        return self._cache[column]

    def take(self, places: np.ndarray) -> "KeptRows":
        """The rows at these places. At -1 there is a row of empty cells."""
        rows = pl.Series(places).cast(pl.UInt32, strict=False)
        ours, theirs = (rows if at is None else at.gather(rows) for at in (self.ours, self.theirs))
        models = {name: own.take(places) for name, own in self.models.items()}
        return replace(self, ours=ours, theirs=theirs, models=models)

    def scored_by(self, model: str) -> "KeptRows":
        """One stacked model's rows for the same cases. They are empty if it has none here."""
        if not self.models:
            return self
        own = self.models.get(model) or self.take(np.full(len(self.numbers()[0]), -1))
        return replace(own, absent=self.absent)

    def numbers(self) -> list[np.ndarray]:
        """Each row's number in the scores' table, and in the truth's. -1 is no row."""
        return [
            np.arange(self.table.rows) if at is None else at.cast(int).fill_null(-1).to_numpy()
            for at in (self.ours, self.theirs)
        ]

    def where(self, column: Column, levels: list[int]) -> "KeptRows":
        """The rows in these of a column's groups."""
        wanted = pl.Series(np.isin(column.groups.codes, levels))
        ours = column.origin is self.table.origin
        at = self.ours if ours else self.theirs
        kept = self.take((wanted if at is None else wanted.gather(at)).arg_true().to_numpy())
        if ours or self.absent.is_empty():
            return kept
        return replace(kept, absent=self.absent.filter(wanted.gather(self.absent)))

    def with_absent(self) -> "KeptRows":
        """These rows, and then the cases that only the truth's table has."""
        if self.ours is None or self.theirs is None or self.absent.is_empty():
            return self
        ours = self.ours.extend_constant(None, len(self.absent))
        return KeptRows(self.table, ours, pl.concat([self.theirs, self.absent]))


class Roles:
    """The columns' roles so far, the rows that still count, and what was assumed on the way.

    `answers` is the table that holds the truth: `table` itself, except with --truth. If `table`
    is a second file of scores, `first` has the first one's roles.

    A role is an option's name, as in `roles["score"]`, or "unused". `resolve` fills them in.
    """

    def __init__(
        self, table: Table, answers: Table, options: Options, first: "Roles | None" = None
    ) -> None:
        self.table, self.answers, self.options = table, answers, options
        self.first = first
        self.columns = list(dict.fromkeys([*table.columns, *answers.columns]))
        self.rows = KeptRows(table)
        self.split: Split | None = None
        self.notes: list[str] = []
        self.findings: list[tuple[str, str]] = []
        self.taken: dict[Column, str] = {}
        self._given: dict[str, dict[Column, None]] = {}
        for role in ("by", "time", "fold", "cluster", "count", "weight", "split", "model"):
            for name in options.by if role == "by" else [getattr(options, role)]:
                if name is not None and (name != NONE or table.matching(name)):
                    self.give(role, [self.named(name, role)])
        for role in ("score", "lower"):
            self.give(role, [c for n in getattr(options, role) for c in table.find(n, flag(role))])

    def __getitem__(self, role: str) -> list[Column]:
        return list(self._given.get(role, ()))

    def one(self, role: str) -> Column | None:
        return next(iter(self[role]), None)

    def own(self, role: str) -> list[Column]:
        """A role's columns in the scores' table."""
        return [column for column in self[role] if column.origin is self.table.origin]

    @property
    def scores(self) -> list[Column]:
        return self["score"] + self["lower"]

    def named(self, name: str, role: str) -> Column:
        """The one column that an option names, in either file."""
        second = self.answers.matching(name) and not self.table.matching(name)
        column, *others = (self.answers if second else self.table).find(name, flag(role))
        if others:
            raise column.origin.error(f"{quote(name)} has several columns; {flag(role)} takes one.")
        return column

    def give(self, role: str, columns: Iterable[Column], note: str = "") -> None:
        for column in columns:
            both = {self.taken.setdefault(column, role), role}
            if len(both) > 1 and not (both <= _SHARED or role == "where" or both == _SCORES):
                flags = " and ".join(sorted(map(flag, both)))
                raise column.error(f"is given as both {flags}. Give each its own column.")
            self._given.setdefault(role, {})[column] = None
        self.notes += filter(None, [note])

    def cite(self, purpose: str, table: Table, guesses: Iterable[str] = ()) -> None:
        """Note what a second file was used for, and what was assumed of it."""
        name = quote(table.origin.name)
        self.notes.append(f"{purpose} {name}, SHA-256 {table.checksum}.")
        self.notes += (f"In {name}: {note}" for note in (*table.notes, *guesses))

    def free(self, table: Table | None = None) -> list[Column]:
        """The columns with no role yet: of one table, or of both."""
        return [c for c in (table.columns if table else self.columns) if c not in self.taken]

    def evidence(self) -> list[Column]:
        """The columns that may show how rows were sampled: free ones, and guessed markers."""
        guessed = self["score"] if not self.options.score and len(self["score"]) > 1 else []
        markers = [c for c in guessed if not conventions.has_possible_score_word(c.name)]
        paths = [c for c in self["split"] if not c.has_at_most(50)]  # they still name the cases
        return [column for column in self.free() + markers + paths if not column.block]

    def labels(self) -> np.ndarray:
        """A code for each row's label, or for its set of labels."""
        codes = [self.rows[column].classes.codes for column in self["label"]]
        if len(codes) == 1:
            return codes[0]
        return pl.DataFrame(codes).hash_rows().rank("dense").to_numpy().astype(np.int64)
