"""The time of whole studies and of their longest chain of jobs, beside another checkout's if one is given."""

import json
import os
import subprocess
import sys
from argparse import ArgumentParser
from base64 import urlsafe_b64decode
from collections import defaultdict
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from resource import RUSAGE_CHILDREN, getrusage
from statistics import median
from tempfile import TemporaryDirectory
from time import time
from typing import Any, NamedTuple

import pandas as pd
import yaml

from benchmarks.problems import Problem
from benchmarks.table import markdown_header, markdown_row, with_spread

ROOT = Path(__file__).parents[1]
_DEFAULT = {  # the data sets and methods of version 0.1.0
    "datasets": ["golub", "medulloblastoma", "wine"],
    "methods": ["stable", "rbf_rce", "fjmim", "pso_ds", "ids_ds", "f_test", "random"],
}
_WARM_UP = """
import sys, fslib, numpy as np
X, y = np.random.default_rng(0).normal(size=(40, 400)), np.arange(40) % 2
for name in sys.argv[1:]:
    for order in "CF":
        fslib.make_selector(name, k=4, random_state=0).fit(X.copy(order), y)
"""


class Timing(NamedTuple):
    wall: float
    cpu: float
    chain: float  # Snakemake's start, then the longest run of jobs that each wait for the last
    jobs: dict[str, list[float]]  # by rule
    tables: dict[str, pd.DataFrame]


def write_planted(problem: Problem, folder: Path) -> dict[str, str]:
    """A matrix and a sample sheet. Returns their entry under `datasets`."""
    samples = pd.Index([f"S{row}" for row in range(problem.n)], name="id")
    genes = pd.Index([f"g{column}" for column in range(problem.p)], name="gene")
    pd.DataFrame((problem.X.T + 8).round(3), genes, samples).to_csv(folder / "matrix.tsv", sep="\t")
    pd.DataFrame({"class": [f"c{code}" for code in problem.y]}, samples).to_csv(folder / "sheet.csv")
    return {"path": "matrix.tsv", "samples": "sheet.csv", "label": "class"}


def _tall(checkout: Path, folder: Path) -> dict[str, Any]:
    datasets = {"tall": write_planted(Problem(6000, 40, classes=3), folder)}
    return {"datasets": datasets, "methods": ["f_test"], "signature": False}


def _shipped(name: str, checkout: Path, folder: Path) -> dict[str, Any]:
    return yaml.safe_load((checkout / "studies" / f"{name}.yaml").read_text())


#: From a checkout, and a folder for any data, to the config.
STUDIES: dict[str, Callable[[Path, Path], dict[str, Any]]] = {
    "default": lambda *_: _DEFAULT,
    "no_signature": lambda *_: _DEFAULT | {"signature": False},
    "signature_alone": lambda *_: {"datasets": ["prostate"], "methods": []},
    "tall": _tall,
    "salem2021": partial(_shipped, "salem2021"),
    "maini2019": partial(_shipped, "maini2019"),
}


def time_study(name: str, checkout: Path, cores: int, datasets: list[str] | None, cold: bool) -> Timing:
    python = sys.executable if checkout == ROOT else str(checkout / ".venv/bin/python")
    with TemporaryDirectory() as place:
        folder = Path(place)
        config = STUDIES[name](checkout, folder)
        config = config | {"exclude": sorted(set(config["datasets"]) - set(datasets or config["datasets"]))}
        (folder / "study.yaml").write_text(yaml.safe_dump(config))
        methods = [next(iter(item)) if isinstance(item, dict) else item for item in config["methods"]]
        caches = (
            dict.fromkeys(["NUMBA_CACHE_DIR", "MPLCONFIGDIR", "XDG_CACHE_HOME"], f"{place}/cache")
            if cold
            else {}
        )
        if not cold:
            _run(folder, python, "-c", _WARM_UP, *methods)
        workflow = ["-s", str(checkout / "Snakefile"), "--configfile", "study.yaml", "--cores", str(cores)]
        start, used = time(), sum(getrusage(RUSAGE_CHILDREN)[:2])
        _run(folder, python, "-m", "snakemake", *workflow, **caches)
        wall, cpu = time() - start, sum(getrusage(RUSAGE_CHILDREN)[:2]) - used
        tables = {
            table: pd.read_csv(folder / f"results/tables/{table}.tsv", sep="\t", dtype=str, na_filter=False)
            for table in ("selections", "stability", "performance")
            if methods
        }
        return Timing(wall, cpu, longest_chain(folder, start), job_seconds(folder), tables)


