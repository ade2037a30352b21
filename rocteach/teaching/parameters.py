"""A lesson's parameters: what its first cell declares, and which values each may take."""

import ast
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from rocteach.errors import InputError
from rocteach.wording import amount, listing, printable, quote, suggest


@dataclass(frozen=True)
class Rule:
    """`convert` takes a value or its text, and raises ValueError unless it is what is `wanted`."""

    wanted: str
    convert: Callable[[Any], Any]


def number(low: float, high: float) -> Rule:
    """A number in a range that includes both ends."""

    def convert(value: Any) -> float:
        if isinstance(value, bool) or not low <= float(value) <= high:
            raise ValueError(value)
        return int(float(value)) if float(value).is_integer() else float(value)

    return Rule(f"a number from {amount(low)} to {amount(high)}", convert)


def whole(low: int, high: int) -> Rule:
    """A whole number in a range that includes both ends.

    >>> whole(0, 9).convert("3")
    3
    """

    def convert(value: Any) -> int:
        if not isinstance(found := number(low, high).convert(value), int):
            raise ValueError(value)
        return found

    return Rule(f"a whole number from {low:,} to {high:,}", convert)


def one_of(*choices: str) -> Rule:
    """One of these words."""
    return Rule(listing(choices, "or"), lambda value: choices[choices.index(str(value).strip())])


def several(rule: Rule, most: int, least: int = 1) -> Rule:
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
    return Rule(f"{count} different values with commas between, each {rule.wanted}", convert)


TEXT = Rule("text", lambda value: "" if value is None else printable(value).strip())


def refuse_unknown(names: Iterable[str], known: Iterable[str]) -> None:
    """Stop at a misspelt name, which would otherwise give a lesson on default values."""
    valid = list(known)
    for name in names:
        if name not in valid:
            others = f"The parameters are {listing(valid, most=40)}." if valid else ""
            raise InputError(
                f"There is no parameter {quote(name)}.{suggest(name, valid)} "
                + (others or 'The notebook sets none in a cell tagged "parameters".')
            )


def checked(given: Mapping[str, Any], rules: Mapping[str, Rule]) -> dict[str, Any]:
    """The values in their proper types, or an error that says what is allowed."""
    refuse_unknown(given, rules)
    values = {}
    for name, value in given.items():
        try:
            values[name] = rules[name].convert(value)
        except (TypeError, ValueError, OverflowError):
            raise InputError(f"{name} must be {rules[name].wanted}, not {quote(value)}.") from None
    return values


@dataclass(frozen=True)
class Declared:
    """One assignment in a cell of parameters."""

    default: Any  # None where it is not a literal
    comment: str
    lines: range  # counted from 0


def declared(source: str) -> dict[str, Declared]:
    """The parameters that a cell's code sets.

    >>> declared("n = 3  # cases")["n"].comment
    'cases'
    """
    lines = ["" if line.startswith(("%", "!")) else line for line in source.split("\n")]
    try:
        statements = ast.parse("\n".join(lines)).body
    except SyntaxError as error:
        raise InputError(f"Line {error.lineno} of the parameters cell is not Python.") from None
    found = {}
    for node in statements:
        if not isinstance(node, ast.Assign | ast.AnnAssign):
            continue
        try:
            default = ast.literal_eval(node.value or "None")
        except (ValueError, TypeError):
            default = None
        last = node.end_lineno or node.lineno
        comment = lines[last - 1].encode()[node.end_col_offset :].decode().strip(" #")
        for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
            if isinstance(target, ast.Name):
                found[target.id] = Declared(default, comment, range(node.lineno - 1, last))
    return found


def with_values(source: str, values: Mapping[str, Any]) -> str:
    """A cell of parameters with other defaults.

    >>> with_values("n = 3  # cases", {"n": 5})
    'n = 5  # cases'
    """
    lines = source.split("\n")
    for name, old in reversed(declared(source).items()):
        if name in values:
            comment = f"  # {old.comment}" if old.comment else ""
            lines[old.lines.start : old.lines.stop] = [f"{name} = {values[name]!r}{comment}"]
    return "\n".join(lines)


def parameters_source(notebook: Mapping[str, Any]) -> str:
    """The code of the cell that papermill puts its parameters after."""
    tagged = (c for c in notebook["cells"] if "parameters" in c["metadata"].get("tags", []))
    return "".join(next(tagged, {"source": ""})["source"])


def rule_like(default: Any) -> Rule:
    """For a notebook that states no rules: a value of the same kind as the default."""
    if isinstance(default, str):
        return Rule("text", str)
    if isinstance(default, bool):
        return Rule("true or false", lambda text: bool(("false", "true").index(text.lower())))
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

    return Rule(wanted, convert)
