"""Repeated timing, and peak memory."""

import tracemalloc
from collections.abc import Callable, Mapping
from statistics import median
from typing import Any, NamedTuple

import fslib
from benchmarks.case import Run, timed
from benchmarks.problems import K, Problem

_MOST_RUNS = 7
_ENOUGH_SECONDS = 1.0


class Fit(NamedTuple):
    seconds: float
    megabytes: float
    selector: Any


def median_run(run: Callable[[], Run]) -> Run:
    """The median of seven runs, or of as many as it takes to fill a second."""
    runs = [run()]
    while len(runs) < _MOST_RUNS and sum(done.seconds for done in runs) < _ENOUGH_SECONDS:
        runs.append(run())
    return Run(median(done.seconds for done in runs), runs[0].answer)


def fitter(method: str, problem: Problem, parameters: Mapping[str, Any]) -> Callable[[], Any]:
    """A call that fits our method, with the data already made."""
    settings = {"k": min(K, problem.p), "random_state": 0, "n_jobs": 1, **parameters}
    selector, X, y = fslib.make_selector(method, **settings), problem.X, problem.y
    return lambda: selector.fit(X, y)


def measure(fit: Callable[[], Any]) -> Fit:
    """Time a fit, and find the most memory that Python, NumPy and numba held for it, beyond its input."""
    tracemalloc.start()
    try:
        run = timed(fit)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    # Tracing only slows a fit, so a long one need not be repeated without it.
    if run.seconds < 5 * _ENOUGH_SECONDS:
        run = median_run(lambda: timed(fit))
    return Fit(run.seconds, peak / 1e6, run.answer)
