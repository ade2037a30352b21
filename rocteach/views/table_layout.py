"""What the HTML and PDF templates need to know to lay out a table's data."""

from typing import Any

from rocteach.views.names import width

_PHONE = 39  # about how many letters of a table's type fit across a phone
_TABLET = 68  # across a small tablet, or a phone on its side
_PAGE = 112  # and across a page


def is_crowded(table: dict[str, Any]) -> bool:
    """Whether a table reads better with each interval below its value."""

    def widest(cell: str | dict[str, str]) -> float:
        return width(cell if isinstance(cell, str) else " ".join(cell.values()))

    return any(sum(widest(cell) + 3 for cell in row) > _PAGE for row in table["rows"])


def breadth(table: dict[str, Any]) -> str:
    """A table's CSS classes, by the screens that it would overflow with each cell wrapped."""
    if any(isinstance(cell, dict) and "latex" in cell for row in table["rows"] for cell in row):
        return "worked"

    def narrowest(cell: str | dict[str, str]) -> float:
        if isinstance(cell, dict):
            return max(0.85 * width(cell["interval"]), narrowest(cell["value"]))
        return min(max(map(width, cell.split()), default=0), 20)

    columns = zip(table["header"], *table["rows"], strict=False)
    needed = sum(1 + max(map(narrowest, column)) for column in columns)
    return "wide wider" if needed > _TABLET else "wide" if needed > _PHONE else ""
