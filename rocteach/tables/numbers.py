"""Text to numbers, exactly, in the ways that people write them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

import polars as pl

# In lower case: the usual marks for a missing value, and the errors of spreadsheets.
_MARKS = """. na n/a nan -nan +nan null <na> nat #n/a #div/0! #value! #ref! #name? #num! #null!
    #spill! #calc! #nv #wert! #zahl! #bezug! #n/d #¡valor! #¡div/0! #valeur! #nombre!"""
MISSING = frozenset(["", *_MARKS.split()])

_GAP = "[ '’\u00a0\u202f]"
_NUMBER = re.compile(
    rf"[+−-]?((\d+({_GAP}\d{{3}})*([.,]\d+)*[.]?|[.,]\d+)(e[+−-]?\d+)?|inf(inity)?)\s?%?", re.I
)


def is_number(text: str) -> bool:
    """Whether one cell is a number under some convention: enough to tell cases from headings."""
    return _NUMBER.fullmatch(text) is not None


def are_numbers(cells: pl.Series) -> pl.Series:
    """`is_number` for a column of text: far cheaper than reading it as numbers."""
    return cells.str.contains(rf"(?i)^\s*{_NUMBER.pattern}\s*$").fill_null(False)


def is_missing(text: str) -> bool:
    return text.strip().lower() in MISSING


def shows_decimal(mark: str, text: str) -> bool:
    """Whether a number has a comma or a point that cannot be a thousands mark.

    >>> shows_decimal(",", "0,125"), shows_decimal(",", "1,125")
    (True, False)
    """
    return mark in text and not re.search(_grouped(mark, ",.".replace(mark, "")), text)


@dataclass(frozen=True, eq=False)
class Numbers:
    """A column read as numbers."""

    values: pl.Series  # null where a cell is missing or stray
    strays: int = 0  # the cells that hold other text
    first_stray: int = 0
    doubt: str = ""  # why the first stray was not taken, if it does look like a number
    percent: bool = False


def parse(cells: pl.Series, decimal_comma: bool = False) -> Numbers:
    """Read a column under one convention for all of its cells.

    >>> parse(pl.Series(["1.520,5", "0,25", "n/a"])).values.to_list()
    [1520.5, 0.25, None]
    """
    if cells.dtype.is_float():
        return Numbers(cells.fill_nan(None) if cells.is_nan().any() else cells)
    if cells.dtype != pl.String:
        return Numbers(cells.cast(pl.Int8) if cells.dtype == pl.Boolean else cells)
    text = without_missing(cells)
    # Most columns have no mark but their file's decimal one.
    plain = _exactly(text.str.replace_many([",", "."], [".", ","]) if decimal_comma else text)
    if plain.null_count() == text.null_count():
        return Numbers(plain)

    text = text.str.replace_all("−", "-", literal=True)
    marked = text.str.ends_with("%")
    if percent := bool(marked.any()):
        text = text.str.strip_suffix("%").str.strip_chars_end()
    point, comma = _under(text, ",", ".", percent), _under(text, ".", ",", percent)
    values = comma if (comma.count(), decimal_comma) > (point.count(), False) else point
    stray, doubt = values.is_null() & text.is_not_null(), ""
    if not stray.any() and percent:
        stray, doubt = ~marked & (values != 0), "others in the column are percentages"
    elif not stray.any() and point.count() == comma.count():
        # Only a comma, in a file known to use decimal commas, is beyond doubt.
        stray = (point != comma) & ~(text.str.contains(",", literal=True) & decimal_comma)
        doubt = "its mark could be a decimal mark or a thousands mark"
    rows = stray.arg_true()
    return Numbers(values, len(rows), rows[0] if len(rows) else 0, doubt, percent)


def without_missing(cells: pl.Series, marks: Iterable[str] = MISSING) -> pl.Series:
    """Text without its outer spaces, and null where it marks a missing value."""
    text = cells.str.strip_chars()
    return text.set(text.str.to_lowercase().is_in(list(marks)).fill_null(False), None)


def _grouped(thousands: str, decimal: str) -> str:
    return rf"^[+-]?[1-9]\d{{0,2}}(([{thousands}]|{_GAP})\d{{3}})+([{decimal}]\d*)?$"


def _under(text: pl.Series, thousands: str, decimal: str, percent: bool) -> pl.Series:
    cell = pl.first()
    bare = (
        pl.when(cell.str.contains(_grouped(thousands, decimal)))
        .then(cell.str.replace_all(f"[{thousands}]|{_GAP}", ""))
        .when(~cell.str.contains(thousands, literal=True))
        .then(cell)
        .str.replace(decimal, ".", literal=True)
    )
    # Moving the exponent rounds once, where dividing by 100 would round twice.
    return _exactly(text.to_frame().select(bare + "e-2" if percent else bare).to_series())


def _exactly(text: pl.Series) -> pl.Series:
    """Whole numbers stay whole, because a float cannot hold every 64-bit integer."""
    floats = text.cast(pl.Float64, strict=False)
    if not text.str.contains(".", literal=True).any():
        for dtype in (pl.Int64, pl.UInt64):
            whole = text.cast(dtype, strict=False)
            if whole.null_count() == floats.null_count():
                return whole
    return floats
