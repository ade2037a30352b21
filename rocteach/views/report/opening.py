"""The first page: all that a reader needs who will read no other."""

from itertools import accumulate

from rocteach.evaluation.results import Evaluation, Finding
from rocteach.evaluation.verdict import phrases as say
from rocteach.evaluation.verdict.gates import requirement
from rocteach.evaluation.verdict.headline import headline
from rocteach.views.area_tables import class_table, scorecard
from rocteach.views.blocks import Heading, Paragraph, Section, Title, side_by_side
from rocteach.views.report.curves import roc_figure
from rocteach.views.sentences import overview
from rocteach.wording import shorten

_ROOM = 650  # letters of findings beside the figure; the rest follow the scorecard
_ABOUT_FITS = ("miscalibrated", "binormal-degenerate", "binormal-misfit")  # these leave Az alone

_LEADS = {
    "auc-required": "Requirement not met.",
    "below-chance": "Below chance.",
    "binormal-degenerate": "No smooth curve.",
    "binormal-misfit": "Poor fit.",
    "class-absent": "Undefined.",
    "constant-score": "Constant score.",
    "curves-cross": "The curves cross.",
    "few-cases": "Few cases.",
    "group-differs": "Az differs.",
    "hard-predictions": "Hard predictions.",
    "miscalibrated": "Poor calibration.",
    "not-tuned": "Not tuned.",
    "perfect-separation": "Too good to be true?",
    "rates-differ": "Rates differ.",
    "rows-dropped": "Rows left out.",
    "score-converted": "Score converted.",
    "shared-clusters": "Shared cases.",
    "target-missed": "Target missed.",
    "threshold-outside": "Threshold out of range.",
    "threshold-unstable": "Unstable threshold.",
}


def answer(evaluation: Evaluation, title: str | None = None) -> Section:
    """The title, the verdict, the ROC figure, the scorecard and the findings."""
    name, line = shorten(evaluation.data.name, 120), overview(evaluation)
    if model := evaluation.options.only:
        title = f"{title}: {model}" if title else f"ROC analysis of {model}"
    best, first = evaluation.ranked[0], _decisive(evaluation)
    rest = [finding for finding in evaluation.findings if finding not in first]
    left_out = [finding.text for finding in rest if finding.code == "rows-dropped"]
    further = [finding for finding in rest if finding.code != "rows-dropped"]
    required = evaluation.area_gates
    met = required and all(gate.passed for gate in required)
    text = Section(
        Heading("The answer"),
        _verdict(" ".join(headline(evaluation))),
        Paragraph(requirement(evaluation, required), "Requirement met.") if met else None,
        map(_warning, first),
        scorecard(evaluation) if best.classes else None,  # it has no thresholds, so it fits
    )
    rows = " ".join([*evaluation.data.row_notes, *left_out])
    return Section(
        Title(title, f"{name} · {line}") if title else Title(f"ROC analysis of {name}", line),
        side_by_side(text, roc_figure(evaluation, best)),
        class_table(evaluation, best) if best.classes else scorecard(evaluation),
        Paragraph(rows, "Which rows count.", "warning" if left_out else "aside") if rows else None,
        [Heading("Further findings", 3), *map(_warning, further)] if further else None,
    )


def _verdict(text: str) -> Paragraph:
    """The verdict, with any gate's outcome in bold."""
    lead = next((words for words in ("Passed:", "Not passed:") if text.startswith(words)), "")
    return Paragraph(text.removeprefix(lead).strip(), lead, "verdict")


def _decisive(evaluation: Evaluation) -> list[Finding]:
    """The findings that could change the verdict, as far as they fit beside the figure."""
    model = evaluation.candidates[0]
    about_model = {name for name, _ in say.scores(model, say.opens(evaluation, model))}

    def matters(finding: Finding) -> bool:
        if finding.code == "rows-dropped":
            return (model.dropped or 0) >= 0.01 * evaluation.data.rows
        if finding.code == "threshold-unstable":
            return not about_model.isdisjoint(finding.about)
        return finding.code not in _ABOUT_FITS

    # They come most important first, except that lost rows cast doubt on all the others.
    found = sorted(filter(matters, evaluation.findings), key=lambda f: f.code != "rows-dropped")
    lengths = accumulate(len(finding.text) for finding in found)
    return found[: max(sum(length <= _ROOM for length in lengths), 1)]


def _warning(finding: Finding) -> Paragraph:
    return Paragraph(finding.text, _LEADS.get(finding.code, ""), "warning")
