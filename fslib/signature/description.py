"""The rows that describe a signature's features: their effects, substitutes and values."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from fslib.arrays import Floats, Ints
from fslib.data.cohort import Cohort
from fslib.preprocessing import scaling
from fslib.signature.procedure import TrainingPart

_LEAST_CORRELATION = 0.8
_MOST_SUBSTITUTES = 5


def feature_rows(
    cohort: Cohort, whole: TrainingPart, columns: Ints, selections: list[Ints], ranked: bool
) -> Iterator[dict[str, Any]]:
    """One row per feature. `whole` holds all samples, and `selections` the training parts' lists."""
    kept = whole.preprocessing.kept
    frequency = np.bincount(np.concatenate(selections), minlength=len(cohort.features)) / len(selections)
    Z = _standardised(whole.X)
    eligible = ~whole.nominal
    eligible[columns] = False
    for rank, column in enumerate(columns, start=1):
        row = {
            "rank": rank if ranked else None,
            "feature": str(cohort.features[kept[column]]),
            "annotation": "" if cohort.annotation is None else str(cohort.annotation[kept[column]]),
            "frequency": float(frequency[kept[column]]),
        }
        if not whole.nominal[column]:
            r = np.where(eligible, Z[:, column] @ Z / (len(Z) - 1), 0)
            close = np.flatnonzero(np.abs(r) >= _LEAST_CORRELATION)
            closest = close[np.argsort(-np.abs(r[close]), kind="stable")[:_MOST_SUBSTITUTES]]
            row["substitutes"] = "; ".join(
                f"{cohort.features[kept[other]]} ({r[other]:.2f})" for other in closest
            )
            # Undo the data set's scaling, so that a difference on log2 data is a log2 fold change.
            row |= _effect(whole.X[:, column] * whole.preprocessing.spread[column], cohort)
        yield row


def expression_rows(cohort: Cohort, whole: TrainingPart, columns: Ints) -> Iterator[dict[str, Any]]:
    """The signature's values in long form, with the samples in the order of their classes."""
    values = whole.X[:, columns]
    Z = _standardised(values)
    for place, feature in enumerate(cohort.features[whole.preprocessing.kept[columns]].tolist()):
        for sample in np.argsort(cohort.y, kind="stable"):
            yield {
                "sample": str(cohort.samples[sample]),
                "class": str(cohort.classes[cohort.y[sample]]),
                "feature": feature,
                "value": float(values[sample, place]),
                "z": float(Z[sample, place]),
            }


def _effect(values: Floats, cohort: Cohort) -> dict[str, Any]:
    means = np.bincount(cohort.y, values) / np.bincount(cohort.y)
    pooled = np.sqrt(((values - means[cohort.y]) ** 2).sum() / (len(values) - len(means)))
    difference = np.ptp(means)
    return {
        "higher_in": str(cohort.classes[means.argmax()]) if difference else "",
        "difference": float(difference),
        "effect_size": float(difference / pooled) if pooled else np.nan,
    }


def _standardised(X: Floats) -> Floats:
    offset, spread = scaling(X, "zscore")
    return (X - offset) / spread
