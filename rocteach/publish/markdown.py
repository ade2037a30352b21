"""An author's Markdown, with maths, as HTML and as Typst. Both read the same tree."""

import html
import re
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from itertools import count
from typing import Any

import mistune
from markupsafe import Markup

from rocteach.publish.typst_text import literal, typst_image, typst_math, verbatim
from rocteach.views.mathml import mathml

type Token = dict[str, Any]

# As in Jupyter, a displayed formula may share its lines with text.
MATHS = (
    r"\$\$(?P<shown>[\s\S]+?)\$\$"
    r"|(?P<environment>\\begin\{(?P<name>[a-z]+\*?)\}[\s\S]+?\\end\{(?P=name)\})"
    r"|\$(?P<inline>(?:\\displaystyle )?(?![\s$])"
    r"(?>\\(?:text[a-z]*|mbox)\{(?:[^{}]|\{[^{}]*\})*\}|\\.|[^$\\])+?)(?<!\s)\$(?!\d)"
)
_LINE_BREAK = re.compile(r"<br\s*/?>")


def _maths(md: mistune.Markdown) -> None:
    def token(found: re.Match[str]) -> Token:
        latex = found["shown"] or found["environment"] or found["inline"]
        return {"type": "maths", "raw": latex.strip(), "attrs": {"display": not found["inline"]}}

    def inline(_: Any, found: re.Match[str], state: Any) -> int:
        state.append_token(token(found))
        return found.end()

    def block(_: Any, found: re.Match[str], state: Any) -> int:
        state.append_token(
            {"type": "maths", "raw": found["alone"].strip(), "attrs": {"display": True}}
        )
        return found.end()

    md.inline.register("maths", MATHS, inline, before="link")
    # A formula on lines of its own is taken whole, or a line that starts with "+" would be a list.
    alone = r"^ {0,3}\$\$[ \t]*\n(?P<alone>(?:(?!\$\$)[\s\S])+?)\$\$[ \t]*$"
    md.block.register("maths_alone", alone, block, before="list")


class _Html(mistune.HTMLRenderer):
    def maths(self, latex: str, display: bool) -> str:
        formula = str(mathml(latex, display))
        return f'<span class="formula" tabindex="0">{formula}</span>' if display else formula

    def block_code(self, code: str, info: str | None = None) -> str:
        text = highlighted(code) if info == "python" else html.escape(code)
        return f'<pre class="code" tabindex="0"><code>{text}</code></pre>'

    def image(self, text: str, url: str, title: str | None = None) -> str:
        if not url.startswith("data:image/"):  # a page loads nothing, so it links instead
            return self.link(text or html.escape(url), url, title)
        return f'<img class="plot" alt="{html.escape(_words(text))}" src="{html.escape(url)}">'


@lru_cache(256)
def _parsed(text: str, pasted: bool) -> list[Token]:
    """The tokens, which callers share and must not change: the contents and the page read them."""

    def guarded(row: re.Match[str]) -> str:  # a bar in a formula is not the edge of a table's cell
        return re.sub(MATHS, lambda m: re.sub(r"(?<!\\)\|", r"{\\vert}", m[0]), row[0])

    tokens: Any = _parser(for_html=False)(re.sub(r"(?m)^ *\|.*", guarded, text))
    if not pasted:
        return list(tokens)
    has_title = any(t["type"] == "heading" and t["attrs"]["level"] == 1 for t in tokens)
    return [_tamed(token, has_title) for token in tokens]


def _tamed(token: Token, demote: bool) -> Token:
    """Markdown from elsewhere, made to fit a page: its HTML is text, and its title a section's."""
    if token["type"] == "heading" and demote:
        token = token | {"attrs": {"level": min(token["attrs"]["level"] + 1, 6)}}
    if "children" in token:
        return token | {"children": [_tamed(child, demote) for child in token["children"]]}
    if token["type"] not in ("inline_html", "block_html"):
        return token
    if _LINE_BREAK.fullmatch(token["raw"]):
        return {"type": "linebreak"}
    text = {"type": "text", "raw": html.escape(re.sub(r"(?s)<!--.*?-->", "", token["raw"]))}
    return text if token["type"] == "inline_html" else {"type": "paragraph", "children": [text]}


@cache
def _parser(for_html: bool) -> mistune.Markdown:
    renderer = _Html(escape=False) if for_html else None
    return mistune.create_markdown(
        renderer=renderer, plugins=["table", "strikethrough", "url", _maths]
    )


@lru_cache  # every student's solutions show the same functions
def highlighted(code: str) -> Markup:
    """Python as HTML spans that the style sheet colours."""
    from pygments import highlight
    from pygments.formatters.html import HtmlFormatter
    from pygments.lexers.python import PythonLexer

    return Markup(highlight(code, PythonLexer(), HtmlFormatter(nowrap=True)).rstrip())


