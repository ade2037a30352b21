"""The folds of the user's own cross-validation."""

from functools import partial

from matplotlib.axes import Axes

from rocteach.evaluation.results import Evaluation, Result
from rocteach.evaluation.verdict import phrases as say
from rocteach.views.area_tables import fold_table
from rocteach.views.blocks import Heading, Paragraph, Section, side_by_side
from rocteach.views.figures import BLUE, MUTED, RED, key, picture
from rocteach.views.listings import MOST_ROWS
from rocteach.views.roc_plots import draw_curve, roc_axes
from rocteach.views.sentences import fold_sentence
from rocteach.wording import decimal


def folds(evaluation: Evaluation) -> Section:
    """Each fold's curve and area, their mean and spread, and the pooled figure."""
    best = evaluation.ranked[0]
    if not best.fold_spread:
        return Section()
    reading = Paragraph(
        f"{fold_sentence(best)} The rest of this report uses the pooled area. It can fall below"
        " the mean when folds' scores are on different scales. Folds share training cases, so"
        " their spread is no confidence interval."
    )
    figure = None
    if best.fold_spread.curve:
        about = f"The folds of {say.name(best)}. The mean curve averages their heights."
        figure = picture("folds", about, partial(_draw_folds, best))
    return Section(
        Heading("Cross-validation folds"),
        side_by_side(reading, figure) if figure else reading,
        fold_table(evaluation),
    )


def _draw_folds(model: Result, ax: Axes) -> None:
    assert model.curve is not None and model.fold_spread and model.fold_spread.curve
    roc_axes(ax)
    curves = [fold.curve for fold in model.folds if fold.curve]
    points = 300 if len(curves) <= 10 else 60
    lines = [
        draw_curve(ax, curve.thinned(points), color=MUTED, linewidth=0.6, alpha=0.6)
        for curve in curves[:MOST_ROWS]
    ]
    middle = model.fold_spread.curve
    mean = ax.plot(middle.x, middle.y, color=RED, linestyle=(0, (5, 1.6)))[0]
    entries = [
        (lines[0], "One fold"),
        (mean, f"Mean of folds: Az {decimal(model.fold_spread.mean)}"),
        (draw_curve(ax, model.curve, color=BLUE), f"Pooled: Az {say.area(model.auc)}"),
    ]
    key(ax, entries)
