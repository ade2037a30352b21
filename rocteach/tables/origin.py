"""Where a table came from, how large it may be, and how to say that something is wrong with it."""

from collections.abc import Callable
from dataclasses import dataclass

from rocteach.errors import InputError
from rocteach.wording import printable

LIMITS = {
    "columns": 20_000,
    "models": 200,
    "classes": 5_000,
    "groups": 1_000,
    "folds": 1_000,
    "cells": 1_000_000_000,
    "cells in a sheet": 50_000_000,
}
_ALWAYS_UNPACKED = 250 * 10**6  # bytes


def _row_number(row: int) -> str:
    return f"row {row + 1}"


@dataclass(frozen=True)
class Origin:
    """What a message needs in order to point at a cell."""

    name: str
    where: Callable[[int], str] = _row_number  # a row's place, as the user would look for it
    decimal_comma: bool = False  # the file shows that it writes 0,5 for a half

    def error(self, text: str) -> InputError:
        return InputError(f"{printable(self.name)}: {text}")

    def check_limit(self, found: int, things: str, advice: str) -> None:
        if found > LIMITS[things]:
            raise self.error(
                f"{found:,} {things} is past the limit of {LIMITS[things]:,}. {advice}"
            )

    def check_size(self, rows: int, columns: int) -> None:
        self.check_limit(columns, "columns", "Keep a row for each case, with its label and scores.")
        self.check_limit(rows * columns, "cells", "Count the rows at each score, and use --count.")

    def check_unpacked(self, packed: int, unpacked: int) -> None:
        if unpacked > (most := unpacked_limit(packed)):
            raise self.error(
                f"it unpacks to more than {most // 10**6:,} MB, the limit for a file of its size. "
                "Save it as plain CSV or as Parquet."
            )


def unpacked_limit(packed: int) -> int:
    """The bytes that a compressed file may unpack to. Real tables shrink about tenfold."""
    return min(max(100 * packed, _ALWAYS_UNPACKED), 4 * 10**9)
