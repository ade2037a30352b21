"""The parts of a page, as data.

A notebook cell returns blocks, and its output carries them unchanged to the HTML and PDF
templates. Their text is never read as Markdown or HTML, so a user's names cannot turn into markup.
"""

import shutil
import textwrap
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from rocteach.wording import printable

MIME = "application/vnd.rocteach.blocks+json"


class Block:
    """One part of a page. The templates choose its layout by its class's name in lower case."""

    def data(self) -> list[dict[str, Any]]:
        """The block in JSON's types, as a list, so that a `Section` can stand for many."""
        values = {name: _plain(value) for name, value in vars(self).items()}
        return [{"kind": type(self).__name__.lower(), **values}]

    def __str__(self) -> str:
        return ""

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        from rocteach.views.markup import notebook_html

        blocks = self.data()
        return {
            MIME: {"blocks": blocks},
            "text/html": notebook_html(blocks),
            "text/plain": str(self),
        }


def _plain(value: Any) -> Any:
    if isinstance(value, Math | Estimated):
        return dict(vars(value))
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return value


def _wrapped(text: str, bullet: str = "") -> str:
    width = min(shutil.get_terminal_size().columns, 100)
    indents = {"initial_indent": bullet, "subsequent_indent": " " * len(bullet)}
    return textwrap.fill(printable(text), width, break_on_hyphens=False, **indents)  # type: ignore[arg-type]


class Section(Block):
    """Blocks in order, however they are nested. None, or an empty table or list, is left out."""

    def __init__(self, *parts: "Part") -> None:
        self.parts: list[Block] = []
        for part in filter(None, parts):
            self.parts += [part] if isinstance(part, Block) else Section(*part).parts

    def data(self) -> list[dict[str, Any]]:
        return [block for part in self.parts for block in part.data()]

    def __str__(self) -> str:
        return "\n\n".join(filter(None, map(str, self.parts)))


type Part = Block | Iterable[Part] | None


@dataclass(frozen=True)
class Title(Block):
    text: str
    subtitle: str = ""

    def __str__(self) -> str:
        return "\n".join(_wrapped(line) for line in (self.text, self.subtitle) if line)


@dataclass(frozen=True)
class Heading(Block):
    text: str
    level: int = 2

    def __str__(self) -> str:
        return printable(self.text)


@dataclass(frozen=True)
class Paragraph(Block):
    """Plain text. `lead` opens it in bold. `tone` is "", "verdict", "aside" or "warning"."""

    text: str
    lead: str = ""
    tone: str = ""

    def __str__(self) -> str:
        return _wrapped(f"{self.lead} {self.text}".strip())


@dataclass(frozen=True)
class Bullets(Block):
    items: Sequence[str]

    def __bool__(self) -> bool:
        return bool(self.items)

    def __str__(self) -> str:
        return "\n".join(_wrapped(item, "- ") for item in self.items)


@dataclass(frozen=True)
class Math:
    """A table cell of LaTeX. Never put a user's text in one."""

    latex: str

    def __str__(self) -> str:
        return self.latex


@dataclass(frozen=True)
class Estimated:
    """A table cell of a value, any mark on it, and any interval, which a page sets smaller."""

    value: str
    interval: str = ""
    mark: str = ""

    def __str__(self) -> str:
        return f"{self.value}{self.mark} {self.interval}".rstrip()


type Cell = str | Math | Estimated


@dataclass(frozen=True)
class Table(Block):
    """Rows of text. The first column names the rows.

    `align` has an "l", "c" or "r" for each column, and its last letter stands for any further.
    A table with a caption is numbered. `shaded` lists the (row, column) cells to tint.
    """

    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    caption: str = ""
    align: str = "lr"
    shaded: Sequence[Sequence[int]] = ()

    def __post_init__(self) -> None:
        align, columns = self.align or "lr", len(self.header)
        object.__setattr__(self, "align", align.ljust(columns, align[-1])[:columns])

    def __bool__(self) -> bool:
        return bool(self.rows)

    def __str__(self) -> str:
        lines = [[printable(cell) for cell in row] for row in (self.header, *self.rows)]
        widths = [max(map(_width, column)) for column in zip(*lines, strict=True)]
        lines.insert(1, ["-" * width for width in widths])

        def padded(cell: str, width: int, side: str) -> str:
            room = " " * (width - _width(cell))
            return cell + room if side == "l" else room + cell

        grid = ["  ".join(map(padded, line, widths, self.align)).rstrip() for line in lines]
        return "\n".join([_wrapped(self.caption), *grid] if self.caption else grid)


def _width(text: str) -> int:
    return sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in text)


@dataclass(frozen=True)
class Picture(Block):
    """A numbered figure, from `figures.picture`. Its SVG panels sit side by side if they fit."""

    name: str
    panels: Sequence[str] = field(repr=False)
    caption: str
    alt: str = ""  # what it shows, for a reader who cannot see it

    def __str__(self) -> str:
        return _wrapped(f"[Figure] {self.caption}")


@dataclass(frozen=True)
class Beside(Block):
    """The "start", the "next" column or the "end" of two columns. `side_by_side` places these."""

    edge: str


def side_by_side(text: Block, figure: Picture) -> Section:
    """Text with a figure beside it, or below it where there is no room."""
    return Section(Beside("start"), text, Beside("next"), figure, Beside("end"))


@dataclass(frozen=True)
class Caption(Block):
    """The caption and alt text of the pyplot figure that was shown just before it."""

    text: str
    alt: str

    def __str__(self) -> str:
        return _wrapped(self.text)


@dataclass(frozen=True)
class Attachment(Block):
    """A file that the run produced, to be written beside the page. It takes no room on it."""

    name: str
    text: str = field(repr=False)
