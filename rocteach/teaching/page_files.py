"""A page as a file, from a lesson's notebook or from Markdown and blocks."""

import sys
from collections.abc import Iterable
from pathlib import Path

from rocteach.publish import outline, pages
from rocteach.views.blocks import Block
from rocteach.wording import printable

type Links = tuple[tuple[str, str], ...]


def page_file(
    content: pages.Content, path: Path, title: str, links: Links = (), images: Path | None = None
) -> bytes:
    """A page that shows its code, as HTML or as a PDF, according to `path`."""
    page = outline.Page(title, show_code=True, links=links, images=images)
    if path.suffix == ".html":
        return pages.to_html(content, page)
    pdf, warnings = pages.to_pdf(content, page)
    for warning in warnings:
        print(f"{printable(path)}: {warning}", file=sys.stderr)
    return pdf


def page_of(parts: Iterable[str | Block], path: Path, title: str, links: Links = ()) -> bytes:
    """A page that shows each of these in turn. A string is Markdown."""
    blocks: list[outline.Data] = []
    for part in parts:
        if isinstance(part, str):
            blocks.append({"kind": "markdown", "text": part, "pasted": False})
        else:
            blocks += part.data()
    return page_file(blocks, path, title, links)
