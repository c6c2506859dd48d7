"""The small files that stages hand to each other."""

import csv
import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from fslib.atomic import atomic_path, write_text

PERTURBATIONS = ("splits", "permuted", "noise", "all_rows")


@dataclass(frozen=True)
class Selection:
    """One run of a selector."""

    dataset: str
    method: str
    perturbation: str
    repeat: int  # from 1
    columns: list[int]
    ranked: bool  # False if the method picks its own size
    seconds: float
    dependency: float | None = None
    fitness: list[float] | None = None  # the best so far, by generation


def write_json(path: str | Path, value: Any) -> None:
    write_text(path, json.dumps(value))


def read_json(path: str | Path) -> Any:
    return json.loads(Path(path).read_text(encoding="utf-8"))


def read_selections(paths: Iterable[str]) -> list[Selection]:
    """The runs in these files, in one order however they were spread over jobs."""
    runs = [Selection(**run) for path in paths for run in read_json(path)]
    return sorted(
        runs, key=lambda run: (run.dataset, run.method, PERTURBATIONS.index(run.perturbation), run.repeat)
    )


def write_table(path: str | Path, columns: Sequence[str], rows: Iterable[Mapping[str, Any]]) -> None:
    """Write a tab-separated table. An undefined number is `NA`; a cell that does not apply is empty."""
    with atomic_path(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, delimiter="\t", lineterminator="\n")
        writer.writerow(columns)
        writer.writerows([_cell(row.get(column)) for column in columns] for row in rows)


def read_table(path: str | Path) -> list[dict[str, str]]:
    with Path(path).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def _cell(value: Any) -> Any:
    if isinstance(value, float):
        return "NA" if value != value else f"{value:.12g}"
    return value
