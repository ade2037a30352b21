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
from rocteach.publish.kernel import Kernel
from rocteach.publish.kernel_main import INPUT_ERROR_MIME
from rocteach.publish.own_notebook import reading_notebook
from rocteach.publish.writing import cells_digest, write_all
from rocteach.resources import SIGNATURE
from rocteach.wording import printable, quote, shorten

# Failures are reported here, once. Without a handler, papermill would print its own account too.
logging.getLogger("papermill").addHandler(logging.NullHandler())


def read_notebook(path: Path) -> NotebookNode:
    """A notebook from a file, in the format whose cells have ids."""
    with reading_notebook(path, nbformat.ValidationError) as text:
        notebook: NotebookNode = nbformat.reads(text, as_version=4)
        if notebook.nbformat_minor < 5:  # nbformat's own upgrade would give random ids
            notebook.nbformat_minor = 5
            for position, cell in enumerate(notebook.cells):
                cell.id = f"cell-{position}"
        return notebook


def run(
    notebook: NotebookNode,
    parameters: Mapping[str, Any],
    kernel: Kernel,
    folder: Path,
    subject: str,
    failed_path: Path,
    modules: Path | None = None,
) -> NotebookNode:
    """A copy of the notebook, executed in `folder` and able to import from `modules`.

    The parameters must be of JSON's types. An `InputError` in a cell comes back as one. After any
    other failure the run is saved as `failed_path`, and a `RunError` names the cell.
    """
    names = {"kernel_name": "python3", "language": "python"}
    notebook = execute_notebook(notebook, None, dict(parameters), prepare_only=True, **names)
    notebook.metadata.papermill.update(input_path=None, output_path=None)
    if failure := _execute(notebook, kernel, folder, modules):
        message = f"{printable(subject)}: {failure} {_keep(notebook, failed_path)}"
        raise RunError(message, failure.public)
    return notebook


def _execute(
    notebook: NotebookNode, kernel: Kernel, folder: Path, modules: Path | None
) -> RunError | None:
    """Fill in the notebook's outputs. Returns any failure after which it is worth reading."""
    try:
        papermill_engines.execute_notebook_with_engine(
            None,
            notebook,
            kernel_name="python3",
            km=kernel.begin(folder, modules),
            progress_bar=False,
            record_timing=False,
            coalesce_streams=True,
        )
    except DeadKernelError:
        if kernel.stopped:
            raise RunError("The run was stopped.") from None
        started = sum(bool(cell.metadata.papermill.get("start_time")) for cell in notebook.cells)
        return RunError(
            f"The kernel died in {_cell_name(notebook, max(started, 1))}. Did memory run out?",
            public="The kernel died. Did memory run out?",
        )
    # Papermill takes sys.exit(0) for success, though the cells after it never ran.
    for number, cell in enumerate(notebook.cells, start=1):
        errors = [output for output in cell.get("outputs", []) if output.output_type == "error"]
        if errors and "raises-exception" not in cell.metadata.tags:
            if sent := cell.outputs[-1].get("data", {}).get(INPUT_ERROR_MIME):
                raise InputError(sent["message"], sent["public"])
            error = f"{errors[0].ename}: {shorten(errors[0].evalue, 300)}".rstrip(": .")
            return RunError(
                f"The notebook failed in {_cell_name(notebook, number)} with {error}.",
                public=f"The notebook failed in cell {number} with {errors[0].ename}.",
            )
    return None


def _cell_name(notebook: NotebookNode, number: int) -> str:
    first_line = notebook.cells[number - 1].source.strip().partition("\n")[0]
    return f"cell {number} ({quote(first_line)})"


def _keep(notebook: NotebookNode, path: Path) -> str:
    """Save a failed run, and return a sentence that says where."""
    try:
        write_all({path: notebook_file(notebook)})
    except (InputError, RunError) as error:
        return f"The notebook could not be kept. {error}"
    return f"The notebook is kept as {printable(path)}."


def notebook_file(notebook: NotebookNode, edited: bool = False) -> bytes:
    """The notebook as a file, marked so that a later run can tell whether it was edited."""
    notebook.metadata["rocteach"] = {
        **notebook.metadata.get("rocteach", {}),
        "generator": SIGNATURE,
        "cells": None if edited else cells_digest(notebook),
    }
    # A file name that is not UTF-8 holds characters that only JSON's escapes can carry.
    return f"{nbformat.v4.writes(notebook)}\n".encode(errors="backslashreplace")
