"""The tables of what else each score has: parts of its curve, fits, precision and calibration."""

from collections.abc import Callable, Iterator

from rocteach.evaluation.results import Evaluation, Result
from rocteach.evaluation.verdict import phrases as say
from rocteach.views import listings
from rocteach.views.blocks import Table
from rocteach.views.cells import Cells, area_cell, estimate_cell, target_cells
from rocteach.wording import amount, decimal


def _tables(evaluation: Evaluation, cells: Callable[[Result], Cells], caption: str) -> list[Table]:
    return [shown.table(cells, caption) for shown in listings.scores(evaluation)]


def curve_tables(evaluation: Evaluation, targets: bool = True) -> Iterator[Table]:
    """The rates at any `targets`, the partial areas and the binormal fits that were asked for."""
    level = f"with {say.level(evaluation)} intervals"
    if targets:
        yield from _tables(
            evaluation,
            target_cells,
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
    return {
        "Partial area": decimal(area.raw, 4),
        "Standardised (McClish)": area_cell(area.estimate),
    }


def _binormal(result: Result) -> Cells:
    if not (fit := result.binormal):
        return {}
    return {"a": decimal(fit.a), "b": decimal(fit.b), "Binormal Az": area_cell(fit.auc)}


def ranking_tables(evaluation: Evaluation) -> list[Table]:
    """The average precision of each model or label, and the Brier score of any probabilities."""
    return _tables(evaluation, _beyond_ranking, "Measures that depend on more than the ranking.")


def _beyond_ranking(result: Result) -> Cells:
    if result.average_precision is None:
        return {}
    return {
        "Average precision": decimal(result.average_precision),
        "Brier score": None if result.brier is None else decimal(result.brier, 4),
    }


def calibration_tables(evaluation: Evaluation) -> list[Table]:
    """The calibration slope, intercept and O/E of any scores that are probabilities."""
    caption = (
        f"Calibration, with {say.level(evaluation)} intervals. Honest probabilities have a slope of"
        " 1, an intercept of 0 (with the slope held at 1), and as many positives as they expect."
    )
    results = (one for shown in listings.scores(evaluation) for one in shown.results)
    if any(one.calibration and one.calibration.clipped for one in results):
        caption += " Clipped cases scored exactly 0 or 1, and were moved inward by 0.000001."
    return _tables(evaluation, _calibration, caption)


def _calibration(result: Result) -> Cells:
    if not (fit := result.calibration):
        return {}
    return {
        "Slope": estimate_cell(fit.slope, 2),
        "Intercept": estimate_cell(fit.intercept, 2),
        "Observed / expected": estimate_cell(fit.observed_expected, 2),
        "Clipped": amount(fit.clipped) if fit.clipped else None,
    }
