"""The confusion matrix as a table, and equations C.2 to C.7 worked with its numbers."""

import math

from rocteach.core.confusion import FRACTIONS, Confusion
from rocteach.views.blocks import Cell, Math, Section, Table
from rocteach.wording import UNDEFINED, amount, class_words, decimal, printable

LETTERS = {"tp": "a", "fn": "b", "fp": "c", "tn": "d"}

# Each rate's equation number and name, and the reason it can be undefined.
EQUATIONS = {
    "accuracy": ("C.2", "Accuracy", "there are no cases"),
    "tpr": ("C.3", "True positive rate (sensitivity)", "no case is positive"),
    "tnr": ("C.4", "True negative rate (specificity)", "no case is negative"),
    "fpr": ("C.5", "False positive rate", "no case is negative"),
    "fnr": ("C.6", "False negative rate", "no case is positive"),
    "precision": ("C.7", "Precision", "nothing is called positive"),
}
RATES = EQUATIONS | {"npv": ("", "Negative predictive value", "nothing is called negative")}


def matrix_table(
    matrix: Confusion, caption: str = "", classes: tuple[str, str] = ("negative", "positive")
) -> Table:
    """The four counts with their letters, the truth in rows."""
    negative, positive = map(printable, class_words(classes))
    a, b, c, d = (f"{letter} = {amount(getattr(matrix, cell))}" for cell, letter in LETTERS.items())
    rows = [
        [f"Truly {positive}", a, b, amount(matrix.tp + matrix.fn)],
        [f"Truly {negative}", c, d, amount(matrix.fp + matrix.tn)],
    ]
    header = ["Truth", f"Called {positive}", f"Called {negative}", "Total"]
    return Table(header, rows, caption, shaded=[(0, 1), (1, 2)])


def worked(matrix: Confusion, rate: str) -> Math:
    """A rate's formula, then the same with the matrix's own counts."""
    counts = {cell: amount(getattr(matrix, cell)).replace(",", "{,}") for cell in LETTERS}
    if rate == "accuracy" and matrix.total >= 10_000:  # four long numbers would not fit the page
        below = amount(matrix.total).replace(",", "{,}")
        return Math(
            rf"\dfrac{{a+d}}{{a+b+c+d}} = \dfrac{{{counts['tp']}+{counts['tn']}}}{{{below}}}"
        )
    sides = [
        r"\dfrac{{{}}}{{{}}}".format(
            *("+".join(names[c] for c in cells) for cells in FRACTIONS[rate])
        )
        for names in (LETTERS, counts)
    ]
    return Math(" = ".join(sides))


def rate_title(rate: str) -> str:
    """A rate's name, after any equation number."""
    number, name, _ = RATES[rate]
    return f"{number} {name}".strip()


def rate_text(matrix: Confusion, rate: str) -> str:
    """A rate's value, or the reason that it has none."""
    value, reason = getattr(matrix, rate), RATES[rate][2]
    return f"{UNDEFINED}: {reason}" if math.isnan(value) else decimal(value)


def equations_table(matrix: Confusion, caption: str = "") -> Table:
    """C.2 to C.7, typeset and worked."""
    rows: list[list[Cell]] = [
        [rate_title(rate), worked(matrix, rate), rate_text(matrix, rate)] for rate in EQUATIONS
    ]
    return Table(["Rate", "Worked out", "Value"], rows, caption, "llr")


def confusion_view(matrix: Confusion, rich: bool) -> Section:
    """A matrix and its rates, typeset and worked if `rich`."""
    if rich:
        return Section(matrix_table(matrix), equations_table(matrix))
    rates = [[rate_title(rate), rate_text(matrix, rate)] for rate in EQUATIONS]
    return Section(matrix_table(matrix), Table(["Rate", "Value"], rates))
