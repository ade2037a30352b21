"""A paper's blocks as a Word document, and its table as LaTeX and CSV."""

import csv
import io
import textwrap
import unicodedata
import zipfile
from collections.abc import Iterable, Sequence
from typing import Any

from rocteach.publish.outline import Data
from rocteach.publish.typeset import figure_files
from rocteach.publish.writing import SEAL, digest, sealed
from rocteach.wording import as_cell, printable

_LONGEST = 20  # characters on one line of a cell
_TEX_ROWS = 20  # as many as fit a page of the article class

_TEX = {character: f"\\{character}" for character in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\texttt{\char34}",
    "`": r"\texttt{\char18}",
    "≥": r"$\geq$",
    "≤": r"$\leq$",
    "−": "$-$",
    "–": "--",
    "∞": r"$\infty$",
    "…": r"\ldots{}",
}
# Markers such as IL-1β have Greek letters, which pdfLaTeX sets only as maths.
_TEX |= {
    letter: f"$\\{name.title() if letter.isupper() else name}$"
    for letter in "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ"
    for name in [unicodedata.name(letter).split()[-1].lower().replace("lamda", "lambda")]
}


def paper_files(blocks: Sequence[Data]) -> dict[str, bytes]:
    """The three files, by their suffixes."""
    (table,) = (block for block in blocks if block["kind"] == "table")
    sheet = _csv(table)
    # A CSV file has no room for a signature, so the other two vouch for it.
    mark = f"csv {digest(sheet)} {SEAL}"
    return {
        ".docx": sealed(_docx(blocks, mark)),
        ".tex": sealed(f"{_tex(table)}\n% {mark}".encode()),
        ".csv": sheet,
    }


def _csv(table: Data) -> bytes:
    text = io.StringIO()
    rows = (table["header"], *table["rows"])
    csv.writer(text, lineterminator="\n").writerows(map(as_cell, row) for row in rows)
    return text.getvalue().encode("utf-8-sig")  # without the mark, Excel garbles ≥


def as_tex(text: str) -> str:
    r"""Text that LaTeX sets as it is.

    >>> print(as_tex("IL-1β ≥ 5% --x_y"))
    IL-1$\beta$ $\geq$ 5\% -{}-x\_y
    """
    text = "".join(
        _TEX.get(character, character) + ("{}" if character == following == "-" else "")
        for character, following in zip(text, f"{text[1:]} ", strict=False)
    )
    return printable(text)


