"""The comparison of models."""

from rocteach.evaluation.results import Evaluation
from rocteach.evaluation.verdict import phrases as say
from rocteach.views import listings
from rocteach.views.blocks import Heading, Paragraph, Picture, Section
from rocteach.views.figures import picture
from rocteach.views.pair_tables import gates_table, paired_tests
from rocteach.views.report.intervals import forest
from rocteach.views.sentences import said
from rocteach.wording import plural


def comparison(evaluation: Evaluation) -> Section:
    """The paired tests."""
    if not evaluation.comparisons:
        return Section()
    return Section(
        Heading("Comparing the models"),
        said(evaluation, "comparison"),
        gates_table(evaluation),
        Paragraph(_reading(evaluation)),
        paired_tests(evaluation),
        _areas(evaluation) if len(evaluation.models) > listings.MOST_DETAILED else None,
    )


def _reading(evaluation: Evaluation) -> str:
    pairs, confidence = evaluation.comparisons, evaluation.options.confidence
    real, alpha = sum(pair.is_real(confidence) for pair in pairs), f"{1 - confidence:.10g}"
    text = "The models scored the same cases, so they are compared case by case."
    if not evaluation.contest.same_rows:
        text = "Each pair of models is compared case by case, on the cases that both scored."
    text += " That can show a real gap even where their own intervals overlap."
    if len(pairs) > 1:
        return (
            f"{text} Testing {plural(len(pairs), 'pair')} gives luck more chances, which Holm's p"
            f" allows for: {real or 'none'} of them {'are' if real > 1 else 'is'} below {alpha}."
        )
    if real:
        return f"{text} Here p is below {alpha}, so the gap is more than luck explains."
    return f"{text} Here p is not below {alpha}, so the gap could be luck."


def _areas(evaluation: Evaluation) -> Picture:
    shown = listings.models(evaluation, listings.MOST_ROWS)
    caption = f"Each model's area with its {say.level(evaluation)} interval.{shown.note}"
    return picture("models", caption, forest({"": shown.results}))
