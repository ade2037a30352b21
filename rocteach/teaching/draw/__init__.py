"""The lessons' figures, so that a notebook's cells hold only the ideas."""

from rocteach.teaching.draw.cases import cases_as_dots, crowds, denominators
from rocteach.teaching.draw.rankings import pair_grid, staircase
from rocteach.teaching.draw.spreads import petals, resampled_gaps
from rocteach.teaching.draw.squares import corners, curves, equal_cost, points, tangle

__all__ = [
    "cases_as_dots",
    "corners",
    "crowds",
    "curves",
    "denominators",
    "equal_cost",
    "pair_grid",
    "petals",
    "points",
    "resampled_gaps",
    "staircase",
    "tangle",
]
