"""Which columns are scores: those that the options name, or else the first of these that exist.

1. A column for each class, and the models' outputs with the probabilities beside them.
2. Every numeric column as a marker, and any predicted classes.
"""

from rocteach.labels import canonical
from rocteach.tables import conventions
from rocteach.tables.column import Column, names
from rocteach.tables.origin import choices
from rocteach.tables.roles import Roles
from rocteach.tables.roles.class_columns import ClassColumns, Classes, class_columns, sum_to_one
from rocteach.tables.roles.indicators import Truth
from rocteach.tables.roles.predicted import is_prediction

# What one model gives: a lone score, or a column for each class.
type Output = Column | ClassColumns

_CROWD = 5  # more probabilities than this, beside a bare "score", are a model's inputs


def find_scores(roles: Roles, truth: Truth) -> list[Output]:
    """The models, in the order of the options or else the table's."""
    given, table, classes = bool(roles["score"]), roles.table, _classes(roles, truth)
    label = truth if isinstance(truth, Column) else None  # multilabel has no one column
    # These are scores whatever else is.
    named = roles["lower"] + [
        c for c in table.matching(roles.options.baseline or "") if c.is_numeric
    ]
    counted = any(conventions.is_count(column.name) for column in table.columns)
    free = [column for column in roles.free(table) if not _is_bookkeeping(column, counted)]
    order = list(dict.fromkeys(roles["score"] + named))
    place = {column: i for i, column in enumerate(table.columns)}
    order = order if given else sorted({*free, *named}, key=place.__getitem__)
    predicted = [c for c in free if is_prediction(c, roles.columns) and _holds_classes(c, classes)]
    sets = class_columns([c for c in order if c.is_numeric], classes, label, given)
    taken = {column for model in sets for column in model.columns.values()}
    rest = [c for c in free if not (c.block or c in taken or c in predicted)]
    if given or label is None or any(len(model.columns) > 2 for model in sets):
        chosen = order if given else []
    elif not (chosen := _outputs(rest, alone=not sets)) and not sets:
        chosen = [c for c in rest if (c.is_numeric or _has_unit(c)) and not c.has_at_most(2)]
        chosen += predicted
        chosen = chosen or [c for c in rest if c.is_numeric and len(rest + named) == 1]
    wanted = {*chosen, *named} - taken
    plain = [column for column in order if column in wanted]
    if not (plain or sets):
        numeric = choices("--score", (column.name for column in free if column.is_numeric))
        raise table.origin.error(
            f"no column is evidently a score. The columns are {names(table.columns)}. "
            f"Add {numeric or 'a column that has a number for each case'}."
        )
    table.origin.check_limit(len(plain + sets), "models", "Choose some with --score.")
    roles.give("score", [c for c in order if c in wanted or c in taken])
    if plain and not given:
        roles.notes.append(f"Took {names(plain)} as {'scores' if plain[1:] else 'the score'}.")
    for model in sets[:8]:
        how = "position" if model.by_position else "name"
        roles.notes.append(f"Matched {names(model.columns.values())} to the classes by {how}.")
    if percent := [c for c in roles["score"] if c.is_numeric and c.numbers.percent]:
        roles.notes.append(f"Read the percentages in {names(percent)} as shares: 50% is 0.5.")
    starts: dict[Column, Output] = {column: column for column in plain}
    starts |= {min(model.columns.values(), key=order.index): model for model in sets}
    return [starts[column] for column in order if column in starts]


def _classes(roles: Roles, truth: Truth) -> Classes:
    """The classes in the rows that count."""
    if not isinstance(truth, Column):
        return {canonical(name): name for name in truth.columns}
    levels = roles.rows[truth].classes
    if len(levels.keys) < 2:
        other = "choose another part with --test-on" if roles.split else "name another with --label"
        raise truth.error(
            f"holds {f'only {levels.described()}' if levels.keys else 'no labels'}. A ROC "
            f"curve needs cases of two classes: add the other class's rows, or {other}."
        )
    return levels.spelled


def _is_bookkeeping(column: Column, counted: bool) -> bool:
    """Row numbers, identifiers and splits. In a table of counts, 1, 2, 3… are grades."""
    name = column.name
    if conventions.is_score(name) or conventions.is_numbered_model(name) or column.block:
        return False
    index = conventions.is_row_number(name) and not column.is_fractional
    if index and conventions.is_unnamed(name):  # a table with no header has only such names
        index = name.endswith((" 0", " 1")) and not column.repeats
    named = conventions.is_identifier(name) or conventions.is_split(name)
    return index or named or conventions.is_fold(name) or (column.counts_rows and not counted)


def _holds_classes(column: Column, classes: Classes) -> bool:
    size = 0 if column.is_fractional else column.size_up_to(len(classes))
    return size == 2 or (size > 0 and set(column.classes.keys) <= classes.keys())


def _outputs(columns: list[Column], alone: bool) -> list[Column]:
    """The columns whose names say that a model made them, and the probabilities beside those."""
    columns = [c for c in columns if not conventions.is_about_a_score(c.name)]
    worded = [c for c in columns if conventions.has_possible_score_word(c.name)]
    # However badly a score is written, it must be refused rather than passed over.
    spoiled = [c for c in worded if not c.is_numeric and _is_spoiled(c)]
    varied = [c for c in worded if c.is_numeric and (c.is_fractional or not c.has_at_most(2))]
    sure = [c for c in columns if c.is_numeric and conventions.is_numbered_model(c.name)]
    sure += [c for c in varied if conventions.is_score(c.name) or c.is_probability]
    sure += [c for c in varied if conventions.has_score_word(c.name) and c.is_fractional]
    if not (sure or spoiled):
        return []
    outputs = [*sure, *varied, *spoiled]
    if not alone:
        return [column for column in outputs if not conventions.is_confidence(column.name)]
    beside = [c for c in columns if c.is_probability and c not in outputs]
    beside = [c for c in beside if not (conventions.is_numbered_input(c.name) or c.has_at_most(2))]
    crowd = len(beside) > _CROWD and not any(conventions.has_model_word(c.name) for c in outputs)
    pycaret = any(column.name in ("prediction_score", "Score") for column in outputs)
    return outputs if crowd or pycaret or sum_to_one(beside) else outputs + beside


def _has_unit(column: Column) -> bool:
    """Whether it holds measurements such as 1.2 mg/L, which must be refused and not passed over."""
    cells = column.keys.drop_nulls().head(200)
    if not column.is_text or not cells.str.contains(r"\d[.,]\d").any():
        return False
    return cells.str.contains(r"^[<>-]?\d+([.,]\d+)? ?[^\d\s.,:-]{0,12}$").all()


def _is_spoiled(column: Column) -> bool:
    """Whether it is empty, or holds text such as tensor(0.8)."""
    if not column.keys.count():
        return conventions.has_score_word(column.name)
    wrapped = column.cells.str.contains(r"^\D{0,20}\d+[.,]\d").any()
    return wrapped and not column.has_at_most(2)
