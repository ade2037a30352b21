"""How each kind of result shows itself: as text in a terminal, and as blocks in Jupyter."""

import math
from typing import TYPE_CHECKING

from rocteach.core.comparison import Comparison
from rocteach.core.confusion import Confusion
from rocteach.core.curve import Curve
from rocteach.evaluation.results import Evaluation
from rocteach.views.blocks import Block, Paragraph, Section, Table
from rocteach.views.equations import EQUATIONS, equations_table, matrix_table, rate_text
from rocteach.views.summary import pairs_table, summary
from rocteach.wording import amount, decimal, given_percent, quote, shorten

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def describe(result: object) -> Block:
    """A result in tables and sentences alone."""
    if isinstance(result, Confusion):
        rates = [[f"{n} {name}", rate_text(result, r)] for r, (n, name, _) in EQUATIONS.items()]
        return Section(matrix_table(result), Table(["Rate", "Value"], rates))
    if isinstance(result, Curve):
        return Paragraph(_curve_sentence(result))
    if isinstance(result, Comparison):
        level = given_percent(result.confidence)
        areas = [
            [
                shorten(name),
                decimal(curve.auc),
                curve.interval(result.confidence, result.method).span(),
            ]
            for name, curve in result.curves.items()
        ]
        return Section(
            Table(["Model", "Az (AUC)", f"{level} interval"], areas),
            pairs_table(result.pairs, result.confidence),
        )
    assert isinstance(result, Evaluation)
    return summary(result)


def illustrate(result: object) -> Block:
    """A result with its formulas or its figure."""
    if isinstance(result, Confusion):
        return Section(matrix_table(result), equations_table(result))
    if not isinstance(result, Curve | Comparison):
        return describe(result)
    from rocteach.views.figures import picture

    if isinstance(result, Curve):
        return picture("roc", _curve_sentence(result), result.plot)
    curves = result.curves.items()
    figure = picture("roc", "", lambda ax: [curve.plot(ax, name) for name, curve in curves])
    return Section(figure, describe(result))


def _curve_sentence(curve: Curve) -> str:
    area = curve.interval()
    interval = "an interval needs two cases of each class"
    if not math.isnan(area.low):
        interval = f"95% interval {area.span()}"
    return (
        f"ROC curve for {quote(curve.classes[1])} ({amount(curve.positives)}) against "
        f"{quote(curve.classes[0])} ({amount(curve.negatives)}): "
        f"Az (AUC) {decimal(area.value)}, {interval}."
    )


def plot_curve(curve: Curve, ax: "Axes | None", label: str | None) -> "Axes":
    """Draw a curve on these axes, or on a new pyplot figure."""
    from rocteach.views.roc_plots import add_curve

    ax = ax or new_axes()
    add_curve(ax, curve, label)
    return ax


def new_axes() -> "Axes":
    """Axes on a pyplot figure, which Jupyter or `pyplot.show` will display."""
    from matplotlib import pyplot

    return pyplot.subplots(figsize=(4.6, 4.6), layout="constrained")[1]
