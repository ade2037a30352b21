"""Which rows count: those that --where asks for, in the test part of any split."""

from collections.abc import Sequence

from rocteach.options import NONE, Options
from rocteach.tables import conventions
from rocteach.tables.cases import Split
from rocteach.tables.column import Column, names
from rocteach.tables.origin import cell, choices, option, private
from rocteach.tables.roles import KeptRows, Roles
from rocteach.tables.roles.parts import last_part, rank, shows_split, suggests_split
from rocteach.tables.table import RowNote
from rocteach.wording import plural, quote, suggest


def keep_wanted(roles: Roles) -> None:
    """Apply --where. Several values for one column are alternatives."""
    wanted: dict[Column, list[int]] = {}
    for condition in roles.options.where:
        cuts = [i for i, mark in enumerate(condition) if mark == "="]
        if not cuts:
            raise roles.table.origin.error(f"--where takes COL=VALUE, not {cell(condition)}.")
        cut = next((i for i in cuts if roles.table.matching(condition[:i])), cuts[0])
        column = roles.named(condition[:cut], "where")
        wanted.setdefault(column, []).extend(_levels(column, condition[cut + 1 :], "--where"))
    for column, levels in wanted.items():
        roles.rows = roles.rows.where(column, levels)
        roles.give("where", [column])
        if not (kept := len(roles.rows[column].cells)):
            raise roles.table.origin.error("no row meets every --where. Leave one out.")
        note = f"Kept {plural(kept, 'row')} by their {quote(column.name)} (--where)."
        roles.notes.append(RowNote(note))


def _levels(column: Column, value: str, flag: str) -> list[int]:
    """The groups that a value names. An empty value names the empty cells."""
    groups, value = column.groups, " ".join(value.split())
    if found := groups.find(value) if value else [-1]:
        return found
    close = private(suggest(value, groups.names[:1000]))
    raise column.error(f"never holds {cell(value)} ({flag}), only {groups.described()}.{close}")


def keep_tested(roles: Roles) -> dict[str, KeptRows]:
    """Keep the rows of the last part, if the table is split, and give the other parts' rows."""
    options, found, origin = roles.options, roles["split"], roles.table.origin
    if options.split is None:
        found = [c for c in roles.free() + roles["by"] if suggests_split(roles.rows[c])]
    if len(found) > 1:
        advice = choices("--split", (column.name for column in found))
        raise origin.error(f"{names(found, 'or')} could be the split. Add {advice}.")
    if not found:
        if options.test_on is not None:
            raise origin.error("--test-on needs a split. Name its column with --split.")
        if options.tune_on not in (None, NONE) and "tune_on" not in options.files():
            raise origin.error(
                "--tune-on is no file, so it needs a split. Name one with --split, and leave "
                "that column out of --where."
            )
        return {}
    column = found[0]
    parts, test = roles.rows[column].groups, options.test_on
    test = test or last_part(roles.rows[column], certain=bool(roles["split"]))
    if test is None:
        likeliest = sorted(parts.names, key=rank, reverse=True)
        several = "If it has several values, give each to --where. " if len(likeliest) > 3 else ""
        raise column.error(
            f"seems to split the rows: it holds {parts.described()}. Which is the test part? Add "
            f"{option('--split', column.name)} with {choices('--test-on', likeliest, True)}. "
            f"{several}To use all the rows, add --split none."
        )
    groups, every = column.groups.names, roles.rows
    level = _levels(column, test, "--test-on")[0]
    roles.rows, test = every.where(column, [level]), groups[level]
    left_out = len(parts.codes) - len(roles.rows[column].cells)
    note = f"Used the rows where {quote(column.name)} is {quote(test)}, and left out {left_out:,}."
    roles.give("split", found, note)
    earlier = _earlier_parts(column, parts.names, test, options)
    roles.split = Split(column.name, test, left_out, earlier.get("tuning"))
    return {name: every.where(column, [groups.index(part)]) for name, part in earlier.items()}


def _earlier_parts(
    column: Column, parts: Sequence[str], test: str, options: Options
) -> dict[str, str]:
    """The training part and the tuning part, where just one of each comes before the test part."""
    found, tune = {}, options.tune_on
    for order, name in enumerate(("training", "tuning")):
        same = [part for part in parts if rank(part) == order]
        if len(same) == 1 and not 0 <= rank(test) <= order:
            found[name] = same[0]
    if tune == NONE and not column.groups.find(NONE):
        found.pop("tuning", None)
    elif tune is not None:
        if "tune_on" in options.files() and not column.groups.find(tune):
            raise column.error(
                "splits the rows, so --tune-on takes one of its values. To tune on a file, keep "
                f"the test rows alone with {option('--where', f'{column.name}={test}', True)} and "
                "--split none."
            )
        found["tuning"] = column.groups.names[_levels(column, tune, "--tune-on")[0]]
        if found["tuning"] == test or found["tuning"] not in parts:
            raise column.error(
                f"has no {cell(tune)} rows apart from those tested. Change --tune-on, or give it "
                "none to choose thresholds on the test rows."
            )
    return found


def check_paths(roles: Roles) -> None:
    """Stop if only file paths show a split. Files are often split afresh and left in place."""
    first = roles.first or roles
    settled = first.split or first["fold"] or any(map(suggests_split, first["where"]))
    stated = any(conventions.is_split(column.name) for column in roles.columns)
    if settled or stated or roles.split or roles.options.split is not None:
        return
    for column in roles.free() + roles["id"] + roles["cluster"]:
        if shows_split(roles.rows[column]):
            raise column.error(
                "names training rows and held-out ones. If the model was trained on some of these "
                "rows, remove them, or add a column split that says train or test. To use all the "
                "rows, add --split none."
            )
