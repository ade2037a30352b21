"""Spares a caller's process a slow import that notebooks never need."""

import sys
import threading
from importlib import import_module
from importlib.util import find_spec
from types import SimpleNamespace
from typing import Any

_SLOW = "rfc3987_syntax"
_ONCE = threading.Lock()


def import_jsonschema() -> None:
    """Import jsonschema, leaving its parser of IRIs to load if one is ever checked.

    That parser takes over a second to build. The process may be the user's, so the check must
    still work.
    """

    def is_valid_syntax(*arguments: Any) -> Any:
        return import_module(_SLOW).is_valid_syntax(*arguments)

    with _ONCE:
        if "jsonschema" not in sys.modules and _SLOW not in sys.modules and find_spec(_SLOW):
            sys.modules[_SLOW] = SimpleNamespace(is_valid_syntax=is_valid_syntax)  # type: ignore[assignment]
            try:
                import_module("jsonschema")
            finally:
                del sys.modules[_SLOW]
