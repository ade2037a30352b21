"""The chosen threshold: its rates, and the explorer."""

from rocteach.evaluation.results import Evaluation
from rocteach.views.blocks import Heading, Paragraph, Section
from rocteach.views.explorer import MOST_MODELS, Explored, Explorer, explorer_of
from rocteach.views.rate_tables import threshold_tables
from rocteach.views.sentences import said


def thresholds(evaluation: Evaluation) -> Section:
    """Each model at its threshold, or each of its labels at theirs."""
    if evaluation.multiclass:
        return Section()
    binary, reading = evaluation.data.kind == "binary", []
    points = [p for model in evaluation.models for one in model.at_thresholds for p in one.points]
    if any(point.tuning for point in points):
        reading.append(
            "The test rows had no part in that choice, so their rates are not flattered."
        )
    if any(point.out_of_sample for point in points):
        if reading:
            reading.append("The baseline has no tuning rows, so these cases chose its threshold.")
        reading.append(
            "The out-of-sample rates come from choosing the threshold again on nine tenths of the"
            " cases and trying it on the rest, so they are the ones to expect on new cases."
        )
    return Section(
        Heading("The threshold" if binary else "The thresholds"),
        said(evaluation, "calls"),
        Paragraph(" ".join(reading)) if reading else None,
        threshold_tables(evaluation),
        _explorer(evaluation) if binary else None,
    )


def _explorer(evaluation: Evaluation) -> Explorer:
    models = [
        Explored(model.curve, model.points[0].cut_off)
        for model in evaluation.featured
        if model.curve
    ]
    caption = "Other thresholds."
    if len(models) > MOST_MODELS:
        caption += f" The web page offers the {MOST_MODELS} leading models."
    return explorer_of(models, caption, "Back to the report's threshold")
