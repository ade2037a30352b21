"""Columns with no role that still cast doubt on the results."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from rocteach.options import Options
from rocteach.tables import vocabulary
from rocteach.tables.column import Column
from rocteach.wording import quote


def cautions(unused: list[Column], options: Options) -> Iterator[tuple[str, str]]:
    """(code, sentence) for each doubt. Only the user can say whether it holds."""
    named = [c for c in unused if vocabulary.names_subjects(c.name) and not c.is_fractional]
    repeated = [c for c in named if options.cluster is None and _repeats(c) and c.distinct > 2]
    if repeated:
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
        if column.cells.dtype == pl.String:
            sample = column.cells.gather_every(1 + len(column.cells) // 5000).drop_nulls().unique()
            if 1 < len(sample) <= 6 and 0 < sum(map(vocabulary.is_training, sample)) < len(sample):
                yield (
                    "training-rows",
                    (
                        f"{quote(column.name)} marks some rows as training cases, and they are"
                        " pooled with the rest. A model flatters itself on the cases that it"
                        f" learnt from: leave them out, or add --by {quote(column.name)}."
                    ),
                )


def _repeats(column: Column) -> bool:
    """Sorting hashes is several times quicker than counting a million distinct identifiers."""
    hashes = np.sort(column.cells.drop_nulls().hash().to_numpy())
    return bool((hashes[1:] == hashes[:-1]).any())
