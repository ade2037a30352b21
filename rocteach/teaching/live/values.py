"""Saving a running notebook's values, in a form that a browser's Python can load."""

import io
import json
import pickle
from base64 import b64encode
from collections.abc import Mapping, Sequence
from contextlib import suppress
from importlib import import_module
from inspect import isclass, isfunction, ismodule
from pathlib import Path
from typing import Any

from rocteach.teaching.lesson import Lesson
from rocteach.teaching.live.names import definitions
from rocteach.teaching.live.session import PageLesson, define

_LARGEST = 2_000_000  # bytes in one value


class _Pickler(pickle.Pickler):
    """Saves modules by name, and the notebook's functions as source, since bytecode differs."""

    def __init__(self, file: io.BytesIO, sources: Mapping[str, str]) -> None:
        super().__init__(file)
        self.sources = sources

    def reducer_override(self, value: Any) -> Any:
        if ismodule(value):
            return import_module, (value.__name__,)
        if isinstance(value, Lesson):
            reader = {name: value.values[name] for name in ("seed", "student")}
            keys = dict(enumerate((exercise.key for exercise in value.exercises()), start=1))
            return PageLesson, (value.name, reader, keys)
        if (isfunction(value) or isclass(value)) and value.__module__ == "__main__":
            return define, (value.__qualname__, self.sources[value.__qualname__])
        return NotImplemented


class Saver:
    """Writes the values of the `wanted` names in a notebook's namespace, each time it is called."""

    def __init__(self, namespace: dict[str, Any], wanted: Sequence[str]) -> None:
        self._namespace, self._wanted = namespace, wanted
        self._last: dict[str, tuple[Any, str]] = {}

    def save(self, path: str) -> None:
        sources = definitions(self._namespace["In"])
        saved = {}
        for name in self._wanted:
            with suppress(Exception):  # a cell that needs what cannot be saved will not be run
                saved[name] = self._pickled(name, self._namespace[name], sources)
        small = {name: text for name, text in saved.items() if len(text) <= _LARGEST * 4 / 3}
        Path(path).write_text(json.dumps(small), encoding="ascii")

    def _pickled(self, name: str, value: Any, sources: Mapping[str, str]) -> str:
        # A result of ours gains cached properties as it is used, which must not count as a change.
        unchanging = type(value).__module__.startswith("rocteach.")
        if not (unchanging and name in self._last and self._last[name][0] is value):
            file = io.BytesIO()
            _Pickler(file, sources).dump(value)
            self._last[name] = value, b64encode(file.getvalue()).decode()
        return self._last[name][1]
