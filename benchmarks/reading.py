"""Wall time and peak memory of reading a large matrix with its sample sheet, beside pandas on the matrix alone."""

import subprocess
import sys
from argparse import ArgumentParser
from collections.abc import Iterable
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from benchmarks.table import markdown_header, markdown_row, with_spread
from fslib import read_dataset
from fslib.data.cohort import Cohort

CASES = (
    ((500, 60_000), "floats", "genes"),
    ((500, 60_000), "counts", "genes"),
    ((500, 60_000), "floats", "samples"),
    ((200, 450_000), "floats", "genes"),
    ((200, 450_000), "floats", "samples"),
    ((12, 450_000), "floats", "genes"),
    ((12, 450_000), "floats", "samples"),
)
_OURS, _PANDAS = (
    "read_dataset('matrix.csv', samples='sheet.csv')",
    "pandas.read_csv('matrix.csv', index_col=0)",
)
# Linux's own peak: that of `getrusage` includes the parent's.
_MEASURED = """
import pandas, time
from fslib import read_dataset
start = time.perf_counter()
{}
print(time.perf_counter() - start, int(open("/proc/self/status").read().split("VmHWM:")[1].split()[0]) * 1024)
"""


def write_matrix(path: Path, X: np.ndarray, samples: Iterable[str], in_rows: str = "genes") -> None:
    samples, genes = list(samples), [f"g{column}" for column in range(X.shape[1])]
    ids, names, columns = (genes, samples, X) if in_rows == "genes" else (samples, genes, X.T)
    pyarrow.csv.write_csv(pa.table([ids, *columns], names=["id", *names]), path)


def write_files(matrix: Path, sheet: Path, shape: tuple[int, int], values: str, in_rows: str) -> None:
    rng, (n, p) = np.random.default_rng(0), shape
    X = rng.poisson(rng.gamma(0.5, 200, p), shape) if values == "counts" else rng.normal(8, 2, shape).round(3)
    samples = [f"S{row}" for row in range(n)]
    write_matrix(matrix, X, samples, in_rows)
    pd.DataFrame({"id": samples, "class": np.resize(["a", "b"], n)}).to_csv(sheet, index=False)


def in_new_process(code: str, folder: str) -> tuple[float, float]:
    """The seconds that this code takes, and the process's peak memory in bytes."""
    seconds, peak = subprocess.check_output(
        [sys.executable, "-c", _MEASURED.format(code)], cwd=folder
    ).split()
    return float(seconds), float(peak)


def stored_megabytes(folder: Path, longest: int) -> float:
    """Of a study's copy of 12 × 450,000, in which one annotation has this many characters."""
    write_files(folder / "matrix.csv", folder / "sheet.csv", (12, 450_000), "floats", "genes")
    names = pd.DataFrame({"id": [f"g{row}" for row in range(450_000)], "symbol": "ABC1"})
    names.loc[0, "symbol"] = "A" * longest
    names.to_csv(folder / "names.csv", index=False)
    data = read_dataset(folder / "matrix.csv", samples=folder / "sheet.csv", annotation=folder / "names.csv")
    Cohort.from_dataset(data).save(folder / "stored")
    return (folder / "stored").stat().st_size / 1e6


def main() -> None:
    parser = ArgumentParser(prog="python -m benchmarks.reading", description=__doc__)
    parser.add_argument("--runs", type=int, default=3)
    runs = parser.parse_args().runs
    print(
        markdown_header(["Shape", "Values", "In rows", "Seconds", "Peak GB", "Matrix GB", "pandas, seconds"])
    )
    with TemporaryDirectory() as folder:
        for (n, p), values, in_rows in CASES:
            write_files(Path(folder, "matrix.csv"), Path(folder, "sheet.csv"), (n, p), values, in_rows)
            seconds, peaks = zip(*(in_new_process(_OURS, folder) for _ in range(runs)), strict=True)
            fits = in_rows == "genes" or p < 100_000  # on more columns, pandas can run out of memory
            theirs = with_spread([in_new_process(_PANDAS, folder)[0] for _ in range(runs)]) if fits else "–"
            sizes = [f"{size / 1e9:.2f}" for size in (median(peaks), 8 * n * p)]
            cells = [f"{n} × {p:,}", values, in_rows, with_spread(seconds), *sizes, theirs]
            print(markdown_row(cells), flush=True)
        for longest in (4, 539):
            print(
                f"Stored, with a longest annotation of {longest}: {stored_megabytes(Path(folder), longest):.1f} MB"
            )


if __name__ == "__main__":
    main()
