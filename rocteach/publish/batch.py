"""Running many notebooks: one warm kernel for each core, and a failure costs only its own job."""

import os
import threading
import traceback
from collections.abc import Generator, Mapping
from concurrent.futures import CancelledError, Executor, Future, ThreadPoolExecutor, as_completed
from contextlib import nullcontext
from typing import Protocol

from rocteach.errors import InputError, RunError
from rocteach.publish import own_process
from rocteach.publish.kernel import Kernel
from rocteach.publish.progress import progress

Failure = InputError | RunError


class Job[Result](Protocol):
    """Work that needs a kernel. `large` jobs take turns, so that memory holds one at a time."""

    @property
    def large(self) -> bool: ...

    def __call__(self, kernel: Kernel) -> Result: ...


def run_jobs[Result](
    jobs: Mapping[str, Job[Result]],
    unit: str,
    workers: int | None = None,
    executor: Executor | None = None,
) -> Generator[tuple[str, Result | Failure]]:
    """Each job's name with its result or its error, as it finishes. A bar counts them as `unit`s.

    To leave the loop over this early, close the generator: that stops every kernel.
    """
    pool = _KernelPool(len(jobs), workers or os.process_cpu_count() or 1)
    names: dict[Future[Result], str] = {}
    try:
        for name, job in jobs.items():
            if executor:
                names[executor.submit(own_process.call, run_alone, job)] = name
            else:
                names[pool.submit(job)] = name
        with progress(len(jobs), unit) as advance:
            for future in as_completed(names):
                name, error = names[future], future.exception()
                yield name, _as_failure(name, error) if error else future.result()
                advance()
    finally:
        for future in names:
            future.cancel()
        pool.stop()


def run_alone[Result](job: Job[Result]) -> Result:
    """Run one job on a kernel of its own, and return its result or raise its error."""
    [(_, outcome)] = run_jobs({"the notebook": job}, "notebook")
    if isinstance(outcome, Failure):
        raise outcome
    return outcome


class _KernelPool:
    """Threads that run jobs, each keeping its kernel warm for as long as there are more."""

    def __init__(self, jobs: int, workers: int) -> None:
        self._waiting = jobs
        self._threads = ThreadPoolExecutor(workers)
        self._idle: dict[int, Kernel] = {}  # by thread
        self._large_turn = threading.Lock()
        self._stopping = False

    def submit[Result](self, job: Job[Result]) -> Future[Result]:
        return self._threads.submit(self._run, job)

    def _run[Result](self, job: Job[Result]) -> Result:
        with self._large_turn if job.large else nullcontext():
            self._waiting -= 1
            kernel = self._idle.pop(threading.get_ident(), None) or Kernel()
            try:
                if self._stopping:  # too late for `stop` to have seen this kernel
                    raise CancelledError
                return job(kernel)
            finally:
                if self._waiting and kernel.alive and not job.large:
                    self._idle[threading.get_ident()] = kernel
                else:
                    kernel.close()  # gives its memory back

    def stop(self) -> None:
        self._stopping = True
        Kernel.stop_all()
        self._threads.shutdown()
        for kernel in self._idle.values():
            kernel.close()


def _as_failure(name: str, error: BaseException) -> Failure:
    """An error as one of our two kinds. Any other leaves its traceback as a note, which pickles."""
    if isinstance(error, Failure):
        return error
    kind = type(error).__name__
    failure = RunError(f"{name}: {kind}: {error}", public=f"The run failed with {kind}.")
    failure.add_note("".join(traceback.format_exception(error)))
    return failure
