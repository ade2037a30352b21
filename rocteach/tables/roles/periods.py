"""Dates, as people save them, become periods in time order."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import date, datetime
from itertools import takewhile

import numpy as np
import polars as pl

from rocteach.errors import InputError
from rocteach.tables.cases import MISSING_LEVEL, Factor
from rocteach.tables.column import Column
from rocteach.tables.numbers import MISSING, without_missing
from rocteach.tables.roles import slices
from rocteach.wording import quote

# From the shortest period to the longest. Each kind of name sorts in time order.
_NAMES: dict[str, Callable[[date], str]] = {
    "day": date.isoformat,
    "week": lambda day: "{}-W{:02}".format(*day.isocalendar()),
    "month": lambda day: f"{day.year}-{day.month:02}",
    "quarter": lambda day: f"{day.year}-Q{(day.month + 2) // 3}",
    "year": lambda day: str(day.year),
}
# The orders in which a date's parts may come, under the shortest period that each tells apart.
_LAYOUTS = {
    "day": "%Y %m %d,%d %m %Y,%m %d %Y,%d %m %y,%m %d %y,%y %m %d,"
    "%d %b %Y,%b %d %Y,%Y %b %d,%d %b %y,%b %d %y",
    "week": "%G w %V %u",
    "month": "%Y %m,%m %Y,%Y m %m,%b %Y,%Y %b,%b %y",
    "quarter": "%Y q %m,q %m %Y",
    "year": "%Y",
}
_TIME_OF_DAY = r"(?i)[T\s,:_]+\d\d?:\d\d(:\d\d([.,]\d+)?)?(\s*[ap]m)?(\s*(z|utc|[a-z]{2,3}t))?"
_TIME_OF_DAY += r"(\s*[+-]\d\d(:?\d\d)?)?|/\d{4}-\d\d-\d\d$"  # or the end of a pandas week
# Dates without separators, such as 202612, 20261231, 31122026 and 261231.
_DIGITS_ONLY = (
    r"^((?:19|20)\d\d)(0[1-9]|1[012])(?:([0-3]\d)T?\d{0,6}Z?)?$",
    r"^([0-3]?\d)([0-3]\d)((?:19|20)\d\d)$",
    r"^([0-3]\d)([0-3]\d)([0-3]\d)$",
)
_FILLERS = {"mon", "tue", "wed", "thu", "fri", "sat", "sun", "st", "nd", "rd", "th", "of"}
_MOST = 60  # periods, unless --every asks for more


def periods(column: Column, every: str | None, notes: list[str]) -> Factor:
    """Each row's period. A sentence that says how it was found is added to `notes`."""
    few = column.has_at_most(20_000)  # then each date need be read only once
    distinct = replace(column, cells=column.cells.unique()) if few else column
    text = _date_text(distinct)
    if text is None:
        if every:
            raise column.error("holds numbers, not dates. Leave out --every to take them in order.")
        notes.append(f"Took {quote(column.name)} as periods, in order.")
        return slices.groups(column, _MOST)
    dated = replace(
        column, cells=column.cells.replace_strict(distinct.cells, text) if few else text
    )
    readings = _readings(column, dated)
    shortest, days = readings[0]
    # A week may lie in two months.
    possible = ["week"] if shortest == "week" else [*_NAMES][[*_NAMES].index(shortest) :]
    if every and every not in possible:
        raise column.error(f"gives only the {shortest}. Leave out --every {every}.")
    every = every or _usual(days, possible)
    names, *others = ([*map(_NAMES[every], days)] for _, days in readings)
    for other in (other for other in others if other != names):
        at = int(np.argmax(np.array(other) != names))
        raise column.error_at(
            int(np.argmax(dated.groups.codes == at)),
            "and no date there shows which number is the day and which the month. Save the dates "
            "as year-month-day, such as 2026-12-31.",
        )
    levels, places = np.unique(names, return_inverse=True)
    column.origin.check_limit(len(levels), "periods", "Choose longer ones with --every.")
    span = f"from {_NAMES[shortest](min(days))} to {_NAMES[shortest](max(days))}"
    notes.append(f"Read {quote(column.name)} as dates {span}, and took each {every} as a period.")
    codes = np.append(places, -1)[dated.groups.codes]
    return slices.factor(column.name, tuple(levels.tolist()), codes)


