"""An evaluation as Markdown, to paste into a pull request."""

import re
from collections.abc import Iterable, Iterator

from rocteach.evaluation.results import Evaluation
from rocteach.views.area_tables import scorecard
from rocteach.views.blocks import Table
from rocteach.views.sentences import overview
from rocteach.wording import printable

MOST_FINDINGS = 20  # a comment on a pull request has a limit on its length

# An underscore inside a word is no markup, and names are easier to read without its backslash.
_MARKUP = re.compile(r"(?i)[\\`*~\[\]|$#]|(?<![^\W_])_|_(?![^\W_])|^[-+=]|:(?=\S)|(?<=www)\.")
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})


def markdown(evaluation: Evaluation) -> str:
    """The verdict and the answer, the scorecard, and the findings."""
    findings = [finding.text for finding in evaluation.findings]
    if (more := len(findings) - MOST_FINDINGS) > 0:
        findings[MOST_FINDINGS:] = [f"The report has {more:,} more."]
    status = ""
    if evaluation.gates:
        status = "Not passed: " if evaluation.unmet else "Passed: "
    required = [g.text for g in evaluation.area_gates if g.passed]
    parts = [
        f"### {status}ROC analysis of {escaped(evaluation.data.name)}",
        *map(escaped, (*evaluation.answer, *required[:3])),
        *_table(scorecard(evaluation)),
        *_list("Findings", findings),
        *_list("Data", [overview(evaluation), *evaluation.data.assumptions]),
    ]
    return "\n\n".join(parts) + "\n"


def escaped(text: str) -> str:
    r"""Text that Markdown shows as it is: it makes no markup, link, mention or emoji.

    >>> print(escaped("a|b *c* <img>"))
    a\|b \*c\* &lt;img&gt;
    """
    text = _MARKUP.sub(r"\\\g<0>", printable(text).strip()).translate(_ENTITIES)
    text = re.sub(r"^(\d+)([.)] )", r"\1\\\2", text)  # or it would start a numbered list
    # GitHub finds @name and #12 after it has undone the escapes, so an invisible joiner parts them.
    return re.sub(r"@(?=\w)|#(?=\d)", r"\g<0>&NoBreak;", text)


def _table(table: Table) -> Iterator[str]:
    def line(cells: Iterable[str]) -> str:
        return f"| {' | '.join(cells)} |"

    header, *rows = (line(escaped(str(cell)) for cell in r) for r in (table.header, *table.rows))
    yield "\n".join([header, line(":--" if side == "l" else "--:" for side in table.align), *rows])
    if table.caption:
        yield escaped(table.caption)


def _list(title: str, items: list[str]) -> list[str]:
    return [f"**{title}**", "\n".join(f"- {escaped(item)}" for item in items)] if items else []
