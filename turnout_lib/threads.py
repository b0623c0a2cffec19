"""Batches side by side, for work in NumPy, Arrow or compiled loops, which let other threads run."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import pyarrow as pa

Batch = TypeVar("Batch")
Result = TypeVar("Result")

#: Some of the work is Python's, which runs one thread at a time, so more than this would mostly wait.
MOST_THREADS = 8


def in_threads(work: Callable[[Batch], Result], batches: Iterable[Batch]) -> list[Result]:
    """The result for each batch, in order, from a thread for each core or as many as ``OMP_NUM_THREADS`` allows."""
    batches = list(batches)
    count = min(pa.cpu_count(), len(batches), MOST_THREADS)
    if count < 2:
        return [work(batch) for batch in batches]
    with ThreadPoolExecutor(count) as threads:
        return list(threads.map(work, batches))
