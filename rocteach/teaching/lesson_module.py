"""A lesson's module, which has the same name as its notebook and lies in the same folder.

It may define `RULES`, the values that each parameter may take, `EXERCISES`, the functions that
make its exercises, and `TERMS` for the glossary. These are kept out of the notebook so that a
student's copy can check an answer without holding it.
"""

import re
import sys
import traceback
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rocteach.errors import InputError
from rocteach.resources import NOTEBOOKS
from rocteach.value_rules import ValueRule
from rocteach.wording import printable, shorten

if TYPE_CHECKING:
    from rocteach.teaching.exercise import Maker

BUNDLED = sorted(NOTEBOOKS.glob("[0-9][0-9]-*.py"))


@dataclass(frozen=True)
class LessonModule:
    """What a lesson's module defines. A notebook that has no module gets an empty one."""

    path: Path | None = None
    rules: Mapping[str, ValueRule] = field(default_factory=dict)
    exercises: Sequence["Maker"] = ()
    terms: Mapping[str, str] = field(default_factory=dict)


def is_module(path: Path) -> bool:
    """Whether a lesson's module is here. A notebook exported as a script has the same name."""
    defines = rb"(?m)^(RULES|EXERCISES|TERMS)\b"
    return path.is_file() and bool(re.search(defines, path.read_bytes()))


def load_module(path: Path) -> LessonModule:
    """Run the module at this path, afresh, so that an edit to it shows on the next run."""
    if not is_module(path):
        return LessonModule()
    # The dataclass decorator needs a name that it can find among the imported modules.
    names: dict[str, Any] = {"__name__": __name__, "__file__": str(path)}
    sys.path.append(str(path.absolute().parent))  # last, so that it hides no installed package
    try:
        exec(compile(path.read_bytes(), path.absolute(), "exec"), names)
        rules, terms = (dict(names.get(name, {})) for name in ("RULES", "TERMS"))
        return LessonModule(path, rules, tuple(names.get("EXERCISES", ())), terms)
    except Exception as error:
        raise module_error(path, error) from None
    finally:
        sys.path.remove(str(path.absolute().parent))


def module_error(path: Path, error: Exception) -> InputError:
    """A fault in a teacher's code, as a message that gives its line."""
    frames = traceback.extract_tb(error.__traceback__)
    lines = [frame.lineno for frame in frames if Path(frame.filename).name == path.name]
    place = f", line {lines[-1]}" if lines else ""
    return InputError(f"{printable(path)}{place}: {type(error).__name__}: {shorten(error, 300)}")


def module_of(name: str) -> LessonModule:
    """The module of a running notebook: the one in its folder, or else the bundled one."""
    beside = Path(f"{name}.py")
    return load_module(beside if is_module(beside) else NOTEBOOKS / beside)
