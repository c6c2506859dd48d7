"""Wall time with one thread and with two, on the first shape where a method takes over a second."""

import sys
from argparse import ArgumentParser
from time import perf_counter

import numpy as np

import fslib
from benchmarks.measuring import fitter
from benchmarks.problems import WARM_UP, Problem, parse_shape
from benchmarks.table import markdown_header, markdown_row
from fslib.arrays import Ints

LADDER = ((102, 6033), (85, 22283), (1000, 500), (5000, 500), (1000, 20000))


def wall_time(method: str, problem: Problem, n_jobs: int) -> tuple[float, Ints]:
    fit = fitter(method, problem, {"n_jobs": n_jobs})
    start = perf_counter()
    selected = fit().selected_
    return perf_counter() - start, selected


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
        measured = None
        for problem in problems:
            try:
                measured = (problem, *wall_time(method, problem, 1))
            except fslib.InputError:
                continue  # past the method's size limit
            if measured[1] > 1:
                break
        if measured is None:
            print(markdown_row([f"`{method}`", "all refused", "–", "–", "–", "–"]))
            continue
        problem, one, expected = measured
        two, selected = wall_time(method, problem, 2)
        same = np.array_equal(selected, expected)
        all_same &= same
        times = [f"{one:.2f}", f"{two:.2f}", f"{one / two:.2f}"]
        print(markdown_row([f"`{method}`", f"{problem.n}×{problem.p}", *times, "yes" if same else "**no**"]))
    return int(not all_same)


if __name__ == "__main__":
    sys.exit(main())
