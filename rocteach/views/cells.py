"""How numbers become a table: each row is a name and some cells, and the cells make the columns."""

import math
from collections.abc import Container, Iterable, Mapping

from rocteach.evaluation.results import Evaluation, Result
from rocteach.evaluation.rules import ALL_RATE_NAMES, OperatingPoint
from rocteach.evaluation.verdict import phrases as say
from rocteach.stats.intervals import Estimate
from rocteach.views.blocks import Cell, Estimated, Table
from rocteach.wording import shorten

LONGEST_NAME = 300  # a table's names are nearly always whole, as they may differ only in the middle

# The measures that tables and figures compare: an area, and the rates at a threshold.
TITLES = {
    "auc": "Az (AUC)",
    "tpr": "Sensitivity",
    "tnr": "Specificity",
    "precision": "Precision (PPV)",
}

type Cells = Mapping[str, Cell | None]  # by heading; None where one does not apply
type Row = tuple[str, Cells]


def tabulate(heading: str, rows: Iterable[Row], caption: str = "", align: str = "lr") -> Table:
    """A table whose first column, under `heading`, names the rows.

    A row or a column in which no cell applies is left out.

    >>> print(tabulate("Model", [("a", {"p": "0.1", "q": None}), ("b", {}), ("c", {"r": "2"})]))
    Model    p  r
    -----  ---  -
    a      0.1  –
    c        –  2
    """
    rows = [(name, cells) for name, cells in rows if any(cells.values())]
    offered = dict.fromkeys(column for _, cells in rows for column in cells)
    columns = [column for column in offered if any(cells.get(column) for _, cells in rows)]
    body: list[list[Cell]] = [
        [shorten(name, LONGEST_NAME), *(cells.get(column) or "–" for column in columns)]
        for name, cells in rows
    ]
    if any(isinstance(cell, Estimated) and cell.mark for row in body for cell in row):
        caption += " An asterisk marks a finding."
    return Table([shorten(heading, LONGEST_NAME), *columns], body, caption, align)


def estimate_of(result: Result, measure: str) -> Estimate:
    """One of the measures in `TITLES`."""
    return result.auc if measure == "auc" else getattr(result.operating_point, measure)


def flagged_measures(evaluation: Evaluation, part: Result) -> set[str]:
    """The measures that are a finding in one slice."""
    return evaluation.flagged_rates(part) | ({"auc"} if part.differs else set())


def estimate_cell(estimate: Estimate, places: int = 3, flagged: bool = False) -> Estimated:
    interval = "" if math.isnan(estimate.low) else f"({estimate.span(places)})"
    return Estimated(estimate.figure(places), interval, " *" if flagged else "")


def area_cell(estimate: Estimate, flagged: bool = False) -> Estimated:
    """An area, or a difference of two."""
    return estimate_cell(estimate, say.area_places(estimate), flagged)


def area_and_interval(title: str, estimate: Estimate, level: str) -> Cells:
    """The same in two columns."""
    return {title: say.area(estimate), f"{level} interval": say.area_span(estimate)}


def rate_places(result: Result) -> int:
    """How many decimal places a result's rates deserve, by the size of its smaller class."""
    cases = result.area.smaller
    return 2 if cases < 100 else 3 if cases < 1_000_000 else 4


def rate_cell(result: Result, rate: Estimate, flagged: bool = False) -> Estimated:
    """One of a result's rates. A rare event's precision keeps two significant digits."""
    least = 1 - math.floor(math.log10(rate.value)) if rate.value > 0 else 0
    return estimate_cell(rate, max(rate_places(result), min(least, 7)), flagged)


def rate_cells(result: Result, point: OperatingPoint, flagged: Container[str] = ()) -> Cells:
    """The sensitivity, specificity and precision at one of a result's thresholds."""
    return {
        TITLES[rate]: rate_cell(result, getattr(point, rate), rate in flagged)
        for rate in ALL_RATE_NAMES
    }


def target_cells(result: Result) -> Cells:
    """A result's rate just at each target."""
    return {name.capitalize(): rate_cell(result, rate) for name, rate in result.at_targets.items()}
