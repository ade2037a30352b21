"""What a reader sees on a page and on paper, for small notebooks that need no kernel."""

import io
import json
import re
from types import SimpleNamespace

import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from pypdf import PdfReader

import rocteach
from rocteach.publish import pages
from rocteach.publish.index import write_index
from rocteach.publish.outline import Page
from rocteach.resources import SIGNATURE
from rocteach.views.blocks import MIME, Paragraph, Section, Table
from rocteach.views.explorer import explorer


def showing(block, source="", tags=()):
    output = new_output("display_data", {MIME: {"blocks": block.data()}})
    return new_code_cell(source, outputs=[output], metadata={"tags": list(tags)})


def web(*cells):
    html = pages.to_html(new_notebook(cells=list(cells)), Page("", show_code=True))
    return BeautifulSoup(html, "html.parser").main


def paper(*cells):
    content, _ = pages.to_pdf(new_notebook(cells=list(cells)), Page(""))
    return PdfReader(io.BytesIO(content)).pages[0]


def printed_words(*cells):
    return " ".join(paper(*cells).extract_text().split()).removesuffix("1 of 1").strip()


def places(latex):
    """Where each piece of a formula is printed, in points to the right and upward."""
    found = {}

    def visit(text, cm, tm, *_):
        x, y = tm[4] * cm[0] + tm[5] * cm[2] + cm[4], tm[4] * cm[1] + tm[5] * cm[3] + cm[5]
        found[text.strip()] = SimpleNamespace(x=x, y=y)

    paper(new_markdown_cell(f"$${latex}$$")).extract_text(visitor_text=visit)
    return found


@pytest.mark.parametrize(
    "latex",
    [
        r"\frac{7}{8}",
        r"\dfrac{7}{8}",
        r"\binom{7}{8}",
        r"x_8^7",
        r"8^7",
        r"7_8",
        r"\sum_8^7",
        r"\sqrt[7]{8}",
        r"\begin{pmatrix} 7 \\ 8 \end{pmatrix}",
    ],
)
def test_a_printed_formula_has_seven_above_eight(latex):
    found = places(latex)
    [seven], [eight] = ([place for text, place in found.items() if n in text] for n in "78")
    assert seven.y > eight.y + 2


def test_a_printed_square_root_has_its_sign():
    assert "√" in printed_words(new_markdown_cell(r"$\sqrt{9}$"))


def test_a_table_keeps_its_cells_in_place():
    rows = [["ill", "28", "23"], ["well", "72", "2,680"]]
    cell = showing(Table(["Truth", "Alarm", "Quiet"], rows, shaded=[[0, 1], [1, 2]]))
    words = "Truth Alarm Quiet ill 28 23 well 72 2,680"
    assert web(cell).get_text(" ", strip=True) == printed_words(cell) == words
    assert [shaded.text for shaded in web(cell).select(".shaded")] == ["28", "2,680"]


def test_the_printed_explorer_labels_its_counts_and_rates():
    curve = rocteach.roc([1, 1, 0, 0], [2, 1, 2, 1], counts=[28, 23, 72, 2680])
    words = printed_words(showing(explorer(curve)))
    assert "a = 28 b = 23 c = 72 d = 2,680" in words
    assert re.search(r"C\.2 \D+ 0\.966 C\.3 \D+ 0\.549 .*? C\.7 \D+ 0\.280", words)


def test_printed_markdown_keeps_its_numbering():
    assert printed_words(new_markdown_cell("1. one\n2. two\n\nThen\n\n5. five")) == (
        "1. one 2. two Then 5. five"
    )


def test_struck_out_words_are_struck_out_on_paper():
    plain, struck = (paper(new_markdown_cell(text)) for text in ("wrong", "~~wrong~~"))
    strokes = [[op for _, op in p.get_contents().operations].count(b"S") for p in (plain, struck)]
    assert strokes == [0, 1]


def test_an_image_from_elsewhere_becomes_a_link():
    page = web(new_markdown_cell("![a plot](https://example.org/plot.png)"))
    assert (page.img, page.a["href"]) == (None, "https://example.org/plot.png")


def test_a_merged_cell_of_a_data_frame_names_each_of_its_rows():
    html = (
        "<table><tr><th>site</th><th>n</th></tr>"
        "<tr><th rowspan=2>east</th><td>1</td></tr><tr><td>2</td></tr></table>"
    )
    cell = new_code_cell(outputs=[new_output("display_data", {"text/html": html})])
    assert web(cell).get_text(" ", strip=True) == "site n east 1 east 2"


def test_warnings_stay_off_the_page():
    outputs = [new_output("stream", name=name, text=f"to {name}") for name in ("stdout", "stderr")]
    assert web(new_code_cell(outputs=outputs)).get_text(strip=True) == "to stdout"


@pytest.mark.parametrize(
    ("tag", "left"),
    [
        ("other", "code output"),
        ("remove-input", "output"),
        ("parameters", "output"),
        ("remove-output", "code"),
        ("remove-cell", ""),
    ],
)
def test_a_tag_keeps_its_part_off_the_page(tag, left):
    assert web(showing(Paragraph("output"), "code", [tag])).get_text(" ", strip=True) == left


def test_an_introduction_goes_with_its_empty_section():
    def intro(text):
        return new_markdown_cell(text, metadata={"tags": ["section-intro"]})

    cells = [intro("Groups:"), showing(Section()), intro("Curves:"), showing(Paragraph("drawn"))]
    cells += [new_markdown_cell("Mine."), showing(Section())]
    assert web(*cells).get_text(" ", strip=True) == "Curves: drawn Mine."


def test_a_notebook_that_breaks_the_format_is_bad_input():
    notebook = new_notebook(cells=[new_markdown_cell("text")])
    notebook.cells[0].metadata.tags = "not a list"
    with pytest.raises(rocteach.InputError, match="breaks Jupyter's format"):
        pages.to_html(notebook, Page(""))


@pytest.mark.parametrize("contest", [{}, {"ranking": ["weak", "strong"]}])
def test_the_index_lists_the_best_model_first_with_its_interval(tmp_path, contest):
    areas = {"weak": (0.6, 0.5, 0.7), "strong": (0.9, 0.85, 0.95)}
    models = [
        {"name": name, "auc": {"value": value, "low": low, "high": high}}
        for name, (value, low, high) in areas.items()
    ]
    results = {"models": models, "findings": [], "data": {"rows": 9}, "contest": contest}
    (tmp_path / "x.report.json").write_text(json.dumps(results | {"generator": SIGNATURE}))
    (tmp_path / "x.report.html").touch()
    write_index(tmp_path / "index.html", {}, None, None)
    index = BeautifulSoup((tmp_path / "index.html").read_bytes(), "html.parser")
    assert [[cell.text for cell in row.select("td")[:3]] for row in index.select("tbody tr")] == [
        ["strong", "0.900", "0.850 to 0.950"],
        ["weak", "0.600", "0.500 to 0.700"],
    ][:: -1 if contest else 1]


def test_a_wide_table_wraps_its_words_before_it_shrinks_its_type():
    header = ["Model", *(f"Specificity at 9{k}% sensitivity" for k in range(7))]
    name, sizes = "Gradient boosted trees with all laboratory features", []

    def visit(text, cm, tm, font, size):
        if "0.918" in text:
            sizes.append(size * abs(cm[0] * tm[0]))

    paper(showing(Table(header, [[name, *["0.918"] * 7]]))).extract_text(visitor_text=visit)
    assert min(sizes) > 7
