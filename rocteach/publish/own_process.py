"""Calling a function in a process of rocteach's own.

Publishing loads large libraries, starts threads and changes settings of the whole process. None of
that may happen in a Python caller's. The command line's process is rocteach's own already.
"""

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from rocteach.errors import RunError
from rocteach.publish import startup

_claimed = threading.Event()


def claim() -> None:
    """Declare that this process is rocteach's own, and tune it."""
    _claimed.set()
    startup.skip_unused_imports()
    startup.collect_garbage_rarely()


def call[Result](function: Callable[..., Result], *arguments: Any) -> Result:
    """Return or raise what `function(*arguments)` does. All of these must be picklable."""
    if _claimed.is_set():
        return function(*arguments)
    with launch("rocteach.publish.worker_main", stdout=subprocess.PIPE) as worker:
        assert worker.stdin and worker.stdout
        try:
            pickle.dump((function, arguments), worker.stdin)
            worker.stdin.flush()
            outcome = pickle.load(worker.stdout)
        except (BrokenPipeError, EOFError, pickle.UnpicklingError):
            cause = "The process that writes the pages died. Did memory run out?"
            raise RunError(cause, public=cause) from None
        finally:
            worker.communicate(b"stop")  # after Ctrl-C, this waits until its kernels are gone
    if isinstance(outcome, Exception):
        raise outcome
    return outcome


def launch(module: str, *arguments: Path, **settings: Any) -> subprocess.Popen[bytes]:
    """Run a module on this Python, out of reach of Ctrl-C: its parent says when it stops."""
    # -P ignores modules in the working folder.
    command = [sys.executable, "-P", "-m", module, *map(str, arguments)]
    return subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True, **settings)


def exit_with_parent(clean_up: Callable[[], object]) -> None:
    """End this launched process once its parent writes to its standard input, or dies."""
    pipe = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)  # so that no other code reads it

    def watch() -> None:
        os.read(pipe, 1)
        with suppress(OSError):
            clean_up()
        os._exit(0)

    threading.Thread(target=watch, daemon=True).start()
