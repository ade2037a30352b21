"""How results become JSON. docs/results-json.md is the format."""

import math
import re
from dataclasses import field, fields, is_dataclass
from pathlib import PureWindowsPath
from typing import Any

import numpy as np

from rocteach.options import Options

# A text that starts at a root, a home or a dot, or that ends in a file's name. "N/A" is neither.
_PATH = re.compile(r"([A-Za-z]+:|~\w*|\.{0,2})[/\\].*|.*[/\\].*\.[A-Za-z]\w*", re.DOTALL)


def unsaved(default: Any = None) -> Any:
    """A field that pages are drawn from, and that the JSON leaves out."""
    return field(
        default_factory=lambda: default, repr=False, compare=False, metadata={"unsaved": True}
    )


def plain(value: Any) -> Any:
    """A result in strict JSON's types. NaN becomes None, and an empty field is left out."""
    if isinstance(value, float):
        return None if math.isnan(value) else str(value) if math.isinf(value) else float(value)
    if isinstance(value, tuple):
        return [plain(item) for item in value]
    if is_dataclass(value):
        parts = (
            (f.name, getattr(value, f.name)) for f in fields(value) if "unsaved" not in f.metadata
        )
        return {
            name: plain(part)
            for name, part in parts
            if part is not None and not (isinstance(part, tuple) and not part)
        }
    return value.tolist() if isinstance(value, np.ndarray) else value


def public_options(options: Options) -> dict[str, Any]:
    """The options that the user set, fit to send on: a file is named without its folder."""
    given = options.given()
    for name in given.keys() & {"truth", "baseline", "tune_on"}:
        if name in options.files() or _PATH.fullmatch(given[name]):
            given[name] = PureWindowsPath(given[name]).name  # it splits at either slash
    for name in given.keys() & {"id", "where"}:
        given[name] = ["=".join(map(_without_folder, pair.split("=", 1))) for pair in given[name]]
    return given


def _without_folder(text: str) -> str:
    return f"…/{PureWindowsPath(text).name}" if _PATH.fullmatch(text) else text
