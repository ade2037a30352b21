"""The rows among the cases that are not cases: totals, comments and repeated headers.

No word is enough to drop a row. It must also lack a label, whichever column holds those.
"""

import re

import polars as pl

from rocteach.tables import conventions
from rocteach.tables.numbers import are_numbers, is_missing, is_number
from rocteach.tables.origin import Origin
from rocteach.wording import listing

_TAIL = 20  # rows
_TOTALS = [  # as people type them: a list is matched ten times faster than a pattern
    space + case(word) + end
    for word in conventions.TOTALS
    for case in (str.lower, str.capitalize, str.title, str.upper)
    for space in ("", " ")
    for end in ("", " ", ":")
]


def blank_rows(frame: pl.DataFrame) -> pl.Series:
    blank = pl.repeat(True, frame.height, eager=True)
    # A column of numbers usually settles it, or leaves few cells of text to look at.
    for cells in sorted(frame, key=lambda cells: cells.dtype == pl.String):
        if cells.dtype == pl.String:
            rows = blank.arg_true()
            blank.scatter(rows, (cells.gather(rows).str.strip_chars() == "").fill_null(True))
        else:
            blank &= cells.is_null()
        if not blank.any():
            break
    return blank


def remarks(frame: pl.DataFrame, filled: pl.Series, names: list[str], origin: Origin) -> list[int]:
    """The rows to skip. Stops at rows that read as a summary, but have a label and a number."""
    texts = [cells for cells in frame if cells.dtype == pl.String]
    if not texts or frame.width < 2:
        return []
    totals = {row for cells in texts for row in _totals(cells)}
    tail = _tail(frame, filled)
    suspects = sorted({*totals, *tail, *_headings(frame, names, origin)})
    if not suspects or len(suspects) == filled.sum():
        return []
    rest = frame.filter(filled.clone().scatter(suspects, False))
    labelled = _have_labels(frame[suspects], rest)
    cases = [row for row, is_case in zip(suspects, labelled, strict=True) if is_case]
    sums = totals if totals and _exceed(frame[sorted(totals)], rest) else ()
    if doubtful := [row for row in cases if tail.get(row) or row in sums]:
        raise origin.error(
            f"{listing(map(origin.where, doubtful[:9]))} could be a summary or a case. Delete "
            "summaries. If it is a case, name it as the others are named."
        )
    return sorted(set(suspects) - set(cases))


def _have_labels(suspects: pl.DataFrame, rest: pl.DataFrame) -> pl.Series:
    """Which rows share a value with the rest, in any column that could hold the labels."""
    labelled = pl.repeat(False, suspects.height, eager=True)
    for ours, theirs in zip(suspects, rest, strict=True):
        values = theirs.drop_nulls().unique()
        repeats = len(values) < len(theirs) or len(values) == 2
        if repeats and (len(values) <= 10 or not _all_numbers(values)):
            labelled |= _folded(ours).is_in(_folded(values).implode()).fill_null(False)
    return labelled


def _folded(cells: pl.Series) -> pl.Series:
    return cells.str.strip_chars().str.to_lowercase() if cells.dtype == pl.String else cells


def _totals(cells: pl.Series) -> list[int]:
    """Rows called a total, unless that is one of a few values that rows share, as a label is."""
    rows = cells.is_in(_TOTALS).arg_true()
    return rows.to_list() if len(rows) < 2 or 2 * cells.n_unique() > len(cells) else []


def _headings(frame: pl.DataFrame, names: list[str], origin: Origin) -> list[int]:
    """Comment lines, and the headers left inside files that were put end to end."""
    if frame.dtypes[0] != pl.String:
        return []
    found = frame.select(pl.nth(0).str.contains(r"^#+($| )")).to_series().arg_true().to_list()
    found = [row for row in found if not any(is_number(str(c).strip()) for c in frame.row(row))]
    named = {i: name for i, name in enumerate(names) if name}
    if named and all(frame.dtypes[i] == pl.String for i in named):
        header = list(named.values())
        again = frame.with_row_index("row")
        for i in named:  # each column leaves fewer rows for the next
            again = again.filter(pl.col(frame.columns[i]).str.strip_chars().is_in(header))
        for row in again["row"]:
            if [frame[row, i].strip() for i in named] != header:
                raise origin.error(
                    f"{origin.where(row)} repeats the header with its columns in another order. "
                    "Put each part's columns in one order."
                )
            found.append(row)
    return found


def _tail(frame: pl.DataFrame, filled: pl.Series) -> dict[int, bool]:
    """The last rows while they hold no number (False), or are named as a summary is (True)."""
    rows = filled.arg_true()
    above = frame[rows.head(max(len(rows) - _TAIL, (len(rows) + 1) // 2)).tail(200)]
    found: dict[int, bool] = {}
    if not any(is_number(str(cell).strip()) for row in above.rows() for cell in row):
        return found
    for row in rows.tail(min(_TAIL, len(rows) // 2)).reverse():
        cells = ["" if cell is None else str(cell).strip() for cell in frame.row(row)]
        if all(map(is_missing, cells)):
            break
        summary = _ends_numbering(cells[0], above.to_series()) or any(
            map(_is_summary, cells, frame)
        )
        if not summary and any(map(is_number, cells)):
            break
        found[row] = any(map(is_number, cells))
    return found


def _is_summary(text: str, column: pl.Series) -> bool:
    """Whether a cell has a word for a total or a mean, and no other cell is the same."""
    if column.dtype != pl.String or not (conventions.is_summary(text) or text.lower() == "max"):
        return False
    last = column.tail(_TAIL).str.to_lowercase()
    person = text.lower() == "max" and not last.str.starts_with("min").any()
    return not person and (column.str.strip_chars() == text).sum() == 1


def _ends_numbering(text: str, above: pl.Series) -> bool:
    """Whether a word, in any language, stands below identifiers such as P001 and P002."""
    if above.dtype != pl.String or len(above) < 3 or is_missing(text) or re.search(r"\d", text):
        return False
    numbered = above.str.contains(r"^\s*[\w#-]*\d[\w-]*\s*$").all(ignore_nulls=False)
    return bool(numbered and above.is_unique().all())


def _all_numbers(cells: pl.Series) -> bool:
    return cells.dtype != pl.String or bool(are_numbers(cells).all())


def _exceed(totals: pl.DataFrame, rest: pl.DataFrame) -> bool:
    """Whether these rows all lie above the rest in some column of fractions, as sums would."""
    pairs = zip(totals, rest, strict=True)
    return any(a.dtype.is_float() and (a > b.max()).all(ignore_nulls=False) for a, b in pairs)
