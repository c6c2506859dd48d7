"""Threads for kernels that release the interpreter lock."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from typing import TypeVar

from joblib import effective_n_jobs

Item = TypeVar("Item")
Result = TypeVar("Result")


def thread_map(function: Callable[[Item], Result], items: Sequence[Item], n_jobs: int | None) -> list[Result]:
    """Apply `function` to each item, in order. `n_jobs` follows scikit-learn: None is 1, -1 is all."""
    workers = 1 if n_jobs == 1 else min(effective_n_jobs(n_jobs), len(items))
    if workers <= 1:
        return [function(item) for item in items]
    with ThreadPoolExecutor(workers) as pool:
        return list(pool.map(function, items))


def map_ranges(function: Callable[[int, int], Result], size: int, n_jobs: int | None) -> list[Result]:
    """Call `function(start, stop)` on one slice of `range(size)` per thread."""
    workers = 1 if n_jobs == 1 else max(1, min(effective_n_jobs(n_jobs), size))
    edges = [size * part // workers for part in range(workers + 1)]
    return thread_map(lambda bounds: function(*bounds), list(pairwise(edges)), workers)
