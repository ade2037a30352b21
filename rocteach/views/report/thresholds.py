"""The chosen threshold: its rates, and the explorer."""

from rocteach.evaluation.results import Evaluation
from rocteach.evaluation.verdict import phrases as say
from rocteach.views import rate_tables
from rocteach.views.blocks import Heading, Paragraph, Section
from rocteach.views.explorer import MOST_MODELS, Explored, Explorer, explorer_of
from rocteach.views.report.plots import MOST_DETAILED, said


def thresholds(evaluation: Evaluation) -> Section:
    """Each model at its threshold, or each of its labels at theirs."""
    if evaluation.multiclass:
        return Section()
    best, models = evaluation.featured[0], evaluation.featured[:MOST_DETAILED]
    points = [p for model in evaluation.models for one in model.at_thresholds for p in one.points]
    reading = ""
    caption = f"Rates at the threshold, with {say.level(evaluation)} intervals."
    if any(point.tuning for point in points):
        reading += " The test rows had no part in that choice, so their rates are not flattered."
    if any(point.out_of_sample for point in points):
        if reading:
            reading += " The baseline has no tuning rows, so these cases chose its threshold."
        reading += (
            " The out-of-sample rates come from choosing the threshold again on nine tenths of the"
            " cases and trying it on the rest, so they are the ones to expect on new cases."
        )
        caption = f"Apparent rates with {say.level(evaluation)} intervals, and out-of-sample rates."
    if any(point.at_target for point in points):
        caption += " Each interval is for that one cut-off, not for the rate at the target."
    words = [*said(evaluation, "calls"), Paragraph(reading.strip()) if reading else None]
    if best.curve is None:
        return Section(
            Heading("The thresholds"),
            words,
            *(rate_tables.label_thresholds(evaluation, model, caption) for model in models),
        )
    return Section(
        Heading("The threshold"),
        words,
        rate_tables.threshold_tables(evaluation, evaluation.ranked, caption),
        _explorer(evaluation),
    )


def _explorer(evaluation: Evaluation) -> Explorer:
    models = [
        Explored(model.curve, model.name, model.point, model.points[0].cut_off.digits)
        for model in evaluation.featured
        if model.curve
    ]
    caption = "Other thresholds."
    if len(models) > MOST_MODELS:
        caption += f" The web page offers the {MOST_MODELS} leading models."
    return explorer_of(models, caption, "Back to the report's threshold")
