"""The editions of a lesson, all made from its one notebook.

Code between `# BEGIN SOLUTION` and `# END SOLUTION`, and any cell tagged "solution", is the
teacher's. A line that starts with `lesson.check(` is for practice, and not for marked work.
"""

import ast
import re
from collections.abc import Mapping
from textwrap import dedent
from typing import Any, Literal

from nbformat import NotebookNode, from_dict

from rocteach.errors import InputError
from rocteach.teaching.parameters import with_values
from rocteach.views.blocks import MIME

_MARK = r"[ \t]*(?:#+|<!--) *(?i:{} SOLUTION).*"
_REGION = re.compile(rf"^{_MARK.format('BEGIN')}\n((?s:.*?))^{_MARK.format('END')}", re.MULTILINE)
_CHECK = re.compile(r"\n*^lesson\.check\(.*", re.MULTILINE)
_START = re.compile(r"^(lesson = Lesson\(.*)\)$", re.MULTILINE)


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


def _tags(cell: Mapping[str, Any]) -> list[str]:
    return [tag.lower() for tag in cell["metadata"].get("tags", [])]


def for_student(source: NotebookNode, values: Mapping[str, Any], checks: bool) -> NotebookNode:
    """The notebook to work in, from the stored one, which has no outputs to give anything away."""
    cells = []
    for cell in source.cells:
        tags, text = _tags(cell), blanked(cell.source)
        if "solution" in tags:
            continue
        if "parameters" in tags:
            text = with_values(text, values)
        if not checks:
            text = _START.sub(r"\1, marked=True)", _CHECK.sub("", text))
        cells.append({**cell, "source": text})
    return from_dict({**source, "cells": cells})


def for_page(run: NotebookNode, edition: Literal["site", "key", "handout"]) -> NotebookNode:
    """A finished run, ready to lay out.

    The site folds each solution away behind a box for the answer, the key prints it with the
    usual slips, and the hand-out has none.
    """
    page: NotebookNode = from_dict(run)
    cells = [cell for cell in page.cells if "notebook-only" not in _tags(cell)]
    page.cells = []
    for cell, following in zip(cells, [*cells[1:], None], strict=True):
        blank, below = blanked(cell.source), _solutions(following)
        if edition == "handout" and "solution" in _tags(cell):
            continue
        for block in _solutions(cell):
            block.key = edition == "key"
            cell.metadata["tags"] = [*_tags(cell), "remove-input"]
        if blank != cell.source and (below or edition == "handout"):
            is_function = blank.startswith("def ")
            if below and not is_function:
                continue
            for block in below:
                block.code = _CHECK.sub("", _REGION.sub(lambda r: r[1].rstrip(), cell.source))
                block.code = block.code.rstrip()
            cell.update(source=_CHECK.sub("", blank), outputs=[])
        page.cells.append(cell)
    return page


def _solutions(cell: NotebookNode | None) -> list[NotebookNode]:
    return [
        block
        for output in (cell.get("outputs", []) if cell else [])
        for block in output.get("data", {}).get(MIME, {}).get("blocks", [])
        if block["kind"] == "solution"
    ]
