"""Sharing work on long arrays between cores. numpy lets other threads run while it sorts."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import batched
from os import process_cpu_count


def each[Item, Outcome](
    work: Callable[[Item], Outcome], items: Sequence[Item], rows: int
) -> Iterator[Outcome]:
    """`map`, in threads once there are enough rows to repay starting them."""
    if rows < 100_000 or len(items) < 2:
        yield from map(work, items)
        return
    with ThreadPoolExecutor(min(process_cpu_count() or 1, 4)) as threads:
        for few in batched(items, 8, strict=False):  # or their outcomes would pile up
            yield from threads.map(work, few)
