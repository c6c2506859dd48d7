"""Wall time of each feature as users meet it: from Python, on the command line and in the pipeline."""

import os
import shutil
import subprocess
import sys
from argparse import ArgumentParser
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import numpy as np
import pandas as pd
import yaml

from benchmarks.problems import Problem, parse_shape
from benchmarks.reading import write_matrix
from benchmarks.studies import job_seconds
from benchmarks.table import markdown_header, markdown_row, with_spread
from fslib.stability import MEASURES

SHAPES = ((45, 1500), (100, 20_000), (100, 200_000), (1000, 20_000), (6000, 40))
#: One method for each set of kernels.
COMPILED = ("fjmim", "jmi", "relieff", "pso_ds", "beam_reduct", "rf", "rbf_rce", "svm_rfe", "svm_rce")
_OWN = {"path": "matrix.csv", "samples": "sheet.csv", "label": "class"}
_OTHER = {"path": "other.csv", "samples": "other_sheet.csv"}
_FILES = "matrix.csv --samples sheet.csv --label class"
_SIGNATURES = {
    "three classes": "'matrix.csv', label='class'",
    "counts, with pairs, batch and age": "'counts.csv', label='class', group='pair', batch='round', covariates=['age']",
    "survival": "'matrix.csv', time='months', event='died'",
    "a quantity": "'matrix.csv', response='dose'",
}
_STUDIES = {
    "two pooled cohorts": {
        "datasets": {"own": {"label": "class", "cohorts": [_OWN | {"name": "a"}, _OTHER | {"name": "b"}]}},
        "methods": [],
    },
    "a validation cohort, `stable` and `jmi`": {
        "datasets": {"own": _OWN | {"validation": [_OTHER | {"name": "other"}]}},
        "methods": ["stable", "jmi"],
        "stability": list(MEASURES),
    },
}


def write_cohorts(n: int, p: int, folder: Path) -> None:
    """One cohort as log values and as counts, and a second on another scale."""
    problem, rng = Problem(2 * n, p, classes=3), np.random.default_rng(0)
    order = np.lexsort((problem.y, np.arange(2 * n) // n))  # by class, so that pairs share theirs
    X, y, level = problem.X[order], problem.y[order], rng.normal(7, 1.5, p)
    risk = X[:, problem.planted[:5]].sum(axis=1) / 3
    sheet = pd.DataFrame({
        "id": [f"S{row}" for row in range(2 * n)],
        "class": [f"c{code}" for code in y],
        "months": rng.exponential(30 * np.exp(-risk)).round(2) + 0.01,
        "died": rng.binomial(1, 0.6, 2 * n),
        "dose": (risk + rng.normal(size=2 * n)).round(3),
        "age": rng.integers(30, 80, 2 * n),
        "round": rng.choice(list("ABC"), 2 * n),
        "pair": [f"P{code}.{row // 2}" for row, code in enumerate(y)],
    })  # fmt: skip
    sheet[:n].to_csv(folder / "sheet.csv", index=False)
    sheet[n:].to_csv(folder / "other_sheet.csv", index=False)
    write_matrix(folder / "matrix.csv", (X[:n] + level).round(3), sheet.id[:n])
    write_matrix(
        folder / "counts.csv", rng.poisson(2 ** (X[:n] + level) * rng.uniform(0.5, 2, (n, 1))), sheet.id[:n]
    )
    write_matrix(folder / "other.csv", (X[n:] / 2 + rng.normal(7, 1.5, p)).round(3), sheet.id[n:])


def seconds(folder: Path, *arguments: str, **environment: str) -> float:
    """The time of a new Python process, from its start to its exit."""
    start = perf_counter()
    done = subprocess.run(
        [sys.executable, *arguments], cwd=folder, env=os.environ | environment, capture_output=True, text=True
    )
    if done.returncode:
        sys.exit(done.stdout + done.stderr)
    return perf_counter() - start


def sweep(folder: Path) -> Iterator[tuple[str, float]]:
    def python(code: str) -> float:
        return seconds(folder, "-c", f"import fslib; {code}")

    def command(line: str) -> float:
        return seconds(folder, "-m", "fslib.cli", *line.split())

    yield "`read_dataset`", python("fslib.read_dataset('matrix.csv', samples='sheet.csv', label='class')")
    for name, keys in _SIGNATURES.items():
        code = f"fslib.find_signature(fslib.read_dataset({keys}, samples='sheet.csv')).save('found')"
        yield f"`find_signature`: {name}", python(code)
    for options in ("--method stable", "--method stable -p bagging=20", "--method boruta"):
        yield f"`fslib select {options}`", command(f"select {_FILES} {options}")
    for name, study in _STUDIES.items():
        for made in ("results", ".snakemake"):
            shutil.rmtree(folder / made, ignore_errors=True)
        (folder / "config.yaml").write_text(yaml.safe_dump(study))
        yield f"`fslib run`: {name}", command("run --cores 2")
    yield from ((f"– its longest `{rule}` job", max(each)) for rule, each in job_seconds(folder).items())
    yield "– again, with nothing to do", command("run --cores 2")
    yield "– `fslib check`", command("check")
    yield "`fslib predict`", command(f"predict results/signatures/own/model.json {_FILES}")
    yield "`fslib predict --mixed`", command("predict results/signatures/own/model.json other.csv --mixed")


def compile_times(method: str, folder: Path) -> list[float]:
    """A process that fits once, with no compiled kernel, and then with them cached."""
    program = (
        "import fslib, numpy as np; X = np.random.default_rng(0).normal(size=(40, 50));"
        f"fslib.make_selector({method!r}, random_state=0).fit(X, np.arange(40) % 2)"
    )
    return [seconds(folder, "-c", program, NUMBA_CACHE_DIR=str(folder)) for _ in range(2)]


def main() -> None:
    parser = ArgumentParser(prog="python -m benchmarks.interfaces", description=__doc__)
    parser.add_argument("--shapes", nargs="*", type=parse_shape, default=SHAPES, metavar="NxP")
    parser.add_argument("--compiled", nargs="*", default=COMPILED, metavar="METHOD")
    parser.add_argument("--runs", type=int, default=3)
    arguments = parser.parse_args()
    columns: list[dict[str, list[float]]] = []
    for n, p in arguments.shapes:
        with TemporaryDirectory() as folder:
            write_cohorts(n, p, Path(folder))
            columns.append(defaultdict(list))
            for _ in range(arguments.runs):
                for step, time in sweep(Path(folder)):
                    print(f"{n}×{p}, {step}: {time:.1f}", file=sys.stderr)
                    columns[-1][step].append(time)
    print(markdown_header(["Seconds", *(f"{n}×{p}" for n, p in arguments.shapes)]))
    for step in columns[0] if columns else ():
        print(markdown_row([step, *(with_spread(column[step]) for column in columns)]))
    print()
    print(markdown_header(["Method", "First process (s)", "Later ones (s)"]))
    for method in arguments.compiled:
        with TemporaryDirectory() as folder:
            times = compile_times(method, Path(folder))
        print(markdown_row([f"`{method}`", *(f"{time:.1f}" for time in times)]), flush=True)


if __name__ == "__main__":
    main()
