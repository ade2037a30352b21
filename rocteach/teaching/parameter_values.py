"""The parameters as a running notebook has set them.

A kernel keeps a name after its line is misspelt or deleted, and papermill only warns of an unknown
one. So what was set is read from the code that ran, which IPython keeps in `In`.
"""

import os
from collections.abc import Collection, Mapping
from contextlib import suppress
from numbers import Real
from typing import Any

from rocteach.errors import InputError
from rocteach.publish.parameter_cell import declared
from rocteach.teaching.parameters import OptionalRule
from rocteach.value_rules import ValueRule, checked, refuse_unknown
from rocteach.wording import listing

_DEFAULTS = {"seed": 0, "student": ""}
_INJECTED = "# Parameters\n"
_PLAIN = str | Real | list | tuple | dict | os.PathLike


def read_parameters(
    namespace: dict[str, Any], rules: Mapping[str, ValueRule], strict: bool
) -> dict[str, Any]:
    """Check the parameters, and convert them in the namespace. Returns those that are set.

    Unless `strict`, a notebook may have parameters with no rule, and need not have a seed.
    """
    optional = {name for name, rule in rules.items() if isinstance(rule, OptionalRule)}
    needed = [name for name in rules if name not in optional]
    history = namespace.get("In", [])[:-1]  # the last is the cell that is running
    runs = _runs_of_parameters(history, needed)
    cell, injected = runs[-1] if runs else set(), _injected(history)
    if strict:
        refuse_unknown([*sorted(cell), *injected], rules, "parameter")
    elif cell:
        refuse_unknown(injected, [*rules, *sorted(cell - set(rules))], "parameter")
    deleted = set().union(*runs) - cell - set(injected)
    for name in deleted & optional:
        namespace.pop(name, None)
    if not strict:
        namespace.update(_DEFAULTS | namespace)
        needed = [name for name in needed if name not in _DEFAULTS]
    if missing := [name for name in needed if name not in namespace or (cell and name not in cell)]:
        raise InputError(
            f"The parameters cell does not set {listing(missing)}. "
            "Check its spelling, and run it before this cell."
        )
    # Later code may use an optional parameter's name for an object of its own.
    given = {
        name: namespace[name]
        for name in rules
        if name not in optional or isinstance(namespace.get(name), _PLAIN)
    }
    values = checked(given, rules, "parameter")
    namespace.update(values)
    return values


def _injected(history: list[str]) -> list[str]:
    """The names that papermill has just set, in a cell of its own."""
    return list(declared(history[-1])) if history and history[-1].startswith(_INJECTED) else []


def _runs_of_parameters(history: list[str], needed: Collection[str]) -> list[set[str]]:
    """The names set by each run of the parameters cell.

    A kernel cannot see tags, so that is any cell that sets half or more of the `needed` names,
    with the seed or the student among them.
    """
    runs = []
    for code in (code for code in history if not code.startswith(_INJECTED)):
        with suppress(InputError):
            names = set(declared(code))
            shared = names.intersection(needed)
            if 2 * len(shared) >= len(needed) and shared & set(_DEFAULTS):
                runs.append(names)
    return runs
