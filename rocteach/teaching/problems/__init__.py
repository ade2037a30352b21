"""Each lesson's exercises.

They live here and not in the notebooks, so that a student's notebook can check an answer without
holding it. Each draws numbers of its own, so no sentence of a lesson gives one away.
"""

from rocteach.teaching.problems import (
    area,
    chance,
    corners,
    costs,
    iris,
    matrix,
    reports,
    rivals,
    sweep,
)

__all__ = ["area", "chance", "corners", "costs", "iris", "matrix", "reports", "rivals", "sweep"]
