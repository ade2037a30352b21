"""The two ways a job fails: its input is wrong, or its run is."""

import re
from collections.abc import Sequence
from typing import Any, Self


class _Failure(Exception):
    """`public` is the cause as a page may show it: with no cell's value and no folder's name."""

    reports: Sequence[Any] = ()  # from a batch: the reports that were written all the same

    def __init__(self, message: str = "", public: str = "") -> None:
        super().__init__(message)
        self.public = public

    @classmethod
    def about(cls, subject: str, cause: str) -> Self:
        """An error whose subject, such as a path, is private, and whose cause is public."""
        return cls(f"{subject}: {cause}", public=cause)


class InputError(_Failure, ValueError):
    """Bad data or options. The message says what was found, where, and what to do."""

    def __init__(self, message: str = "", public: str = "") -> None:
        super().__init__(message, public)
        # A note shows in Python's traceback, and not in what the command line prints.
        if flag := re.search(r"(?<!\S)--([a-z][a-z-]+)", message):
            name = flag[1].replace("-", "_")
            none = (
                f', and {flag[0]} none as {name} = "none"' if f"{flag[0]} none" in message else ""
            )
            self.add_note(f'In Python, write {flag[0]} X as {name} = "X"{none}.')

    def _render_traceback_(self) -> list[str]:
        """What IPython shows. The fault is in the input, so the calls that met it are no help."""
        return [f"{type(self).__name__}: {self}", *getattr(self, "__notes__", ())]


class RunError(_Failure, RuntimeError):
    """A notebook, its kernel or the typesetter failed."""
