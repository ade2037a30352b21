"""The data in parts: classes, groups and folds."""

from functools import partial

import numpy as np
from matplotlib.axes import Axes

from rocteach.core.confusion import Confusion
from rocteach.core.shape import tpr_at
from rocteach.evaluation import phrases as say
from rocteach.evaluation.results import Evaluation, ModelResult, lowest_first
from rocteach.views import summary
from rocteach.views.blocks import Heading, Paragraph, Picture, Section, Table
from rocteach.views.equations import EQUATIONS, equations_table, places_for
from rocteach.views.figures import BLUE, FAINT, MUTED, RED, legend, line_style, panel, picture
from rocteach.views.report.plots import (
    MOST_DETAILED,
    MOST_LINES,
    forest,
    only_leading,
    score_strips,
    styled,
)
from rocteach.views.roc_plots import draw_curve, draw_matrix, roc_axes
from rocteach.wording import amount, decimal, given_percent, quote, shorten


def classes(evaluation: Evaluation) -> Section:
    """Each class against the rest, and the confusion matrix."""
    if not evaluation.multiclass:
        return Section()
    best = evaluation.ranked[0]
    assert best.hand_till is not None and best.micro is not None
    reading = (
        "Each class gets a curve of its own: its score, tried against all the other classes"
        f" together. For {say.name(best)}, the macro mean of those areas, {say.area(best.auc)},"
        f" gives every class equal say. The micro mean, {decimal(best.micro)}, pools all the"
        " scores, so large classes count for more. Hand and Till's measure,"
        f" {say.area(best.hand_till)}, averages over pairs of classes, so class sizes do not"
        " move it."
    )
    caption = "Areas over all the classes, with the standard error (SE) of the macro mean."
    return Section(
        Heading("The ROC curves"),
        Paragraph(reading),
        summary.areas_table(evaluation, caption),
        (_by_class(evaluation, model) for model in evaluation.ranked[:MOST_DETAILED]),
        (
            Paragraph(only_leading(evaluation, MOST_DETAILED), tone="aside")
            if len(evaluation.models) > MOST_DETAILED
            else None
        ),
    )


def _by_class(evaluation: Evaluation, model: ModelResult) -> Section:
    table, names = model.confusion, [part.name for part in model.classes]
    assert table is not None
    matrices = dict(zip(names, Confusion.for_each_class(table), strict=True))
    shown = summary.worst_first(model.classes)
    hardest = lowest_first(model.classes)
    drawn = (
        [part for part in model.classes if part.curve] if len(hardest) <= MOST_LINES else hardest
    )

    def draw(ax: Axes) -> None:
        roc_axes(ax)
        for part in drawn[MOST_LINES : summary.MOST_ROWS]:
            draw_curve(ax, part.curve.thinned(60), color=FAINT, linewidth=0.8)  # type: ignore[union-attr]
        entries = []
        for i, part in enumerate(drawn[:MOST_LINES]):
            assert part.curve is not None
            name = f"{shorten(part.name, 16)}: Az {say.area(part.auc)}"
            entries.append((draw_curve(ax, part.curve, **line_style(i)), name))
        legend(ax, entries)

    caption = f"Each class against the rest for {say.name(model)}, over the chance diagonal"
    caption += f", with the {MOST_LINES} lowest in colour. " if len(drawn) > MOST_LINES else ". "
    caption += "Then the confusion matrix when the class with the best score is predicted."
    rates = [
        [shorten(part.name, 20), *(amount(count) for count in vars(m).values())]
        + [decimal(getattr(m, rate), places_for(table.sum() / len(names))) for rate in EQUATIONS]
        for part in shown
        for m in [matrices[part.name]]
    ]
    return Section(
        Heading(say.name(model), 3) if len(evaluation.models) > 1 else None,
        picture("roc", caption, draw, partial(draw_matrix, table=table, names=names)),
        summary.parts_table(
            evaluation,
            "Class",
            model.classes,
            f"Each class's area, with its {say.level(evaluation)} interval.",
        ),
        _class_scores(model),
        Table(
            ["Class", *"abcd", "Accuracy", "TPR", "TNR", "FPR", "FNR", "Precision"],
            rates,
            "Each class against the rest, at those predictions: its four counts, then C.2 to C.7."
            + summary.cut_note(model.classes),
        ),
        equations_table(
            matrices[hardest[0].name],
            f"Equations C.2 to C.7 for {quote(hardest[0].name)}, the class with the lowest area.",
        ),
    )


def _class_scores(model: ModelResult) -> Picture:
    hardest = lowest_first(model.classes)
    shown = [part for part in model.classes if part in hardest[:4]]
    strips = [
        (f"Score for {shorten(part.name, 30)}", part.curve, None) for part in shown if part.curve
    ]
    caption = "Each class's score among its own cases and among the rest, as shares of each."
    caption += " Only the 4 classes with the lowest areas are shown." * (len(hardest) > 4)
    return picture("scores", caption, score_strips(strips, ("The rest", "That class")))


