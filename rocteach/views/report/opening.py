"""The answer, and the data that it rests on."""

from collections.abc import Sequence

from rocteach.evaluation.results import Evaluation, Finding
from rocteach.views.blocks import Bullets, Heading, Paragraph, Section, Title
from rocteach.views.summary import overview
from rocteach.wording import amount, listing, percent, plural, quote, shorten

_FIRST_FINDINGS = 5  # the rest follow the data, so that the answer stays on one screen

_LEADS = {
    "auc-required": "Requirement not met.",
    "below-chance": "Below chance.",
    "class-absent": "Undefined.",
    "constant-score": "Constant score.",
    "curves-cross": "The curves cross.",
    "few-cases": "Few cases.",
    "group-differs": "A group differs.",
    "hard-predictions": "Hard predictions.",
    "missing-code": "A code for missing?",
    "paired-by-row": "Paired by row.",
    "perfect-separation": "Too good to be true?",
    "repeated-identifier": "Rows may not be independent.",
    "rows-dropped": "Rows left out.",
    "score-converted": "Score converted.",
    "target-missed": "Target missed.",
    "threshold-outside": "Threshold out of range.",
    "training-rows": "Training rows included.",
}


def _warnings(findings: Sequence[Finding]) -> list[Paragraph]:
    return [Paragraph(found.text, _LEADS.get(found.code, ""), "warning") for found in findings]


def answer(evaluation: Evaluation, title: str | None = None) -> Section:
    """The title, the answer in sentences, and the most important findings."""
    name = shorten(evaluation.data.name, 80)
    return Section(
        Title(
            title or f"ROC analysis of {name}", f"{name} · " * bool(title) + overview(evaluation)
        ),
        Heading("The answer"),
        (Paragraph(text) for text in evaluation.answer),
        _warnings(evaluation.findings[:_FIRST_FINDINGS]),
    )


def data(evaluation: Evaluation) -> Section:
    """What the table holds and what was assumed about it, then any further findings."""
    table, options = evaluation.data, evaluation.options
    sizes, cases = table.class_sizes, sum(table.class_sizes.values())
    text = f"The table has {plural(table.rows, 'row')}"
    text += f", which stand for {plural(cases, 'case')}. " if options.count else ". "
    text += f"The truth is in {quote(table.label)}: "
    text += listing(
        f"{amount(n)} {quote(name)} ({percent(n / cases)})" for name, n in sizes.items()
    )
    names = listing(quote(model.name) for model in evaluation.models)
    if evaluation.multiclass:
        models = f" from each of {names}" if evaluation.comparisons else ""
        text += f". Each class has a column of scores{models}."
    else:
        text += f". The {'scores are' if evaluation.comparisons else 'score is'} {names}."
    if table.positive is not None:
        lower = [quote(m.name) for m in evaluation.models if m.curve and m.curve.lower]
        text += f" The positive class is {quote(table.positive)}, and a "
        if len(lower) == len(evaluation.models):
            text += "lower score points to it."
        else:
            text += "higher score points to it" + (
                f", except for {listing(lower)}." if lower else "."
            )
    if options.weight:
        text += (
            f" Every estimate is weighted by {quote(options.weight)}, so a, b, c and d are sums of"
            " weights."
        )
    if table.clusters:
        text += (
            f" The rows fall into {plural(table.clusters, 'cluster')} by {quote(options.cluster)}."
        )
    further = evaluation.findings[_FIRST_FINDINGS:]
    return Section(
        [Heading("Further findings"), *_warnings(further)] if further else None,
        Heading("The data"),
        Paragraph(text),
        (
            [
                Paragraph(
                    "The following was assumed. Options such as --label and --positive override it."
                ),
                Bullets(table.assumptions),
            ]
            if table.assumptions
            else None
        ),
    )
