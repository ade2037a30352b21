"""An evaluation or a comparison as tables and sentences, for the terminal and for Jupyter."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from rocteach.evaluation.results import Evaluation, Result
from rocteach.evaluation.verdict import phrases as say
from rocteach.views import area_tables, fit_tables, pair_tables, rate_tables
from rocteach.views.blocks import Block, Bullets, Heading, Paragraph, Section, Table, Title
from rocteach.views.cells import area_and_interval, tabulate
from rocteach.views.listings import MOST_DETAILED
from rocteach.views.sentences import fold_sentence, overview, undetailed
from rocteach.views.slice_tables import slice_tables
from rocteach.wording import given_percent

if TYPE_CHECKING:
    from rocteach.evaluation.compare import Comparison


def evaluation_view(evaluation: Evaluation, rich: bool) -> Section:
    """A report's first page if `rich`, and otherwise the summary."""
    if not rich:
        return summary(evaluation)
    from rocteach.views.report.opening import answer

    return answer(evaluation)


def summary(evaluation: Evaluation) -> Section:
    """The whole evaluation without figures."""
    data, best = evaluation.data, evaluation.ranked[0]
    return Section(
        Title(data.name, overview(evaluation)),
        map(Paragraph, evaluation.answer),
        Bullets([finding.text for finding in evaluation.findings]),
        pair_tables.gates_table(evaluation),
        area_tables.areas_table(evaluation),
        fit_tables.curve_tables(evaluation),
        pair_tables.paired_tests(evaluation),
        rate_tables.threshold_tables(evaluation),
        fit_tables.ranking_tables(evaluation),
        fit_tables.calibration_tables(evaluation),
        (_of_model(evaluation, model) for model in evaluation.featured[:MOST_DETAILED]),
        undetailed(evaluation),
        [Paragraph(fold_sentence(best)), area_tables.fold_table(evaluation)] if data.fold else None,
        [Heading("Assumed", 3), Bullets(data.assumptions)] if data.assumptions else None,
    )


def _of_model(evaluation: Evaluation, model: Result) -> Iterator[Table]:
    """A model's counts and rates, or its classes, and then its groups and periods."""
    if model.classes:
        yield area_tables.class_table(evaluation, model)
        yield rate_tables.predictive_values(evaluation, model)
    else:
        caption = f"Counts and rates, with {say.level(evaluation)} intervals."
        yield rate_tables.counts_table([(model, point) for point in model.points], caption)
    for slicing in model.slicings:
        yield from slice_tables(evaluation, model, slicing)


def comparison_view(comparison: "Comparison", rich: bool) -> Block:
    """Each model's area and the paired tests, under their curves if `rich`."""
    confidence, curves, pairs = comparison.confidence, comparison.curves.items(), comparison.pairs
    level = given_percent(confidence)
    areas = (
        (name, area_and_interval("Az (AUC)", curve.interval(confidence, comparison.method), level))
        for name, curve in curves
    )
    figure = None
    if rich:
        from rocteach.views.figures import picture

        figure = picture("roc", "", lambda ax: [curve.plot(ax, name) for name, curve in curves])
    return Section(
        figure, tabulate("Model", areas), pair_tables.pairs_table(pairs, level, len(pairs) > 1)
    )
