"""All the features that matter more to a forest than shuffled copies of themselves."""

from typing import Annotated

import numpy as np
from pydantic import Field
from scipy.special import bdtr

from fslib._base.arrays import Floats, Ints, Singles
from fslib.selectors.base import Picks, Selector, Training, generator, limit_samples
from fslib.selectors.elimination.forest import rank_rows
from fslib.selectors.elimination.permutation_importance import TreeCount, permutation_importance
from fslib.selectors.elimination.standard_scores import median_centred
from fslib.selectors.parameters import Fraction, Jobs, Seed, estimator
from fslib.selectors.ties import TOLERANCE, best_first

MAX_SAMPLES = 20_000
_FEWEST_SHADOWS = 5


@estimator
class Boruta(Selector):
    """Boruta (Kursa and Rudnicki 2010), with the tests and defaults of the authors' R package, and a guard.

    Each round grows the forest of `RF` on the features not yet rejected, and on a shuffled shadow of each. A
    feature scores a hit if it is more important than every shadow. It is confirmed once it has hit in significantly
    more than half of the rounds, and rejected if in fewer. The confirmed are selected, by their mean importance.
    With `groups`, each round takes one random sample of each group and class.

    Parameters
    ----------
    p_value : float
        The level of the binomial tests, before Bonferroni's correction for the number of features.
    max_rounds : int
        After this many, the undecided features stay tentative.
    n_trees : int
        Trees in each round's forest.
    guard : bool
        Select nothing if the best of all columns is twice a shadow, before the first decisions can fall. Without
        this, as published, a few features of wide noise are confirmed.
    random_state : int, generator or None
    n_jobs : int or None
        Threads. The result does not depend on them.

    Attributes
    ----------
    tentative_ : ndarray of int
        The columns that were neither confirmed nor rejected.
    """

    p_value: Annotated[Fraction, Field(lt=0.5)] = 0.01
    max_rounds: Annotated[int, Field(ge=10)] = 99
    n_trees: TreeCount = 500
    guard: bool = True
    random_state: Seed = None
    n_jobs: Jobs = None

    def check_size(self, n_samples: int, n_features: int) -> None:
        limit_samples("Boruta grows up to a hundred forests, and takes", MAX_SAMPLES, n_samples)

    def _select(self, data: Training) -> Picks:
        values, rng = median_centred(data, np.float32, self.n_jobs), generator(self.random_state)
        level = self.p_value / len(values)
        hits, summed = np.zeros(len(values), np.intp), np.zeros(len(values))
        undecided, confirmed = np.ones(len(values), bool), np.zeros(len(values), bool)
        rounds = lost = 0
        while undecided.any() and rounds < self.max_rounds:
            kept, samples = np.flatnonzero(undecided | confirmed), _without_replicates(data, rng)
            importance, bar = self._against_shadows(values[kept].take(samples, axis=1), data.y[samples], rng)
            hits[kept] += importance > bar + TOLERANCE
            summed[kept] += importance
            lost += 0.5**rounds >= level and bool(importance.max() <= bar + TOLERANCE)
            rounds += 1
            if self.guard and lost > 1:
                undecided[:] = False
            at_most = bdtr(np.arange(rounds + 1), rounds, 0.5)  # the chance of so few heads
            confirmed |= undecided & (at_most[rounds - hits] < level)
            undecided &= ~confirmed & (at_most[hits] >= level)
        self.tentative_ = np.setdiff1d(data.source[undecided], data.source[confirmed])
        columns = np.flatnonzero(confirmed)[best_first(summed[confirmed])]
        return Picks(columns, summed[columns] / rounds)

    def _complete(self, chosen: Ints, constant: Ints, k: int) -> Ints:
        if len(constant) == self.n_features_in_:
            self.tentative_ = chosen
        return chosen

    def _against_shadows(self, values: Singles, y: Ints, rng: np.random.Generator) -> tuple[Floats, float]:
        """Each feature's importance, and the highest of the shadows'."""
        ranks, copies = rank_rows(values, self.n_jobs), 1
        while copies * len(values) < _FEWEST_SHADOWS:
            copies *= 2
        cells = np.tile(np.arange(values.size).reshape(values.shape), (copies, 1))
        rng.permuted(cells, axis=1, out=cells)
        both, both_ranks = np.vstack([values, values.take(cells)]), np.vstack([ranks, ranks.take(cells)])
        importance = permutation_importance(both, y, self.n_trees, rng, self.n_jobs, ranks=both_ranks)
        return importance[: len(values)], importance[len(values) :].max()


def _without_replicates(data: Training, rng: np.random.Generator) -> Ints:
    """A replicate in the bag gives away the class of one out of it, by any feature but by no shadow."""
    if data.groups is None:
        return np.arange(len(data.y))
    order = rng.permutation(len(data.y))
    return np.sort(order[np.unique((data.groups * data.n_classes + data.y)[order], return_index=True)[1]])
