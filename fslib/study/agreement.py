"""The stability stage: how alike one method's selections are, by perturbation and size."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any

import numpy as np

import fslib.stability as stability
from fslib.data.cohort import Cohort
from fslib.study.records import Selection
from fslib.study.sizes import resolve_sizes

_NEED_ORDER = {"intersection", "spearman", "canberra"}
_NEED_ONE_SIZE = _NEED_ORDER | {"kuncheva"}


def measure_stability(
    settings: dict[str, Any], cohort: Cohort, selections: list[Selection]
) -> Iterator[dict[str, Any]]:
    sizes = resolve_sizes(settings["sizes"], cohort.X.shape[1])
    for perturbation, grouped in groupby(selections, lambda run: run.perturbation):
        runs = list(grouped)
        if perturbation == "all_rows" and len(runs) == 1:
            continue  # nothing was repeated
        ranked = runs[0].ranked
        for k in sizes if ranked else [None]:
            subsets = [run.columns[:k] for run in runs]
            for measure in settings["measures"]:
                if ranked or measure not in _NEED_ONE_SIZE:
                    yield {
                        "dataset": settings["dataset"],
                        "method": settings["method"],
                        "perturbation": perturbation,
                        "k": k or "auto",
                        "measure": measure,
                    } | _measure(measure, subsets, cohort)


def _measure(measure: str, subsets: list[list[int]], cohort: Cohort) -> dict[str, float]:
    n_features = cohort.X.shape[1]
    if measure == "nogueira":
        return stability.nogueira_interval(subsets, n_features)._asdict()
    if measure in _NEED_ONE_SIZE and len({len(subset) for subset in subsets}) > 1:
        return {"value": np.nan}  # a filter left fewer than k features in some training part
    needs = {"intersection": (), "jaccard": (), "dice": (), "zucknick": (cohort.X,)}.get(
        measure, (n_features,)
    )
    return {"value": getattr(stability, measure)(subsets, *needs)}