def groups(evaluation: Evaluation) -> Section:
    """Each group's area, and its rates at the pooled threshold."""
    by, models = evaluation.data.by, evaluation.ranked[:MOST_DETAILED]
    if by is None:
        return Section()
    best, target = models[0], evaluation.options.target
    defined = lowest_first(best.groups)
    reading = "A model can be good overall and poor somewhere."
    if len(defined) > 1:
        reading += (
            f" For {say.name(best)}, Az runs from {say.area(defined[0].auc)} in"
            f" {quote(defined[0].name)} to {say.area(defined[-1].auc)} in"
            f" {quote(defined[-1].name)}."
        )
    reading += (
        " Small groups scatter by luck, so a group is flagged only when its gap is too large for"
        f" that, allowing for all {len(best.groups):,} groups."
    )
    names = [group.name for group in summary.worst_first(best.groups)]
    drawn = models if len(names) <= 14 else models[:1]
    lookup = [
        (name, {g.name: g for g in m.groups}) for m, name, _ in styled(evaluation)[: len(drawn)]
    ]
    areas = [(model, [found[name].auc for name in names]) for model, found in lookup]
    panels = [forest(names, areas, "Az (AUC)", best.auc.value)]
    caption = f"Each group's area with its {say.level(evaluation)} interval. "
    caption += f"The dotted line is the pooled area of {say.name(best)}."
    if best.operating_point:
        kind, least = target or ("tnr", best.operating_point.tnr.value)
        rates = [
            (m, [getattr(found[n].operating_point, kind) for n in names]) for m, found in lookup
        ]
        panels.append(forest(names, rates, say.RATE_NAMES[kind].capitalize(), least))
        line = f"the target of {given_percent(least)}" if target else "its pooled value"
        caption += f" Then the {say.RATE_NAMES[kind]} at the pooled threshold, against {line}."
    return Section(
        Heading(f"By {shorten(by)}"),
        Paragraph(reading),
        picture(
            "groups",
            caption + summary.cut_note(best.groups) + only_leading(evaluation, len(drawn)),
            *panels,
        ),
        (
            summary.parts_table(evaluation, by, m.groups, _group_caption(evaluation, m))
            for m in models
        ),
    )


def _group_caption(evaluation: Evaluation, model: ModelResult) -> str:
    rule = f", and the rates at {say.rule(model)}" if model.operating_point else ""
    return (
        f"The areas of {say.name(model)} in each group{rule}, with {say.level(evaluation)}"
        " intervals."
    )


def folds(evaluation: Evaluation) -> Section:
    """Each fold's curve and area, their mean and spread, and the pooled figure."""
    best, models = evaluation.ranked[0], evaluation.ranked
    if not best.fold_spread:
        return Section()
    reading = summary.fold_sentence(best) + (
        " The rest of this report uses the pooled area. It can fall below the mean when folds'"
        " scores are on different scales. Folds share training cases, so their spread is no"
        " confidence interval."
    )
    shown = models[:MOST_LINES]
    rows = [
        [shorten(parts[0].name, 24), *(decimal(part.auc.value) for part in parts)]
        for parts in zip(*(model.folds[: summary.MOST_ROWS] for model in shown), strict=True)
    ]
    spreads = [model.fold_spread for model in shown if model.fold_spread]
    rows += [
        ["Mean of folds", *(decimal(spread.mean) for spread in spreads)],
        ["Standard deviation", *(decimal(spread.sd) for spread in spreads)],
        ["Pooled", *(decimal(model.auc.value) for model in shown)],
    ]
    caption = "Az (AUC) in each fold." + only_leading(evaluation)
    caption += f" Only the first {summary.MOST_ROWS} folds are listed." * (
        len(best.folds) > summary.MOST_ROWS
    )
    figure = None
    if any(fold.curve for fold in best.folds):
        about = f"The folds of {say.name(best)}. The mean curve averages their heights."
        figure = picture("folds", about, panel(partial(_draw_folds, best), 3.6, 3.55))
    return Section(
        Heading("Cross-validation folds"),
        Paragraph(reading),
        figure,
        Table(["Fold", *(name for _, name, _ in styled(evaluation))], rows, caption),
    )


def _draw_folds(model: ModelResult, ax: Axes) -> None:
    assert model.curve is not None and model.fold_spread is not None
    roc_axes(ax)
    curves = [fold.curve for fold in model.folds if fold.curve]
    points = 300 if len(curves) <= 10 else 60
    lines = [
        draw_curve(ax, curve.thinned(points), color=MUTED, linewidth=0.6, alpha=0.6)
        for curve in curves[: summary.MOST_ROWS]
    ]
    grid = np.linspace(0, 1, 201) ** 2
    heights = np.mean([tpr_at(curve, grid) for curve in curves], axis=0)
    mean = ax.plot([0, *grid], [0, *heights], color=RED, linestyle=(0, (5, 1.6)))[0]
    entries = [
        (lines[0], "One fold"),
        (mean, f"Mean of folds: Az {decimal(model.fold_spread.mean)}"),
        (draw_curve(ax, model.curve, color=BLUE), f"Pooled: Az {say.area(model.auc)}"),
    ]
    legend(ax, entries)
