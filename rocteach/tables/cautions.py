"""Columns with no role that still cast doubt on the results."""

from collections.abc import Iterator

from rocteach.options import Options
from rocteach.tables import vocabulary
from rocteach.tables.column import Column
from rocteach.wording import quote


def cautions(unused: list[Column], options: Options) -> Iterator[tuple[str, str]]:
    """(code, sentence) for each doubt. Only the user can say whether it holds."""
    named = [c for c in unused if vocabulary.names_subjects(c.name) and not c.is_fractional]
    repeated = [c for c in named if 2 < c.distinct < c.cells.count()]
    if repeated and options.cluster is None:
        column = min(repeated, key=lambda c: c.distinct)
        yield (
            "repeated-identifier",
            (
                f"Several rows share a value of {quote(column.name)}, yet each row was taken as an"
                " independent case. If such rows belong together, the intervals and p-values here"
                f" are too sure: add --cluster {quote(column.name)}."
            ),
        )
    for column in unused:
        if not column.is_numeric and column.has_at_most(6):
            kinds = [vocabulary.is_training(name) for name in column.levels.names]
            if any(kinds) and not all(kinds):
                yield (
                    "training-rows",
                    (
                        f"{quote(column.name)} marks some rows as training cases, and they are"
                        " pooled with the rest. A model flatters itself on the cases that it"
                        f" learnt from: leave them out, or add --by {quote(column.name)}."
                    ),
                )
