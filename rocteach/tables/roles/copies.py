"""Rows that are copies of others, as in a table that was appended to itself."""

from functools import reduce
from math import gcd
from operator import and_

import numpy as np
import polars as pl

from rocteach.tables.roles import Roles

_RUN = 20  # rows, or kinds of row, that are too many to agree by chance
_FEW = 5  # kinds of row that an invented table may well repeat in order


def check_copies(roles: Roles) -> None:
    """Stop if all the cases, or a long run of them, come again with the same label and scores."""
    used = [c for role in ("count", "weight", "by", "time") for c in roles[role]]
    cells = [*(roles.rows[c].cells for c in roles.scores[:_RUN] + used), pl.Series(roles.labels())]
    table = pl.DataFrame({str(i): column for i, column in enumerate(cells)})
    advice = (
        "Copies make intervals too narrow: remove them, or name the identifier that they share "
        "with --cluster. If each row is an independent case, add --cluster none."
    )
    if (copies := _times_held(table, _FEW if roles["count"] else _RUN)) > 1:
        raise roles.table.origin.error(
            f"it seems to hold each case {copies:,} times, with the same label and scores. {advice}"
        )
    for start in (len(table) * quarter // 4 for quarter in (1, 2, 3)):
        if len(places := _places_of(table[start : start + _RUN], table)) > 1:
            first, again = map(roles.rows[roles.scores[0]].origin.where, places[:2])
            raise roles.table.origin.error(
                f"the labels and scores from {first} on come again from {again} on. {advice}"
            )


def _times_held(table: pl.DataFrame, least_rows: int) -> int:
    """The number that divides how often each kind of row comes, unless that may be chance.

    By chance, a kind of row comes an even number of times at most half the time. So it takes many
    kinds to show copies, unless the rows also come again in their order.
    """
    if table["0"].eq_missing(table["0"][:1]).sum() == 1:  # which usually settles it at once
        return 1
    kinds, copies = pl.zeros(len(table), pl.Int8, eager=True), 0
    for kind in range(1, _RUN + 1):
        alike = reduce(and_, map(pl.Series.eq_missing, table, table[kinds.arg_min() or 0]))
        if (copies := gcd(copies, int(alike.sum()))) == 1:
            return 1
        if (kinds := kinds.set(alike, kind)).min():  # every row has its kind
            break
    long = kind > _FEW and len(table) >= least_rows * copies
    return copies if kind == _RUN or (long and _is_tiled(kinds.to_numpy(), copies)) else 1


def _is_tiled(run: np.ndarray, copies: int) -> bool:
    """Whether it is some rows, and then the same again. They may have come in pairs already."""
    lengths = (len(run) // copies * k for k in range(1, copies) if copies % k == 0)
    return any((run[n:] == run[:-n]).all() for n in lengths)


def _places_of(run: pl.DataFrame, table: pl.DataFrame) -> list[int]:
    """Where a run of rows starts in the table, if its scores are varied enough to identify it.

    They do not if they also come with other labels, as ranks do in each of many searches.
    """
    scores, wanted = table["0"], run["0"]
    if len(run) < _RUN or 2 * wanted.n_unique() < _RUN:
        return []
    places = scores[: 1 - _RUN].eq_missing(wanted[:1]).arg_true()
    for step in range(1, _RUN):
        if len(places) > 1:
            places = places.filter(scores[places + step].eq_missing(wanted[step : step + 1]))
    return places.to_list() if all(table[k : k + _RUN].equals(run) for k in places) else []
