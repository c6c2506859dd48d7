"""What the fuzzy-rough selectors share: their fitness, the screen for wide data, and the fitted attributes."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

import numpy as np

from fslib._base.arrays import Floats, Ints, Mask
from fslib.fuzzy_rough import Dependency, check_samples
from fslib.selectors.base import Picks, Selector, Training
from fslib.selectors.classic.f_test import FTest
from fslib.selectors.parameters import Count, Jobs, estimator
from fslib.selectors.ties import TOLERANCE

Screen = Count | Literal["auto"] | None

PUBLISHED_WIDTH = 310  # of the widest data set in Maini et al. 2019


class Fitness:
    """alpha γ(P) + (1 - alpha) (p - |P|) / p."""

    def __init__(self, dependency: Dependency, alpha: float, n_given: int) -> None:
        self.dependency = dependency
        self._alpha = alpha
        self._for_size = (1 - alpha) * (n_given - np.arange(dependency.n_features + 1)) / n_given

    def of(self, gamma: float | Floats, size: int | Ints) -> Floats:
        return np.asarray(self._alpha * gamma + self._for_size[size])

    def where_above(self, subsets: Mask, to_beat: float | Floats) -> Floats:
        """Each row's fitness if it beats `to_beat`, else minus infinity. The empty set beats nothing.

        Most subsets lose by their size alone, or after a few samples, and are never scored in full.
        """
        sizes = subsets.sum(axis=1)
        for_size = self._for_size[sizes]
        needed = (to_beat + TOLERANCE - for_size) / self._alpha
        (rows,) = ((needed <= self.dependency.of_all) & (sizes > 0)).nonzero()
        gamma = np.full(len(subsets), -np.inf)
        # The margin keeps rounding from passing an abandoned subset off as one scored in full.
        gamma[rows] = self.dependency.of_each(subsets[rows], needed[rows] - TOLERANCE)
        return np.where(gamma >= needed, self._alpha * gamma + for_size, -np.inf)


class Search(NamedTuple):
    picks: Picks
    history: Sequence[float]  # the fitness by generation or step


@estimator
class ReductSelector(Selector):
    """A search for few features with a high fuzzy-rough dependency. Subclasses implement `_search`.

    Attributes
    ----------
    dependency_ : float
        γ of the selection.
    fitness_ : float
        Its fitness, with p the number of columns given to `fit`.
    history_ : ndarray of float
        The best fitness so far, by generation or step.
    """

    handles_nominal = True
    alpha = 0.9
    screen: Screen = "auto"
    n_jobs: Jobs = None

    def check_size(self, n_samples: int, n_features: int) -> None:
        check_samples(n_samples)

    def _search(self, fitness: Fitness, data: Training) -> Search:
        raise NotImplementedError

    def _select(self, data: Training) -> Picks:
        kept = screened(data, self.screen)
        if len(kept) < data.X.shape[1]:
            data = replace(
                data, X=data.X[:, kept], nominal=data.nominal[kept], low=data.low[kept], high=data.high[kept]
            )
        fitness = Fitness(Dependency(data.X, data.y, data.nominal, self.n_jobs), self.alpha, data.n_given)
        picks, history = self._search(fitness, data)
        self.dependency_ = fitness.dependency.of(picks.columns)
        self.fitness_ = float(fitness.of(self.dependency_, len(picks.columns)))
        self.history_ = np.maximum.accumulate(history)
        return Picks(kept[picks.columns], picks.scores)

    def _complete(self, chosen: Ints, constant: Ints, k: int) -> Ints:
        if not len(chosen):  # every column is constant, so there was no search
            self.dependency_, self.fitness_ = 0.0, 1 - self.alpha
            self.history_ = np.array([self.fitness_])
        return chosen


def screened(data: Training, screen: Screen) -> Ints:
    """The columns to search. Among thousands almost any few have γ = 1, so fitness would ignore the labels."""
    p = data.X.shape[1]
    if screen is None or p <= (PUBLISHED_WIDTH if screen == "auto" else screen):
        return np.arange(p)
    if screen != "auto":
        return np.sort(best_by_f_test(data, screen))
    order = best_by_f_test(data, PUBLISHED_WIDTH)
    dependency = Dependency(data.X[:, order], data.y, data.nominal[order])
    prefixes, needed = np.tri(len(order), dtype=bool), np.array([dependency.of_all - TOLERANCE])
    enough = next(
        top.sum() for top in prefixes if dependency.of_each(top[None], needed - TOLERANCE) >= needed
    )
    # Twice what full dependency takes leaves the search a choice, and few features that rank by chance.
    return np.sort(order[: 2 * enough])


def best_by_f_test(data: Training, k: int) -> Ints:
    return FTest(k=k).fit(data.X, data.y, data.nominal).selected_
