"""The fuzzy-rough dependency of the classes on a set of features (Jensen and Shen 2009)."""

from functools import partial

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils.validation import check_X_y

from fslib._base.arrays import Floats, Ints, Mask
from fslib._base.errors import InputError
from fslib._base.parallel import even_slices, thread_map
from fslib._base.units import standardized
from fslib.kernels.nearest_enemy import extension_sums, in_steps, new_memory, subset_dependencies

MOST_SAMPLES = 20_000
_FEWEST_FOR_THREADS = 600  # samples; with fewer, a search's steps are over before threads have started


def dependency(X: ArrayLike, y: ArrayLike, nominal: ArrayLike = ()) -> float:
    """The dependency γ, from 0 to 1, of the classes `y` on all the columns of `X`.

    γ is the mean over samples of min(1, distance to the nearest sample of another class). The distance
    sums each feature's absolute difference in standard deviations; the columns that `nominal` lists, by
    index or mask, add 0 or 1. It costs O(n² p) at most.

    >>> round(dependency([[0.0], [1.0], [2.0], [3.0]], ["a", "a", "b", "b"]), 4)
    0.8873
    """
    try:
        values, labels = check_X_y(X, y, dtype=np.float64, ensure_min_samples=2)
        is_nominal = np.zeros(values.shape[1], dtype=bool)
        if np.size(nominal):
            is_nominal[np.asarray(nominal)] = True
    except (ValueError, IndexError) as error:
        raise InputError(f"dependency: {error}") from None
    return Dependency(values, np.unique(labels, return_inverse=True)[1], is_nominal).of_all


def check_samples(n_samples: int) -> None:
    if n_samples > MOST_SAMPLES:
        raise InputError(
            f"The fuzzy-rough methods compare all pairs of samples, and take at most {MOST_SAMPLES:,} "
            f"samples (got {n_samples:,}). Use a random part of the data."
        )


class Dependency:
    """γ for many subsets of one data set, given as finite floats and class codes from 0. It remembers them."""

    def __init__(self, X: Floats, y: Ints, nominal: Mask, n_jobs: int | None = None) -> None:
        check_samples(len(y))
        by_class = X[np.argsort(y, kind="stable")]
        self._values = standardized(by_class, X.min(axis=0), X.max(axis=0), ddof=1)
        for column in np.flatnonzero(nominal):
            # Levels a whole number apart reach the cap of 1 whenever they differ.
            self._values[:, column] = np.unique(by_class[:, column], return_inverse=True)[1]
        self._steps, self._memory = in_steps(self._values), new_memory(X.shape[1])
        self._edges = np.append(0, np.cumsum(np.bincount(y)))
        self._n_jobs = n_jobs if len(y) >= _FEWEST_FOR_THREADS else 1
        self.n_features = X.shape[1]
        self.of_all = self.of(np.arange(self.n_features))

    def of(self, columns: Ints) -> float:
        subset = np.zeros((1, self.n_features), dtype=bool)
        subset[0, columns] = True
        return float(self.of_each(subset, np.full(1, -np.inf))[0])

    def of_each(self, subsets: Mask, needed: Floats) -> Floats:
        """γ of each row of `subsets`. A result below `needed` is only an upper bound, found sooner."""
        score = partial(subset_dependencies, self._values, self._steps, self._edges, *self._memory)
        if self._n_jobs in (None, 1):
            return np.maximum(score(subsets, needed), 0)
        # Subsets differ widely in cost, so threads need many small pieces to stay busy.
        pieces = even_slices(len(subsets), 32)
        found = thread_map(lambda rows: score(subsets[rows], needed[rows]), pieces, self._n_jobs)
        return np.maximum(np.concatenate(found), 0)

    def with_each_feature(self, columns: Ints) -> Floats:
        """γ of `columns` plus one feature, for every feature; minus infinity for those already in."""

        def score(rows: slice) -> Floats:
            return extension_sums(self._values, self._steps, self._edges, columns, rows.start, rows.stop)

        n = len(self._values)
        # A fixed number of pieces rounds the sums alike for any number of threads.
        result = np.sum(thread_map(score, even_slices(n, 8), self._n_jobs), axis=0) / n
        result[columns] = -np.inf
        return result
