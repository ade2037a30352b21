"""An executed notebook as an HTML page or a PDF, through nbconvert and our templates."""

import threading
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, TemplateError
from nbconvert import TemplateExporter
from nbformat import NotebookNode

from rocteach.errors import InputError
from rocteach.publish import markdown, typst_text
from rocteach.publish.outline import Page, blocks
from rocteach.resources import SIGNATURE, TEMPLATES
from rocteach.views.markup import configure, data_uri, mathml
from rocteach.wording import decimal, plural, shorten

_FILTERS = {
    "blocks": blocks,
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


class _Exporter(TemplateExporter):
    def _create_environment(self) -> Environment:
        environment = configure(super()._create_environment())
        environment.filters.update(_FILTERS)
        environment.globals.update(signature=SIGNATURE, maths_font=_maths_font)
        return environment

    def _preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        return nb, resources  # there are no preprocessors, so nothing to copy and validate for


@cache
def _exporter(template: str, own: Path | None) -> _Exporter:
    # Naming the paths keeps nbconvert from searching the working folder first.
    paths = [str(folder) for folder in (own, TEMPLATES) if folder]
    exporter = _Exporter(template_paths=paths, default_preprocessors=[])
    exporter.template_file = template
    return exporter


def _export(template: str, notebook: NotebookNode, page: Page) -> str:
    try:
        with _ONE_AT_A_TIME:
            exporter = _exporter(template, page.templates)
            return exporter.from_notebook_node(notebook, {"page": page})[0]
    except TemplateError as error:
        if page.templates is None:
            raise
        raise InputError(f"A template in {page.templates.name} is wrong: {error}.") from None


def prepare(own: Path | None, pdf: bool) -> None:
    """Compile the templates now, while a kernel is still starting and there is time to spare."""
    mathml("x")
    with _ONE_AT_A_TIME, suppress(TemplateError):  # rendering will report it
        for kind in ("html", "typ")[: 1 + pdf]:
            environment = _exporter(f"page.{kind}.j2", own).environment
            for name in (f"page.{kind}", f"blocks.{kind}", f"explorer.{kind}", "explorer.svg"):
                environment.get_template(f"{name}.j2")


def to_html(notebook: NotebookNode, page: Page) -> bytes:
    """One HTML file that loads nothing."""
    return _export("page.html.j2", notebook, page).encode()


def to_pdf(notebook: NotebookNode, page: Page) -> tuple[bytes, list[str]]:
    """A PDF, and any warnings that its reader should have."""
    from rocteach.publish.typeset import typeset

    return typeset(_export("page.typ.j2", notebook, page))


def plain_page(template: str, own: Path | None = None, **values: Any) -> bytes:
    """A page with no notebook behind it, such as an index."""
    with _ONE_AT_A_TIME:
        environment = _exporter("page.html.j2", own).environment
        return str(environment.get_template(template).render(values)).encode()
