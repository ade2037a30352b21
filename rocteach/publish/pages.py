"""An executed notebook as an HTML page or a PDF, through nbconvert and our templates."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from jinja2 import Environment, FileSystemLoader, TemplateError, TemplateNotFound

from rocteach.errors import InputError
from rocteach.publish import markdown, typst_text
from rocteach.publish.outline import Data, Page, arranged, blocks, contents
from rocteach.publish.typeset import typeset
from rocteach.resources import SIGNATURE, TEMPLATES
from rocteach.views.markup import configure, data_uri
from rocteach.wording import decimal, plural, printable, shorten

if TYPE_CHECKING:
    from nbconvert import TemplateExporter
    from nbformat import NotebookNode

type Content = NotebookNode | list[Data]  # an executed notebook, or just its blocks

_FILTERS = {
    "blocks": blocks,
    "contents": contents,
    "highlighted": markdown.highlighted,
    "markdown_html": markdown.markdown_html,
    "markdown_typst": markdown.markdown_typst,
    "code_literal": typst_text.code_literal,
    "literal": typst_text.literal,
    "verbatim": typst_text.verbatim,
    "typst_image": typst_text.typst_image,
    "typst_math": typst_text.typst_math,
    "shorten": shorten,
    "decimal": decimal,
    "plural": plural,
}
_ONE_AT_A_TIME = threading.Lock()  # exporters are shared, and keep state while they work


@cache
def _maths_font() -> str:
    return data_uri((TEMPLATES / "fonts" / "maths.woff2").read_bytes(), "font/woff2")


def _equip(environment: Environment) -> Environment:
    """Give a Jinja environment the settings, filters and names that our templates use."""
    configure(environment).filters.update(_FILTERS)
    environment.globals.update(signature=SIGNATURE, maths_font=_maths_font)
    return environment


def _search_path(templates: Path | None) -> list[str]:
    return [str(folder) for folder in (templates, TEMPLATES) if folder]


@cache
def _exporter(kind: str, templates: Path | None) -> "TemplateExporter":
    from nbconvert import TemplateExporter

    from rocteach.publish.preprocessors import FOR_PAGE

    exporter = TemplateExporter(
        template_file=f"page.{kind}.j2",
        template_paths=_search_path(templates),  # or nbconvert would search the working folder
        default_preprocessors=[],
        preprocessors=FOR_PAGE,
        optimistic_validation=True,
    )
    _equip(exporter.environment)
    return exporter


@contextmanager
def _rendering(templates: Path | None) -> Iterator[None]:
    """Wait for a turn, and report a fault in the user's templates as bad input."""
    try:
        with _ONE_AT_A_TIME:
            yield
    except TemplateError as error:
        if templates is None:
            raise
        cause = str(error).rstrip(".")
        if isinstance(error, TemplateNotFound):
            cause = f"it asks for {cause}, which is not there. Copy any bundled template afresh"
        raise InputError(
            f"A template in {printable(templates.name)} is wrong: {cause}.",
            public="A template given with --template is wrong.",
        ) from None


def _export(kind: str, content: Content, page: Page) -> str:
    from nbformat import ValidationError

    if isinstance(content, list):  # making and checking a notebook would cost more than the page
        values = {"blocks": arranged(content), "resources": {"page": page}}
        return plain_page(f"page.{kind}.j2", page.templates, **values).decode()
    try:
        with _rendering(page.templates):
            return _exporter(kind, page.templates).from_notebook_node(content, {"page": page})[0]
    except ValidationError as error:
        cause = "The notebook breaks Jupyter's format. Open it in JupyterLab and save it again."
        raise InputError(f"{cause} {shorten(error.message, 200)}", public=cause) from None


def to_html(content: Content, page: Page) -> bytes:
    """One HTML file that loads nothing."""
    return _export("html", content, page).encode()


def to_pdf(content: Content, page: Page) -> tuple[bytes, list[str]]:
    """A PDF, and any warnings that its reader should have."""
    return typeset(_export("typ", content, page))


@cache
def _environment(templates: Path | None) -> Environment:
    return _equip(Environment(loader=FileSystemLoader(_search_path(templates))))


def plain_page(template: str, templates: Path | None, **values: Any) -> bytes:
    """A page with no notebook behind it, such as an index."""
    with _rendering(templates):
        return _environment(templates).get_template(template).render(values).encode()
