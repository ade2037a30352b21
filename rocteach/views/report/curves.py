"""The ROC curves and the scores behind them: of each model, or of each class or label."""

from functools import partial

from matplotlib.axes import Axes

from rocteach.evaluation.results import Evaluation, Result
from rocteach.evaluation.verdict import phrases as say
from rocteach.views import listings
from rocteach.views.area_tables import areas_table, class_table
from rocteach.views.blocks import Heading, Paragraph, Picture, Section
from rocteach.views.distributions import histogram
from rocteach.views.figures import BLUE, FAINT, HALF, LETTER, MUTED, panel, picture
from rocteach.views.fit_tables import curve_tables
from rocteach.views.listings import MOST_DETAILED, MOST_ROWS
from rocteach.views.names import width
from rocteach.views.report.intervals import forest
from rocteach.views.report.plots import about_marks, draw_results, score_strips, zoom
from rocteach.views.roc_plots import MOST_NAMED, draw_curve, draw_matrix, matrix_labels, roc_axes
from rocteach.views.sentences import said
from rocteach.wording import class_words, decimal, listing, shorten

_MOST_CLASS_STRIPS = 4


def curves(evaluation: Evaluation, figure: bool = True) -> Section:
    """The areas, and each class's scores. `figure` repeats what the answer shows of them."""
    best = evaluation.ranked[0]
    if best.classes:
        return Section()
    reading = (
        "Each point on an ROC curve is one threshold, and Az is the area under the curve. The top"
        " left corner is perfect, and the diagonal is guessing."
    )
    if best.band:
        reading += (
            f" The shaded confidence band, for {say.called(evaluation, best)}, holds at each false"
            " positive rate, not for the whole curve at once."
        )
    elif not evaluation.independent:
        reading += " There is no band, because it would assume independent, unweighted rows."
    return Section(
        Heading("The ROC curves" if evaluation.comparisons else "The ROC curve"),
        Paragraph(reading),
        roc_figure(evaluation, best) if figure else None,
        said(evaluation, "curves"),
        areas_table(evaluation),
        curve_tables(evaluation, targets=figure),  # the scorecard has those
        _zoomed(evaluation, best),
        _scores_figure(evaluation, best),
    )


def classes(evaluation: Evaluation, figure: bool = True) -> Section:
    """Each class or label against the rest. `figure` repeats what the answer shows of them."""
    best = evaluation.ranked[0]
    if not best.classes:
        return Section()
    noun, tried = say.class_noun(evaluation)[0], "against all the other classes together"
    if not evaluation.multiclass:
        tried = "on the cases with that label against those without"
    reading = (
        f"Each {noun} gets a curve of its own: its score, tried {tried}. The macro"
        f" mean of those areas, {say.area(best.auc)}, gives every {noun} equal say."
    )
    if best.hand_till and best.micro is not None:
        reading += (
            f" The micro mean, {decimal(best.micro)}, pools all the scores, so large classes count"
            f" for more. Hand and Till's measure, {say.area(best.hand_till)}, averages over pairs"
            " of classes, so class sizes do not move it."
        )
    shown = listings.models(evaluation, MOST_DETAILED)
    return Section(
        Heading("The ROC curves"),
        said(evaluation, "curves"),
        Paragraph(reading),
        said(evaluation, "calls") if evaluation.multiclass else None,
        areas_table(evaluation),
        (_of_model(evaluation, model, figure or model is not best) for model in shown.results),
        curve_tables(evaluation),
        Paragraph(shown.note, tone="aside") if shown.kept else None,
    )


def _of_model(evaluation: Evaluation, model: Result, figure: bool) -> Section:
    return Section(
        Heading(say.name(model), 3) if evaluation.comparisons else None,
        [roc_figure(evaluation, model), class_table(evaluation, model)] if figure else None,
        _class_areas(evaluation, model),
        _zoomed(evaluation, model),
        _scores_figure(evaluation, model),
    )


