"""The sections of a report. Each takes an evaluation, and is empty where it does not apply."""

from rocteach.views.report.appendix import equations
from rocteach.views.report.beyond import beyond_ranking
from rocteach.views.report.closing import data, files, methods
from rocteach.views.report.contest import comparison
from rocteach.views.report.cross_validation import folds
from rocteach.views.report.curves import classes, curves
from rocteach.views.report.opening import answer
from rocteach.views.report.slices import groups
from rocteach.views.report.thresholds import thresholds

__all__ = [
    "answer",
    "beyond_ranking",
    "classes",
    "comparison",
    "curves",
    "data",
    "equations",
    "files",
    "folds",
    "groups",
    "methods",
    "thresholds",
]
