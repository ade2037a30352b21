"""An evaluation as parts of a journal article, in a journal's words."""

from matplotlib.axes import Axes

from rocteach.evaluation.results import Evaluation
from rocteach.evaluation.verdict import phrases as say
from rocteach.views.blocks import Bullets, Heading, Paragraph, Picture, Section, Title
from rocteach.views.figures import GUIDE, panel, picture
from rocteach.views.paper import prose
from rocteach.views.paper.accuracy import accuracy_table, markers
from rocteach.views.paper.flow import flow
from rocteach.views.report.plots import about_marks, draw_results
from rocteach.views.roc_plots import unit_square
from rocteach.views.sentences import references
from rocteach.wording import shorten

_MOST_CURVES = 6


def paper(evaluation: Evaluation, title: str | None = None) -> Section:
    """Methods, results, the flow of cases, a figure and a table, with the references."""
    notes = list(prose.to_check(evaluation))
    return Section(
        Title(title or f"Diagnostic accuracy in {shorten(evaluation.data.name, 80)}"),
        [Heading("To check, and then delete"), Bullets(notes)] if notes else None,
        Heading("Methods"),
        map(Paragraph, prose.methods(evaluation)),
        Heading("Results"),
        map(Paragraph, prose.results(evaluation)),
        Heading("Flow of cases"),
        Bullets(list(flow(evaluation))),
        _figure(evaluation),
        Heading("References"),
        map(Paragraph, references(evaluation)),
        accuracy_table(evaluation),
    )


def _figure(evaluation: Evaluation) -> Picture:
    every = [marker for marker in markers(evaluation) if marker.curve]
    kept = sorted(range(len(every)), key=lambda i: -every[i].auc.value)[:_MOST_CURVES]
    drawn, level = [every[i] for i in sorted(kept)], say.level(evaluation)

    def draw(ax: Axes) -> None:
        unit_square(ax, "1 − specificity", "Sensitivity")
        ax.plot([0, 1], [0, 1], **GUIDE)
        draw_results(ax, drawn, [f"AUC {prose.area(evaluation, one.auc)}" for one in drawn])

    caption = f"Receiver operating characteristic curves, with each area (AUC) and its {level} CI."
    caption += prose.in_journal_words(evaluation, about_marks(drawn))
    if len(drawn) < len(every):
        caption += f" Only the {len(drawn)} with the highest AUC are drawn."
    alt = "; ".join(f"{shorten(one.name)}: AUC {say.area(one.auc)}" for one in drawn)
    return picture("roc", caption, panel(draw, 5.2, 4.1, left=1.0, right=0.7), alt=alt)
