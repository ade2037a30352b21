"""What the teacher keeps: the secret behind the students' numbers, and the key that marks them.

The key holds the answers as data, so marking runs no lesson's code, and is not changed by a new
version of rocteach or numpy. It keeps every copy that was ever handed out from its folder.
"""

import json
import secrets
import sys
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

from rocteach.errors import InputError
from rocteach.resources import SIGNATURE
from rocteach.teaching.exercise import Exercise, Trials
from rocteach.wording import printable, shorten

SECRET, KEY, ANSWERS = "secret.txt", "key.json", "answers.csv"


def read_secret(teacher: Path, renew: bool) -> str:
    """The secret to build with. A class that was set up before it had one keeps an empty one."""
    path = teacher / SECRET
    if renew or not any((teacher / name).exists() for name in (SECRET, KEY, ANSWERS)):
        return secrets.token_hex(16)
    try:
        secret = path.read_text("utf-8-sig").strip() if path.exists() else None
    except (OSError, UnicodeError):
        raise InputError(f"{printable(path)} cannot be read as text. Restore it.") from None
    if secret is None and (teacher / KEY).exists():
        raise InputError(
            f"{printable(path)} is missing, and the students' numbers come from it. "
            "Restore it, or add --new-numbers."
        )
    if not secret:
        print(
            "This class has no secret, so its numbers follow from the names alone, and anyone with "
            "rocteach can print the answers. Add --new-numbers to draw them from a secret.",
            file=sys.stderr,
        )
    return secret or ""


@dataclass(frozen=True)
class SetLesson:
    """A lesson as it was set. Any line of a notebook that is not in `lines` is the student's."""

    number: int
    title: str
    lines: list[str]


@dataclass(frozen=True)
class Copy:
    """One student's notebook for one lesson."""

    student: str
    lesson: str
    exercises: list[Exercise]


@dataclass
class Key:
    """The class, and all that is needed to mark any copy. Lessons and copies are by name."""

    students: list[str] = field(default_factory=list)
    lessons: dict[str, SetLesson] = field(default_factory=dict)
    copies: dict[str, Copy] = field(default_factory=dict)

    @classmethod
    def read(cls, path: Path) -> Self:
        try:
            stored = json.loads(path.read_bytes())
            lessons = {name: SetLesson(**lesson) for name, lesson in stored["lessons"].items()}
            copies = {
                name: Copy(copy["student"], copy["lesson"], list(map(_exercise, copy["exercises"])))
                for name, copy in stored["copies"].items()
            }
            if any(copy.lesson not in lessons for copy in copies.values()):
                raise LookupError
            return cls(list(stored["students"]), lessons, copies)
        except OSError as error:
            raise InputError(f"{printable(path)}: {error.strerror}. Check the path.") from None
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            raise InputError(
                f"{printable(path)} is damaged. Restore it, or move it away and build the course "
                "again with the same secret."
            ) from None

    def file(self) -> bytes:
        stored = {"generator": SIGNATURE, **vars(self)}
        return json.dumps(stored, separators=(",", ":"), default=_stored).encode()


def _stored(value: Any) -> Any:
    """A part of the key in JSON's types. A trial's inputs are only ever quoted, so go as text."""
    match value:
        case Exercise(trials=trials):
            names = ("title", "answer", "places", "options", "slips", "rarer_slips")
            entry = {name: getattr(value, name) for name in names}
            return entry | {"function": trials} if trials else entry
        case Trials(inputs=inputs):
            return vars(value) | {"inputs": [shorten(repr(each), 200) for each in inputs]}
        case SetLesson() | Copy():
            return vars(value)
    return value.tolist() if hasattr(value, "tolist") else float(value)


class _Quoted(str):
    """Text that stands for the value that it is the `repr` of."""

    __repr__ = str.__str__


def _exercise(entry: dict[str, Any]) -> Exercise:
    """The reverse of `_stored`."""
    if function := entry.pop("function", None):
        inputs: list[Any] = list(map(_Quoted, function["inputs"]))
        entry["trials"] = Trials(inputs, function["right"], function["slips"])
    return Exercise(question="", solution="", **entry)
