"""The evaluate stage: classifiers trained on the selected features, and scored on each test part."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from fslib.arrays import Floats, Ints
from fslib.classifiers import classify
from fslib.data.cohort import Cohort
from fslib.metrics import score_predictions
from fslib.preprocessing import fit_preprocessing
from fslib.streams import stream_seed
from fslib.study.protocols import PROTOCOLS
from fslib.study.records import Selection
from fslib.study.sizes import resolve_sizes

Row = dict[str, Any]


class _Series(NamedTuple):
    """What stays the same from one split to the next."""

    protocol: str
    run: int | None  # which selection on all rows
    k: int | str
    classifier: str


class _Outcome(NamedTuple):
    n_selected: int
    truth: Ints
    predicted: Ints
    scores: Floats


def evaluate_selections(
    settings: dict[str, Any], cohort: Cohort, splits: dict[str, Any], selections: list[Selection]
) -> tuple[list[Row], list[Row]]:
    """The scores of each split, and those of each round of folds if they are to be pooled.

    A split's own selection is scored as `held_out`. A selection on all rows has seen every test part:
    it is scored on every split, as `all_rows_optimistic`.
    """
    outcomes: dict[_Series, list[_Outcome]] = defaultdict(list)
    for repeat, (train, test) in enumerate(zip(splits["train"], splits["test"], strict=True), start=1):
        runs = [
            run
            for run in selections
            if run.perturbation == "all_rows" or (run.perturbation, run.repeat) == ("splits", repeat)
        ]
        for series, outcome in _predict(settings, cohort, runs, repeat, train, test):
            outcomes[series].append(outcome)

    positive = cohort.positive if settings["evaluation"]["average"] == "positive" else None
    names = {"dataset": settings["dataset"], "method": settings["method"]}

    def rows(splits_per_row: int) -> list[Row]:
        return [
            names
            | series._asdict()
            | {"repeat": start // splits_per_row + 1}
            | _score(found[start : start + splits_per_row], positive)
            for series, found in outcomes.items()
            for start in range(0, len(found), splits_per_row)
        ]

    if not settings["evaluation"]["pool_folds"]:
        return rows(1), []
    rounds = sum(map(len, splits["test"])) // len(cohort.y)  # a round tests each sample once
    return rows(1), rows(len(splits["test"]) // rounds)


def _predict(
    settings: dict[str, Any],
    cohort: Cohort,
    runs: list[Selection],
    repeat: int,
    train_rows: list[int],
    test_rows: list[int],
) -> Iterator[tuple[_Series, _Outcome]]:
    """Every prediction for one split. A subset that several runs share is fitted once."""
    sizes = resolve_sizes(settings["sizes"], cohort.X.shape[1])
    needed = np.unique(np.array([column for run in runs for column in run.columns], dtype=np.intp))
    train, test = _prepare(cohort, train_rows, test_rows, needed, settings["preprocess"])
    seen: dict[tuple[str, tuple[int, ...]], _Outcome] = {}
    for run in runs:
        for k in sizes if run.ranked else [None]:
            chosen = tuple(sorted(run.columns[:k]))
            columns = np.searchsorted(needed, chosen)
            for classifier, parameters in sorted(settings["classifiers"].items()):
                if (classifier, chosen) not in seen:
                    predicted, scores = classify(
                        classifier,
                        train[:, columns],
                        cohort.y[train_rows],
                        test[:, columns],
                        nominal=cohort.nominal[needed[columns]],
                        n_classes=len(cohort.classes),
                        parameters=parameters,
                        seed=stream_seed(settings["seed"], run.dataset, classifier, repeat),
                    )
                    seen[classifier, chosen] = _Outcome(len(chosen), cohort.y[test_rows], predicted, scores)
                number = run.repeat if run.perturbation == "all_rows" else None
                series = _Series(PROTOCOLS[run.perturbation], number, k or "auto", classifier)
                yield series, seen[classifier, chosen]


def _prepare(
    cohort: Cohort, train_rows: list[int], test_rows: list[int], needed: Ints, steps: dict[str, Any]
) -> tuple[Floats, Floats]:
    """The needed columns of both parts, preprocessed as learned from the training part.

    The filters have done their work in selection, and only quantiles depend on the other columns.
    """
    if not len(needed):
        return np.empty((len(train_rows), 0)), np.empty((len(test_rows), 0))
    read = np.arange(cohort.X.shape[1]) if steps["quantile"] else needed
    train, test = (cohort.X[np.ix_(np.array(rows), read)] for rows in (train_rows, test_rows))
    fitted = fit_preprocessing(train, cohort.nominal[read], quantile=steps["quantile"], scale=steps["scale"])
    columns = np.searchsorted(read, needed)
    return fitted.apply(train)[:, columns], fitted.apply(test)[:, columns]


def _score(outcomes: list[_Outcome], positive: int | None) -> Row:
    sizes, *parts = zip(*outcomes, strict=True)
    truth, predicted, scores = map(np.concatenate, parts)
    return {"n_selected": sum(sizes) / len(sizes)} | score_predictions(truth, predicted, scores, positive)
