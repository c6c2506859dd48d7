"""Threads for kernels that release the interpreter lock."""

import os
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from functools import cache
from itertools import pairwise
from typing import Any

from fslib._base.arrays import Floats

_CACHED_VALUES = 1 << 16

# A search makes hundreds of short calls, so its threads are kept. A forked process inherits none of them.
_pool = cache(ThreadPoolExecutor)
os.register_at_fork(after_in_child=_pool.cache_clear)


def count_threads(n_jobs: int | None) -> int:
    if n_jobs is not None and n_jobs > 0:
        return n_jobs
    from joblib import effective_n_jobs

    return effective_n_jobs(n_jobs)


def thread_map[Item, Result](
    function: Callable[[Item], Result], items: Sequence[Item], n_jobs: int | None
) -> list[Result]:
    """Apply `function` to each item, in order. `n_jobs` follows scikit-learn: None is 1, -1 is all."""
    threads = count_threads(n_jobs)
    if threads == 1 or len(items) <= 1:
        return [function(item) for item in items]
    waiting, results = deque(enumerate(items)), list[Any](items)

    def work() -> None:
        try:
            while entry := _next(waiting):
                results[entry[0]] = function(entry[1])
        finally:
            waiting.clear()  # after an error or an interrupt, the others stop too

    helpers = [_pool(threads - 1).submit(work) for _ in range(min(threads, len(items)) - 1)]
    try:
        work()
    finally:
        started = [helper for helper in helpers if not helper.cancel()]
        wait(started)
    for helper in started:
        helper.result()
    return results


def map_ranges[Result](function: Callable[[int, int], Result], size: int, n_jobs: int | None) -> list[Result]:
    """Call `function(start, stop)` on one slice of `range(size)` per thread."""
    if n_jobs == 1:
        return [function(0, size)]
    parts = even_slices(size, count_threads(n_jobs))
    return thread_map(lambda part: function(part.start, part.stop), parts, n_jobs)


def even_slices(size: int, most: int) -> list[slice]:
    """`range(size)` in `most` slices of nearly equal length, or fewer if it is too short."""
    count = max(1, min(size, most))
    return [slice(*bounds) for bounds in pairwise(size * part // count for part in range(count + 1))]


def column_blocks(X: Floats) -> list[slice]:
    """Slices of the columns that each fit the cache."""
    n_rows, n_columns = X.shape
    width = max(_CACHED_VALUES // n_rows, 32)
    return [slice(start, start + width) for start in range(0, n_columns, width)]


def row_blocks(X: Floats) -> list[slice]:
    """Slices of the rows that each fit the cache, or are one row."""
    return even_slices(len(X), X.size // _CACHED_VALUES)


def _next[Item](waiting: deque[Item]) -> Item | None:
    try:
        return waiting.popleft()
    except IndexError:
        return None
