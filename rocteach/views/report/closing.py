"""The data and its assumptions, the methods, the provenance, and the files beside the page."""

import csv
import io
import shlex
from collections.abc import Iterator

from rocteach import __version__
from rocteach.evaluation.results import Evaluation
from rocteach.evaluation.saving import public_options
from rocteach.evaluation.verdict import phrases as say
from rocteach.options import flag
from rocteach.views.blocks import Attachment, Bullets, Heading, Paragraph, Section
from rocteach.views.sentences import class_sizes, references
from rocteach.wording import as_cell, listing, percent, plural, quote, shorten

MOST_POINTS = 100_000


def data(evaluation: Evaluation) -> Section:
    """What the table holds, and what was assumed about it."""
    text, assumed = " ".join(_about_data(evaluation)), evaluation.data.assumptions
    if assumed:
        text += " Options such as --label and --positive override what was assumed:"
    return Section(Heading("The data"), Paragraph(text), Bullets(assumed))


def _about_data(evaluation: Evaluation) -> Iterator[str]:
    """Sentences on the rows, the truth, the scores and the sampling."""
    table, models = evaluation.data, evaluation.models
    if split := say.split(evaluation):
        yield split
    counted = f", which stand for {plural(table.labelled, 'case')}" if table.count else ""
    yield f"{'That part' if split else 'The table'} has {plural(table.rows, 'row')}{counted}."
    names = listing(quote(model.name) for model in models)
    if table.kind == "binary":
        positives = table.class_sizes[table.positive or ""]
        yield (
            f"A case is positive where {quote(table.label)} is {quote(table.positive)}, and"
            f" {percent(positives / table.labelled)} of the cases are positive."
        )
        lower = [quote(m.name) for m in models if m.curve and m.curve.lower]
        higher = [quote(m.name) for m in models if m.curve and not m.curve.lower]
        for direction, which in (("Higher", higher), ("Lower", lower)):
            if which:
                yield f"{direction} values of {listing(which)} point to the positive class."
    else:
        if table.kind == "multilabel":
            yield f"A case can have any number of labels: {class_sizes(evaluation)}."
            yield "Where a label is missing, the row is left out for that label only."
        else:
            yield f"The classes in {quote(table.label)} are {class_sizes(evaluation)}."
        whose = f" from each of {names}" if len(models) > 1 else ""
        yield f"Each {say.class_noun(evaluation)[0]} has a column of scores{whose}."
    if table.weight:
        yield (
            f"Every estimate is weighted by {quote(table.weight)}, so a, b, c and d are sums of"
            " weights."
        )
    if table.clusters:
        yield f"The rows fall into {plural(table.clusters, 'cluster')} by {quote(table.cluster)}."


def methods(evaluation: Evaluation) -> Section:
    """A methods paragraph to paste into a paper, then what was run on what."""
    data, given = evaluation.data, public_options(evaluation.options)
    options = [
        flag(name) if value is True else f"{flag(name)} {shlex.quote(str(value))}"
        for name, values in given.items()
        for value in (values if isinstance(values, list) else [values])
    ]
    provenance = [
        f"Data: {shorten(data.name, 120)}",
        *([f"SHA-256: {data.sha256}"] if data.sha256 else []),
        f"Made by rocteach {__version__}, with {' '.join(options) or 'no options'}",
    ]
    text = " ".join(method.text for method in evaluation.methods)
    return Section(
        Heading("Methods"),
        Paragraph(f"{text} Analyses used rocteach {__version__}."),
        Paragraph("; ".join(references(evaluation, titles=False)) + ".", "References.", "aside"),
        Heading("Provenance"),
        Bullets(provenance),
    )


def files(evaluation: Evaluation, points: bool = False) -> Section:
    """The results JSON and, if asked, every curve's points as CSV."""
    return Section(
        Attachment("results.json", evaluation.to_json()),
        Attachment("points.csv", _points(evaluation)) if points else None,
    )


def _points(evaluation: Evaluation) -> str:
    text = io.StringIO()
    table = csv.writer(text, lineterminator="\n")
    table.writerow(["model", "positive_class", "threshold", "fpr", "tpr"])
    for model in evaluation.models:
        for curve in model.curves:
            light, names = curve.thinned(MOST_POINTS), (model.name, curve.classes[1])
            # The first point calls nothing positive, which no threshold in the data does.
            points = zip(
                ["", *light.scores.tolist()], light.fpr.tolist(), light.tpr.tolist(), strict=True
            )
            table.writerows([*map(as_cell, names), *point] for point in points)
    return text.getvalue()
