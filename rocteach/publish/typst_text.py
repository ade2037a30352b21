"""Text, images and formulas as Typst source. Nothing passed in is ever read as Typst code."""

import re
from base64 import b64decode
from xml.etree.ElementTree import Element

from rocteach.views.mathml import math_tree, rules_of
from rocteach.views.names import isolated
from rocteach.wording import printable


def verbatim(text: str) -> str:
    """A string literal that holds exactly this text."""
    return '"' + re.sub(r'["\\\x00-\x1f]', lambda c: _escaped(c[0]), str(text)) + '"'


def literal(text: str) -> str:
    """A string literal for prose. A word too long for a table cell gets places to break."""
    return verbatim(isolated(re.sub(r"(?<!\S)\S{33,}", _breakable, printable(text))))


def code_literal(text: str) -> str:
    """A string literal for code. A run too long for the page gets places to break."""
    return verbatim(re.sub(r"\S{70,}", _breakable, text))


def _breakable(word: re.Match[str]) -> str:
    is_checksum = re.fullmatch("[0-9a-f]{64}[.]?", word[0])  # fits a line, and must copy out whole
    return word[0] if is_checksum else "\u200b".join(re.findall(r".{1,15}?[_/-]|.{1,12}", word[0]))


def _escaped(character: str) -> str:
    return f"\\u{{{ord(character):x}}}"


def typst_image(uri: str, alt: str) -> str:
    """An image from a data URL."""
    content = b64decode(uri.partition(",")[2])
    if uri.startswith("data:image/svg"):
        return f"drawing({verbatim(content.decode())}, alt: {literal(alt)})"
    return f"image(bytes(({','.join(map(str, content))},)), alt: {literal(alt)})"


def typst_math(latex: str, display: bool = False) -> str:
    """A LaTeX formula as a Typst equation, by way of the MathML that the web page shows."""
    body = _math(math_tree(latex, display))
    return f"$ {body} $" if display else f"${body}$"


_ACCENTS = {"^": "hat", "~": "tilde", "˜": "tilde", "˙": "dot", "¨": "dot.double", "→": "arrow"}
_OVER = {"¯": "overline", "―": "overline", "⏞": "overbrace"} | _ACCENTS
_UNDER = {"¯": "underline", "―": "underline", "⏟": "underbrace"}
_BRACKETS = {("(", ")"), ("[", "]"), ("{", "}"), ("|", "|"), ("‖", "‖")}
_SCRIPTS = {
    "msub": "b",
    "msup": "t",
    "msubsup": "bt",
    "munder": "b",
    "mover": "t",
    "munderover": "bt",
}


def _math(node: Element) -> str:
    if node.tag in ("mi", "mn", "mo", "mtext"):
        return _symbol(node)
    parts = [_math(child) for child in node]
    for k in range(1, len(node) - 1):
        # A matrix's brackets come as its neighbours, and must grow with it.
        if node[k].tag == "mtable" and (node[k - 1].text, node[k + 1].text) in _BRACKETS:
            parts[k - 1], parts[k + 1] = f"lr({parts[k - 1]}", f"{parts[k + 1]})"
    joined = " ".join(parts) or '""'
    if node.tag in _SCRIPTS:
        marks = {"mover": _OVER, "munder": _UNDER}.get(node.tag, {})
        if mark := marks.get(node[1].text or ""):
            return f"{mark}({parts[0]})"
        base = parts[0] if node.tag.startswith("msu") else f"limits({parts[0]})"
        # Boxed text would keep its full size.
        small = (re.sub(r'^#box\(\$(upright\("[^"]*"\))\$\)$', r"\1", part) for part in parts[1:])
        scripts = (f"{side}: {part}" for side, part in zip(_SCRIPTS[node.tag], small, strict=True))
        return f"attach({base}, {', '.join(scripts)})"
    match node.tag:
        case "mfrac" if node.get("linethickness") == "0":
            return f"vec(delim: #none, {', '.join(parts)})"
        case "mfrac":
            return f"frac({', '.join(parts)})"
        case "msqrt":
            return f"sqrt({joined})"
        case "mroot":
            return f"root({parts[1]}, {parts[0]})"
        case "mphantom":
            return f"#hide(${joined}$)"
        case "menclose" if "strike" in node.get("notation", ""):
            return f"cancel({joined})"
        case "menclose":
            return f"#box(stroke: 0.5pt, inset: 0.3em, baseline: 0.3em, ${joined}$)"
        case "mspace" if node.get("linebreak"):
            return "\\ "
        case "mspace":
            width = re.fullmatch(r"-?\d*\.?\d+(em|pt|cm|mm|in)", node.get("width", ""))
            return f"#h({width[0] if width else '0em'})"
        case "mstyle" if node.get("displaystyle"):
            return f"{'display' if node.get('displaystyle') == 'true' else 'inline'}({joined})"
        case "mtable" if node.get("displaystyle") == "true":
            return " \\ ".join(" & ".join(map(_math, row)) for row in node)
        case "mtable":
            side = "left" if node[0][0].get("columnalign") == "left" else "center"
            rows = "; ".join(", ".join(map(_math, row)) for row in node)
            across = [k for k in rules_of(node, "rowlines") if k < len(node)]
            down = [k for k in rules_of(node, "columnlines") if k < max(map(len, node))]
            rules = f"augment: #(hline: {tuple(across)}, vline: {tuple(down)})"
            return f"mat(delim: #none, align: #{side}, column-gap: #1em, {rules}, {rows})"
        case "mrow" if any(child.get("fence") for child in node[:1]):
            return f"lr({joined})"
    return joined


def _symbol(node: Element) -> str:
    text = node.text or ""
    if node.tag == "mtext" or not text:
        return f"#box($upright({verbatim(text)})$)" if text else '""'
    if re.fullmatch(r"\d+(\.\d+)?", text, re.ASCII):
        return text
    if len(text) > 1 and node.tag != "mn":
        return f"op({verbatim(text)})"
    symbols = " ".join(map(_escaped, text))
    if node.tag == "mn":
        return f'class("normal", {symbols})'
    if node.get("minsize"):
        return f"stretch({symbols}, size: #{node.get('minsize')})"
    return f"upright({symbols})" if node.get("mathvariant") == "normal" else symbols