def _tex(table: Data) -> str:
    """A table to \\input. It needs no package, so it is cut into parts that fit a plain page."""
    header, rows = table["header"], table["rows"]
    parts = _parts(header, rows)
    step, pages = max(_TEX_ROWS // len(parts) - 1, 1), []
    for start in range(0, len(rows), step):
        shown = [header, *rows[start : start + step]]
        grids = (_tabular([[row[k] for k in columns] for row in shown]) for columns in parts)
        lines = [
            r"\begin{table*}",
            "(continued)\n" if start else rf"\caption{{{as_tex(table['caption'])}}}",
            r"\medskip\centering\scriptsize\setlength{\tabcolsep}{3pt}",
            "\n\n\\medskip\n".join(grids),
            r"\end{table*}",
        ]
        pages.append("\n".join(lines))
    return "\n\\clearpage\n".join(pages)


def _lines(cell: str) -> list[str]:
    """A cell's lines, with a long name wrapped."""
    return [part for line in cell.split("\n") for part in textwrap.wrap(line, _LONGEST) or [""]]


def _length(cells: Iterable[str]) -> int:
    return max(len(line) for cell in cells for line in _lines(cell))


def _parts(header: list[str], rows: list[list[str]]) -> list[list[int]]:
    """The columns of each part. Every part starts with those that tell the rows apart."""
    repeated = [0]
    if "Cut-off" in header and len({row[0] for row in rows}) < len(rows):
        repeated.append(header.index("Cut-off"))
    parts: list[list[int]] = [[]]
    for column, heading in enumerate(header):
        if heading.startswith(("Sensitivity", "LR+")):
            parts.append(list(repeated))
        parts[-1].append(column)
    return parts


def _tabular(rows: list[list[str]]) -> str:
    align = "l".ljust(len(rows[0]), "c")

    def cell(text: str, side: str) -> str:
        # The braces keep a [ or a * from the line break before it.
        first, *rest = (f"{{{as_tex(line)}}}" for line in _lines(text))
        stack = r"\\".join([first, *rest])
        return rf"\begin{{tabular}}[t]{{@{{}}{side}@{{}}}}{stack}\end{{tabular}}" if rest else first

    header, *body = (
        " & ".join(map(cell, row, align)) + r" \\ \noalign{\smallskip}" for row in rows
    )
    rule = r"\hline\noalign{\smallskip}"
    return "\n".join(
        [rf"\begin{{tabular}}{{{align}}}", rule, header, rule, *body, r"\hline\end{tabular}"]
    )


def _docx(blocks: Sequence[Data], comment: str) -> bytes:
    """The document, which ends with this comment on its zip archive."""
    import docx
    from docx.shared import Mm, Pt, RGBColor

    document = docx.Document()
    document.core_properties.author = document.core_properties.comments = ""
    page = document.sections[0]
    page.page_width, page.page_height = Mm(210), Mm(297)
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Mm(20)
    for name, size in (("Normal", 11), ("Caption", 9), ("Heading 1", 13), ("Title", 18)):
        font = document.styles[name].font
        font.size, font.color.rgb = Pt(size), RGBColor(0, 0, 0)
    document.styles["Caption"].font.bold = False
    for block in blocks:
        _WRITERS[block["kind"]](document, block)
    saved = io.BytesIO()
    document.save(saved)
    with zipfile.ZipFile(saved, "a") as archive:
        archive.comment = comment.encode()
    return saved.getvalue()


def _add_bullets(document: Any, block: Data) -> None:
    for item in block["items"]:
        document.add_paragraph(printable(item), "List Bullet")


def _add_caption(document: Any, lead: str, text: str) -> Any:
    caption = document.add_paragraph(style="Caption")
    caption.add_run(f"{lead} ").bold = True
    caption.add_run(printable(text))
    return caption


def _add_picture(document: Any, block: Data) -> None:
    png = figure_files([block])[f"{block['name']}.png"]
    shape = document.add_picture(io.BytesIO(png))
    shape._inline.docPr.set("descr", printable(block["alt"]))  # python-docx has no name for it
    document.paragraphs[-1].paragraph_format.keep_with_next = True
    _add_caption(document, "Figure 1.", block["caption"])


def _add_table(document: Any, block: Data) -> None:
    """The table, on a landscape page of its own, with a heading row that repeats."""
    from docx.enum.section import WD_ORIENT
    from docx.enum.text import WD_ALIGN_PARAGRAPH as ALIGN
    from docx.oxml import OxmlElement
    from docx.shared import Mm, Pt

    page = document.add_section()
    page.orientation, page.page_width, page.page_height = WD_ORIENT.LANDSCAPE, Mm(297), Mm(210)
    page.left_margin = page.right_margin = Mm(15)
    _add_caption(document, "Table 1.", block["caption"]).paragraph_format.keep_with_next = True
    rows = [block["header"], *block["rows"]]
    table = document.add_table(0, len(rows[0]), "Table Grid")
    table.autofit = False
    # A heading may wrap at its spaces. The type is as large as then fits, up to 8 points.
    lengths = [
        _length([*heading.split(), *cells, "000"]) for heading, *cells in zip(*rows, strict=True)
    ]
    letter = min((267 - 4.5 * len(lengths)) / sum(lengths), 2.2)  # in mm, less the cells' margins
    size = Pt(min(int(letter / 0.115) / 2, 8))
    for column, length in zip(table.columns, lengths, strict=True):
        column.width = Mm(4.5 + letter * length)
    for texts in rows:
        row = table.add_row()
        for flag in ("w:cantSplit", "w:tblHeader") if texts is rows[0] else ("w:cantSplit",):
            row._tr.get_or_add_trPr().append(OxmlElement(flag))
        for cell, text, side in zip(row.cells, texts, block["align"], strict=True):
            cell.paragraphs[0].alignment = ALIGN.LEFT if side == "l" else ALIGN.CENTER
            run = cell.paragraphs[0].add_run(text)
            run.font.size, run.bold = size, texts is rows[0]


_WRITERS: dict[str, Any] = {
    "title": lambda document, block: document.add_heading(printable(block["text"]), 0),
    "heading": lambda document, block: document.add_heading(block["text"], 1),
    "paragraph": lambda document, block: document.add_paragraph(printable(block["text"])),
    "bullets": _add_bullets,
    "picture": _add_picture,
    "table": _add_table,
}
