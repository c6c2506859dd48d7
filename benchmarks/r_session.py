"""One R process that holds the current problem, so that start-up and loading are never timed."""

import json
import subprocess
from functools import cache, lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.case import Run
from benchmarks.peers import rscript
from benchmarks.problems import Problem


def run_r(problem: Problem, code: str) -> Run:
    """Time R code that sees the matrix `X`, the same as a data frame `features`, and the factor `y`."""
    try:
        _load(problem)
        return _ask(code)
    except KeyboardInterrupt:  # R is still at work, and would answer the next request with this one's result
        _process().kill()
        _process.cache_clear()
        _load.cache_clear()
        raise


@lru_cache(maxsize=1)
def _load(problem: Problem) -> None:
    with TemporaryDirectory() as folder:
        path = Path(folder) / "problem"
        np.vstack([problem.y, problem.X.T]).tofile(path)
        _ask(f"""
            values <- matrix(readBin({json.dumps(str(path))}, "double", {problem.n * (problem.p + 1)}),
                             {problem.n}, dimnames = list(NULL, paste0("V", 0:{problem.p})))
            y <<- factor(values[, 1])
            X <<- values[, -1]
            features <<- as.data.frame(X)
            0""")


def _ask(code: str) -> Run:
    process = _process()
    assert process.stdin and process.stdout
    print(f"eval(str2expression({json.dumps(code)}))", file=process.stdin, flush=True)
    for line in process.stdout:
        if line.startswith("ANSWER"):
            numbers = np.array(line.replace("NA", "nan").split()[1:], dtype=float)
            return Run(float(numbers[0]), numbers[1:])
    raise RuntimeError(f"R stopped on: {code}")


@cache
def _process() -> subprocess.Popen[str]:
    command = [str(rscript()), "--vanilla", str(Path(__file__).with_name("session.R"))]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
