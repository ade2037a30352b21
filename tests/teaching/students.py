"""Simulated students, who complete their marked notebooks by running the exercises' cells."""

import json
import re

from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
from traitlets.config import Config

_OF_EXERCISES = re.compile(r"marked_paper|lesson\.(ask|record)\(")


def completed(path, answer, reason="", change=lambda notebook: None):
    """The notebook after `answer(number)` has replaced each three dots, and it has been run.

    Only the cells that an answer depends on are run, in this process, so that a class is quick.
    """
    notebook = json.loads(path.read_bytes())
    for cell in notebook["cells"]:
        source = "".join(cell["source"])
        if found := re.search(r"lesson\.record\((\d+)", source):
            source = source.replace("...", answer(int(found[1])))
        if reason and source.startswith("*Double-click"):
            source = reason
        cell["source"] = source
    change(notebook)
    shell = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))
    try:
        for cell in notebook["cells"]:
            tags = cell["metadata"].get("tags", [])
            if "parameters" in tags or _OF_EXERCISES.search(cell["source"]):
                with capture_output() as captured:
                    shell.run_cell(cell["source"], store_history=True)
                shown = {"output_type": "display_data", "metadata": {}}
                cell["outputs"] = [shown | {"data": output.data} for output in captured.outputs]
    finally:
        shell.reset()
        shell.restore_sys_module_state()  # it stands in for __main__, which other tests need
    return notebook


def right(exercises):
    """Code for the right answer to each of these exercises."""
    return lambda number: _code(exercises[number - 1], None)


def first_slip(exercises):
    """Code for the first of the usual slips in each."""
    return lambda number: _code(exercises[number - 1], slip_of(exercises[number - 1]))


def slip_of(exercise):
    return next(iter(exercise.slips))


def _code(exercise, slip):
    if not exercise.trials:
        return repr(
            round(float(exercise.slips[slip] if slip else exercise.answer), exercise.places)
        )
    returned = exercise.trials.slips[slip] if slip else exercise.trials.right
    results = dict(zip(map(repr, exercise.trials.inputs), returned, strict=True))
    return f"{results!r}[repr(tuple(locals().values()))]"
