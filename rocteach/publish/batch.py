"""Running many notebooks: one warm kernel for each core, and a failure costs only its own job."""

import os
import sys
import threading
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from queue import Empty, SimpleQueue
from typing import Generic, Protocol, TypeVar

from rocteach.errors import InputError, RunError
from rocteach.publish.deferred import import_jsonschema
from rocteach.publish.kernel import Kernel

Result = TypeVar("Result", covariant=True)


class Job(Protocol, Generic[Result]):
    """Work that needs a kernel. `large` jobs take turns, so that memory holds one at a time."""

    @property
    def large(self) -> bool: ...

    def __call__(self, kernel: Kernel) -> Result: ...


def run_jobs(
    jobs: Sequence[Job[Result]], workers: int | None = None
) -> Generator[tuple[int, Result | InputError | RunError], None, None]:
    """Each job's position with its result or its error, as it finishes.

    However the loop over this ends, close the iterator: that stops every kernel.
    """
    waiting: SimpleQueue[int] = SimpleQueue()
    finished: SimpleQueue[tuple[int, Result | BaseException]] = SimpleQueue()
    kernels: list[Kernel] = []
    stopping, turn = threading.Event(), threading.Lock()
    for index in range(len(jobs)):
        waiting.put(index)

    def serve() -> None:
        kernel = None
        with suppress(Empty):
            while not stopping.is_set():
                index = waiting.get_nowait()
                try:
                    with turn if jobs[index].large else nullcontext():
                        if kernel is None:
                            kernel = Kernel()
                            kernels.append(kernel)
                            import_jsonschema()
                        if not stopping.is_set():
                            finished.put((index, jobs[index](kernel)))
                except BaseException as error:
                    finished.put((index, error))
                if kernel and (jobs[index].large or not kernel.alive):
                    kernel.close()
                    kernel = None
        if kernel:
            kernel.close()
        _close_event_loop()

    count = min(workers or _cores(), len(jobs))
    threads = [threading.Thread(target=serve, daemon=True) for _ in range(count)]
    try:
        for thread in threads:
            thread.start()
        for _ in jobs:
            index, outcome = finished.get()
            if isinstance(outcome, BaseException) and not isinstance(
                outcome, InputError | RunError
            ):
                outcome = _unexpected(outcome)
            yield index, outcome
    finally:
        stopping.set()
        for kernel in kernels:
            kernel.kill()
        for thread in threads:
            if thread.ident:
                thread.join()


def run_alone(job: Job[Result]) -> Result | InputError | RunError:
    """One job on a kernel of its own: what an executor's worker runs."""
    [(_, outcome)] = run_jobs([job])
    return outcome


def _unexpected(error: BaseException) -> RunError:
    failure = RunError(f"{type(error).__name__}: {error}")
    failure.__cause__ = error
    return failure


def _cores() -> int:
    usable = getattr(os, "sched_getaffinity", None)
    return len(usable(0)) if usable else os.cpu_count() or 1


def _close_event_loop() -> None:
    """Jupyter's client opens a loop in each thread that uses it, and never closes it."""
    from jupyter_core.utils import ensure_event_loop

    ensure_event_loop().close()


@contextmanager
def progress(total: int, unit: str) -> Iterator[Callable[[], object]]:
    """A function to call as each job ends. It moves a bar, but only on a terminal."""
    if not (sys.stderr and sys.stderr.isatty()):
        yield lambda: None
        return
    from tqdm import tqdm

    with tqdm(total=total, unit=unit, leave=False) as bar:
        yield bar.update
