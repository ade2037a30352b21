"""What a lesson's notebook and module say about it, before the notebook is run."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from rocteach.errors import InputError
from rocteach.publish.own_notebook import reading_notebook
from rocteach.publish.parameter_cell import Declared, declared, parameters_source
from rocteach.teaching.lesson_module import BUNDLED, LessonModule, load_module
from rocteach.teaching.parameters import COMMON_RULES, rule_like
from rocteach.value_rules import ValueRule
from rocteach.wording import printable

LESSON_CALL = re.compile(
    r"""^(lesson *= *Lesson\(\s*["'](.*)["'],\s*globals\(\)),?\s*\)""", re.MULTILINE
)
_FUNCTION = re.compile(r"(?ms)^(.*^def .*?)\s*^lesson\.check\((\d+),")


@dataclass(frozen=True)
class LessonFile:
    """What a lesson's two files say about it. `number` is its place in a course."""

    path: Path
    title: str
    question: str
    parameters: Mapping[str, Declared]
    has_solutions: bool
    module: LessonModule
    number: int
    code: Sequence[str]  # the source of each code cell

    @property
    def name(self) -> str:
        return self.path.stem

    @property
    def bundled(self) -> bool:
        return self.module.path in BUNDLED

    @property
    def own_folder(self) -> Path | None:
        """The folder of a teacher's lesson, whose other files it may use."""
        return None if self.bundled else self.path.parent

    @property
    def functions(self) -> dict[int, str]:
        """The teacher's code for each exercise that asks for a function, by its number."""
        cells = (re.sub(r"(?im)^.*(BEGIN|END) SOLUTION.*\n", "", cell) for cell in self.code)
        return {int(found[2]): found[1] for found in map(_FUNCTION.match, cells) if found}

    def check_uses_module(self) -> None:
        """Refuse a lesson whose notebook would not use its module, before it reaches a student."""
        code = "\n".join(self.code)
        call = LESSON_CALL.search(code)
        if self.module.path and not (call and call[2] == self.name):
            raise InputError(
                f"{printable(self.path)} must start its lesson with this line, to use the module "
                f'beside it: lesson = Lesson("{printable(self.name)}", globals())'
            )
        if not self.module.path and re.search(r"lesson\.(ask|check)\(", code):
            raise InputError(
                f"{printable(self.path)} has exercises, and no module to keep their answers from "
                f"students. List them as EXERCISES in {printable(self.name)}.py, beside it."
            )

    @property
    def rules(self) -> dict[str, ValueRule]:
        """A rule for each parameter. One that the module leaves out follows its default."""
        rules = {name: rule_like(found.default) for name, found in self.parameters.items()}
        return rules | dict(self.module.rules) | (COMMON_RULES if self.module.path else {})


def read_lesson(path: Path) -> LessonFile:
    """Read a notebook. Its title is the first heading, and its question the bold line below."""
    with reading_notebook(path) as stored:
        notebook = json.loads(stored)
        cells = notebook["cells"]
        text = "\n\n".join("".join(c["source"]) for c in cells if c["cell_type"] == "markdown")
        code = ["".join(c["source"]) for c in cells if c["cell_type"] == "code"]
        parameters_cell = parameters_source(notebook)
        has_solutions = any(
            "solution" in map(str.lower, c["metadata"].get("tags", []))
            or "begin solution" in "".join(c["source"]).lower()
            for c in cells
        )
    heading = re.search(r"^# +(.+)(?:\n+\*\*(.+)\*\*$)?", text, re.MULTILINE)
    title, question = heading.groups("") if heading else (path.stem, "")
    title, parameters = re.sub("[*`]", "", title), declared(parameters_cell)
    prefix = re.match(r"[0-9]{1,3}(?![0-9])", path.stem)
    module, number = load_module(path.with_suffix(".py")), int(prefix[0]) if prefix else 0
    return LessonFile(path, title, question, parameters, has_solutions, module, number, code)
