"""Batches side by side, for work in NumPy, Arrow or compiled loops, which let other threads run."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import TypeVar

import pyarrow as pa
from threadpoolctl import ThreadpoolController

Batch = TypeVar("Batch")
Result = TypeVar("Result")

#: Some of the work is Python's, which runs one thread at a time, so more than this would mostly wait.
MOST_THREADS = 8


def in_threads(work: Callable[[Batch], Result], batches: Iterable[Batch]) -> list[Result]:
    """The result for each batch, in order.

    These threads take the place of NumPy's own, so ``OMP_NUM_THREADS`` and ``threadpool_limits`` limit them too.
    """
    batches = list(batches)
    allowed = [pool["num_threads"] for pool in _blas().info()]
    count = min(len(batches), pa.cpu_count(), MOST_THREADS, *allowed)
    if count < 2:
        return [work(batch) for batch in batches]
    with _blas().limit(limits=1), ThreadPoolExecutor(count) as threads:
        return list(threads.map(work, batches))


@cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")
