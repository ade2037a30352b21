"""A lesson's parameters: rules for the values that each may take."""

import ast
from collections.abc import Iterable
from typing import Any

from rocteach.value_rules import ValueRule, numeric
from rocteach.value_rules import one_of as one_of
from rocteach.wording import amount, printable


def number(low: float, high: float) -> ValueRule:
    """A number in a range that includes both ends."""
    return numeric(f"a number from {amount(low)} to {amount(high)}", lambda x: low <= x <= high)


def whole(low: int, high: int) -> ValueRule:
    """A whole number in a range that includes both ends.

    >>> whole(0, 9).convert("3.0")
    3
    """
    wanted = f"a whole number from {low:,} to {high:,}"
    in_range = numeric(wanted, lambda x: low <= x <= high and x == int(x))
    return ValueRule(wanted, lambda value: int(in_range.convert(value)))


def several(rule: ValueRule, most: int, least: int = 1) -> ValueRule:
    """A list of different values, which may be given as text with commas.

    >>> several(number(0, 1), 3).convert("[0.1, 0.5]")
    [0.1, 0.5]
    """

    def convert(value: Any) -> list[Any]:
        if isinstance(value, str):
            bare = value[1:-1] if value[:1] + value[-1:] in ("[]", "()") else value
            value = [item.strip(" '\"") for item in bare.split(",") if item.strip()]
        items = [rule.convert(v) for v in (value if isinstance(value, Iterable) else [value])]
        if not least <= len(set(items)) == len(items) <= most:
            raise ValueError(value)
        return items

    count = f"{least} to {most}" if least else f"up to {most}"
    return ValueRule(f"{count} different values with commas between, each {rule.wanted}", convert)


TEXT = ValueRule("text", lambda value: "" if value is None else printable(value).strip())
ANYTHING = ValueRule("anything", lambda value: value)

COMMON_RULES = {"seed": whole(0, 2**32 - 1), "student": TEXT}


class OptionalRule(ValueRule):
    """The rule of a parameter that a notebook need not set."""


def optional(rule: ValueRule) -> ValueRule:
    """A rule for a value that may be left out or empty, and is checked but not converted."""

    def convert(value: Any) -> Any:
        if value not in ("", []):
            rule.convert(value)
        return value

    return OptionalRule(rule.wanted, convert)


def rule_like(default: Any) -> ValueRule:
    """For a notebook that states no rules: a value of the same kind as the default."""
    if isinstance(default, str):
        return ValueRule("text", str)
    if isinstance(default, bool):
        return ValueRule("true or false", lambda text: bool(("false", "true").index(text.lower())))
    kinds: tuple[type, ...] = (object,)
    wanted = "a number, text, a list or a dictionary"
    if isinstance(default, int | float):
        kinds, wanted = (int, float), "a number"
    elif isinstance(default, list | tuple):
        kinds, wanted = (list,), "a list, such as [1, 2]"

    def convert(text: str) -> Any:
        try:
            value = ast.literal_eval(text)
        except (SyntaxError, ValueError):
            value = text
        value = list(value) if isinstance(value, tuple) else value
        if not isinstance(value, kinds) or isinstance(value, set | bytes | complex):
            raise ValueError(text)
        return value

    return ValueRule(wanted, convert)
