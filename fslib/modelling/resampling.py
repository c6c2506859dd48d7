"""Splitting samples into training and test parts, and permuting labels."""

import warnings
from typing import Literal, NamedTuple

import numpy as np

from fslib._base.arrays import Ints, Texts
from fslib._base.errors import InputError
from fslib.outcomes.base import Outcome

_DRAWS = 200


class Split(NamedTuple):
    train: Ints
    test: Ints


def make_splits(
    y: np.ndarray,
    groups: np.ndarray | None = None,
    *,
    scheme: Literal["holdout", "kfold"] = "holdout",
    repeats: int = 1,
    folds: int = 10,
    seed: int = 0,
) -> list[Split]:
    """Stratified splits: `repeats` times 2/3 to 1/3, or `repeats` times `folds` folds.

    A group stays on one side, and every training part holds every class.
    """
    y = np.asarray(y)
    _check_feasible(y, groups, folds if scheme == "kfold" else 0)
    n_classes = len(np.unique(y))
    splits: list[Split] = []
    for stream in np.random.SeedSequence(seed).spawn(repeats):
        for state in stream.generate_state(_DRAWS):
            drawn = _draw(y, groups, scheme, folds, int(state))
            if all(len(test) and len(np.unique(y[train])) == n_classes for train, test in drawn):
                splits += drawn
                break
        else:
            raise InputError(
                "No split was found that trains on every class and leaves samples to test. "
                "Use fewer folds, or keep only the larger classes."
            )
    return splits


def leave_each_out(cohorts: Texts) -> list[Split]:
    return [
        Split(np.flatnonzero(cohorts != name), np.flatnonzero(cohorts == name))
        for name in dict.fromkeys(cohorts)
    ]


def permute_for_splits(
    outcome: Outcome, groups: np.ndarray | None, splits: list[Split], seed: int, cohorts: Texts | None = None
) -> Ints:
    """One of the outcome's permutations that leaves two strata or more in every training part."""
    rng, blocks = (
        np.random.default_rng(seed),
        None if cohorts is None else np.unique(cohorts, return_inverse=True)[1],
    )
    for _ in range(_DRAWS):
        (donors,) = outcome.permutations(1, rng, groups, blocks)
        if all(np.ptp(outcome.strata[donors[train]]) for train, _ in splits):
            return donors
    raise InputError("Too few samples to permute the labels over these splits. Use fewer repeats.")


def _check_feasible(y: np.ndarray, groups: np.ndarray | None, folds: int) -> None:
    units, unit = (np.arange(len(y)), "sample") if groups is None else (np.asarray(groups), "group")
    for label in np.unique(y):
        if len(np.unique(units[y == label])) < 2:
            raise InputError(
                f"Class {str(label)!r} has only one {unit}, so no split has it on both sides. "
                "List the classes to keep under `classes`."
            )
    most = min(int(np.unique(y, return_counts=True)[1].max()), len(np.unique(units)))
    if folds > most:
        raise InputError(f"{folds} folds are too many for these {unit}s. Use at most {most}.")


def _draw(y: np.ndarray, groups: np.ndarray | None, scheme: str, folds: int, state: int) -> list[Split]:
    from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold, StratifiedShuffleSplit

    if scheme == "holdout" and groups is None:
        n_test = max(-(-len(y) // 3), len(np.unique(y)))
        splitter = StratifiedShuffleSplit(1, test_size=n_test, random_state=state)
    elif groups is None:
        splitter = StratifiedKFold(folds, shuffle=True, random_state=state)
    else:
        thirds = min(3, len(np.unique(groups)), np.unique(y, return_counts=True)[1].max())
        splitter = StratifiedGroupKFold(
            folds if scheme == "kfold" else thirds, shuffle=True, random_state=state
        )
    with warnings.catch_warnings():
        # Classes with fewer samples than folds are allowed; their metrics show as undefined.
        warnings.filterwarnings("ignore", "The least populated class")
        drawn = [Split(np.sort(train), np.sort(test)) for train, test in splitter.split(y, y, groups)]
    return drawn if scheme == "kfold" else [drawn[state % len(drawn)]]
