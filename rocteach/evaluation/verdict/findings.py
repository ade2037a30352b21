"""What the reader should know besides the answer, in plain words, most important first."""

from collections.abc import Callable, Iterator

from rocteach.evaluation.results import Evaluation, Finding, Result
from rocteach.evaluation.rules import ALL_RATE_NAMES
from rocteach.evaluation.verdict import phrases as say
from rocteach.evaluation.verdict.fits import about_fits
from rocteach.evaluation.verdict.gates import requirement
from rocteach.evaluation.verdict.slices import in_slices
from rocteach.wording import amount, decimal, given_percent, in_percent, listing, plural, quote

FEW_CASES = 30


def findings(evaluation: Evaluation) -> tuple[Finding, ...]:
    """Doubts about the numbers come first, then the leading model's troubles, then the others'."""
    leader, *others = evaluation.featured
    models = [(say.opens(evaluation, model), model) for model in evaluation.ranked]
    scores = [score for name, model in models for score in say.scores(model, name)]
    texts = [
        *(("auc-required", text) for text in _requirement(evaluation)),
        *_merged("constant-score", _constant, scores),
        *_merged("below-chance", _below_chance, models),
        *_merged("perfect-separation", _perfect, scores),
        *_merged("hard-predictions", _hard, scores),
        *_merged("threshold-outside", _out_of_range, scores),
        *evaluation.data.notes,
        *(("target-missed", text) for text in _missed_in_test(scores)),
        *in_slices(evaluation, leader),
        *(("few-cases", text) for text in _few_cases(evaluation)),
        *(("curves-cross", text) for text in _crossings(evaluation)),
        *(found for model in others for found in in_slices(evaluation, model)),
        *(("class-absent", text) for text in _absent(evaluation)),
        *about_fits(evaluation, scores),
        *(("rows-dropped", text) for text in _dropped(evaluation)),
    ]
    return tuple(Finding(code, text) for code, text in texts)


def _requirement(evaluation: Evaluation) -> Iterator[str]:
    if short := [gate for gate in evaluation.unmet if gate.kind == "require-auc"]:
        yield requirement(evaluation, short)


def _merged(
    code: str, check: Callable[[Result], str], results: list[tuple[str, Result]]
) -> list[tuple[str, str]]:
    """One finding for all the named results of which a check says the same thing."""
    named: dict[str, list[str]] = {}
    for name, result in results:
        named.setdefault(check(result), []).append(name)
    return [(code, f"{listing(names)}: {text}") for text, names in named.items() if text]


def _constant(model: Result) -> str:
    if any(len(curve.scores) > 1 for curve in model.curves):
        return ""
    return "every case has the same score, so nothing is ranked and Az is 0.5 by definition."


def _perfect(model: Result) -> str:
    if 0 < model.auc.value < 1:
        return ""
    return (
        "the classes are separated perfectly. That is rare on new cases, so check for a leak: "
        "a score made from the label, or measured on the cases it was trained on."
    )


def _below_chance(model: Result) -> str:
    reversed_classes = [quote(part.name) for part in model.classes if part.auc.high < 0.5]
    if reversed_classes or (model.classes and model.auc.value < 0.5):
        which = f"for {listing(reversed_classes)}" if reversed_classes else "on average"
        return f"Az is below 0.5 {which}. Check that each score column belongs to its class."
    if model.auc.value >= 0.5:
        return ""
    if not model.auc.high < 0.5:
        return "Az is below the 0.5 of guessing, though that may be noise. No score was flipped."
    lower = bool(model.curve and model.curve.lower)
    return (
        f"Az is {say.area(model.auc)}, below the 0.5 of guessing, so the score points the wrong"
        f" way. It was not flipped. If a {'higher' if lower else 'lower'} score means positive,"
        f" {'remove' if lower else 'add'} --lower for it and Az becomes"
        f" {decimal(1 - model.auc.value)}. Otherwise check the positive class."
    )


def _hard(model: Result) -> str:
    if max(len(curve.scores) for curve in model.curves) != 2:
        return ""
    return (
        "the score takes only two values, as hard predictions do. The curve then has one point, and"
        " Az is just the balanced accuracy there. Use probabilities or raw scores if you have them."
    )


def _out_of_range(model: Result) -> str:
    point, curve = model.operating_point, model.curve
    if not (point and curve) or 0 < model.point < len(curve.scores):
        return ""
    calls = f"calls {'every' if model.point else 'no'} case positive"
    if point.rule == "fixed":
        return f"the fixed threshold {calls}. Check that it is in the score's own units."
    if point.tuning and point.tuning.tp and point.tuning.tn:
        return f"the tuned threshold {calls}. Check that both sets of scores are on one scale."
    return ""


def _missed_in_test(scores: list[tuple[str, Result]]) -> Iterator[str]:
    for name, point in ((name, point) for name, result in scores for point in result.points):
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
