"""LaTeX as MathML, which a page shows as it is and a PDF's maths is made from."""

import html
import re
import sys
import unicodedata
from contextlib import suppress
from functools import cache, lru_cache
from xml.etree.ElementTree import Element, tostring

from markupsafe import Markup

from rocteach.errors import InputError
from rocteach.views.latex import simplified
from rocteach.wording import quote, shorten

_LIMITS = {"msub": "munder", "msubsup": "munderover"}
_STRUCK = "background: linear-gradient(to top left, #0000 42%, currentColor 50%, #0000 58%)"


def math_tree(latex: str, display: bool = False) -> Element:
    """LaTeX as MathML elements, which both the HTML and the PDF are set from."""
    from latex2mathml.converter import convert_to_element
    from latex2mathml.symbols_parser import convert_symbol

    source = simplified(latex, display) or "{}"
    try:
        tree = convert_to_element(source, display="block" if display else "inline")
    except Exception as error:  # the converter's errors share no base class
        raise InputError(
            f"The formula {quote(latex)} cannot be read ({type(error).__name__}). Check its braces."
        ) from None
    for node in tree.iter():
        node.text = html.unescape(node.text or "")
        if node.get("minsize") and (code := convert_symbol(node.text)):  # as after \big
            node.text = chr(int(code, 16))
        if node.get("mathvariant", "normal") != "normal" and len(node.text) == 1:
            node.text = _styled(node.text, node.attrib.pop("mathvariant"))
        if (node.tag, node.text) == ("mi", "~"):
            node.tag, node.text = "mo", "∼"
        elif node.tag == "mrow" and [child.text for child in node] == ["&#x0002C;"]:
            node[0].tag = "mn"  # the comma in 2{,}680 is part of the number
        elif display and node.tag in _LIMITS and html.unescape(node[0].text or "") in ("∑", "∏"):
            node.tag = _LIMITS[node.tag]
        elif node.tag == "mtext":
            node.text = re.sub(r"\\([%&_#$])", r"\1", node.text)
        elif re.match(r"\\[A-Za-z]", node.text):  # unknown commands are passed through as text
            node.tag = "mtext"
            _warn_of(node.text)
    return tree


@cache
def _warn_of(command: str) -> None:
    """Jupyter too shows a command that it lacks as it was typed, and sets the rest."""
    print(f"The LaTeX command {shorten(command)} is unknown, and shown as typed.", file=sys.stderr)


def _styled(letter: str, variant: str) -> str:
    """A bold or script letter as its own character, since browsers ignore `mathvariant`."""
    style = variant.upper().replace("BOLD-", "BOLD ")
    name = re.sub("^(LATIN|GREEK) |LETTER ", "", unicodedata.name(letter, ""))
    for wanted in (f"MATHEMATICAL {style} {name}", f"{style} {name}"):  # ℝ and ℒ lack the prefix
        with suppress(KeyError):
            return unicodedata.lookup(wanted)
    return letter


@lru_cache  # a class's sheets share many formulas
def mathml(latex: str, display: bool = False) -> Markup:
    """LaTeX as MathML, which browsers set with no script."""
    tree = math_tree(latex, display)
    del tree.attrib["xmlns"]
    for text in tree.iter("mtext"):  # browsers drop the spaces round an operator between two texts
        text.tag, text.attrib = "mi", {"mathvariant": "normal"} | text.attrib
    _draw_rules(tree)
    for fraction in list(tree.iter("mfrac")):
        fraction[:] = [_spelled_out(fraction[0], " / "), _spelled_out(fraction[1], "")]
    return Markup(tostring(tree, encoding="unicode", short_empty_elements=False))


def rules_of(table: Element, lines: str) -> list[int]:
    """How many of a table's rows or columns come before each rule. `lines` says which."""
    return [k for k, line in enumerate(table.get(lines, "").split(), start=1) if line != "none"]


def _draw_rules(tree: Element) -> None:
    """Give boxes, strokes and an array's rules as styles, since Chromium draws none of them."""
    for enclosed in tree.iter("menclose"):
        is_box = enclosed.get("notation") == "box"
        enclosed.set("style", "border: 1px solid; padding: 0.25em" if is_box else _STRUCK)
    for table in tree.iter("mtable"):
        below, after = rules_of(table, "rowlines"), rules_of(table, "columnlines")
        for down, row in enumerate(table, start=1):
            for across, cell in enumerate(row, start=1):
                ruled = {"bottom": down in below, "right": across in after}
                if sides := [side for side, has_rule in ruled.items() if has_rule]:
                    cell.set("style", "; ".join(f"border-{side}: 1px solid" for side in sides))


def _spelled_out(part: Element, after: str) -> Element:
    """Half a fraction with hidden brackets and a slash, to read rightly where tags are stripped.

    Jupyter strips them from a notebook that it does not yet trust.
    """

    def hidden(text: str) -> list[Element]:
        mark = Element("mtext", style="display: none")
        mark.text = text
        return [mark] if text else []

    is_sum = any(operator.text in ("+", "−", "×", "·") for operator in part.iter("mo"))
    opening, closing = ("(", ")") if is_sum else ("", "")
    row = Element("mrow")
    row.extend([*hidden(opening), part, *hidden(closing + after)])
    return row
