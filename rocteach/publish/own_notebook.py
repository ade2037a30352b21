"""A report's notebook: the parameters that it was saved with, and how a run sets them."""

import json
import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rocteach.errors import InputError
from rocteach.options import named_files
from rocteach.publish.parameter_cell import Declared, declared, tagged, with_values
from rocteach.resources import user_path
from rocteach.wording import printable

if TYPE_CHECKING:
    from nbformat import NotebookNode

_KINDS = {"data": str, "options": dict, "title": str, "points": int}
_OTHER_DATA = (
    "The second cell of parameters in {} is for other data, so it is not used. To keep its"
    " options, move them to the first cell."
)


@dataclass(frozen=True)
class Saved:
    """A notebook's parameters, with each path as the working folder sees it."""

    data: Path | None = None
    options: Mapping[str, Any] = field(default_factory=dict)
    title: str | None = None
    points: bool = False


@contextmanager
def reading_notebook(path: Path, invalid: type[Exception] = ValueError) -> Iterator[str]:
    """A notebook's text. A failure to read it, or to parse it meanwhile, is bad input."""
    try:
        yield path.read_text(encoding="utf-8")
    except OSError as error:
        cause = f"the notebook cannot be read ({error.strerror}). Check the path."
        raise InputError.about(printable(path), cause) from None
    except (ValueError, AttributeError, LookupError, TypeError, invalid):
        cause = "the notebook is not in Jupyter's format. Give an .ipynb file."
        raise InputError.about(printable(path), cause) from None


def saved_parameters(path: Path, out: Path, new_data: Any = None) -> Saved:
    """What running the notebook by hand would use.

    A cell that papermill added records one run on one file, so it does not apply to another.
    """
    with reading_notebook(path) as text:
        sources = ["".join(cell["source"]) for cell in _parameter_cells(json.loads(text))]
    if len(sources) > 1 and not _may_be_same(declared(sources[-1]).get("data"), new_data):
        print(_OTHER_DATA.format(printable(path.name)), file=sys.stderr)
        sources = sources[:1]
    found = {name: one for name, one in declared("\n".join(sources)).items() if name in _KINDS}
    for name, one in found.items():
        if not (one.is_literal and isinstance(one.default, _KINDS[name] | None)):
            raise InputError.about(
                printable(path),
                f"the parameter {name} is not a plain value. Write the cell in this way: "
                'data = "scores.csv", options = {"by": "site"}, title = "Trial".',
            )
    values = {name: one.default for name, one in found.items() if one.default is not None}
    options, folder = values.get("options", {}), path.parent
    data = user_path(values["data"]) if values.get("data") else None
    if data and not (folder / data).exists() and (out / data).exists():
        folder = out  # a copy that was taken out of the reports' folder
    files = {name: str(file) for name, file in named_files(options, folder).items()}
    return Saved(
        data and folder / data, options | files, values.get("title"), bool(values.get("points"))
    )


def _may_be_same(old: Declared | None, new: Any) -> bool:
    if old is None or new is None:
        return True
    given = new if isinstance(new, list | tuple) else [new]
    names = {Path(one).name for one in given if isinstance(one, str | os.PathLike)}
    return Path(str(old.default)).name in names


def _parameter_cells(notebook: Mapping[str, Any]) -> list[Any]:
    """The cell of parameters, then any in which papermill overrode them."""
    return tagged(notebook, "parameters")[:1] + tagged(notebook, "injected-parameters")


def set_parameters(notebook: "NotebookNode", values: Mapping[str, Any]) -> None:
    """Leave one cell of parameters, which holds these values, so that editing it takes effect."""
    from nbformat.v4 import new_code_cell

    if not _parameter_cells(notebook):
        notebook.cells.insert(0, new_code_cell(metadata={"tags": ["parameters"]}))
    first, *overriding = _parameter_cells(notebook)
    overridden = {
        name: one.default for cell in overriding for name, one in declared(cell.source).items()
    }
    values = overridden | dict(values)
    absent = [f"{name} = None" for name in values if name not in declared(first.source)]
    first.source = with_values("\n".join([first.source, *absent]).strip("\n"), values)
    first.metadata.tags = list(dict.fromkeys([*first.metadata.tags, "parameters"]))
    first.metadata.tags = [tag for tag in first.metadata.tags if tag != "injected-parameters"]
    notebook.cells = [cell for cell in notebook.cells if all(cell is not c for c in overriding)]
