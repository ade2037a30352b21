"""The tables of groups and periods."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from rocteach.evaluation.results import Evaluation, Result, Slicing
from rocteach.evaluation.verdict import phrases as say
from rocteach.views import listings
from rocteach.views.blocks import Table
from rocteach.views.cells import Cells, area_cell, estimate_cell, flagged_measures, rate_cells
from rocteach.wording import amount, p_value


def slice_tables(
    evaluation: Evaluation, model: Result, slicing: Slicing, brief: bool = False
) -> Iterator[Table]:
    """One model's areas in a column's slices, then its rates there, or each label's.

    A further model's are `brief`: one table, without the counts that the first one's have.
    """
    me, noun, in_time = say.name(model), slicing.noun, slicing.noun == "period"
    shown = listings.parts(slicing.column, slicing.parts, in_time)
    if brief and model.operating_point:
        caption = f"The same for {me}, at {model.operating_point.cut_off.bound}."
        yield shown.table(lambda part: {**_area(part), **_rates(evaluation, shown, part)}, caption)
        return
    caption = f"The area of {me} in each {noun}, with {say.level(evaluation)} intervals."
    if any(part.difference for part in shown.results):
        caption += f" The difference is from the other {noun}s' mean, and its p is not adjusted."
    yield shown.table(_compared, caption)
    if model.operating_point:
        caption = f"The rates in each {noun} at {model.operating_point.cut_off.rule()}."
    else:
        labels = [
            replace(label, name=f"{part.name}: {label.name}")
            for part in slicing.parts
            for label in part.at_thresholds
        ]
        shown = listings.parts(f"{noun.capitalize()} and label", labels, in_time)
        yield shown.table(_compared, f"Each label of {me} in each {noun}.")
        caption = f"Each label's rates in each {noun}, at that label's threshold."
    if evaluation.data.weight:
        caption += " All are weighted."
    yield shown.table(partial(_with_prevalence, evaluation, shown), caption)


def _area(part: Result) -> Cells:
    return {"Az (AUC)": area_cell(part.auc, bool(part.differs))}


def _compared(part: Result) -> Cells:
    sizes = {"Cases": part.cases}
    if part.positives is not None and part.negatives is not None:
        sizes = {"Cases": part.positives + part.negatives, "Positives": part.positives}
    return {
        **{name: amount(size) for name, size in sizes.items()},
        **_area(part),
        "Difference": estimate_cell(part.difference) if part.difference else None,
        "p": None if part.p is None else p_value(part.p),
    }


def _rates(evaluation: Evaluation, shown: listings.Listing, part: Result) -> Cells:
    return rate_cells(shown.smallest, part.points[0], flagged_measures(evaluation, part))


def _with_prevalence(evaluation: Evaluation, shown: listings.Listing, part: Result) -> Cells:
    prevalence = say.small_rate(part.prevalence or 0, part.cases)
    return {"Prevalence": prevalence, **_rates(evaluation, shown, part)}
