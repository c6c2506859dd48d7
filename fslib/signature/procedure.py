"""Choosing a method, a size and a classifier by cross-validation, and scoring that choice on other samples."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from fslib.arrays import Floats, Ints
from fslib.data.cohort import Cohort
from fslib.preprocessing import fit_preprocessing
from fslib.resampling import Split
from fslib.selectors.base import Ranker
from fslib.selectors.building import build_selector
from fslib.selectors.ties import TOLERANCE
from fslib.signature.classifier import Classifier, fit_classifier
from fslib.signature.folds import class_weights, draw_folds, pooled_score
from fslib.streams import stream_seed


class Candidate(NamedTuple):
    """A selector under its label, as `build_selector` takes it."""

    label: str
    target: str
    parameters: Mapping[str, Any]


@dataclass(frozen=True, kw_only=True)
class Procedure:
    """The candidates and the resampling. Of candidates that score alike, the earlier is chosen."""

    methods: Sequence[Candidate]
    classifiers: Mapping[str, Mapping[str, Any]]
    sizes: Sequence[int]
    folds: int
    repeats: int
    permutations: int
    preprocess: Mapping[str, Any] = field(default_factory=dict)


class Choice(NamedTuple):
    method: str
    k: int | None  # None if the method picks its own size
    classifier: str


class TrainingPart:
    """Some rows of a cohort, and all that is learned from them. Columns count among those kept."""

    def __init__(self, procedure: Procedure, cohort: Cohort, rows: Ints, seed: int) -> None:
        self.procedure, self.seed = procedure, seed
        given = cohort.X[rows]
        self.preprocessing = fit_preprocessing(given, cohort.nominal, **procedure.preprocess)
        self.X, self.y = self.preprocessing.apply(given), cohort.y[rows]
        self.nominal = cohort.nominal[self.preprocessing.kept]

    def subsets(self, method: str) -> dict[int | None, Ints]:
        """The method's selection at each size, from one run at the largest."""
        candidate = next(candidate for candidate in self.procedure.methods if candidate.label == method)
        offered = {
            "k": min(max(self.procedure.sizes), self.X.shape[1]),
            "random_state": stream_seed(self.seed, method),
            "n_jobs": 1,
        }
        selector = build_selector(candidate.target, {**candidate.parameters, **offered})
        selected = selector.fit(self.X, self.y, nominal=self.nominal).selected_
        if isinstance(selector, Ranker):
            return {k: selected[:k] for k in self.procedure.sizes}
        return {None: selected}

    def train(self, classifier: str, columns: Ints) -> Classifier:
        parameters = self.procedure.classifiers[classifier]
        return fit_classifier(
            classifier, parameters, self.X[:, columns], self.y, self.nominal[columns], self.seed
        )

    def probabilities(self, classifier: str, columns: Ints, prepared: Floats) -> Floats:
        """Predict samples that `preprocessing` has been applied to."""
        return self.train(classifier, columns).probabilities(prepared[:, columns])


class Nested(NamedTuple):
    """One round of outer folds."""

    splits: list[Split]
    choices: list[Choice]
    probabilities: list[Floats]
    score: float


def choose(procedure: Procedure, cohort: Cohort, rows: Ints, seed: int) -> Choice:
    """From `rows` alone: the smallest size that scores within one standard error of the best."""
    groups = None if cohort.groups is None else cohort.groups[rows]
    splits = draw_folds(cohort.y[rows], groups, procedure.folds, stream_seed(seed, "folds"))
    weights = np.zeros(len(cohort.y))
    weights[rows] = class_weights(cohort.y[rows])
    scores: dict[Choice, list[float]] = {}
    sizes: dict[Choice, int] = {}
    for fold, split in enumerate(splits):
        part, test = (
            TrainingPart(procedure, cohort, rows[split.train], stream_seed(seed, fold)),
            rows[split.test],
        )
        for choice, size, predicted in _try_all(part, cohort.X[test]):
            scores.setdefault(choice, []).append(
                weights[test] @ (predicted == cohort.y[test]) / weights[test].sum()
            )
            sizes[choice] = sizes.get(choice, 0) + size
    fold_weights = np.array([weights[rows[split.test]].sum() for split in splits])
    return smallest_within_one_error(scores, sizes, fold_weights)


def smallest_within_one_error(
    scores: Mapping[Choice, Sequence[float]], sizes: Mapping[Choice, int], fold_weights: Floats
) -> Choice:
    """The one-standard-error rule (Breiman et al. 1984). Among the smallest, the best score wins."""
    choices, by_fold = list(scores), np.array(list(scores.values()))
    means = np.average(by_fold, axis=1, weights=fold_weights)
    best = means.argmax()
    variance = np.average((by_fold[best] - means[best]) ** 2, weights=fold_weights)
    close = np.flatnonzero(means >= means[best] - np.sqrt(variance / (len(fold_weights) - 1)) - TOLERANCE)
    return choices[min(close, key=lambda index: (sizes[choices[index]], -round(float(means[index]), 12)))]


def nested_rounds(procedure: Procedure, cohort: Cohort, seed: int) -> list[Nested]:
    """Run the whole procedure in each outer training part, and predict the samples left out."""
    rounds = []
    for repeat in range(procedure.repeats):
        splits = draw_folds(cohort.y, cohort.groups, procedure.folds, stream_seed(seed, "folds", repeat))
        choices, probabilities = [], []
        for fold, (train, test) in enumerate(splits):
            stream = stream_seed(seed, repeat, fold)
            choice = choose(procedure, cohort, train, stream)
            part = TrainingPart(procedure, cohort, train, stream)
            columns = part.subsets(choice.method)[choice.k]
            choices.append(choice)
            probabilities.append(
                part.probabilities(choice.classifier, columns, part.preprocessing.apply(cohort.X[test]))
            )
        score = pooled_score(cohort.y, splits, [fold.argmax(axis=1) for fold in probabilities])
        rounds.append(Nested(splits, choices, probabilities, score))
    return rounds


def _try_all(part: TrainingPart, test: Floats) -> Iterator[tuple[Choice, int, Ints]]:
    """Each choice, its number of features and its predictions. A set that recurs is fitted once."""
    prepared = part.preprocessing.apply(test)
    known: dict[tuple[str, bytes], Ints] = {}
    for method in part.procedure.methods:
        for k, ranked in part.subsets(method.label).items():
            columns = np.sort(ranked)
            for classifier in part.procedure.classifiers:
                if (key := (classifier, columns.tobytes())) not in known:
                    known[key] = part.probabilities(classifier, columns, prepared).argmax(axis=1)
                yield Choice(method.label, k, classifier), len(columns), known[key]
