"""Running one notebook with papermill, and saving it."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import nbformat
from nbclient.exceptions import DeadKernelError
from nbformat import NotebookNode
from papermill import execute_notebook
from papermill.engines import papermill_engines

from rocteach.errors import InputError, RunError
from rocteach.publish.files import cells_digest
from rocteach.publish.kernel import Kernel
from rocteach.resources import SIGNATURE
from rocteach.wording import printable, quote, shorten


class NotebookFailed(RunError):
    """A cell raised an error. `notebook` holds the run up to that cell."""

    def __init__(self, message: str, notebook: NotebookNode) -> None:
        super().__init__(message)
        self.notebook = notebook


def read_notebook(path: Path) -> NotebookNode:
    """A notebook from a file."""
    try:
        return nbformat.reads(path.read_text(encoding="utf-8"), as_version=4)
    except OSError as error:
        raise InputError(f"{printable(path)}: {error.strerror}. Check the path.") from None
    except (ValueError, AttributeError, nbformat.ValidationError):
        raise InputError(
            f"{printable(path)} is not a Jupyter notebook. Give an .ipynb file."
        ) from None


def parameterised(notebook: NotebookNode, parameters: Mapping[str, Any]) -> NotebookNode:
    """A copy of the notebook, with papermill's cell of parameters. They must be JSON's types."""
    prepared: NotebookNode = execute_notebook(
        notebook,
        None,
        dict(parameters),
        prepare_only=True,
        kernel_name="python3",
        language="python",
    )
    prepared.metadata.papermill.update(input_path=None, output_path=None)
    return prepared


def run(
    notebook: NotebookNode,
    parameters: Mapping[str, Any],
    kernel: Kernel,
    folder: Path,
    modules: Path | None = None,
) -> NotebookNode:
    """The notebook executed in `folder`, able to import from `modules`.

    An `InputError` in a cell comes back as one. Any other failure is a `NotebookFailed`.
    """
    notebook = parameterised(notebook, parameters)
    kernel.begin(folder, modules)
    try:
        papermill_engines.execute_notebook_with_engine(
            None,
            notebook,
            kernel_name="python3",
            km=kernel.manager,
            progress_bar=False,
            record_timing=False,
            coalesce_streams=True,
        )
    except DeadKernelError:
        if kernel.killed:
            raise RunError("The run was stopped.") from None
        started = [cell for cell in notebook.cells if cell.metadata.papermill.get("start_time")]
        where = _cell_name(notebook, started[-1]) if started else "the first cell"
        raise NotebookFailed(f"The kernel died in {where}. Did memory run out?", notebook) from None
    # Papermill takes sys.exit(0) for success, though the cells after it never ran.
    for cell in notebook.cells:
        errors = [output for output in cell.get("outputs", []) if output.output_type == "error"]
        if errors and "raises-exception" not in cell.metadata.tags:
            if errors[0].ename == InputError.__name__:
                raise InputError(errors[0].evalue)
            problem = f"{errors[0].ename}: {shorten(errors[0].evalue, 300)}"
            raise NotebookFailed(
                f"The notebook failed in {_cell_name(notebook, cell)}: {problem}", notebook
            )
    return notebook


def _cell_name(notebook: NotebookNode, cell: NotebookNode) -> str:
    number = next(i for i, other in enumerate(notebook.cells, start=1) if other is cell)
    return (
        f"cell {number}"
        f" ({quote(cell.source.strip().splitlines()[0] if cell.source.strip() else '')})"
    )


def saved(notebook: NotebookNode) -> bytes:
    """The notebook as a file, marked so that a later run can tell whether it was edited."""
    notebook.metadata["rocteach"] = {
        **notebook.metadata.get("rocteach", {}),
        "generator": SIGNATURE,
        "cells": cells_digest(notebook),
    }
    return str(nbformat.v4.writes(notebook)).encode() + b"\n"
