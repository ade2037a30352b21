"""What a teacher should look into, among the files that were handed in."""

from dataclasses import dataclass

# Each kind of problem with its heading, the gravest first.
HEADINGS = {
    "broken": "Broken files",
    "unknown": "Notebooks that this key cannot mark",
    "missing": "Missing notebooks",
    "unrun": "Unrun notebooks and cells",
    "failed": "Cells that raised an error",
    "repeated": "Exercises answered more than once",
    "duplicate": "Duplicate notebooks",
    "mixed": "Work mixed up between students",
    "edited": "Cells edited after their last run",
    "renamed": "Renamed notebooks",
    "unset": "Notebooks for lessons that do not count",
    "other": "Other files",
}
HARMLESS = ("renamed", "unset", "other")  # only the teacher's summary lists these


@dataclass(frozen=True)
class Problem:
    """`place` is the file's path in what was handed in. `student` is empty if none can be named."""

    kind: str
    place: str
    text: str
    student: str = ""
