"""One column of a table, read on demand as numbers, as classes, as groups or as keys."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import polars as pl

from rocteach.errors import InputError
from rocteach.labels import canonical
from rocteach.tables.numbers import MISSING, Numbers, are_numbers, is_number, parse, without_missing
from rocteach.tables.origin import LIMITS, Origin, cell, option
from rocteach.wording import listing, plural, quote


@dataclass(frozen=True, eq=False)
class Levels:
    """A column's distinct values in natural order."""

    keys: tuple[str, ...]
    names: tuple[str, ...]  # each in its commonest spelling
    sizes: tuple[int, ...]
    codes: np.ndarray  # each row's level, or -1 where it is missing
    merged: tuple[tuple[str, ...], ...]  # the spellings of each level that has several

    def described(self) -> str:
        """The levels with their sizes, for a message."""
        pairs = zip(self.names, self.sizes, strict=True)
        return listing(f"{cell(name)} ({plural(size, 'row')})" for name, size in pairs) or "nothing"

    @property
    def spelled(self) -> dict[str, str]:
        """Each level's name, under its key."""
        return dict(zip(self.keys, self.names, strict=True))

    def find(self, value: str) -> list[int]:
        """The levels that a user means: as typed, or failing that in any case or number format."""
        twin = {"1": "true", "0": "false", "true": "1", "false": "0"}.get(canonical(value), value)
        spellings = list(enumerate(zip(self.names, self.keys, strict=True)))
        for form, wanted in ((str, value), (canonical, canonical(value)), (canonical, twin)):
            if found := [i for i, both in spellings if wanted in map(form, both)]:
                return found
        return []


