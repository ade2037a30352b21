"""The Markdown that a user adds to a report with --about."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rocteach.errors import InputError
from rocteach.publish.outline import ABOUT, with_images
from rocteach.publish.parameter_cell import tagged
from rocteach.wording import printable, quote

if TYPE_CHECKING:
    from nbformat import NotebookNode


def read_about(path: Path) -> str:
    """A user's Markdown under a heading, with its pictures inside it."""
    try:
        text = path.read_text(encoding="utf-8-sig")
    except OSError as error:
        cause = f"the file for --about cannot be read ({error.strerror}). Check the path."
        raise InputError.about(printable(path), cause) from None
    except UnicodeDecodeError:
        cause = "the file for --about is not UTF-8 text. Save it as Markdown in UTF-8."
        raise InputError.about(printable(path), cause) from None
    # The YAML that opens a model card would otherwise be read as a rule and a heading.
    text = re.sub(r"\A---\n(\w+:.*?\n)---\n", r"```\n\1```\n", text, flags=re.DOTALL).strip()
    headed = re.match(r"#{1,2} |.+\n(=+|-+) *\n", text)
    return with_images({"source": text if headed else f"## About\n\n{text}"}, path.parent)


def missing_pictures(notebook: Mapping[str, Any]) -> list[str]:
    """A note for each picture in the text from --about that could not be put inside it."""
    text = "".join(cell["source"] for cell in tagged(notebook, ABOUT))
    return [
        f"--about: {quote(name)} is not a picture on this computer, so the report only names it."
        for name in re.findall(r"!\[[^\]]*\]\((?!data:)([^)\s]+)", text)
    ]


def set_about(notebook: "NotebookNode", text: str) -> None:
    """Put this Markdown after the report's opening, or in place of an earlier run's."""
    from nbformat.v4 import new_markdown_cell

    if not tagged(notebook, ABOUT):
        opening = (i for i, cell in enumerate(notebook.cells) if "report.answer(" in cell.source)
        place = next(opening, len(notebook.cells)) + 1
        notebook.cells.insert(place, new_markdown_cell(metadata={"tags": [ABOUT]}))
    tagged(notebook, ABOUT)[0].source = text
