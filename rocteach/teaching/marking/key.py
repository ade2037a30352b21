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
from rocteach.wording import printable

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


@dataclass
class Key:
    """The class, and all that is needed to mark any copy.

    `lessons` gives each one's number, its title and the lines of text that were handed out.
    `copies` gives each one's student, lesson and exercises.
    """

    students: list[str] = field(default_factory=list)
    lessons: dict[str, dict[str, Any]] = field(default_factory=dict)
    copies: dict[str, dict[str, Any]] = field(default_factory=dict)

    @classmethod
    def read(cls, path: Path) -> Self:
        try:
            stored = json.loads(path.read_bytes())
            return cls(list(stored["students"]), dict(stored["lessons"]), dict(stored["copies"]))
        except OSError as error:
            raise InputError(f"{printable(path)}: {error.strerror}. Check the path.") from None
        except (ValueError, LookupError, TypeError, RecursionError):
            raise InputError(
                f"{printable(path)} is damaged. Restore it, or move it away and build the course "
                "again with the same secret."
            ) from None

    def file(self) -> bytes:
        stored = {"generator": SIGNATURE, **vars(self)}
        return json.dumps(stored, separators=(",", ":"), default=_plain).encode()


def _plain(value: Any) -> Any:
    """A numpy value in Python's types. Any other is a trial's input, which is only ever quoted."""
    return value.tolist() if hasattr(value, "tolist") else repr(value)


def key_entry(exercise: Exercise) -> dict[str, Any]:
    """What judges an exercise, as the file stores it."""
    entry = {k: getattr(exercise, k) for k in ("title", "places", "options", "rarer_slips")}
    entry["answer"] = float(exercise.answer)
    entry["slips"] = {text: float(value) for text, value in exercise.slips.items()}
    if exercise.trials:
        entry["function"] = vars(exercise.trials)
    return entry


def from_entry(entry: dict[str, Any]) -> Exercise:
    """The reverse of `key_entry`."""
    fields = dict(entry)
    if function := fields.pop("function", None):
        inputs = list(map(tuple, function["inputs"]))
        fields["trials"] = Trials(inputs, function["right"], function["slips"])
    return Exercise(question="", solution="", **fields)
