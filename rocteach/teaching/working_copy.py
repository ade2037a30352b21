"""A lesson as a student gets it: a notebook to work in, and the files that it needs beside it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from rocteach.errors import InputError
from rocteach.publish import runs
from rocteach.publish.own_notebook import set_parameters
from rocteach.publish.parameter_cell import tagged
from rocteach.publish.preprocessors import preprocessed
from rocteach.teaching.companions import Companions, companions_of, list_in
from rocteach.teaching.editions import MARKED, STUDENT
from rocteach.teaching.lesson_file import LessonFile
from rocteach.teaching.lesson_module import load_module
from rocteach.value_rules import checked
from rocteach.wording import printable

PAPER_TAG = "paper"
_KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}
_OTHER_VALUES = "*To try other values, change them above and run all the cells again.*"
_MARKED_WORK = """\
> **This is marked work.** Its exercises have your own numbers, and give no feedback. Running an \
exercise's cell records your answer. When you have finished, choose *Restart Kernel and Run All \
Cells*, check that each exercise says **Recorded**, save the notebook, and hand in this file."""


@dataclass(frozen=True)
class WorkingCopy:
    """A notebook and its companions."""

    notebook: NotebookNode
    companions: Companions

    def files(self, path: Path) -> dict[Path, bytes]:
        """The notebook at this path, with its companions beside it."""
        list_in(self.notebook, self.companions)
        beside = {path.parent / name: content for name, content in self.companions.items()}
        return {path: runs.notebook_file(self.notebook), **beside}


def practice_copy(lesson: LessonFile, values: Mapping[str, Any] = {}) -> WorkingCopy:
    """The notebook with checks and without solutions. A teacher's module goes with it."""
    notebook = _edition(lesson, STUDENT, values)
    module = [lesson.module.path.name] if lesson.module.path else []
    return WorkingCopy(notebook, companions_of(notebook, lesson.own_folder, module))


def marked_copy(lesson: LessonFile) -> WorkingCopy:
    """The notebook that records answers, with an empty cell for a student's paper."""
    defaults = {name: found.default for name, found in lesson.parameters.items()}
    # A teacher's rules do not travel with this copy, so what they would convert is converted now.
    ruled = {k: v for k, v in defaults.items() if k in lesson.module.rules and v is not None}
    values = {} if lesson.bundled else checked(ruled, lesson.rules, "parameter")
    changed = {name: value for name, value in values.items() if value != defaults[name]}
    notebook = _edition(lesson, MARKED, changed)
    code = [cell.source if cell.cell_type == "code" else "" for cell in notebook.cells]
    for number in range(1, len(lesson.module.exercises) + 1):
        if not all(call in "".join(code) for call in (f".ask({number})", f".record({number},")):
            raise InputError(
                f"{printable(lesson.path)}: exercise {number} cannot be marked. It needs "
                f"lesson.ask({number}), and lesson.check({number}, answer) outside its solution."
            )
    start = next(index for index, source in enumerate(code) if "marked=marked_paper" in source)
    folded = {"tags": [PAPER_TAG, "remove-input"], "jupyter": {"source_hidden": True}}
    notebook.cells.insert(start, new_code_cell(metadata=folded, id="marked-paper"))
    notebook.cells.insert(0, new_markdown_cell(_MARKED_WORK, id="marked-work"))
    companions = companions_of(notebook, lesson.own_folder, [])
    for name in companions:
        if _holds_answers(lesson.path.parent / name):
            raise InputError(
                f"{printable(lesson.path)} uses {printable(name)}, which holds the answers and is "
                "kept out of marked work. Move what the notebook needs to another module."
            )
    return WorkingCopy(notebook, companions)


def _holds_answers(path: Path) -> bool:
    """Whether this is the module of any lesson that has exercises."""
    beside_notebook = path.suffix == ".py" and path.with_suffix(".ipynb").exists()
    return beside_notebook and bool(load_module(path).exercises)


def _edition(lesson: LessonFile, steps: list[Any], values: Mapping[str, Any]) -> NotebookNode:
    """The notebook after these steps, with these parameters and a note of the allowed values."""
    stored = runs.read_notebook(lesson.path)
    try:
        notebook = preprocessed(stored, steps)
    except InputError as error:
        raise InputError(f"{printable(lesson.path.name)}: {error}") from None
    _check_blank(lesson, notebook)
    if values:
        set_parameters(notebook, values)
    # The name of the teacher's own kernel means nothing on a student's machine.
    notebook.metadata.kernelspec = _KERNEL
    notebook.metadata.pop("widgets", None)
    rules = lesson.module.rules
    lines = [f"- `{name}`: {rules[name].wanted}" for name in lesson.parameters if name in rules]
    if lines and (cells := tagged(notebook, "parameters")):
        note = new_markdown_cell("\n".join([_OTHER_VALUES, "", *lines]), id="allowed-values")
        notebook.cells.insert(notebook.cells.index(cells[0]) + 1, note)
    return notebook


def _check_blank(lesson: LessonFile, notebook: NotebookNode) -> None:
    """Refuse a copy in which an exercise has no gap to fill, as it must hold the teacher's work."""
    code = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code")
    for number in range(1, len(lesson.module.exercises) + 1):
        work = re.search(rf"(?s)\.ask\({number}\).*?\.(check|record)\({number},[^\n]*", code)
        if work and not re.search(r"\.\.\.|= *None\b|\bpass\b|NotImplemented", work[0]):
            raise InputError(
                f"{printable(lesson.path)}: exercise {number} would reach students with nothing to "
                "fill in. Put your answer between the lines # BEGIN SOLUTION and # END SOLUTION."
            )
