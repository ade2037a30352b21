"""Which column is the truth.

The candidates are the columns with two values, those whose values match the columns of scores,
and those with a conventional name and few values. The first of these to find any decides:

1. The scores are named after it. Several such columns are multilabel.
2. Its name is plainly the truth's (`y_true`), or else usually so (`label`).
3. It is a set of one-hot columns, or its values match the columns of scores.
4. It is the only one.
"""

from itertools import combinations

import numpy as np

from rocteach.errors import InputError
from rocteach.labels import canonical, evident_positive
from rocteach.options import NONE
from rocteach.tables import conventions
from rocteach.tables.column import Column, names
from rocteach.tables.origin import choices
from rocteach.tables.roles import Roles
from rocteach.tables.roles.class_columns import has_class_columns
from rocteach.tables.roles.indicators import Indicators, Truth, indicator_sets
from rocteach.tables.roles.parts import suggests_split
from rocteach.tables.roles.predicted import follows_from, is_prediction, may_be_calls, tool_layout
from rocteach.wording import quote


def find_truth(roles: Roles) -> Truth:
    scores = roles.scores or roles.free(roles.table)
    scores = [c for c in scores if c.is_fractional or conventions.is_score(c.block)]
    free = roles.free(roles.answers)
    if wanted := [name for name in roles.options.label if name != NONE]:
        return _given(roles, wanted, scores)

    layout = tool_layout(roles.table)
    predicted = list(layout.values())
    few = [c for c in free if not c.block and _may_hold_classes(c)]
    few = [c for c in few if c not in predicted or c.name != "Label"]  # as PyCaret 2 names it
    named = [c for c in few if conventions.is_plainly_truth(c.name)]
    named = named or [c for c in few if conventions.is_usually_truth(c.name)]
    rest = [c for c in few if not conventions.is_truth(c.name) and not _has_other_role(c, free)]
    two = [column for column in rest if column.size_up_to(2) == 2]
    for column in (c for c in named[:1] if not conventions.is_plainly_truth(c.name)):
        others = [c for c in rest if c in two or c.size_up_to(50) == column.size_up_to(50) > 0]
        if may_be_calls(column, scores, layout, [c for c in others if not _is_copy(c, column)]):
            raise _which(others + named, f"{quote(column.name)} may be a predicted class")

    # Rule 1. Beside a conventional name, it takes all of the outputs to point elsewhere.
    outputs = {c for c in scores if conventions.has_possible_score_word(c.name)}
    sets = indicator_sets(free, scores)
    for one in (one for one in sets if one.scores):
        allowed = NONE not in roles.options.label and (not named or outputs <= one.scores)
        if allowed and not (named and one.one_hot()):
            return _several(roles, one)
    every = all if named else any
    if found := [c for c in two if outputs and every(_is_named_after(s, c) for s in outputs)]:
        return _one(roles, found, "because the scores are named after it")

    if named:  # rule 2
        return _one(roles, named, "from its name")

    for one in sets:  # rule 3
        array = any(column.block for column in one.columns.values())
        if (array or conventions.is_truth(one.name)) and one.one_hot():
            return _several(roles, one)
    sized = [column for column in rest if column.size_up_to(len(scores) + 1) > 1]
    alike = {column.classes.keys: column for column in sized}
    matching = {keys for keys, column in alike.items() if has_class_columns(column, scores)}
    if found := [column for column in sized if column.classes.keys in matching]:
        return _one(roles, found, "because its values match the columns of scores")

    # Rule 4. A truth with a slip or an unknown in it must not leave a covariate as the only one.
    rivals = [c for c in rest if _nearly_two_valued(c)]
    rivals += [c for c in free if conventions.is_usually_truth(c.name) and c not in predicted]
    numeric = [c for c in roles.free(roles.table) if c.is_numeric and not c.counts_rows]
    numeric = [c for c in roles.scores + numeric if c not in two]
    is_the_score = len(rivals) == 1 and rivals == numeric  # nothing else could be
    if two and rivals and not is_the_score:
        raise _which(two + rivals, "no name settles it")
    if found := two or [c for c in rivals if c in few] or [c for c in sized if rest == [c]]:
        return _one(roles, found, "as the only column that could be")
    raise _no_truth(roles, [c for c in few if c.size_up_to(50) > 1])


