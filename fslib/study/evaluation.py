"""The evaluate stage: classifiers trained on each split's selection and scored on its test part."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from fslib.classifiers import classify
from fslib.data.cohort import Cohort
from fslib.metrics import score_predictions
from fslib.preprocessing import fit_preprocessing
from fslib.streams import stream_seed
from fslib.study.records import Selection
from fslib.study.sizes import resolve_sizes


def evaluate_selections(
    settings: dict[str, Any], cohort: Cohort, splits: dict[str, Any], selections: list[Selection]
) -> Iterator[dict[str, Any]]:
    sizes = resolve_sizes(settings["sizes"], cohort.X.shape[1])
    for run in selections:
        if run.perturbation != "splits":
            continue
        rows = splits["train"][run.repeat - 1], splits["test"][run.repeat - 1]
        preprocessing = fit_preprocessing(cohort.X[rows[0]], cohort.nominal, **settings["preprocess"])
        train, test = (preprocessing.apply(cohort.X[part]) for part in rows)
        for k in sizes if run.ranked else [None]:
            chosen = sorted(run.columns[:k])
            columns = np.searchsorted(preprocessing.kept, chosen)
            for classifier, parameters in sorted(settings["classifiers"].items()):
                predicted, scores = classify(
                    classifier,
                    train[:, columns],
                    cohort.y[rows[0]],
                    test[:, columns],
                    nominal=cohort.nominal[chosen],
                    n_classes=len(cohort.classes),
                    parameters=parameters,
                    seed=stream_seed(settings["seed"], run.dataset, classifier, run.repeat),
                )
                yield {
                    "dataset": run.dataset,
                    "method": run.method,
                    "classifier": classifier,
                    "k": k or "auto",
                    "n_selected": len(chosen),
                    "protocol": "held_out",
                    "repeat": run.repeat,
                } | score_predictions(cohort.y[rows[1]], predicted, scores, cohort.positive)
