"""The data in parts: groups and periods."""

from collections.abc import Sequence
from statistics import mode

from rocteach.evaluation.results import Evaluation, Result, Slicing, lowest_first
from rocteach.evaluation.rules import ALL_RATE_NAMES
from rocteach.evaluation.verdict import phrases as say
from rocteach.tables.cases import MISSING_LEVEL
from rocteach.views import listings
from rocteach.views.blocks import Heading, Paragraph, Picture, Section
from rocteach.views.cells import LONGEST_NAME, estimate_of
from rocteach.views.figures import picture
from rocteach.views.report.intervals import Series, forest, trend
from rocteach.views.sentences import said, undetailed
from rocteach.views.slice_tables import slice_tables
from rocteach.wording import quote, shorten

_MOST_PERIODS = 400  # more than a chart can show
_MOST_SHARED = 14  # with more groups, a figure has room for only one model's


def groups(evaluation: Evaluation) -> Section:
    """For each column of groups or of dates: the areas, and the rates at the shared threshold."""
    columns = range(len(evaluation.featured[0].slicings))
    return Section((_of_column(evaluation, k) for k in columns), said(evaluation, "slices"))


def _of_column(evaluation: Evaluation, column: int) -> Section:
    models = evaluation.featured[: listings.MOST_DETAILED]
    best, slicing = models[0], models[0].slicings[column]
    over_time, name = slicing.noun == "period", shorten(slicing.column, LONGEST_NAME)
    return Section(
        Heading(f"Over time, by {name}" if over_time else f"By {name}"),
        Paragraph(_reading(evaluation, best, slicing)),
        (_trends if over_time else _forests)(evaluation, models, column),
        (slice_tables(evaluation, m, m.slicings[column], brief=m is not best) for m in models),
        undetailed(evaluation),
    )


def _reading(evaluation: Evaluation, best: Result, slicing: Slicing) -> str:
    noun, defined = slicing.noun, lowest_first(slicing.parts)
    text = "A model can be good overall and poor somewhere."
    if noun == "period":
        text = "A model can decay, and its scores can drift past a threshold while its Az holds."
    if len(defined) > 1:
        text += (
            f" For {say.name(best)}, Az runs from {say.area(defined[0].auc)} in"
            f" {quote(defined[0].name)} to {say.area(defined[-1].auc)} in"
            f" {quote(defined[-1].name)}."
        )
    measures = "Az, sensitivity or specificity" if best.at_thresholds else "Az"
    text += (
        f" Small {noun}s scatter by luck, so one is flagged only when the gap in its {measures} is"
        f" too large for that, allowing for all {len(best.slices):,} slices."
    )
    if evaluation.multiclass:
        return f"{text} Several classes have no threshold: add --positive to compare one's rates."
    return f"{text} Precision also moves with prevalence, so a gap in it is not flagged."


def _series(models: Sequence[Result], column: int, names: Sequence[str]) -> Series:
    """Each model's slices that have these names."""
    found = {m.name: {part.name: part for part in m.slicings[column].parts} for m in models}
    return {model: [parts[name] for name in names] for model, parts in found.items()}


def _reference(evaluation: Evaluation, result: Result, measure: str) -> float:
    """A measure's target, or else its value over all the cases."""
    target = evaluation.rule.target
    return target[1] if target and target[0] == measure else estimate_of(result, measure).value


def _forests(evaluation: Evaluation, models: Sequence[Result], column: int) -> Picture:
    best, target = models[0], evaluation.rule.target
    shown = listings.parts("Group", best.slicings[column].parts)
    drawn = models if len(shown.results) <= _MOST_SHARED else [best]
    series, measures = _series(drawn, column, [group.name for group in shown.results]), ["auc"]
    caption = f"Each group's area with its {say.level(evaluation)} interval."
    if best.operating_point:
        # The rate to watch is the one with a target, or else the one that differs most often.
        gaps = [gap.rate for group in shown.results for gap in group.rate_gaps]
        measures.append(target[0] if target else mode(gaps or ["tpr"]))
        caption += f" Then the {ALL_RATE_NAMES[measures[1]]} at the shared threshold."
    caption += f" A dotted line is the overall value for {say.name(best)}"
    caption += " or its target." if target else "."
    caption += shown.note + listings.models(evaluation, len(drawn)).note
    panels = (forest(series, one, _reference(evaluation, best, one)) for one in measures)
    return picture(f"groups-{column + 1}" if column else "groups", caption, *panels)


def _trends(evaluation: Evaluation, models: Sequence[Result], column: int) -> Picture | None:
    best = models[0]
    periods = [part.name for part in best.periods if part.name != MISSING_LEVEL][-_MOST_PERIODS:]
    if len(periods) < 2:
        return None
    series = _series(models, column, periods)
    panels = [trend(evaluation, periods, series, "auc", best.auc.value)]
    caption = "Az in each period"
    if scores := best.at_thresholds[: listings.MOST_LINES]:
        caption += ", and the rates at the shared threshold"
        if best.classes:
            by_name = [{one.name: one for one in part.classes} for part in series[best.name]]
            series = {label.name: [found[label.name] for found in by_name] for label in scores}
            caption += f" of {'each label' if scores == best.at_thresholds else 'the first labels'}"
        for rate in ALL_RATE_NAMES:
            reference = _reference(evaluation, scores[0], rate)
            panels.append(trend(evaluation, periods, series, rate, reference))
    caption += (
        f". The first line is shaded with its {say.level(evaluation)} intervals, and a dotted line"
        " is its overall value or its target. A ring marks a finding."
    )
    if len(periods) == _MOST_PERIODS:
        caption += f" Only the latest {_MOST_PERIODS} periods are drawn."
    return picture("periods", caption + listings.models(evaluation, len(models)).note, *panels)
