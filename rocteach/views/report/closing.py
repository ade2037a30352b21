"""The methods, the provenance, and the files that go beside the page."""

import csv
import io
import math
import shlex

from rocteach import __version__
from rocteach.core.comparison import holm_degrees
from rocteach.evaluation import phrases as say
from rocteach.evaluation.results import Evaluation
from rocteach.evaluation.validation import FOLDS, repeats
from rocteach.options import flag
from rocteach.views.blocks import Attachment, Bullets, Heading, Paragraph, Section
from rocteach.wording import as_cell, given_percent, listing, quote, shorten

MOST_POINTS = 100_000

_SOURCES = {
    "DeLong et al. (1988)": "Biometrics 44, 837–845",
    "Hand and Till (2001)": "Machine Learning 45, 171–186",
    "Holm (1979)": "Scandinavian Journal of Statistics 6, 65–70",
    "McClish (1989)": "Medical Decision Making 9, 190–195",
    "Newcombe (2006)": "Statistics in Medicine 25, 559–573",
    "Obuchowski (1997)": "Biometrics 53, 567–578",
    "Simel et al. (1991)": "Journal of Clinical Epidemiology 44, 763–770",
    "Wilson (1927)": "Journal of the American Statistical Association 22, 209–212",
    "Youden (1950)": "Cancer 3, 32–35",
    "Zou and Donner (2008)": "Statistics in Medicine 27, 1693–1702",
}


def methods(evaluation: Evaluation) -> Section:
    """A methods paragraph to paste into a paper, then what was run on what."""
    data, given = evaluation.data, evaluation.given_options()
    options = [
        f"{flag(name)} {shlex.quote(str(value))}"
        for name, values in given.items()
        for value in (values if isinstance(values, list) else [values])
    ]
    provenance = [
        f"Data: {shorten(data.name, 120)}",
        *([f"SHA-256: {data.sha256}"] if data.sha256 else []),
        f"Options: {' '.join(options) or 'none'}",
        f"Made by rocteach {__version__}",
    ]
    sentences = [*_areas(evaluation), *_tests(evaluation), *_threshold(evaluation)]
    if any(model.dropped for model in evaluation.models):
        sentences.append("Cases missing a label or a score were left out for that model only.")
    sentences.append(f"Analyses used rocteach {__version__}.")
    text = " ".join(sentences)
    cited = [f"{work}, {place}" for work, place in _SOURCES.items() if work in text]
    return Section(
        Heading("Methods"),
        Paragraph(text),
        Paragraph("; ".join(cited) + ".", "References.", "aside"),
        Heading("Provenance"),
        Bullets(provenance),
    )


def _areas(evaluation: Evaluation) -> list[str]:
    options = evaluation.options
    text = [
        "Discrimination was measured by the area under the empirical ROC curve (Az, or AUC), "
        "with tied scores counted as one half."
    ]
    if evaluation.multiclass:
        text.append(
            "Each class was scored against the rest, and the areas were averaged with equal weight;"
            " the pairwise measure of Hand and Till (2001) was also computed."
        )
    if lower := [quote(m.name) for m in evaluation.models if m.curve and m.curve.lower]:
        text.append(f"Lower values of {listing(lower)} were taken to indicate the positive class.")
    text.append("Standard errors followed DeLong et al. (1988).")
    if options.weight:
        text.append("All estimates used the sampling weights, with Kish's effective sample sizes.")
    if options.cluster:
        text.append(
            "Each case's influence was summed within its cluster, after Obuchowski (1997), with a"
            " jackknife correction for unequal cluster sizes."
        )
    interval = f"The {say.level(evaluation)} confidence intervals for areas were "
    areas = [part.area for m in evaluation.models for part in (*m.classes, *m.groups, *m.folds)]
    areas += [model.area for model in evaluation.models]
    if options.interval == "delong":
        interval += "symmetric about the estimate and clipped to the range 0 to 1."
    elif any(area and area.fragile for area in areas):
        interval += (
            "computed on the logit scale. For small samples and areas near 0 or 1, they were"
            " widened to contain the score interval of Newcombe (2006)."
        )
    else:
        interval += "computed on the logit scale."
    text.append(interval)
    if options.max_fpr:
        text.append(
            f"Partial areas up to a false positive rate of {options.max_fpr:g} "
            "were standardised as in McClish (1989)."
        )
    return text


def _tests(evaluation: Evaluation) -> list[str]:
    text, pairs = [], len(evaluation.comparisons)
    if pairs:
        adjusted = (
            f", with p-values adjusted for {pairs} comparisons by the method of Holm (1979)"
            * (pairs > 1)
        )
        text.append(
            "Areas were compared by DeLong's two-sided paired test on the cases that both"
            f" had{adjusted}."
        )
        if math.isfinite(holm_degrees([model.area for model in evaluation.models])):
            text.append(
                "As one class was small, the adjustment was applied to p-values from Student's t."
            )
        if not evaluation.independent:
            text.append("The test used Student's t where weights were unequal or clusters shared.")
        if evaluation.options.interval == "default" and any(
            m.area.fragile for m in evaluation.models
        ):
            text.append(
                "Intervals for differences involving a widened area were widened as in Zou and"
                " Donner (2008)."
            )
    if evaluation.data.by:
        text.append(
            "Each group's area was compared by Welch's test with the size-weighted mean of the"
            " others on the logit scale, with a Bonferroni correction for the numbers of groups and"
            " models."
        )
    return text


def _threshold(evaluation: Evaluation) -> list[str]:
    options, curve = evaluation.options, evaluation.ranked[0].curve
    if curve is None:
        return []
    if options.threshold is not None:
        text = [f"The threshold was fixed at {options.threshold}."]
    else:
        aim = "maximise the index of Youden (1950)"
        if options.target:
            kind, least = options.target
            other = say.RATE_NAMES["tnr" if kind == "tpr" else "tpr"]
            aim = (
                f"maximise {other} with a {say.RATE_NAMES[kind]} of at least {given_percent(least)}"
            )
        elif options.cost_ratio:
            mix = (
                f"a prevalence of {given_percent(options.prevalence)}"
                if options.prevalence
                else "the sample's prevalence"
            )
            aim = (
                f"minimise cost at {mix}, a false negative costing {options.cost_ratio:g} times a"
                " false positive"
            )
        how = f" repeated {repeats(curve)} times" * (repeats(curve) > 1) + ", by cluster" * bool(
            options.cluster
        )
        text = [
            f"Thresholds were chosen to {aim}, so the rates at them are apparent; out-of-sample"
            f" rates came from stratified {FOLDS}-fold cross-validation{how} (seed {options.seed})."
        ]
    if evaluation.independent:
        text.append(
            "Rates have the intervals of Wilson (1927), and likelihood ratios the log intervals of"
            " Simel et al. (1991)."
        )
    else:
        text.append("Rates have the intervals of Wilson (1927) at their effective sample sizes.")
    if options.prevalence:
        text.append(
            f"Predictive values at a prevalence of {given_percent(options.prevalence)} followed"
            " from Bayes' rule."
        )
    return text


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
