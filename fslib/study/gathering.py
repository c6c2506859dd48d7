"""The gather stage: every job's results as tidy tables."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from fslib.study.records import Selection


def selection_rows(runs: list[Selection], cohorts: Mapping[str, str]) -> Iterator[dict[str, Any]]:
    """One row per selected feature. A run that selected nothing has one row with no feature."""
    names = {dataset: _feature_names(path) for dataset, path in cohorts.items()}
    for run in runs:
        if not run.columns:
            yield vars(run)
        for rank, column in enumerate(run.columns, start=1):
            feature, annotation = names[run.dataset][column]
            yield vars(run) | {
                "rank": rank if run.ranked else None,
                "feature": feature,
                "annotation": annotation,
            }


def search_rows(runs: list[Selection]) -> Iterator[dict[str, Any]]:
    """One row per generation of each fuzzy-rough search; size and dependency are those of its result."""
    for run in runs:
        for generation, fitness in enumerate(run.fitness or [], start=1):
            yield vars(run) | {"size": len(run.columns), "generation": generation, "fitness": fitness}


def _feature_names(path: str) -> list[tuple[str, str]]:
    with np.load(path) as cohort:  # lazily, as the matrix is not needed
        features = cohort["features"].tolist()
        annotation = cohort["annotation"].tolist() if "annotation" in cohort else [""] * len(features)
    return list(zip(features, annotation, strict=True))
