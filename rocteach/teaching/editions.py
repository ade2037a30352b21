"""The editions of a lesson. Each is a list of nbconvert preprocessors for its one notebook.

Code between `# BEGIN SOLUTION` and `# END SOLUTION`, and any cell tagged "solution", is the
teacher's. A line that starts with `lesson.check(` is for practice. In marked work it records.
"""

import ast
import re
from collections.abc import Callable
from textwrap import dedent
from typing import Any

from nbconvert.preprocessors import ClearOutputPreprocessor, Preprocessor, TagRemovePreprocessor
from nbformat import NotebookNode

from rocteach.errors import InputError
from rocteach.publish.outline import shown_blocks
from rocteach.teaching.formulas import ShareBetweenFormulas
from rocteach.teaching.lesson_file import LESSON_CALL

_MARK = r"[ \t]*(?:#+|<!--) *(?i:{} SOLUTION).*"
_REGION = re.compile(rf"^{_MARK.format('BEGIN')}\n((?s:.*?))^{_MARK.format('END')}", re.MULTILINE)
_CHECK = re.compile(r"\n*^lesson\.check\(.*", re.MULTILINE)
_SOLUTION_CALL = re.compile(r"lesson\.solution\(\d+\)")


def blanked(source: str) -> str:
    r"""Code with three dots where its solutions were.

    >>> blanked("# BEGIN SOLUTION\nhalf = 1 / 2\nanswer = half\n# END SOLUTION")
    'answer = ...'
    """

    def blank(region: re.Match[str]) -> str:
        indent = region[0][: len(region[0]) - len(region[0].lstrip())]
        try:
            statements = ast.parse(dedent(region[1])).body
        except SyntaxError:
            statements = []
        if statements and isinstance(statements[-1], ast.Assign):
            return f"{indent}{ast.unparse(statements[-1].targets[0])} = ..."
        returns = any(isinstance(n, ast.Return) for s in statements for n in ast.walk(s))
        return indent + ("return ..." if returns and indent else "...")

    left = _REGION.sub(blank, source)
    if re.search(_MARK.format("(BEGIN|END)"), left):
        raise InputError("A cell's BEGIN SOLUTION and END SOLUTION lines do not pair up.")
    return left


class EachCell(Preprocessor):
    """Applies a function that changes a cell in place."""

    def __init__(self, change: Callable[[NotebookNode], None]) -> None:
        super().__init__()
        self.change = change

    def preprocess_cell(self, cell: NotebookNode, resources: Any, index: int) -> Any:
        self.change(cell)
        return cell, resources


def add_tag(cell: NotebookNode, tag: str) -> None:
    cell.metadata.tags = sorted({*cell.metadata.get("tags", []), tag})


def _shows_solution(cell: NotebookNode) -> bool:
    return cell.cell_type == "code" and bool(_SOLUTION_CALL.fullmatch(cell.source.strip()))


@EachCell
def repair_tags(cell: NotebookNode) -> None:
    """A solution must not reach a student because its tag is "Solution", or was forgotten."""
    if "tags" in cell.metadata:
        cell.metadata.tags = sorted({tag.lower() for tag in cell.metadata.tags})
    if _shows_solution(cell):
        add_tag(cell, "solution")


@EachCell
def blank_solutions(cell: NotebookNode) -> None:
    if (blank := blanked(cell.source)) != cell.source:
        cell.source = blank
        cell.get("outputs", []).clear()


@EachCell
def remove_checks(cell: NotebookNode) -> None:
    cell.source = _CHECK.sub("", cell.source)


@EachCell
def record_answers(cell: NotebookNode) -> None:
    if cell.cell_type == "code":
        cell.source = LESSON_CALL.sub(r"\1, marked=marked_paper)", cell.source)
        cell.source = cell.source.replace("lesson.check(", "lesson.record(")
        if "lesson.record(" in cell.source:  # so that Run All goes on past one faulty answer
            add_tag(cell, "raises-exception")


@EachCell
def point_to_solutions(cell: NotebookNode) -> None:
    """Turns the cell that shows a worked solution into a note of how to see it."""
    if _shows_solution(cell):
        del cell["outputs"], cell["execution_count"]
        note = f"*For the worked answer, run `{cell.source.strip()}` in a new cell.*"
        cell.update(cell_type="markdown", source=note, metadata={"tags": ["notebook-only"]})


@EachCell
def unfold_solutions(cell: NotebookNode) -> None:
    for block in shown_blocks([cell], "solution"):
        block.key = True


class MoveAnswersIntoSolutions(Preprocessor):
    """For a page, takes the teacher's answer out of the cell above each worked solution.

    A function moves into the solution and leaves its outline. A calculation goes altogether,
    since the solution works it by hand.
    """

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        cells: list[NotebookNode] = []
        for cell in nb.cells:
            for solution in shown_blocks([cell], "solution"):
                add_tag(cell, "remove-input")
                if cells and (outline := blanked(cells[-1].source)) != cells[-1].source:
                    answer = cells.pop()
                    if outline.startswith("def "):
                        code = _REGION.sub(lambda region: region[1].rstrip(), answer.source)
                        solution.code = _CHECK.sub("", code).rstrip()
                        answer.update(source=_CHECK.sub("", outline), outputs=[])
                        cells.append(answer)
            cells.append(cell)
        nb.cells = cells
        return nb, resources


_remove_solution_cells = TagRemovePreprocessor(remove_cell_tags={"solution"})
_remove_notebook_advice = TagRemovePreprocessor(remove_cell_tags={"notebook-only"})

# Notebooks to work in, which start from the stored lesson. That may have its answers showing.
_UNSOLVED = [_remove_solution_cells, blank_solutions, ClearOutputPreprocessor()]
STUDENT = [repair_tags, point_to_solutions, *_UNSOLVED]
MARKED = [repair_tags, *_UNSOLVED, record_answers]

# Pages, which start from a finished run. The site folds each solution away behind a box for the
# answer, the key prints it with the usual slips, and the hand-out has none.
SITE = [repair_tags, ShareBetweenFormulas(), _remove_notebook_advice, MoveAnswersIntoSolutions()]
KEY = [*SITE, unfold_solutions]
HANDOUT = [*SITE, _remove_solution_cells, blank_solutions, remove_checks]
