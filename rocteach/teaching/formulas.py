"""What a lesson's formulas share: macros and labels. A page sets each formula by itself."""

import re
from itertools import count
from typing import Any

from nbconvert.preprocessors import Preprocessor
from nbformat import NotebookNode

from rocteach.publish.markdown import MATHS
from rocteach.views.latex import closing_brace

_CODE = r"(?P<code>(?P<ticks>`+)[\s\S]*?(?P=ticks))"
# Markdown's escaped brackets and two prices look like the other fences that LaTeX and Jupyter
# allow, so what is inside those must look like maths.
_FORMULA = re.compile(
    rf"{_CODE}|(?P<dollars>{MATHS})"
    r"|\\\\\[(?P<doubled>[\s\S]+?)\\\\\]"
    r"|\\\[(?P<square>[^\\^_=]*+(?!\\\])[\s\S]+?)\\\]"
    r"|(?P<slashes>\\{1,2})\((?P<round>.+?)(?P=slashes)\)"
    r"|\$(?P<spaced>[^$\n]*[\\^_=][^$\n]*)\$(?!\d)"
)
_DEFINITION = re.compile(
    r"\\(?:(?:re)?newcommand|providecommand|DeclareMathOperator\*?|def)"
    r"\s*\{?(\\[A-Za-z]+)\}?(?:\[[^\]]*\]|#\d|\s)*\{"
)
_LABEL = re.compile(r"\\label\{([^{}]*)\}")
_TAG = re.compile(r"\\tag\*?\{([^{}]*)\}")
_IN_LINES = re.compile(r"\s*\\begin\{(align|eqnarray|gather|flalign)")  # each line has a number
_LINE = re.compile(r"(?s)(?:(?!\\\\|\\end\{\w+\*?\}\s*$).)+")
_WHOLE = re.compile(r"(?s).+")
_REFERENCE = re.compile(rf"{_CODE}|\\(?P<eq>eq)?ref\{{(?P<label>[^{{}}]*)\}}")


class ShareBetweenFormulas(Preprocessor):
    """Repeats each macro's definition where it is used, and numbers the labelled formulas."""

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        prose = [cell for cell in nb.cells if cell.cell_type == "markdown"]
        shared = _Shared()
        for cell in prose:
            cell.source = _FORMULA.sub(shared.formula, cell.source)
        for cell in prose:  # a reference may come before its label
            cell.source = _REFERENCE.sub(shared.reference, cell.source)
        return nb, resources


class _Shared:
    """The macros and labels in the formulas so far."""

    def __init__(self) -> None:
        self.macros: dict[str, str] = {}
        self.numbers: dict[str, str] = {}
        self.counter = count(1)

    def formula(self, found: re.Match[str]) -> str:
        """A formula that can be set by itself, between dollars."""
        if found["code"]:
            return found[0]
        shown = found["shown"] or found["environment"] or found["doubled"] or found["square"]
        latex = shown or found["inline"] or found["round"] or found["spaced"]
        lines = _LINE if _IN_LINES.match(latex) else _WHOLE
        whole = self._with_macros(lines.sub(self._numbered, latex))
        if not whole.strip():
            return ""
        if found["dollars"] and whole == latex:
            return found[0]
        fence = "$$" if shown else "$"
        return fence + " ".join(whole.split()) + fence

    def reference(self, found: re.Match[str]) -> str:
        if found["code"]:
            return found[0]
        number = self.numbers.get(found["label"], "?")
        return f"({number})" if found["eq"] else number

    def _numbered(self, line: re.Match[str]) -> str:
        """A labelled line with the next number at its end, unless it has a tag of its own."""
        label, tag = _LABEL.search(line[0]), _TAG.search(line[0])
        if not label:
            return line[0]
        self.numbers[label[1]] = number = tag[1] if tag else str(next(self.counter))
        return _LABEL.sub("", line[0]) + ("" if tag else rf"\tag{{{number}}}")

    def _with_macros(self, latex: str) -> str:
        """The formula, less its own definitions, after all so far if it uses any of them."""
        while (found := _DEFINITION.search(latex)) and (end := closing_brace(latex, found.end())):
            self.macros[found[1]] = latex[found.start() : end + 1]
            latex = latex[: found.start()] + latex[end + 1 :]
        used = self.macros.keys() & re.findall(r"\\[A-Za-z]+", latex)
        return " ".join([*self.macros.values(), latex]) if used else latex
