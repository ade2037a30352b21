"""Which class is positive, and which are negative."""

from itertools import permutations

import numpy as np

from rocteach.errors import InputError
from rocteach.labels import evident_positive
from rocteach.tables import conventions
from rocteach.tables.column import Column, names
from rocteach.tables.origin import choices, option, private
from rocteach.tables.roles import Roles
from rocteach.tables.roles.class_columns import ClassColumns, by_stem, siblings
from rocteach.tables.roles.missing import missing_option
from rocteach.tables.roles.scores import Output
from rocteach.wording import quote, suggest

# The class in a score's name, and whether that is certain.
type Named = dict[Column, tuple[str, bool]]


def binary_sides(roles: Roles, truth: Column, models: list[Output]) -> dict[str, int] | None:
    """1 under the positive class's key and 0 under each negative's. None reports every class."""
    options, classes = roles.options, truth.classes.keys
    plain = [model for model in models if isinstance(model, Column)]
    sets = [model for model in models if isinstance(model, ClassColumns)]
    named = {column: found for column in plain if (found := _named(roles, column, truth))}
    negatives = [_class(truth, value, "--negative") for value in options.negative]
    rest = [key for key in classes if key not in negatives]
    positive = rest[0] if len(rest) == 1 else None
    if options.positive is not None:
        positive = _class(truth, options.positive, "--positive")
    if negatives and positive not in rest:
        raise truth.error(f"holds {truth.classes.described()}. Name another with --positive.")
    for model in sets:
        _check_complete(
            roles, truth, model, [positive] if positive and negatives else list(classes)
        )
    if len(classes) > 2 and not negatives:
        for column in plain:  # a lone score named after the positive class sets it against the rest
            if named.get(column) != (positive, True):
                raise _too_many_labels(roles, truth, positive)
    if positive is None and not any(len(model.columns) > 2 for model in sets):
        positive = _evident(roles, truth, plain, named)
    if positive is None:
        return None
    for column, (key, certain) in named.items():
        as_named = column in roles["lower"] or (options.score and options.positive is not None)
        if certain and key != positive and not as_named:
            raise column.error(
                f"is named after a negative class. Add {option('--lower', column.name)} if its "
                f"lower scores mean positive, or else {option('--score', column.name)}."
            )
    return dict.fromkeys(negatives or classes, 0) | {positive: 1}


def _class(truth: Column, value: str, flag: str) -> str:
    if found := truth.classes.find(value):
        return truth.classes.keys[found[0]]
    close = private(suggest(value, truth.classes.names))
    raise truth.error(f"holds {truth.classes.described()}, and {flag} is none of them.{close}")


def _named(roles: Roles, score: Column, truth: Column) -> tuple[str, bool] | None:
    """The class in a lone score's name. It is certain only if the word can mean nothing else."""
    for stem, (key,) in by_stem([score], truth.classes.spelled).items():
        before, after = map(conventions.words, stem)
        nearest = (*before[-1:], *after[:1], "")[0]
        certain = nearest in conventions.words(truth.name)
        if len(key) == 1 or key.lstrip("-").isdecimal() or key in ("true", "false"):
            if siblings(stem, [score], roles.table.columns) or after:
                return None  # the digit or letter counts models
            certain |= conventions.has_probability_word(nearest)
            possible = conventions.has_probability_word(stem[0]) and not stem[0][-1].isalpha()
            return (key, certain) if certain or possible else None
        certain |= not nearest or nearest == "class" or conventions.has_possible_score_word(nearest)
        both = any(other in before + after for other in truth.classes.keys if other != key)
        return (key, certain and not both) if certain or score.is_probability else None
    return None


def _evident(roles: Roles, truth: Column, plain: list[Column], named: Named) -> str | None:
    """Of two classes, the one that the scores are named after, or else the usual one."""
    keys, spellings = truth.classes.keys, truth.classes.names
    places = (evident_positive(*keys), evident_positive(*spellings))  # in SPSS the two differ
    usual = {keys[place] for place in places if place is not None}
    certain = [column for column, (_, is_certain) in named.items() if is_certain]
    votes = {keys[keys.index(key) ^ (c in roles["lower"])] for c, (key, _) in named.items()}
    votes |= set() if certain and certain == plain else usual
    if len(votes) == 1 and (certain or usual):
        (key,) = votes
        why = (
            f"because {quote(certain[0].name)} is named after a class" if certain else "as is usual"
        )
        roles.notes.append(f"{quote(truth.classes.spelled[key])} is the positive class, {why}.")
        return key
    if not plain:
        roles.notes.append("Neither class is evidently positive, so both are reported.")
        return None
    lower = f" The scores may not point to the same class: give {names(named)} --lower if need be."
    raise truth.error(
        f"holds {truth.classes.described()}. Which is the positive class? Add "
        f"{choices('--positive', spellings, True)}.{lower if named and plain[1:] else ''}"
        f"{_other_truths(roles)}"
    )


def _other_truths(roles: Roles) -> str:
    others = [c.name for c in roles.free(roles.answers) if c.size_up_to(2) == 2]
    guessed = others and not roles.options.label
    return f" If another column is the truth, add {choices('--label', others)}." if guessed else ""


def _too_many_labels(roles: Roles, truth: Column, positive: str | None) -> InputError:
    """Point at the label that is least likely to be a class, and say how to do without it."""
    levels = truth.classes
    keys, spelled = levels.keys, levels.names
    ranked = sorted(range(len(keys)), key=lambda i: (not keys[i].isalnum(), -levels.sizes[i]))
    pairs = list(permutations(sorted(ranked, key=lambda i: keys[i] != positive)[:9], 2))
    usual = [(a, b) for a, b in pairs if evident_positive(keys[a], keys[b]) == 0]
    first, second = next((a, b) for a, b in usual + pairs if positive in (None, keys[a]))
    odd = [i for i in ranked if i not in (first, second)]
    advice = "name each negative with --negative and the positive with --positive"
    if len(odd) < 9:
        sides = [option("--negative", spelled[i], True) for i in (second, *odd)]
        advice = f"say which are which: {option('--positive', spelled[first], True)} "
        advice += " ".join(sides)
    if len(odd) < 4 and positive is None:
        codes = " ".join(missing_option(roles, spelled[i], [truth]) for i in odd)
        advice = f"add {codes} to leave such rows out, or {advice}"
    close = private(suggest(spelled[odd[-1]], [spelled[first], spelled[second]]))
    return truth.error_at(
        int(np.argmax(levels.codes == odd[-1])),
        f"one of {len(keys):,} labels: {levels.described()}.{close} One score separates two "
        f"classes. Correct any slip, give a column of scores for each class, {advice}."
        f"{_other_truths(roles)}",
    )


def _check_complete(roles: Roles, truth: Column, model: ClassColumns, wanted: list[str]) -> None:
    for key in (key for key in wanted if key not in model.columns):
        missing = missing_option(roles, truth.classes.spelled[key], [truth])
        raise truth.error_at(
            int(np.argmax(truth.classes.codes == truth.classes.keys.index(key))),
            f"a class with no column among {names(model.columns.values())}."
            f"{private(suggest(key, model.columns))} Correct the label, add its column, or add "
            f"{missing} to leave such rows out.",
        )
