"""The commands: what each prints, and the exit status."""

import codecs
import errno
import io
import signal
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any, TextIO

from rocteach.arguments import parse
from rocteach.errors import InputError, RunError
from rocteach.publish import own_process, startup
from rocteach.wording import printable

DONE, FAILED, BAD_INPUT, REQUIREMENT_NOT_MET, INTERRUPTED = 0, 1, 2, 3, 130
_SYMBOLS = {"≥": ">=", "≤": "<=", "−": "-", "–": "-", "…": "...", "×": "x", "∞": "inf", "±": "+/-"}


def _spelled_out(error: Any) -> tuple[str, int]:
    """Stands in for a character that the console lacks."""
    character = error.object[error.start]
    return _SYMBOLS.get(character, ascii(character)[1:-1]), error.start + 1


class _Stream:
    """Standard output or error, where a failed write is recorded and not raised.

    Raising would cut the command short, and replace the exit status that a script relies on.
    """

    def __init__(self, stream: TextIO | None) -> None:
        self._stream = stream
        self.failure: OSError | None = None
        if isinstance(stream, io.TextIOWrapper):
            codecs.register_error("rocteach", _spelled_out)
            stream.reconfigure(errors="rocteach")

    def write(self, text: str) -> int:
        try:
            if self._stream is None:  # Python found it closed
                raise OSError(errno.EBADF, "It is closed")
            self._stream.write(text)
            self._stream.flush()
        except OSError as error:
            self.failure = error
        return len(text)

    def flush(self) -> None:
        """Every write is flushed already."""

    def isatty(self) -> bool:
        return self._stream is not None and self._stream.isatty()

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)


def main() -> int:
    """Run the command in `sys.argv`, as the owner of this process."""
    own_process.claim()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    output = _Stream(sys.stdout)
    sys.stdout, sys.stderr = output, _Stream(sys.stderr)
    try:
        status = run(sys.argv[1:])
    except SystemExit:  # argparse has printed the help or the version
        status = DONE
    # A broken pipe is no failure: the reader, such as head, has all that it wants.
    if output.failure and not isinstance(output.failure, BrokenPipeError):
        print(f"Cannot write to standard output: {output.failure.strerror}.", file=sys.stderr)
        status = status or FAILED
    startup.exempt_imports_from_collection()
    return status


def run(words: list[str]) -> int:
    """Run one command, and return its exit status."""
    try:
        command, arguments = parse(words)
        return _COMMANDS[command](**arguments)
    except (InputError, RunError) as error:
        for line in str(error).splitlines():
            print(printable(line), file=sys.stderr)
        return BAD_INPUT if isinstance(error, InputError) else FAILED
    except OSError as error:  # even asking whether a file exists can be refused
        if error.filename is None:
            raise
        print(f"{printable(error.filename)}: {error.strerror}. Check the path.", file=sys.stderr)
        return BAD_INPUT
    except MemoryError:
        print("Memory ran out. Try fewer --score columns, or a table of counts.", file=sys.stderr)
        return FAILED
    except KeyboardInterrupt:
        print("Stopped. Whatever was already written is whole.", file=sys.stderr)
        return INTERRUPTED


def _summary(data: str, json: bool, markdown: bool, **options: Any) -> int:
    from rocteach.evaluation.evaluate import evaluate
    from rocteach.publish.progress import progress
    from rocteach.views import pasting

    with progress(1, "summary"):
        evaluation = evaluate(data, **options)
    if json or markdown:
        print((evaluation.to_json() if json else pasting.markdown(evaluation)).rstrip())
    else:
        print(evaluation)
    for gate in evaluation.unmet:
        print(printable(gate.text), file=sys.stderr)
    return REQUIREMENT_NOT_MET if evaluation.unmet else DONE


def _plan(json: bool, **options: Any) -> int:
    from rocteach.evaluation.planning import plan

    needed = plan(**options)
    print(needed.to_json().rstrip() if json else needed)
    return DONE


def _report(data: list[str], out: Path | None, **options: Any) -> int:
    from rocteach.publish.reports import report

    failure = None
    try:
        reports = report(data or None, out, **options)
    except (InputError, RunError) as error:
        reports, failure = list(error.reports), error
    for written in reports:
        _print_paths(filter(None, [written.html, written.pdf, *written.paper_files]))
    if len(reports) > 1 or (reports and (failure or options["each_model"])):
        _print_paths([reports[0].html.with_name("index.html")])
    if failure:
        raise failure
    return REQUIREMENT_NOT_MET if any(written.unmet for written in reports) else DONE


def _print_paths(paths: Iterable[Path]) -> int:
    for path in paths:
        print(printable(path))
    return DONE


def _lesson(name: str | None, assignments: list[str], **options: Any) -> int:
    from rocteach.teaching.one_lesson import render_lesson
    from rocteach.teaching.syllabus import list_lessons

    if name is not None:
        return _print_paths(render_lesson(name, assignments, **options))
    if assignments:
        raise InputError("-p needs a lesson's name. Run rocteach lesson to list them.")
    print(list_lessons())
    return DONE


def _course(**options: Any) -> int:
    from rocteach.teaching.course import build_course

    return _print_paths(build_course(**options))


def _mark(handed_in: Path, key: Path, **options: Any) -> int:
    from rocteach.teaching.marking.mark_job import mark

    return _print_paths(mark(handed_in, key, **options))


def _study(**options: Any) -> int:
    from rocteach.teaching.study import study

    return study(**options)


_COMMANDS: dict[str, Any] = {
    "report": _report,
    "summary": _summary,
    "plan": _plan,
    "lesson": _lesson,
    "course": _course,
    "mark": _mark,
    "study": _study,
}
