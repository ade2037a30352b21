"""The site's edition of a lesson, with a Run button on each cell that a browser can run."""

import json
import os
import re
import subprocess
import sys
from collections import Counter
from collections.abc import Callable, Mapping
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_output

from rocteach.errors import RunError
from rocteach.publish.outline import Page, blocks, shown_blocks
from rocteach.publish.preprocessors import preprocessed
from rocteach.teaching.editions import SITE, add_tag
from rocteach.teaching.live.names import definitions, needed, statements
from rocteach.teaching.live.rehearsal import Candidate
from rocteach.teaching.live.session import Step
from rocteach.teaching.live.values import Saver
from rocteach.teaching.solution import short_id
from rocteach.views.blocks import MIME, Block
from rocteach.wording import shorten

_HIDING = {"remove-cell", "remove-input", "remove-output", "parameters", "solution"}
_AS_TEXT = {"printed", "table", "paragraph", "bullets"}  # the blocks that a Run can show again


@dataclass(frozen=True)
class Cell(Block):
    """Code to edit and run. Its output from the build follows, as far as the next `Result`."""

    id: str
    code: str
    values: Mapping[str, str]
    check: str = ""  # the line that judges it, if it answers an exercise
    scratch: bool = False  # an empty cell to work a calculation in, which no other depends on


@dataclass(frozen=True)
class Result(Block):
    """The place where a cell's new output appears."""


def live_page(stored: NotebookNode, run: Callable[[NotebookNode], NotebookNode]) -> NotebookNode:
    """The site's edition of this notebook, from a run of its own that saves its values."""
    functions = definitions([cell.source for cell in stored.cells if cell.cell_type == "code"])
    with TemporaryDirectory(prefix="rocteach-") as name:
        folder = Path(name)
        finished = run(_saving(stored, functions, folder))
        finished.cells = [cell for cell in finished.cells if "saves" not in cell.metadata]
        page = preprocessed(finished, SITE)
        cells = [cell for cell in page.cells if "live" in cell.metadata and _shows_text(cell)]
        steps = _rehearsed([_candidate(cell, functions, folder) for cell in cells], folder)
    runnable = {id(cells[index]): step for index, step in steps}
    seen: Counter[str] = Counter()
    for cell, below in zip(page.cells, [*page.cells[1:], new_code_cell()], strict=True):
        if step := runnable.get(id(cell)):
            seen[cell.source] += 1
            solved = [s.id for s in shown_blocks([below], "solution") if cell.metadata.check]
            name = solved[0] if solved else short_id(f"{seen[cell.source]} {cell.source}")
            check = cell.metadata.check if solved else ""
            _wrap(cell, Cell(name, step["code"], step["values"], check))
        for solution in shown_blocks([cell], "solution"):
            if not (solution.options or solution.code):
                _wrap(cell, Cell(f"{solution.id}-working", "", {}, scratch=True))
    return page


def _saving(stored: NotebookNode, functions: dict[str, str], folder: Path) -> NotebookNode:
    """A copy of the notebook that saves its values on each side of each cell that a page shows."""

    def added(code: str) -> NotebookNode:
        return new_code_cell(code, metadata={"saves": True})

    notebook, cells, wanted = deepcopy(stored), [], set()
    for number, cell in enumerate(notebook.cells):
        tags = {tag.lower() for tag in cell.metadata.get("tags", [])}
        if cell.cell_type != "code" or tags & _HIDING:
            cells.append(cell)
            continue
        wanted |= needed(cell.source, functions)
        checks = re.findall(r"(?m)^lesson\.check\(.*", cell.source)
        cell.metadata.update(live=number, check="".join(checks[-1:]))
        before, after = (
            added(f"_saver.save({str(folder / f'{number}.{side}')!r})")
            for side in ("before", "after")
        )
        cells += [before, cell, after]
    start = f"import {Saver.__module__} as _saving\n"
    start += f"_saver = _saving.Saver(globals(), {sorted(wanted)})"
    notebook.cells = [added(start), *cells]
    return notebook


def _shows_text(cell: NotebookNode) -> bool:
    shown = blocks({"cells": [deepcopy(cell)]}, Page(""))
    return bool(statements(cell.source)) and all(block["kind"] in _AS_TEXT for block in shown)


def _candidate(cell: NotebookNode, functions: dict[str, str], folder: Path) -> Candidate:
    before, after = (
        json.loads((folder / f"{cell.metadata.live}.{side}").read_bytes())
        for side in ("before", "after")
    )
    uses = needed(cell.source, functions) | ({"lesson"} if cell.metadata.check else set())
    return Candidate(code=cell.source.strip("\n"), uses=sorted(uses), before=before, after=after)


def _rehearsed(candidates: list[Candidate], folder: Path) -> list[tuple[int, Step]]:
    """The index and the step of each candidate that runs with nothing but numpy."""
    home = str(Path(__file__).parents[3])
    done = subprocess.run(
        [sys.executable, "-P", "-m", f"{__package__}.rehearsal"],
        input=json.dumps(candidates).encode(),
        cwd=folder,
        env=os.environ | {"PYTHONPATH": os.pathsep.join([home, *filter(None, sys.path)])},
        capture_output=True,
        check=False,
    )
    if done.returncode:
        cause = shorten(done.stderr.decode(errors="replace"), 300)
        raise RunError(f"Trying a lesson's cells for --live failed. {cause}")
    return [(index, step) for index, step in json.loads((folder / "steps.json").read_bytes())]


def _wrap(cell: NotebookNode, block: Cell) -> None:
    """Show the block in place of the cell's code. A scratch cell goes before its outputs."""
    first, last = (
        new_output("display_data", {MIME: {"blocks": b.data()}}) for b in (block, Result())
    )
    add_tag(cell, "remove-input")
    cell.outputs = [first, last, *cell.outputs] if block.scratch else [first, *cell.outputs, last]