def _run(folder: Path, *command: str, **more: str) -> None:
    environment = {key: value for key, value in os.environ.items() if key != "PYTHONDONTWRITEBYTECODE"}
    done = subprocess.run(command, cwd=folder, env=environment | more, capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stdout + done.stderr)


def _records(folder: Path) -> dict[str, dict[str, Any]]:
    """Snakemake's record of the job behind each output."""
    home = folder / ".snakemake" / "metadata"
    return {
        urlsafe_b64decode("".join(path.relative_to(home).parts).replace("@", "")).decode(): json.loads(
            path.read_text()
        )
        for path in home.rglob("*")
        if path.is_file()
    }


def job_seconds(folder: Path) -> dict[str, list[float]]:
    """Each job's wall time, by rule, in the order in which the rules began."""
    jobs = {job["job_hash"]: job for job in _records(folder).values()}
    seconds = defaultdict(list)
    for job in sorted(jobs.values(), key=lambda job: job["starttime"]):
        seconds[job["rule"]].append(job["endtime"] - job["starttime"])
    return seconds


def longest_chain(folder: Path, start: float) -> float:
    """The wall time that the run would take if no job had to wait for a core."""
    records = _records(folder)

    @cache
    def ready(path: str) -> float:
        if not (job := records.get(path)):
            return 0.0
        return max(map(ready, job["input"]), default=0.0) + job["endtime"] - job["starttime"]

    return min(job["starttime"] for job in records.values()) - start + max(map(ready, records))


def _figures(timing: Timing) -> dict[str, float]:
    figures = {"Wall time": timing.wall, "CPU time": timing.cpu, "The longest chain of jobs": timing.chain}
    for rule, seconds in timing.jobs.items():
        figures[f"`{rule}`, all jobs"] = sum(seconds)
        if len(seconds) > 1:
            figures[f"`{rule}`, the longest"] = max(seconds)
    return figures


def _agreement(ours: pd.DataFrame, theirs: pd.DataFrame) -> str:
    """On the other side's columns, as a table may gain some."""
    rows, others = (set(table[theirs.columns].itertuples(index=False)) for table in (ours, theirs))
    methods = sorted({row.method for row in others - rows})
    return f"{len(others & rows):,} of {len(others):,} rows are the same" + (
        f"; the others are of {', '.join(methods)}" if methods else ""
    )


def main() -> None:
    parser = ArgumentParser(prog="python -m benchmarks.studies", description=__doc__)
    parser.add_argument("study", choices=STUDIES)
    parser.add_argument("--beside", type=Path, metavar="CHECKOUT", help="with its own .venv")
    parser.add_argument("--datasets", nargs="+", metavar="NAME", help="only these")
    parser.add_argument("--runs", type=int, default=3, help="of each side, in turn")
    parser.add_argument("--cold", action="store_true", help="with empty caches, as after an install")
    parser.add_argument("--cores", type=int, default=2)
    arguments = parser.parse_args()
    checkouts = [ROOT, *([arguments.beside.absolute()] if arguments.beside else [])]
    options = arguments.cores, arguments.datasets, arguments.cold
    rounds = [
        [time_study(arguments.study, side, *options) for side in checkouts] for _ in range(arguments.runs)
    ]
    sides = [list(map(_figures, side)) for side in zip(*rounds, strict=True)]
    print(markdown_header([f"{arguments.study}, seconds", "This", *["Beside", "Ratio"] * (len(sides) - 1)]))
    for figure in sides[0][0]:
        values = [[run[figure] for run in side] for side in sides if figure in side[0]]
        ratio = [f"{median(values[0]) / median(other):.2f}" for other in values[1:]]
        print(markdown_row([figure, *map(with_spread, values), *ratio]))
    ours, *others = rounds[0]
    for other in others:
        print()
        for name, table in ours.tables.items():
            print(f"{name}.tsv: {_agreement(table, other.tables[name])}")


if __name__ == "__main__":
    main()