@dataclass(frozen=True, eq=False)
class Column:
    """Cells that are text, booleans, integers or floats."""

    name: str
    cells: pl.Series
    origin: Origin
    block: str = ""  # the two-dimensional array that this is one column of
    value_labels: Mapping[str, str] = field(default_factory=dict)  # SPSS's names for its codes
    place: int = 0  # which cell of a row it comes from, counting from 1; a cell may give several

    def take(self, rows: pl.Series) -> "Column":
        """These rows, with an empty cell wherever `rows` is null."""
        origin = replace(self.origin, where=lambda row: self.origin.where(rows[row] or 0))
        return replace(self, cells=self.cells.gather(rows), origin=origin)

    def error(self, text: str) -> InputError:
        return self.origin.error(f"column {quote(self.name)} {text}")

    def error_at(self, row: int, text: str) -> InputError:
        """An error that shows one cell and its place."""
        value = self.cells[int(row)]
        found = "is empty" if value is None or not str(value).strip() else f"holds {cell(value)}"
        place = self.origin.where(int(row))
        return self.origin.error(f"{place}: column {quote(self.name)} {found}, {text}")

    @property
    def is_text(self) -> bool:
        return self.cells.dtype == pl.String

    @cached_property
    def missing_codes(self) -> list[str]:
        """The user's codes for a missing value: those for every column, and COL=VALUE."""
        prefix = re.compile(f"^{re.escape(self.name)}=", re.I)
        return [prefix.sub("", code) for code in self.origin.missing]

    @cached_property
    def numbers(self) -> Numbers:
        """The cells as scores: the user's codes for a missing value are missing."""
        codes = self.missing_codes
        if not codes:
            return parse(self.cells, self.origin.decimal_comma)
        cells = without_missing(self.cells, map(str.lower, codes)) if self.is_text else self.cells
        found = parse(cells, self.origin.decimal_comma)
        numeric = pl.Series(codes).cast(pl.Float64, strict=False).drop_nulls()
        values = found.values if found.values.dtype.is_float() else found.values.cast(pl.Float64)
        coded = values.is_in(numeric.cast(values.dtype).implode()).fill_null(False)
        return replace(found, values=found.values.set(coded, None))

    @cached_property
    def is_numeric(self) -> bool:
        """Whether at least half of the filled cells are numbers: a stray word does not count."""
        if self.is_text:
            # If half of them were, some among a thousand spread through the column would be.
            sample = without_missing(self.cells.gather_every(1 + len(self.cells) // 2000))
            if not are_numbers(sample if sample.count() >= 1000 else self.cells).any():
                return False
        return self.numbers.values.count() >= max(1, self.numbers.strays)

    @cached_property
    def is_fractional(self) -> bool:
        """Whether it holds numbers that are not whole, and so measures rather than names."""
        if not self.is_numeric or not self.numbers.values.dtype.is_float():
            return False
        values = self.numbers.values
        return any((part != part.floor()).any() for part in (values.head(100), values))

    @cached_property
    def in_unit_range(self) -> bool:
        values = self.numbers.values if self.is_numeric else pl.Series([-1])
        return bool(np.float64(values.min()) >= 0 and np.float64(values.max()) <= 1)  # type: ignore[arg-type]

    @property
    def is_probability(self) -> bool:
        return self.is_fractional and self.in_unit_range

    @cached_property
    def counts_rows(self) -> bool:
        """Whether each row holds one more than the last."""
        if not self.is_numeric or self.is_fractional or len(self.cells) < 3:
            return False
        parts = (self.numbers.values.head(100), self.numbers.values)
        return all((part.cast(pl.Float64).diff() == 1).all() for part in parts)

    def values(self) -> tuple[np.ndarray, np.ndarray | None]:
        """The numbers, with 0 for a missing one, and which rows have one (None if all do)."""
        numbers = self.numbers
        if numbers.strays:
            stray = str(self.cells[numbers.first_stray]).strip()
            fault = "which is not a number. Write a plain one, or name other columns with --score."
            if not re.search(r"\d", stray):  # the word none would turn the option off
                code = option("--missing", stray.replace("none", "None"), True)
                fault = f"which is not a number. If it means missing, add {code}."
            if numbers.doubt:
                fault = f"but {numbers.doubt}. Write plain numbers."
            elif stray.startswith(("<", ">", "≤", "≥")):
                fault = "which is only a limit. Write any one number beyond it: only order counts."
            if numbers.strays > 1:
                fault += f" There are {numbers.strays:,} such cells."
            raise self.error_at(numbers.first_stray, fault)
        if not numbers.values.has_nulls():
            return numbers.values.to_numpy(), None
        return numbers.values.fill_null(0).to_numpy(), numbers.values.is_not_null().to_numpy()

    @cached_property
    def distinct(self) -> int:
        """How many different cells there are: a cheap bound on the number of levels."""
        return 2 if self._pair else self.cells.n_unique() - self.cells.has_nulls()

    def has_at_most(self, cells: int) -> bool:
        """Whether there are this few different cells. A sample of rows often shows otherwise."""
        sample = self.cells.gather_every(1 + len(self.cells) // (20 * cells + 99))
        return sample.n_unique() <= cells + 1 and self.distinct <= cells

    @cached_property
    def repeats(self) -> bool:
        """Whether two rows hold the same. Sorting hashes is quicker than counting identifiers."""
        filled = self.cells.drop_nulls()
        hashes = (np.sort(part.hash().to_numpy()) for part in (filled.head(1000), filled))
        return any((ranked[1:] == ranked[:-1]).any() for ranked in hashes)

    def size_up_to(self, most: int) -> int:
        """How many classes it would hold, or 0 if there are more than `most`."""
        size = len(self.classes.keys) if self.has_at_most(6 * most + 3) else 0
        return size if size <= most else 0

    def check_levels(self, things: str, advice: str) -> None:
        """Refuse too many levels, without first finding them in a column of identifiers."""
        few = self.has_at_most(4 * LIMITS[things])
        self.origin.check_limit(len(self.classes.keys) if few else self.distinct, things, advice)

    @cached_property
    def classes(self) -> Levels:
        """The values as labels: Yes is yes, 1.0 is 1, and NA is missing."""
        cells = self._tally[0]
        if self.is_text and cells.str.contains(r"\d,\d").any():
            numbers = parse(cells, self.origin.decimal_comma)
            cells = cells if numbers.strays else numbers.values
        texts = [canonical(t) if is_number(t) and not t.isdecimal() else t for t in _texts(cells)]
        missing = set(MISSING)
        # A code that is one of only two labels was given for the scores, as -1 may be.
        if len(set(map(canonical, texts)) - missing) > 2:
            missing.update(map(canonical, self.missing_codes))
        return self._levels(texts, lambda t: "" if canonical(t) in missing else canonical(t))

    @cached_property
    def groups(self) -> Levels:
        """The values as typed. Only words are merged across case: not codes such as AA and Aa."""
        texts = _texts(self._tally[0])
        forms = (str.lower, str.upper, str.title, str.capitalize)
        codes = {
            text.casefold()
            for text in texts
            if not re.search(r"[^\W\d_]{3}|^no$", text, re.I) or all(f(text) != text for f in forms)
        }
        return self._levels(texts, lambda t: t if t.casefold() in codes else t.casefold())

    @cached_property
    def keys(self) -> pl.Series:
        """Identifiers, without a Python loop: there may be one for each row."""
        if self.is_text:
            return without_missing(self.cells).str.replace_all(r"\s+", " ")
        return parse(self.cells).values

    @cached_property
    def _pair(self) -> tuple[pl.Series, list[int], np.ndarray] | None:
        """`_tally` for the usual labels, two values with none missing, which need no hashing."""
        if self.cells.head(100).n_unique() > 2 or self.cells.has_nulls() or self.cells.is_empty():
            return None
        ends = self.cells.gather([0, (self.cells != self.cells[:1]).arg_max() or 0]).sort()
        first, second = (self.cells == end for end in ends)
        counts = [int(first.sum()), int(second.sum())]
        whole = sum(counts) == len(first) and all(counts)
        return (ends, counts, second.to_numpy().view(np.int8)) if whole else None

    @property
    def _tally(self) -> tuple[pl.Series, list[int], np.ndarray]:
        return self._pair or self._hashed

    @cached_property
    def _hashed(self) -> tuple[pl.Series, list[int], np.ndarray]:
        """The sorted distinct cells, the count of each, and each row's place: the last if null."""
        frame = self.cells.to_frame("cell")
        cells, counts = frame.group_by("cell").len().drop_nulls().sort("cell")
        places = pl.int_range(len(cells), dtype=pl.Int32, eager=True)
        found = self.cells.replace_strict(cells, places, default=len(cells), return_dtype=pl.Int32)
        return cells, counts.to_list(), found.to_numpy().astype(code_type(len(cells) + 1))

    def _levels(self, texts: list[str], key_of: Callable[[str], str]) -> Levels:
        """Gather the distinct cells by their keys. An empty key is missing."""
        _, counts, places = self._tally
        keys = list(map(key_of, texts))
        spellings: dict[str, Counter[str]] = defaultdict(Counter)
        for key, text, count in zip(keys, texts, counts, strict=True):
            spellings[key][self.value_labels.get(text, text)] += count
        order = sorted(filter(None, spellings), key=_natural)
        position = {key: code for code, key in enumerate(order)}
        codes = np.array([*(position.get(key, -1) for key in keys), -1], code_type(len(order)))
        return Levels(
            keys=tuple(order),
            names=tuple(spellings[key].most_common(1)[0][0] for key in order),
            sizes=tuple(spellings[key].total() for key in order),
            codes=codes[places],
            merged=tuple(tuple(spellings[key]) for key in order if len(spellings[key]) > 1),
        )


def names(columns: Iterable[Column], joiner: str = "and") -> str:
    """Columns as a phrase."""
    return listing((quote(column.name) for column in columns), joiner)


def code_type(levels: int) -> type[np.signedinteger]:
    return np.int8 if levels < 2**7 else np.int16 if levels < 2**15 else np.int32


def _texts(cells: pl.Series) -> list[str]:
    if cells.dtype.is_float():
        return [t.removesuffix(".0") for t in cells.fill_nan(None).cast(pl.String).fill_null("")]
    return [" ".join(str(value).split()) if value is not None else "" for value in cells]


def _natural(key: str) -> tuple[float, list[str | int], str]:
    """A sort key that puts numbers in order of size, and fold2 before fold10."""
    if re.fullmatch(r"-?[0-9]+(\.[0-9]+)?", key):
        return float(key), [], key
    parts = re.split(r"([0-9]{1,18})", key.casefold())
    return np.inf, [int(part) if i % 2 else part for i, part in enumerate(parts)], key