def _anchored(tokens: list[Token], prefix: str) -> Iterator[Token]:
    """The tokens, with an id on each heading."""
    numbers = count()
    for token in tokens:
        if token["type"] == "heading":
            token = token | {"attrs": token["attrs"] | {"id": f"{prefix}-{next(numbers)}"}}
        yield token


def headings(text: str, pasted: bool, anchor: str) -> list[tuple[str, str, int]]:
    """Each heading's words, the id that `markdown_html` gives it, and its level."""

    def words(token: Token) -> str:
        own = "" if token["type"] == "inline_html" else html.unescape(token.get("raw", ""))
        return own + "".join(map(words, token.get("children", [])))

    found = (t for t in _anchored(_parsed(text, pasted), anchor) if t["type"] == "heading")
    return [(words(token), token["attrs"]["id"], token["attrs"]["level"]) for token in found]


def markdown_html(text: str, pasted: bool = False, anchor: str | None = None) -> Markup:
    """Markdown as HTML. HTML within it is kept, as the notebook author's own, unless `pasted`."""
    render: Any = _parser(for_html=True).renderer
    tokens = _parsed(text, pasted)
    page = render(_anchored(tokens, anchor) if anchor else tokens, mistune.BlockState())
    return Markup(
        re.sub(
            r"<table>.*?</table>",
            r'<figure class="table"><div class="scroll" tabindex="0">\g<0></div></figure>',
            page.replace("<th></th>", "<td></td>"),
            flags=re.DOTALL,
        )
    )


def markdown_typst(text: str, pasted: bool = False) -> str:
    """Markdown as Typst markup in which every piece of text is a string literal."""
    return _typst(_parsed(text, pasted))


def _words(markup: str) -> str:
    markup = re.sub(r"</(summary|p|div|li|t[dh])>", " ", markup)
    return html.unescape(re.sub(r"(?s)<(script|style)\b.*?</\1>|<!--.*?-->|<[^>]*>", "", markup))


def _typst(tokens: Iterable[Token]) -> str:
    return "".join(map(_one, tokens))


_WRAPPERS = {
    "paragraph": "{}\n\n",
    "block_text": "{}",
    "emphasis": "#emph[{}];",
    "strong": "#strong[{}];",
    "strikethrough": "#strike[{}];",
    "block_quote": "#barred(blue)[{}]\n\n",
    "list_item": "[{}], ",
    "table_cell": "[{}], ",
    "softbreak": '#" ";',
    "linebreak": "#linebreak();",
    "thematic_break": "#line(length: 100%, stroke: faint)\n\n",
}


def _one(token: Token) -> str:
    kind, raw, attributes = token["type"], token.get("raw", ""), token.get("attrs", {})
    children = token.get("children", [])
    match kind:
        case "text":
            return f"#{literal(html.unescape(raw))};"
        case "maths":
            return typst_math(raw, attributes["display"])
        case "codespan":
            return f"#raw({literal(raw)});"
        case "block_code":
            language = verbatim(attributes.get("info") or "text")
            return f"#raw({verbatim(raw.rstrip())}, lang: {language}, block: true)\n\n"
        case "heading":
            return f"#heading(level: {attributes['level']})[{_typst(children)}]\n\n"
        case "list":
            start = (
                f"enum(start: {attributes.get('start', 1)}, " if attributes["ordered"] else "list("
            )
            return f"#{start}{_typst(children)})\n\n"
        case "image" if attributes["url"].startswith("data:image/"):
            alt = "".join(child.get("raw", "") for child in children)
            return f"#align(center, {typst_image(attributes['url'], alt)});"
        case "link" | "image" if re.match("https?:|mailto:", attributes["url"]):
            return f"#link({verbatim(attributes['url'])})[{_typst(children)}];"
        case "table":
            head, body = children[0]["children"], children[1]["children"]
            sides = "".join(f"{cell['attrs']['align'] or 'left'}, " for cell in head)
            return f"#figure(ruled({len(head)}, ({sides}), ({_typst(head)}), {_typst(body)}))\n\n"
        case "inline_html" | "block_html":
            images = re.findall(r"""src=["'](data:image/[^"']+)""", raw)
            shown = "".join(f"#align(center, {typst_image(uri, '')});" for uri in images)
            shown += "#linebreak();" if _LINE_BREAK.fullmatch(raw) else f"#{literal(_words(raw))};"
            return shown + ("\n\n" if kind == "block_html" else "")
    return _WRAPPERS.get(kind, "{}").format(_typst(children))
