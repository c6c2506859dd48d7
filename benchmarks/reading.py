"""Wall time to read a large matrix with its sample sheet, against pandas.read_csv on the matrix alone."""

import sys
from argparse import ArgumentParser
from collections.abc import Callable
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from benchmarks.problems import parse_shape
from benchmarks.table import markdown_header, markdown_row
from fslib import read_dataset

CASES = (("floats", "genes"), ("counts", "genes"), ("floats", "samples"))
MOST_RATIO = 1.5


def write_files(matrix: Path, sheet: Path, shape: tuple[int, int], values: str, in_rows: str) -> None:
    rng, (n, p) = np.random.default_rng(0), shape
    X = rng.poisson(rng.gamma(0.5, 200, p), shape) if values == "counts" else rng.normal(8, 2, shape).round(3)
    samples, genes = [f"S{row}" for row in range(n)], [f"g{column}" for column in range(p)]
    ids, names, columns = (genes, samples, X) if in_rows == "genes" else (samples, genes, X.T)
    pyarrow.csv.write_csv(pa.table([ids, *columns], names=["id", *names]), matrix)
    pd.DataFrame({"id": samples, "class": np.resize(["a", "b"], n)}).to_csv(sheet, index=False)


def wall_time(read: Callable[[], object]) -> float:
    start = perf_counter()
    read()
    return perf_counter() - start


def compare(matrix: Path, sheet: Path, runs: int) -> tuple[float, float]:
    """The median times of pandas and of fslib, which take turns. Ours includes the join and any transform."""
    theirs, ours = [], []
    for _ in range(runs):
        theirs.append(wall_time(lambda: pd.read_csv(matrix, index_col=0)))
        ours.append(wall_time(lambda: read_dataset(matrix, samples=sheet)))
    return median(theirs), median(ours)


def main() -> int:
    parser = ArgumentParser(prog="python -m benchmarks.reading", description=__doc__)
    parser.add_argument("--shape", type=parse_shape, default=(500, 60_000), metavar="NxP")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--threads", type=int, default=pa.cpu_count(), help="for both sides")
    arguments = parser.parse_args()
    pa.set_cpu_count(arguments.threads)
    pd.set_option("mode.max_threads", arguments.threads)
    print(markdown_header(["Values", "In rows", "Threads", "pandas (s)", "fslib (s)", "Ratio"]))
    ratios = []
    with TemporaryDirectory() as folder:
        matrix, sheet = Path(folder, "matrix.csv"), Path(folder, "sheet.csv")
        for values, in_rows in CASES:
            write_files(matrix, sheet, arguments.shape, values, in_rows)
            theirs, ours = compare(matrix, sheet, arguments.runs)
            ratios.append(ours / theirs)
            times = [f"{figure:.2f}" for figure in (theirs, ours, ratios[-1])]
            print(markdown_row([values, in_rows, str(arguments.threads), *times]), flush=True)
    return int(max(ratios) > MOST_RATIO)


if __name__ == "__main__":
    sys.exit(main())
