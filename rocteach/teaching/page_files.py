"""A page as a file, from a lesson's notebook or from Markdown and blocks."""

import sys
from collections.abc import Iterable
from pathlib import Path

from nbformat import NotebookNode

from rocteach.publish import outline, pages
from rocteach.publish.typeset import typeset
from rocteach.views.blocks import Block
from rocteach.wording import printable

Links = tuple[tuple[str, str], ...]


def page_file(
    notebook: NotebookNode, path: Path, title: str, links: Links = (), images: Path | None = None
) -> bytes:
    """A notebook, with its code shown, as HTML or as a PDF, according to `path`."""
    page = outline.Page(title, show_code=True, links=links, images=images)
    if path.suffix == ".html":
        return pages.to_html(notebook, page)
    return _warned(path, *pages.to_pdf(notebook, page))


def page_of(parts: Iterable[str | Block], path: Path, title: str, links: Links = ()) -> bytes:
    """The same kind of page, showing each of these in turn. A string is Markdown."""
    shown: list[outline.Data] = []
    for part in parts:
        shown += [{"kind": "markdown", "text": part}] if isinstance(part, str) else part.data()
    values = {
        "blocks": outline.arranged(shown),
        "resources": {"page": outline.Page(title, links=links)},
    }
    if path.suffix == ".html":
        return pages.plain_page("page.html.j2", None, **values)
    return _warned(path, *typeset(pages.plain_page("page.typ.j2", None, **values).decode()))


def _warned(path: Path, content: bytes, warnings: list[str]) -> bytes:
    for warning in warnings:
        print(f"{printable(path)}: {warning}", file=sys.stderr)
    return content