def holds_dates(column: Column) -> bool:
    """Whether a column's first values are evidently dates. Plain numbers could be anything."""
    some = replace(column, cells=column.cells.drop_nulls().unique(maintain_order=True).head(20))
    try:
        text = None if column.is_numeric else _date_text(some)
        return text is not None and bool(_readings(some, replace(some, cells=text)))
    except InputError:
        return False


def _usual(days: list[date], possible: list[str]) -> str:
    """Months, or the nearest period that gives several and not too many."""
    choices = [name for name in ("month", "quarter", "year", "week", "day") if name in possible]
    fitting = (name for name in choices if 1 < len({*map(_NAMES[name], days)}) <= _MOST)
    return next(fitting, choices[0])


def _date_text(column: Column) -> pl.Series | None:
    """Each cell without its time of day. None if the cells only number the periods."""
    marks = {*MISSING, MISSING_LEVEL, *map(str.lower, column.missing_codes)}
    text = without_missing(column.cells.cast(pl.String), marks)
    if not text.count():
        raise column.error("is empty. Name a column of dates with --time.")
    text = text.str.strip_suffix(".0")

    def all_match(pattern: str) -> bool:
        return all(part.str.contains(pattern).all() for part in (text.head(100), text))

    for pattern in filter(all_match, _DIGITS_ONLY):
        return text.str.replace(pattern, "$1 $2 $3")
    stem = re.fullmatch(r"(\D+)\d{1,3}", text.drop_nulls()[0])
    if stem and all_match(rf"^{pl.escape_regex(stem[1])}\d+$"):  # Week 1, Week 2
        return None
    if not column.is_numeric or column.numbers.strays:
        return text.str.replace(_TIME_OF_DAY, "")
    values = column.numbers.values.cast(pl.Float64)
    if not column.is_fractional and values.is_between(1900, 2100).all():
        return text
    # Days since 1970: from a spreadsheet's count of days, or from Unix time in any unit.
    for days in (values - 25_569, *(values / (86_400 * 1000**k) for k in range(4))):
        if days.is_between(7_305, 29_220).all():  # 1990 to 2050
            return days.floor().cast(pl.Int32).cast(pl.Date).cast(pl.String)
    return None


def _readings(column: Column, dated: Column) -> list[tuple[str, list[date]]]:
    """The distinct dates under each layout that fits them all, with its shortest period."""
    if not dated.has_at_most(100_000):
        raise column.error("does not hold dates. Save them as year-month-day, such as 2026-12-31.")
    parts = [_parts(text) for text in dated.groups.names]
    tried = [
        (shortest, list(takewhile(bool, (_date(one, layout) for one in parts))))
        for shortest, layouts in _LAYOUTS.items()
        for layout in layouts.split(",")
    ]
    if (read := max(len(days) for _, days in tried)) < len(parts):
        like = " written as the others are" if read else ""
        raise column.error_at(
            int(np.argmax(dated.groups.codes == read)),
            f"which is not a date{like}. Save them all as year-month-day, such as 2026-12-31.",
        )
    whole = [(shortest, [*filter(None, days)]) for shortest, days in tried if len(days) == read]
    # In 31/12/26, the year is the number that varies less.
    years = [len({day.year for day in days}) for _, days in whole]
    return [one for one, count in zip(whole, years, strict=True) if count == min(years)]


def _parts(text: str) -> Sequence[str]:
    """A date's numbers, and its words cut to three letters."""
    words = re.findall(r"\d+|[^\W\d_]+", text.lower())
    cut = (word if word.isdecimal() else word[:3] for word in words)
    return [word for word in cut if word not in _FILLERS]


def _date(parts: Sequence[str], layout: str) -> date | None:
    text = " ".join(parts)
    text = re.sub(r"\bq ([1-4])\b", lambda quarter: f"q {3 * int(quarter[1])}", text)
    text = re.sub(r"\bw \d+$", r"\g<0> 1", text)  # a week's Monday
    try:
        return datetime.strptime(text, layout).date()
    except ValueError:
        return None