def roc_figure(evaluation: Evaluation, model: Result) -> Picture:
    """The curve of each of this model's classes or labels, or else of every model."""
    shown, max_fpr = listings.curves(evaluation, model), evaluation.options.max_fpr
    coloured = {result.name for result in shown.results}
    others = [r.curve for r in model.classes or evaluation.ranked if r.name not in coloured]
    has_partial = bool(shown.results[0].partial_auc)

    def draw(ax: Axes) -> None:
        roc_axes(ax, "" if model.classes else say.positive_class(evaluation))
        for curve in filter(None, others[: MOST_ROWS - len(coloured)]):
            draw_curve(ax, curve.thinned(60), color=FAINT, linewidth=0.8)
        if band := model.band:
            ax.fill_between(band.fpr, band.low, band.high, color=BLUE, alpha=0.14, linewidth=0)
        if has_partial and max_fpr:
            ax.axvline(max_fpr, color=MUTED, linewidth=0.8)
        draw_results(ax, shown.results, [f"Az {say.area(r.auc)}" for r in shown.results])

    caption = "ROC curves" if evaluation.comparisons else "ROC curve"
    if model.classes:
        caption = f"Each {say.class_noun(evaluation)[0]} against the rest"
    caption += f", with a {say.level(evaluation)} band." if model.band else "."
    caption += shown.whose + about_marks(shown.results)
    if has_partial:
        caption += " The partial area lies left of the line."
    if shown.kept:
        caption += f" All but {shown.kept} are grey."
    areas = listing(f"{result.name} {say.area(result.auc)}" for result in shown.results)
    alt = f"True against false positive rate, with the chance diagonal. The areas are: {areas}."
    return picture("roc", caption, draw, alt=alt)


def _zoomed(evaluation: Evaluation, model: Result) -> Picture | None:
    shown, max_fpr = listings.curves(evaluation, model), evaluation.options.max_fpr
    if not (max_fpr and max_fpr < 1 and shown.results[0].zoomed):
        return None
    caption = f"The range of the partial area, enlarged.{shown.note}"
    return picture("roc", caption, zoom(shown.results, max_fpr))


def _class_areas(evaluation: Evaluation, model: Result) -> Picture:
    """The classes' areas, with any confusion matrix."""
    shown = listings.classes(evaluation, model)
    panels = [forest({"": shown.results}, reference=model.auc.value)]
    caption = f"The areas and their intervals, about their mean.{shown.note}"
    if model.confusion is not None:
        names = [part.name for part in model.classes]
        rows = matrix_labels(names)[1] if len(names) <= MOST_NAMED else ["0000"]
        left = 0.4 + LETTER * max(map(width, rows))
        draw = partial(draw_matrix, table=model.confusion, names=names)
        panels.append(panel(draw, height=HALF + 0.6 - left, left=left, bottom=0.62))
        caption += " Then the confusion matrix, when the class with the best score is predicted."
    return picture("roc", caption, *panels)


def _scores_figure(evaluation: Evaluation, model: Result) -> Picture:
    if model.curve:
        shown = listings.models(evaluation, MOST_DETAILED)
        sides = class_words(model.curve.classes)
        caption = "How each class's scores are spread, as shares of that class."
    else:
        shown = listings.curves(evaluation, model, _MOST_CLASS_STRIPS)
        noun = say.class_noun(evaluation)[0]
        sides = "The rest", f"That {noun}"
        caption = f"Each {noun}'s score among its own cases and among the rest, as shares of each."
    caption += " The less they overlap, the larger Az is."
    if model.at_thresholds:
        caption += " The vertical line is the threshold."
    if any(result.curve and histogram(result.curve).clipped for result in shown.results):
        caption += " Scores beyond an axis are counted in its end bar."
    names = listing(shorten(result.name) for result in shown.results)
    alt = f"For {names}: a histogram of the scores in each class."
    return picture("scores", caption + shown.note, *score_strips(shown.results, sides), alt=alt)
