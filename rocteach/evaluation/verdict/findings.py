"""What the reader should know besides the answer, in plain words, most important first."""

from collections.abc import Iterable, Iterator

from rocteach.evaluation.results import Evaluation, Finding
from rocteach.evaluation.rules import ALL_RATE_NAMES
from rocteach.evaluation.verdict import phrases as say
from rocteach.evaluation.verdict import scores
from rocteach.evaluation.verdict.gates import requirement
from rocteach.evaluation.verdict.slices import in_slices
from rocteach.wording import amount, decimal, given_percent, in_percent, listing, plural, quote

FEW_CASES = 30


def findings(evaluation: Evaluation) -> tuple[Finding, ...]:
    """Doubts about the numbers come first, then the leading model's troubles, then the others'."""
    leader, *others = evaluation.featured
    return (
        *_coded("auc-required", _requirement(evaluation)),
        *scores.doubts(evaluation),
        *(Finding(*note) for note in evaluation.data.notes),
        *_coded("target-missed", _missed_in_test(evaluation)),
        *in_slices(evaluation, leader),
        *_coded("few-cases", _few_cases(evaluation)),
        *_coded("curves-cross", _crossings(evaluation)),
        *(found for model in others for found in in_slices(evaluation, model)),
        *_coded("class-absent", _absent(evaluation)),
        *scores.fits(evaluation),
        *_coded("rows-dropped", _dropped(evaluation)),
    )


def _coded(code: str, texts: Iterable[str]) -> list[Finding]:
    return [Finding(code, text) for text in texts]


def _requirement(evaluation: Evaluation) -> Iterator[str]:
    if short := [gate for gate in evaluation.area_gates if not gate.passed]:
        yield requirement(evaluation, short)


def _missed_in_test(evaluation: Evaluation) -> Iterator[str]:
    named = scores.named(evaluation)
    for name, point in ((name, point) for name, result in named for point in result.points):
        if point.missed:
            rate, least = point.missed
            found = getattr(point, rate)
            yield (
                f"On the test rows, the threshold for {name} misses the target of"
                f" {given_percent(least)} {ALL_RATE_NAMES[rate]}: it gives"
                f" {found.text(write=in_percent, label='interval ')}."
            )


def _few_cases(evaluation: Evaluation) -> Iterator[str]:
    sizes: list[tuple[float, str]] = []
    for result in (part for model in evaluation.models for part in model.classes or (model,)):
        if result.curve:
            sizes.append((result.area.m, result.curve.classes[1]))
            if not evaluation.multiclass:  # there, "the rest" is made of the other classes
                sizes.append((result.area.n, result.curve.classes[0]))
    size, name = min(sizes)
    if size >= FEW_CASES:
        return
    unit = "cluster" if evaluation.data.cluster else "case"
    count = f"has only {plural(size, unit)}"
    if evaluation.data.weight:
        count = f"has an effective size of only {plural(round(size, 1), unit)}, given its weights"
    consequence = (
        f"An interval needs two {unit}s of each class, so none is given."
        if size < 2
        else "Trust the intervals, not the point values, and read any p-value with caution."
    )
    yield f"The class {quote(name)} {count}. {consequence}"


def _crossings(evaluation: Evaluation) -> Iterator[str]:
    for crossing in evaluation.contest.crossings:
        left, right = say.name(crossing.left), say.name(crossing.right)
        yield (
            f"The curves of {left} and {right} cross, near a false positive rate of"
            f" {decimal(crossing.fpr, 2)}. {left} is better when false alarms must be rarer than"
            f" that, and {right} beyond it, so the areas alone should not decide. --max-fpr gives"
            " the area of the part you would use."
        )


def _absent(evaluation: Evaluation) -> Iterator[str]:
    nouns = {f"{noun}s": (noun, f"{noun}s") for noun in ("group", "period", "fold")}
    for field, (one, many) in ({"classes": say.class_noun(evaluation)} | nouns).items():
        undefined: dict[str, dict[str, None]] = {}
        for part in (part for model in evaluation.models for part in getattr(model, field)):
            if not part.has_area:
                reason = "only one kind of case is there"
                if not part.cases:
                    reason = "no scored case belongs there"
                column = (
                    f" of {quote(part.by)}" if len(evaluation.options.by) > 1 and part.by else ""
                )
                undefined.setdefault(reason, {})[quote(part.name) + column] = None
        for reason, names in undefined.items():
            yield (
                f"Az is undefined for {many if len(names) > 1 else one} {listing(names)}:"
                f" {reason}. {'They are' if len(names) > 1 else 'It is'} left out of averages."
            )
    incomplete = {
        quote(part.name): None
        for model in evaluation.models
        for part in (*model.slices, *model.folds)
        if part.has_area and part.lacks_labels_of(model)
    }
    if incomplete:
        yield (
            f"In {listing(incomplete)}, some label has only one kind of case, so the mean Az there"
            " is over fewer labels and cannot be compared with the others."
        )


def _dropped(evaluation: Evaluation) -> Iterator[str]:
    losses = [f"{amount(m.dropped)} for {say.name(m)}" for m in evaluation.models if m.dropped]
    if losses:
        yield (
            f"Of {plural(evaluation.data.rows, 'row')}, some lack a score or a usable label and"
            f" were left out: {listing(losses)}. If they are not missing at random, the results may"
            " be biased."
        )
