"""A safe folder name for each student, and whose a handed-in file is by its path."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable

from rocteach.publish.writing import digest


def folder_name(student: str) -> str:
    """The name's letters and digits, and a code that keeps look-alikes apart on any file system.

    >>> folder_name("../Student 1")[:-6]
    'Student-1-'
    """
    words = "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in student).split()
    code = digest(student.encode())[:6]
    return f"{'-'.join(words)[:40] or 'student'}-{code}"


class Owners:
    """Who handed a file in, where a part of its path starts with a student's name or folder."""

    def __init__(self, students: Iterable[str]) -> None:
        self._named: dict[tuple[str, ...], set[str]] = defaultdict(set)
        for student in students:
            for name in (student, folder_name(student)):
                self._named[tuple(_words(name))].add(student)

    def of(self, place: str, expected: str = "") -> str:
        """The one student that the path names, if any. Of several, only `expected` is taken."""
        found: set[str] = set()
        for words in map(_words, place.split("/")):
            starts = (tuple(words[:count]) for count in range(min(len(words), 12), 0, -1))
            found |= next((self._named[start] for start in starts if start in self._named), set())
        return expected if expected in found else found.pop() if len(found) == 1 else ""


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", unicodedata.normalize("NFC", text).casefold())