def _given(roles: Roles, wanted: list[str], scores: list[Column]) -> Truth:
    table = roles.answers
    if len(wanted) == 1 and not table.matching(wanted[0]):
        for one in indicator_sets(roles.free(table), scores):
            if canonical(one.name) == canonical(wanted[0]):  # their stem
                return _several(roles, one)
    given = [column for name in wanted for column in table.find(name, "--label")]
    if given[0].is_fractional and not given[0].has_at_most(len(given[0].cells) // 2 + 3):
        raise given[0].error("holds scores, not labels: most differ. Are the two swapped?")
    if len(given) == 1:
        for one in indicator_sets(roles.free(table), scores) if not roles["score"] else ():
            roles.give("unused", one.scores_beside(given[0]).difference(roles.taken))
        return _one(roles, given, "")
    whole = (one for one in indicator_sets(given, scores) if len(one.columns) == len(given))
    labels = next(whole, Indicators("labels", {column.name: column for column in given}))
    return _several(roles, labels, may_be_one_hot=len(wanted) == 1)


def _may_hold_classes(column: Column) -> bool:
    """Fractions are scores, unless they are a few slips among whole numbers."""
    if column.is_fractional:
        return _nearly_two_valued(column) and "." not in column.classes.keys[0]
    return column.has_at_most(3) or column.repeats


def _has_other_role(column: Column, beside: list[Column]) -> bool:
    """Only these few remove a candidate, since removing one may leave another as the only one."""
    name = column.name
    if conventions.is_fold(name) or conventions.is_sex(name) or is_prediction(column, beside):
        return True
    sexes = column.size_up_to(2) and column.classes.keys in (("f", "m"), ("female", "male"))
    return sexes or conventions.words(name)[-1:] == ("id",) or suggests_split(column)


def _nearly_two_valued(column: Column) -> bool:
    """Yes and no with a third value, or any two values with a few slips."""
    if column.size_up_to(50) < 3:
        return False
    keys, (*rare, second, _) = column.classes.keys, sorted(column.classes.sizes)
    if len(keys) == 3 and any(evident_positive(*two) is not None for two in combinations(keys, 2)):
        return True
    return sum(rare) <= max(1, 0.02 * len(column.cells)) and sum(rare) < second


def _is_named_after(score: Column, column: Column) -> bool:
    """As `P (churn=yes)` is after `churn`. But `rf` beside `rf_prob` is that model's call."""
    own = set(conventions.words(column.name)) - {"true", "actual", "is", "has"}
    words = set(conventions.words(score.name))
    rest = words - own - set(conventions.words(" ".join(column.classes.names)))
    named = own and own <= words and rest and all(map(conventions.has_possible_score_word, rest))
    return bool(named) and not follows_from(column, score)


def _several(roles: Roles, found: Indicators, may_be_one_hot: bool = True) -> Truth:
    column = found.one_hot() if may_be_one_hot else None
    kind = "the one-hot truth" if column else "labels, of which a case may have several"
    roles.give("label", found.columns.values(), f"Took {names(found.columns.values())} as {kind}.")
    return column or found


def _one(roles: Roles, found: list[Column], why: str) -> Column:
    """The one candidate. Copies count once, unless they disagree on which cases are positive."""
    first = found[0]
    first.check_levels("classes", f"Is {quote(first.name)} the truth? Name it with --label.")
    if len(found) > 1:
        places = {c: evident_positive(*c.classes.keys) for c in found if c.size_up_to(2) == 2}
        evident = {c: c.classes.codes == at for c, at in places.items() if at is not None}
        alike = len({positives.tobytes() for positives in evident.values()}) <= 1
        if not alike or not all(_is_copy(column, first) for column in found[1:]):
            raise _which(found, "they disagree")
        first = max(found, key=lambda column: (column in evident, not column.is_numeric))
    roles.give("label", [first], why and f"Took {quote(first.name)} as the truth, {why}.")
    return first


def _is_copy(column: Column, truth: Column) -> bool:
    """Whether a column sorts the rows exactly as the truth does, under any names."""
    size = len(truth.classes.keys)
    if column.size_up_to(size) != size:
        return False
    ours, theirs = truth.classes.codes, column.classes.codes
    both = (ours >= 0) & (theirs >= 0)
    partner = np.full(size, -1)
    partner[ours[both]] = theirs[both]
    return len(set(partner)) == size and np.array_equal(partner[ours[both]], theirs[both])


def _which(found: list[Column], reason: str) -> InputError:
    advice = choices("--label", (column.name for column in found))
    text = f"{names(found, 'or')} could be the truth, and {reason}. Add {advice}."
    if len(found) == 1:
        text = f"{reason}. Add --truth FILE with the true classes, or {advice} if it holds them."
    return found[0].origin.error(text)


def _no_truth(roles: Roles, possible: list[Column]) -> InputError:
    columns, origin = roles.answers.columns, roles.answers.origin
    if conventions.is_curve(column.name for column in columns):
        return origin.error("this is already a ROC curve. Give each case's label and score.")
    advice = "If each class has a file or a column of its own, put them in one table with"
    if possible:
        labels = choices("--label", (column.name for column in possible))
        advice = f"Add {labels} if that holds each case's class. Otherwise it needs"
    second = (
        ", or add --truth FILE if another file has them" if roles.answers is roles.table else ""
    )
    return origin.error(
        f"no column is evidently the truth. The columns are {names(columns)}. "
        f"{advice} a column of labels{second}."
    )
