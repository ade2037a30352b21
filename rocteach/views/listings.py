"""Which results a table or a figure shows, and what its caption says of those left out."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from rocteach.evaluation.results import Evaluation, Result, lowest_first
from rocteach.evaluation.verdict import phrases as say
from rocteach.views.blocks import Table
from rocteach.views.cells import Cells, tabulate

MOST_ROWS = 40  # of a table; the JSON has them all
MOST_LINES = 5  # more than this cannot be told apart in a figure
MOST_DETAILED = 3  # models that get tables and figures of their own


@dataclass(frozen=True)
class Listing:
    """Models, classes, labels, slices or folds, in the order to show them."""

    heading: str  # what each one is
    results: Sequence[Result]
    kept: str = ""  # which these are, if there are more, as in "the 5 leading models"
    whose: str = ""  # a sentence that names their model, if there are several

    @property
    def note(self) -> str:
        """The sentences that end a caption."""
        return self.whose + (f" Only {self.kept} are shown." if self.kept else "")

    @property
    def smallest(self) -> Result:
        """The one with the fewest cases in a class, which sets the digits of all their rates."""
        return min(self.results, key=lambda result: result.area.smaller)

    def table(self, cells: Callable[[Result], Cells], caption: str) -> Table:
        """A row for each result that has any cells."""
        rows = ((result.name, cells(result)) for result in self.results)
        return tabulate(self.heading, rows, caption + self.note)


def models(evaluation: Evaluation, most: int | None = None) -> Listing:
    """The models in the order of their ranking."""
    shown = evaluation.ranked[:most]
    kept = "the leading model's results" if most == 1 else f"the {most} leading models"
    return Listing("Model", shown, kept if len(shown) < len(evaluation.models) else "")


def parts(heading: str, results: Sequence[Result], in_time: bool = False) -> Listing:
    """All the parts or, if they are too many, the flagged and then the lowest or the latest."""
    if len(results) <= MOST_ROWS:
        return Listing(heading, results)
    if in_time:
        places = sorted(range(len(results)), key=lambda i: (not results[i].flagged, -i))
        shown = [results[i] for i in sorted(places[:MOST_ROWS])]
    else:
        shown = sorted(results, key=lambda r: (not r.flagged, not r.has_area, r.auc.value))
    which = "latest" if in_time else "lowest"
    kept = f"{MOST_ROWS} of the {len(results):,}, the flagged and the {which},"
    return Listing(heading, shown[:MOST_ROWS], kept)


def classes(evaluation: Evaluation, model: Result) -> Listing:
    """One model's classes or labels."""
    listed = parts(say.class_noun(evaluation)[0].capitalize(), model.classes)
    whose = f" These are for {say.name(model)}." if evaluation.comparisons else ""
    return replace(listed, whose=whose)


def scores(evaluation: Evaluation) -> list[Listing]:
    """Whatever is judged as one score: the models, or each leading model's classes or labels."""
    if evaluation.data.kind == "binary":
        return [models(evaluation)]
    return [classes(evaluation, model) for model in evaluation.featured[:MOST_DETAILED]]


def curves(evaluation: Evaluation, model: Result, most: int = MOST_LINES) -> Listing:
    """What one figure draws: the leading models, or this model's hardest classes or labels."""
    if not model.classes:
        return models(evaluation, most)
    listed, drawn = classes(evaluation, model), [part for part in model.classes if part.curve]
    if len(drawn) <= most:
        return replace(listed, results=drawn, kept="")
    kept = f"the {most} {say.class_noun(evaluation)[1]} with the lowest areas"
    return replace(listed, results=lowest_first(drawn)[:most], kept=kept)
