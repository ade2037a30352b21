"""Numbers and names as they appear in sentences and messages."""

import math
import re
import unicodedata
from collections.abc import Callable, Iterable
from difflib import get_close_matches

UNDEFINED = "undefined"


def printable(text: object) -> str:
    """A user's text on one line, with no character that could steer a terminal or a page."""
    hidden = ("Cc", "Cs", "Zl", "Zp")
    direction_marks = "\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069\ufffe\uffff"
    text = str(text)
    if text.isprintable():
        return text
    return "".join(
        " " if unicodedata.category(c) in hidden or c in direction_marks else c for c in text
    )


def shorten(text: object, width: int = 60) -> str:
    """Cut the middle from a long name, since names often differ only at one end.

    >>> shorten("gradient_boosting_depth_12", 15)
    'gradien…epth_12'
    """
    text = printable(text)
    half = (width - 1) // 2
    return text if len(text) <= width else f"{text[:half]}…{text[-half:]}"


def quote(text: object) -> str:
    """A column name or a value, marked off from the sentence around it."""
    return f'"{shorten(text, 100)}"'


def is_code(label: str) -> bool:
    """Whether a label, such as 1 or yes, means nothing without its column's name."""
    return bool(re.fullmatch(r"[-+.\d]+|.|true|false|yes|no", label.casefold()))


def class_words(classes: tuple[str, str]) -> tuple[str, str]:
    """What to call the (negative, positive) classes in a heading or a sentence.

    >>> class_words(("0", "1")), class_words(("benign", "malignant"))
    (('negative', 'positive'), ('benign', 'malignant'))
    >>> class_words(("N", "Y")), class_words(("B", "M"))
    (('negative', 'positive'), ('B', 'M'))
    """
    initials = all(label.isalpha() and len(label) == 1 for label in classes)  # such as B and M
    answers = {label.casefold() for label in classes} in ({"n", "y"}, {"f", "t"})
    unnamed = all(map(is_code, classes)) and (answers or not initials)
    return ("negative", "positive") if unnamed else classes


def as_cell(text: str) -> str:
    """A user's text for a CSV file, marked so that no spreadsheet runs it as a formula.

    >>> as_cell("=1+1"), as_cell("model")
    ("'=1+1", 'model')
    """
    text = printable(text)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def listing(items: Iterable[str], joiner: str = "and", most: int = 8) -> str:
    """Items as a phrase, of bounded length.

    >>> listing("abc"), listing("abcde", most=2)
    ('a, b and c', 'a, b and 3 more')
    """
    words = list(items)
    if len(words) > most + 1:
        words = [*words[:most], f"{len(words) - most:,} more"]
    return "".join(words) if len(words) < 2 else f"{', '.join(words[:-1])} {joiner} {words[-1]}"


def suggest(word: str, choices: Iterable[str]) -> str:
    """A sentence that names the closest choice, or nothing when none is close.

    >>> suggest("lable", ["label", "score"])
    ' Did you mean "label"?'
    """
    folded = {choice.casefold(): choice for choice in choices}
    close = get_close_matches(word.casefold(), folded, n=1)
    close = close or [choice for choice in folded if word and word.casefold() in choice]
    return f" Did you mean {quote(folded[close[0]])}?" if close else ""


def amount(value: float) -> str:
    """A count, or a sum of weights.

    >>> amount(12000), amount(2.5), amount(0.00123)
    ('12,000', '2.5', '0.00123')
    """
    if value == int(value) or value >= 100_000:
        return f"{value:,.0f}"
    return f"{value:,.1f}" if value >= 100 else f"{value:.4g}"


def plural(count: float, noun: str, nouns: str = "") -> str:
    """A count with its noun.

    >>> plural(1, "row"), plural(1200, "class", "classes")
    ('1 row', '1,200 classes')
    """
    return f"{amount(count)} {noun if count == 1 else nouns or noun + 's'}"


def decimal(value: float, places: int = 3) -> str:
    """A number to fixed places, and to more if rounding would make it look like exactly 0 or 1.

    >>> decimal(0.89317), decimal(0.99996), decimal(-0.02), decimal(math.nan)
    ('0.893', '0.99996', '−0.020', 'undefined')
    """
    if math.isnan(value):
        return UNDEFINED
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    for shown in range(places, max(places, 7) + 1):
        if round(value, shown) not in (0, 1):
            places = shown
            break
    return f"{value:z,.{places}f}".replace("-", "−")


def places_to_show(width: float, least: int = 3) -> int:
    """So many decimal places, or as many more as it takes to tell an interval's ends apart.

    >>> places_to_show(0.1), places_to_show(0.0004)
    (3, 4)
    """
    while least < 9 and 0 < width < 2 * 10.0**-least:
        least += 1
    return least


def percent(value: float, places: int = 1) -> str:
    """A share as a percentage that reads 0% or 100% only when it is.

    >>> percent(0.5494), percent(0.99996)
    ('54.9%', '99.996%')
    """
    if math.isnan(value):
        return UNDEFINED
    while places < 9 and 0 < value < 1 and round(100 * value, places) in (0, 100):
        places += 1
    return f"{value:.{places}%}"


def in_percent(value: float, places: int = 3) -> str:
    """`percent`, with the digits that `decimal` would show.

    >>> decimal(0.5494, 3), in_percent(0.5494, 3)
    ('0.549', '54.9%')
    """
    return percent(value, places - 2)


def told_apart(one: float, other: float, write: Callable[..., str], places: int) -> tuple[str, str]:
    """Two numbers to these places, or to as many more as it takes to show that they differ.

    >>> told_apart(0.99981, 0.99984, percent, 1), told_apart(0.5, 0.5, percent, 1)
    (('99.981%', '99.984%'), ('50.0%', '50.0%'))
    """
    while one != other and write(one, places) == write(other, places) and places < 20:
        places += 1
    return write(one, places), write(other, places)


def given_percent(value: float) -> str:
    """A share that the user chose, with just the digits they gave.

    >>> given_percent(0.95), given_percent(0.999)
    ('95%', '99.9%')
    """
    return f"{100 * value:.10g}%"


def p_value(p: float) -> str:
    """A p-value to two significant digits.

    >>> p_value(0.01136), p_value(1e-9)
    ('0.011', '< 0.001')
    """
    if math.isnan(p):
        return UNDEFINED
    return "< 0.001" if p < 0.001 else f"{p:.3f}" if p < 0.1 else f"{p:.2f}"
