"""What to read a signature's score and its list against: chance sets, batch, and other samples."""

import numpy as np

from fslib.arrays import Ints
from fslib.data.cohort import Cohort
from fslib.resampling import Split
from fslib.signature.folds import class_weights, draw_folds, pooled_score
from fslib.signature.procedure import Choice, Procedure, TrainingPart
from fslib.streams import stream_seed

_RANDOM_SETS = 20
_HALVINGS = 10


def select_in(
    procedure: Procedure, cohort: Cohort, choice: Choice, parts: list[Ints], seed: int
) -> list[Ints]:
    """The features that the chosen method picks, at the chosen size, from each of these sets of rows."""
    selections = []
    for index, rows in enumerate(parts):
        part = TrainingPart(procedure, cohort, rows, stream_seed(seed, index))
        selections.append(part.preprocessing.kept[part.subsets(choice.method)[choice.k]])
    return selections


def halves_overlap(procedure: Procedure, cohort: Cohort, choice: Choice, seed: int) -> float:
    """The mean share of features common to the lists of two halves that share no sample or group."""
    shares = []
    for repeat in range(_HALVINGS):
        stream = stream_seed(seed, repeat)
        halves = [split.test for split in draw_folds(cohort.y, cohort.groups, 2, stream)]
        first, second = select_in(procedure, cohort, choice, halves, stream)
        shares.append(2 * len(np.intersect1d(first, second)) / max(len(first) + len(second), 1))
    return float(np.mean(shares))


def random_set_scores(
    procedure: Procedure, cohort: Cohort, classifier: str, k: int, splits: list[Split], seed: int
) -> list[float]:
    """The score, over all `splits`, of sets of `k` features drawn by lot from those that pass the filters."""
    lots = np.random.default_rng(seed).random((_RANDOM_SETS, cohort.X.shape[1]))
    predicted: list[list[Ints]] = [[] for _ in lots]
    for fold, (train, test) in enumerate(splits):
        part = TrainingPart(procedure, cohort, train, stream_seed(seed, fold))
        prepared = part.preprocessing.apply(cohort.X[test])
        for lot, answers in zip(lots, predicted, strict=True):
            columns = np.argsort(lot[part.preprocessing.kept])[:k]
            answers.append(part.probabilities(classifier, columns, prepared).argmax(axis=1))
    return [pooled_score(cohort.y, splits, answers) for answers in predicted]


def batch_score(y: Ints, batch: np.ndarray, splits: list[Split]) -> float:
    """The score of calling each sample by the class most over-represented in its batch's training samples."""
    names, codes = np.unique(batch, return_inverse=True)
    predicted = []
    for train, test in splits:
        shares = np.zeros((len(names), y.max() + 1))
        np.add.at(shares, (codes[train], y[train]), class_weights(y[train]))
        predicted.append(shares.argmax(axis=1)[codes[test]])
    return pooled_score(y, splits, predicted)
