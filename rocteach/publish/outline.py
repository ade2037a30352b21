"""An executed notebook as one list of blocks, which the HTML and PDF templates both lay out."""

import mimetypes
import re
from base64 import b64decode
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from rocteach.views.blocks import MIME, Table
from rocteach.views.markup import data_uri

type Data = dict[str, Any]
ABOUT = "about"  # the tag of the cell that holds the Markdown from --about
_IMAGES = ("image/svg+xml", "image/png", "image/jpeg", "image/gif")


@dataclass(frozen=True)
class Page:
    """What a page needs besides its notebook."""

    title: str
    show_code: bool = False
    links: Sequence[tuple[str, str]] = ()  # (text, address) for the navigation bar
    templates: Path | None = None  # searched before the bundled ones
    images: Path | None = None  # the folder that Markdown's image paths start from


def blocks(notebook: Data, page: Page) -> list[Data]:
    """A preprocessed notebook's blocks, arranged for a page."""
    return arranged(block for cell in notebook["cells"] for block in _of_cell(cell, page))


def arranged(shown: Iterable[Data]) -> list[Data]:
    """Blocks as a page has them, with their numbers and anchors."""
    found: list[Data] = []
    for block in shown:
        if block["kind"] == "caption" and found and found[-1]["kind"] == "image":
            found[-1].update(caption=block["text"], alt=block["alt"])
        elif not (block.get("caption") and block in found):  # two sections may offer one figure
            found.append(block)
    numbers: Counter[str] = Counter()
    for position, block in enumerate(found):
        if block.get("caption"):
            series = "table" if block["kind"] == "table" else "figure"
            numbers[series] += 1
            block["number"] = numbers[series]
        if block["kind"] in ("heading", "markdown"):
            block["anchor"] = f"section-{position}"
        if block["kind"] == "picture":
            block["panels"] = [
                _with_own_ids(svg, f"f{position}-{i}") for i, svg in enumerate(block["panels"])
            ]
    return [block for block in found if block["kind"] != "attachment"]


def contents(blocks: Iterable[Data]) -> list[Data]:
    """The page's sections, ours and the author's: each one's text, its anchor and its block."""
    from rocteach.publish.markdown import headings

    sections = []
    for position, block in enumerate(blocks):
        found = []
        if block["kind"] == "heading" and block["level"] == 2:
            found = [(block["text"], block["anchor"], 2)]
        elif block["kind"] == "markdown":
            found = headings(block["text"], block.get("pasted", False), block["anchor"])
        sections += [
            {"text": text, "anchor": anchor, "block": block}
            for text, anchor, level in found
            if level == 2 or (level == 1 and position)  # the page's title is no section
        ]
    return sections


def shown_blocks(cells: Iterable[Data], kind: str | None = None) -> list[Any]:
    """The blocks that these cells returned, or those of one kind."""
    return [
        block
        for cell in cells
        for output in cell.get("outputs", [])
        for block in output.get("data", {}).get(MIME, {}).get("blocks", [])
        if kind in (None, block["kind"])
    ]


def _of_cell(cell: Data, page: Page) -> Iterator[Data]:
    if cell["cell_type"] == "markdown":
        pasted = ABOUT in cell["metadata"].get("tags", [])
        yield {"kind": "markdown", "text": with_images(cell, page.images), "pasted": pasted}
    if cell["cell_type"] == "code":
        hidden = cell["metadata"].get("transient", {}).get("remove_source")  # nbconvert's mark
        if page.show_code and cell["source"].strip() and not hidden:
            yield {"kind": "code", "text": cell["source"].strip("\n")}
        for output in cell["outputs"]:
            yield from _of_output(output)


def _of_output(output: Data) -> Iterator[Data]:
    data: Mapping[str, Any] = output.get("data", {})
    image = next((mime for mime in _IMAGES if mime in data), None)
    if MIME in data:
        yield from (dict(block) for block in data[MIME]["blocks"])
    elif image:
        content = data[image] if image == "image/svg+xml" else b64decode(data[image])
        yield {
            "kind": "image",
            "uri": data_uri(content, image),
            "alt": "A figure from the code above",
        }
    elif "text/markdown" in data or "text/latex" in data:
        yield {"kind": "markdown", "text": data.get("text/markdown") or data["text/latex"]}
    elif "text/html" in data:
        yield from _of_html(data["text/html"])
    elif "text/plain" in data:
        yield _printed(data["text/plain"])
    elif output["output_type"] == "error":
        yield _printed(f"{output['ename']}: {output['evalue']}")
    elif output.get("name") == "stdout":  # warnings name local paths
        yield _printed(output["text"])


def _printed(text: str) -> Data:
    return {"kind": "printed", "text": re.sub(r"\x1b\[[0-9;]*m", "", text).rstrip()}


def _of_html(html: str) -> Iterator[Data]:
    """The tables in an HTML output, such as a data frame's, or else its words."""
    from bs4 import BeautifulSoup

    soup = BeautifulSoup(html, "html.parser")
    for table in soup.select("table"):
        rows = _grid(table)
        if rows:
            heads = max(len(table.select("thead tr")), 1)
            header = [" ".join(filter(None, names)) for names in zip(*rows[:heads], strict=True)]
            yield from Table(header, rows[heads:]).data()
        table.decompose()
    if words := soup.get_text(" ", strip=True):
        yield {"kind": "paragraph", "text": words, "lead": "", "tone": ""}


def _grid(table: Any) -> list[list[str]]:
    """A table's text, with merged cells repeated in each place that they cover."""
    cells: dict[tuple[int, int], str] = {}
    rows = table.select("tr")
    for r, row in enumerate(rows):
        c = 0
        for cell in row.find_all(["th", "td"], recursive=False):
            while (r, c) in cells:
                c += 1
            for down in range(int(cell.get("rowspan", 1))):
                for across in range(int(cell.get("colspan", 1))):
                    cells[r + down, c + across] = cell.get_text(" ", strip=True)
    width = max((c + 1 for _, c in cells), default=0)
    return [[cells.get((r, c), "") for c in range(width)] for r in range(len(rows)) if width]


def with_images(cell: Data, folder: Path | None) -> str:
    """A Markdown cell with its attached and local images inside it."""

    def embed(found: re.Match[str]) -> str:
        name = unquote(found[2])
        mime = mimetypes.guess_type(name)[0]
        for kind, content in (
            cell.get("attachments", {}).get(name.removeprefix("attachment:"), {}).items()
        ):
            return f"{found[1]}data:{kind};base64,{''.join(content.split())}"
        with suppress(OSError):  # one that cannot be read is left as a link, like an absent one
            if folder and mime in _IMAGES and (folder / name).is_file():
                return found[1] + data_uri((folder / name).read_bytes(), mime)
        return found[0]

    return re.sub(
        r"""(!\[[^\]]*\]\(|<img[^>]*\ssrc=["'])(?!data:)([^)"'\s]+)""", embed, cell["source"]
    )


def _with_own_ids(svg: str, prefix: str) -> str:
    """The figure with a prefix on its ids, which matplotlib repeats from figure to figure."""

    def renamed(tag: re.Match[str]) -> str:
        return re.sub(r'( id="|href="#|url\(#)', rf"\g<1>{prefix}", tag[0])

    return re.sub(r"<[^>]*>", renamed, svg)
