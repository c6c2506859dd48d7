"""Wall time with one thread and with two, on the first shape where a method takes over a second."""

import sys
from argparse import ArgumentParser
from time import perf_counter

import numpy as np

import fslib
from benchmarks.case import Run
from benchmarks.measuring import fitter
from benchmarks.problems import WARM_UP, Problem, parse_shape
from benchmarks.table import markdown_header, markdown_row

LADDER = (
    (62, 2000),
    (102, 6033),
    (85, 22283),
    (1000, 500),
    (2000, 500),
    (5000, 500),
    (1000, 20000),
    (100, 200_000),
)
RUNS = 3  # the fastest counts: on a shared host, a thread can lose its core to others


def wall_time(method: str, problem: Problem, n_jobs: int) -> Run:
    fit = fitter(method, problem, {"n_jobs": n_jobs})
    start = perf_counter()
    selected = fit().selected_
    return Run(perf_counter() - start, selected)


def main() -> int:
    threaded = [name for name in fslib.METHODS if "n_jobs" in fslib.make_selector(name).get_params()]
    parser = ArgumentParser(prog="python -m benchmarks.threads", description=__doc__)
    parser.add_argument("--methods", nargs="+", choices=threaded, default=threaded, metavar="NAME")
    parser.add_argument("--shapes", nargs="+", type=parse_shape, default=LADDER, metavar="NxP")
    arguments = parser.parse_args()
    problems = [Problem(n, p, 2) for n, p in arguments.shapes]
    print(markdown_header(["Method", "Shape", "One thread (s)", "Two (s)", "Speed-up", "Same selection"]))
    all_same = True
    for method in arguments.methods:
        wall_time(method, WARM_UP, 2)
        problem = next((each for each in problems if wall_time(method, each, 1).seconds > 1), None)
        if problem is None:
            print(markdown_row([f"`{method}`", "none takes a second", "–", "–", "–", "–"]), flush=True)
            continue
        runs = [wall_time(method, problem, n_jobs) for n_jobs in (1, 2) * RUNS]
        one, two = (min(run.seconds for run in runs[first::2]) for first in (0, 1))
        same = all(np.array_equal(run.answer, runs[0].answer) for run in runs)
        all_same &= same
        times = [f"{one:.2f}", f"{two:.2f}", f"{one / two:.2f}", "yes" if same else "**no**"]
        print(markdown_row([f"`{method}`", f"{problem.n}×{problem.p}", *times]), flush=True)
    return int(not all_same)


if __name__ == "__main__":
    sys.exit(main())
