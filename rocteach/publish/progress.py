"""Showing on a terminal that slow work goes on."""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def progress(total: int, unit: str) -> Iterator[Callable[[], object]]:
    """A function to call as each job ends. On a terminal, slow work gets a bar with a clock."""
    done: list[None] = []
    ended, start = threading.Event(), time.time()

    def tick() -> None:
        if not (sys.stderr and sys.stderr.isatty()) or ended.wait(2):
            return
        from tqdm import tqdm

        form = None if total > 1 else f"Working on the {unit}: {{elapsed}}"
        with tqdm(total=total, unit=unit, leave=False, bar_format=form, miniters=0) as bar:
            bar.start_t = start
            while not ended.wait(0.2):
                bar.update(len(done) - bar.n)

    clock = threading.Thread(target=tick, daemon=True)
    clock.start()
    try:
        yield lambda: done.append(None)
    finally:
        ended.set()
        clock.join()
