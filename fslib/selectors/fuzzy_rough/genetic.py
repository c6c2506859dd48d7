"""An elitist genetic algorithm on the fuzzy-rough fitness."""

import numpy as np

from fslib._base.arrays import Floats, Mask
from fslib.selectors.base import Picks, Training, generator
from fslib.selectors.fuzzy_rough.population import RANDOM, PopulationSearch, first_generation
from fslib.selectors.fuzzy_rough.reduct import Fitness, Search
from fslib.selectors.ties import TOLERANCE, best, best_first

_ELITE = 2
_CROSSOVER = 0.8


class GA(PopulationSearch):
    """The genetic baseline of Maini et al. 2019, who give no settings: these are ours.

    It maximises alpha γ(P) + (1 - alpha) (p - |P|) / p with binary tournaments, one-point crossover with
    probability 0.8, bit flips with probability 1 / p, and the two best copied unchanged.
    It costs O(population × generations × n² p) at most, and O(n p) memory, for at most 20,000 samples.

    Parameters
    ----------
    screen : int, "auto" or None
        Search only this many features, the best by F-test. "auto" screens only past 310 features.
    """

    def _search(self, fitness: Fitness, data: Training) -> Search:
        rng = generator(self.random_state)
        subsets = first_generation(self.population, data.X.shape[1], RANDOM, rng)
        history = []
        for _ in range(self.generations):
            scores = fitness.where_above(subsets, -1.0).clip(min=-1.0)
            fittest = subsets[best(scores)]
            history.append(scores.max())
            subsets = next_generation(subsets, scores, rng)
        return Search(Picks(np.flatnonzero(fittest)), history)


def next_generation(subsets: Mask, scores: Floats, rng: np.random.Generator) -> Mask:
    """The elite, then the children."""
    size, p = subsets.shape
    count = size - _ELITE
    one, other = rng.integers(size, size=(2, 2, count))
    mothers, fathers = subsets[np.where(scores[one] >= scores[other] - TOLERANCE, one, other)]
    cuts = np.where(rng.random(count) < _CROSSOVER, rng.integers(1, max(p, 2), count), p)
    children = np.where(np.arange(p) < cuts[:, None], mothers, fathers)
    return np.vstack([subsets[best_first(scores, _ELITE)], children ^ (rng.random((count, p)) < 1 / p)])
