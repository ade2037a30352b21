"""Blocks as HTML: the Jinja set-up that pages and notebook outputs share."""

from base64 import b64encode
from functools import cache
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from rocteach.resources import TEMPLATES
from rocteach.views.mathml import mathml
from rocteach.views.names import isolated
from rocteach.views.table_layout import breadth, is_crowded


def data_uri(content: bytes | str, mime: str = "image/svg+xml") -> str:
    """A file as a URL that holds it."""
    raw = content.encode() if isinstance(content, str) else content
    return f"data:{mime};base64,{b64encode(raw).decode()}"


def configure(environment: Environment) -> Environment:
    """Escape everything in HTML and SVG templates, and make a misspelt name an error."""
    environment.autoescape = lambda name: ".html" in (name or "") or ".svg" in (name or "")
    environment.undefined = StrictUndefined
    environment.trim_blocks = environment.lstrip_blocks = True
    environment.filters.update(mathml=mathml, data_uri=data_uri, isolated=isolated)
    environment.filters.update(is_crowded=is_crowded, breadth=breadth)
    return environment


@cache
def templates() -> Environment:
    """The bundled templates."""
    return configure(Environment(loader=FileSystemLoader(TEMPLATES)))


def notebook_html(blocks: list[dict[str, Any]]) -> str:
    """Blocks as one cell's output in Jupyter."""
    shown = [block for block in blocks if block["kind"] != "attachment"]
    return templates().get_template("output.html.j2").render(blocks=shown) if shown else ""
