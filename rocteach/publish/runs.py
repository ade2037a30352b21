"""Running one notebook with papermill, and saving it."""

import logging
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import nbformat
from nbclient.exceptions import DeadKernelError
from nbformat import NotebookNode
from papermill import execute_notebook
from papermill.engines import papermill_engines

from rocteach.errors import InputError, RunError
from rocteach.publish.files import cells_digest, write_all
from rocteach.publish.kernel import Kernel
from rocteach.resources import SIGNATURE
from rocteach.wording import printable, quote, shorten

# Failures are reported here, once. Without a handler, papermill would print its own account too.
logging.getLogger("papermill").addHandler(logging.NullHandler())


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
    subject: str,
    kept: Path,
    modules: Path | None = None,
) -> NotebookNode:
    """The notebook executed in `folder`, able to import from `modules`.

    An `InputError` in a cell comes back as one. After any other failure the run is saved as
    `kept`, and a `RunError` names the `subject` and the cell.
    """
    notebook = parameterised(notebook, parameters)
    kernel.begin(folder, modules)
    problem = _execute(notebook, kernel)
    if problem is None:
        return notebook
    try:
        write_all({kept: saved(notebook)})
        fate = f"The notebook is kept as {printable(kept)}."
    except (InputError, RunError) as error:
        fate = f"The notebook could not be kept. {error}"
    raise RunError(f"{printable(subject)}: {problem} {fate}")


def _execute(notebook: NotebookNode, kernel: Kernel) -> str | None:
    """Fill in the notebook's outputs. Returns what went wrong, if anything did."""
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
        started = sum(bool(cell.metadata.papermill.get("start_time")) for cell in notebook.cells)
        return f"The kernel died in {_cell_name(notebook, max(started, 1))}. Did memory run out?"
    # Papermill takes sys.exit(0) for success, though the cells after it never ran.
    for number, cell in enumerate(notebook.cells, start=1):
        errors = [output for output in cell.get("outputs", []) if output.output_type == "error"]
        if errors and "raises-exception" not in cell.metadata.tags:
            if errors[0].ename == InputError.__name__:
                raise InputError(errors[0].evalue)
            error = f"{errors[0].ename}: {shorten(errors[0].evalue, 300)}".rstrip(": .")
            return f"The notebook failed in {_cell_name(notebook, number)} with {error}."
    return None


def _cell_name(notebook: NotebookNode, number: int) -> str:
    first_line = notebook.cells[number - 1].source.strip().partition("\n")[0]
    return f"cell {number} ({quote(first_line)})"


def saved(notebook: NotebookNode) -> bytes:
    """The notebook as a file, marked so that a later run can tell whether it was edited."""
    notebook.metadata["rocteach"] = {
        **notebook.metadata.get("rocteach", {}),
        "generator": SIGNATURE,
        "cells": cells_digest(notebook),
    }
    return str(nbformat.v4.writes(notebook)).encode() + b"\n"
