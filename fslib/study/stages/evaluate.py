"""Classifiers trained on the selected features, and scored on each test part."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import numpy as np

from fslib._base.arrays import Floats
from fslib._base.errors import InputError
from fslib._base.processes import forked_map
from fslib._base.schema import Section
from fslib._base.streams import stream_seed
from fslib.data.cohort import Cohort
from fslib.modelling.preprocessing import Preprocess
from fslib.modelling.registry import CLASSIFIERS, Classifiers
from fslib.modelling.training import TrainingPart
from fslib.outcomes.base import OUTCOMES, Outcome
from fslib.outcomes.classes import Classes
from fslib.study.engine.plan import Plan
from fslib.study.selections import PROTOCOLS, Selection, Sizes, resolve_sizes
from fslib.study.stages.split import Drawn

if TYPE_CHECKING:
    from fslib.study.config import Study

METRICS = tuple(metric for kind in OUTCOMES for metric in OUTCOMES.load(kind).metrics)
COLUMNS = (
    *("dataset", "method", "classifier", "k", "n_selected", "protocol", "repeat", *Classes.metrics, "run"),
    *(metric for metric in METRICS if metric not in Classes.metrics),
)

Row = dict[str, Any]


class Evaluation(Section):
    """How predictions become scores."""

    # With two classes: whether precision, F1 and the areas describe the positive one, or average both.
    average: Literal["positive", "macro"] = "positive"
    # Also score each round of folds as a whole, for classes too small to reach every fold.
    pool_folds: bool = False

    def averaged(self, outcome: Outcome) -> Outcome:
        """The outcome, set to score as `average` says."""
        if self.average == "macro" and isinstance(outcome, Classes):
            return replace(outcome, positive=None)
        return outcome


class Settings(Evaluation):
    dataset: str
    method: str
    seed: int
    preprocess: Preprocess
    sizes: Sizes
    classifiers: Classifiers


class _Series(NamedTuple):
    """What stays the same from one split to the next."""

    protocol: str
    run: int | None  # which selection on all rows
    k: int | str
    classifier: str


class _Prediction(NamedTuple):
    n_selected: int
    rows: list[int]
    scores: Floats


def add_jobs(plan: Plan, study: Study) -> None:
    if study.evaluation.pool_folds and study.splits.scheme != "kfold":
        raise InputError("config: evaluation.pool_folds: this needs `splits: {scheme: kfold}`")
    shared = study.model_dump(include={"seed", "sizes"}) | study.evaluation.model_dump()
    for name, label in study.pairs:
        names, classifiers = {"dataset": name, "method": label}, study.classifiers_of(name)
        after = plan.find("normalize", name) + plan.find("split", name) + plan.find("select", name, label)
        settings = Settings(
            dataset=name,
            method=label,
            **shared,
            classifiers=classifiers,
            preprocess=study.datasets[name].preprocess,
        )
        plan.add("evaluate", settings, after, names=names, uses=[CLASSIFIERS[model] for model in classifiers])


def evaluate_selections(
    settings: Settings, cohort: Cohort, splits: Drawn, selections: list[Selection], workers: int = 1
) -> tuple[list[Row], list[Row]]:
    """The scores of each split, and those of each round of folds if they are to be pooled.

    A split's own selection is scored as `held_out`. A selection on all rows has seen every test part:
    it is scored on every split, as `all_rows_optimistic`.
    """

    def predict(repeat: int) -> list[tuple[_Series, _Prediction]]:
        runs = [
            run
            for run in selections
            if run.perturbation == "all_rows" or (run.perturbation, run.repeat) == ("splits", repeat)
        ]
        return list(
            _predict(settings, cohort, runs, repeat, splits.train[repeat - 1], splits.test[repeat - 1])
        )

    for classifier in settings.classifiers:
        CLASSIFIERS.load(classifier)  # before forking, as a job answers only for the code in its own process
    predictions: dict[_Series, list[_Prediction]] = defaultdict(list)
    with forked_map(predict, range(1, len(splits.test) + 1), workers) as by_split:
        for series, prediction in chain.from_iterable(by_split):
            predictions[series].append(prediction)
    outcome = settings.averaged(cohort.outcome)

    known: dict[tuple[int, ...], dict[str, float]] = {}  # runs that chose alike share their predictions

    def scored(splits_per_row: int) -> Iterator[Row]:
        for series, found in predictions.items():
            for repeat, start in enumerate(range(0, len(found), splits_per_row), start=1):
                sizes, rows, scores = zip(*found[start : start + splits_per_row], strict=True)
                place = {"dataset": settings.dataset, "method": settings.method, "repeat": repeat}
                if (key := tuple(map(id, scores))) not in known:
                    known[key] = outcome[np.concatenate(rows)].score(np.concatenate(scores))
                yield place | series._asdict() | {"n_selected": sum(sizes) / len(sizes)} | known[key]

    rounds = sum(map(len, splits.test)) // len(outcome)  # a round tests each sample once
    return list(scored(1)), list(scored(len(splits.test) // rounds)) if settings.pool_folds else []


def _predict(
    settings: Settings, cohort: Cohort, runs: list[Selection], repeat: int, train: list[int], test: list[int]
) -> Iterator[tuple[_Series, _Prediction]]:
    """Every prediction for one split. A subset that several runs share is fitted once."""
    sizes = resolve_sizes(settings.sizes, len(cohort.features))
    needed = np.unique(np.array([column for run in runs for column in run.columns], dtype=np.intp))
    part = TrainingPart(cohort.with_samples(train), settings.preprocess, needed)
    prepared = part.prepare(cohort.X[test], needed)
    seen: dict[tuple[str, tuple[int, ...]], _Prediction] = {}
    for run in runs:
        for k in sizes if run.ranked else [None]:
            chosen = tuple(sorted(run.columns[:k]))
            for classifier, parameters in sorted(settings.classifiers.items()):
                if (classifier, chosen) not in seen:
                    seed = stream_seed(settings.seed, run.dataset, classifier, repeat)
                    learner = part.fit(classifier, parameters, np.array(chosen, np.intp), seed)
                    scores = learner.predict(prepared[:, np.searchsorted(needed, chosen)])
                    seen[classifier, chosen] = _Prediction(len(chosen), test, scores)
                number = run.repeat if run.perturbation == "all_rows" else None
                yield (
                    _Series(PROTOCOLS[run.perturbation], number, k or "auto", classifier),
                    seen[classifier, chosen],
                )
