"""The tables for parts of a curve and for fits: targets, partial areas, smoothing, calibration."""

from collections.abc import Callable, Iterator, Sequence

from rocteach.evaluation.results import Evaluation, Result
from rocteach.evaluation.verdict import phrases as say
from rocteach.views import result_tables as tables
from rocteach.views.blocks import Table
from rocteach.wording import amount, decimal

_MOST_DETAILED = 3  # models whose classes or labels are listed

Cells = dict[str, str]  # by heading


def _tables(
    evaluation: Evaluation, cells: Callable[[Result], Cells], caption: str
) -> Iterator[Table]:
    """A row for each model, or for each class or label of the leading ones, that has any cells."""
    lists: list[tuple[str, Sequence[Result], str]] = [("Model", evaluation.ranked, "")]
    for model in evaluation.featured[:_MOST_DETAILED]:
        about = f" These are for {say.name(model)}." if evaluation.comparisons else ""
        about += tables.cut_note(model.classes)
        kind = say.class_noun(evaluation)[0].capitalize()
        lists.append((kind, tables.worst_first(model.classes), about))
    for kind, results, about in lists:
        if found := [(result, row) for result in results if (row := cells(result))]:
            rows = [[tables.name_cell(result.name), *row.values()] for result, row in found]
            yield Table([kind, *found[0][1]], rows, caption + about)


def curve_tables(evaluation: Evaluation, targets: bool = True) -> Iterator[Table]:
    """The rates at any `targets`, the partial areas and the binormal fits that were asked for."""
    level = f"with {say.level(evaluation)} intervals"
    if targets:
        yield from _tables(
            evaluation,
            tables.target_cells,
            f"The curve just at the target, {level} that allow for not knowing where that cut-off"
            " lies. Along a step of tied scores it is interpolated.",
        )
    yield from _tables(
        evaluation,
        _partial_area,
        f"The area up to a false positive rate of {evaluation.options.max_fpr}, which is also its"
        f" largest possible value. Then the same with 0.5 as chance and 1 as perfect, {level}.",
    )
    yield from _tables(
        evaluation,
        _binormal,
        "The smooth curve, fitted to the ranks by maximum likelihood: on normal deviate axes, a"
        f" line of intercept a and slope b. Its area, {level}, assumes that some rescaling makes"
        " both classes normal.",
    )


def _partial_area(result: Result) -> Cells:
    if not (area := result.partial_auc):
        return {}
    return {"Partial area": decimal(area.raw, 4), "Standardised (McClish)": area.estimate.text()}


def _binormal(result: Result) -> Cells:
    if not (fit := result.binormal):
        return {}
    return {"a": decimal(fit.a), "b": decimal(fit.b), "Binormal Az": fit.auc.text()}


def part_tests(evaluation: Evaluation) -> Iterator[Table]:
    """The paired tests at each target, and of the partial area."""
    shown = {frozenset((pair.a, pair.b)) for pair in tables.shown_pairs(evaluation)}
    for part in evaluation.contest.parts:
        pairs = [pair for pair in part.pairs if frozenset((pair.a, pair.b)) in shown]
        pairs = tables.in_order(evaluation, pairs)
        caption = f"Paired differences in the {part.measure}."
        if pairs:
            yield tables.pairs_table(pairs, evaluation.options.confidence, caption)


def calibration_tables(evaluation: Evaluation) -> Iterator[Table]:
    """The calibration slope, intercept and O/E of any scores that are probabilities."""
    results = [one for model in evaluation.models for one in model.classes or (model,)]
    clipped = any(one.calibration and one.calibration.clipped for one in results)

    def cells(result: Result) -> Cells:
        if not (fit := result.calibration):
            return {}
        return {
            "Slope": fit.slope.text(2),
            "Intercept": fit.intercept.text(2),
            "Observed / expected": fit.observed_expected.text(2),
            **({"Clipped": amount(fit.clipped)} if clipped else {}),
        }

    caption = (
        f"Calibration, with {say.level(evaluation)} intervals. Honest probabilities have a slope of"
        " 1, an intercept of 0 (with the slope held at 1), and as many positives as they expect."
    )
    if clipped:
        caption += " Clipped cases scored exactly 0 or 1, and were moved inward by 0.000001."
    return _tables(evaluation, cells, caption)
