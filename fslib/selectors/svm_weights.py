"""Linear SVM weights for a set of features that only shrinks."""

import numpy as np

from fslib.arrays import Floats, Ints
from fslib.kernels.linear_svm import solve_dual, solve_primal, suits_gram
from fslib.parallel import thread_map

TOLERANCE = 1e-6
_BLOCK = 1 << 17  # values gathered at a time, so that they stay in the cache


class ShrinkingSVM:
    """One-against-the-rest SVMs on rows of `scores`. Each fit starts from the last one's solution."""

    def __init__(self, scores: Floats, y: Ints, C: float, n_jobs: int | None) -> None:
        classes = np.arange(y.max() + 1)
        self.signs = np.where(y == (classes if len(classes) > 2 else classes[1:])[:, None], 1.0, -1.0)
        self.scores, self.C, self.n_jobs = scores, float(C), n_jobs
        self.alpha = np.zeros_like(self.signs)
        self.weights = np.zeros((len(self.signs), len(scores) + 1))  # the last column is the intercept
        self.gram = np.empty((0, 0))
        self.in_gram = np.arange(0)

    def weight_sizes(self, active: Ints) -> Floats:
        """√Σw² over the models for each of the ascending `active` features, relative to the largest."""
        if suits_gram(len(active), self.scores.shape[1]):
            weights = self._fit_dual(active)
        else:
            weights = self._fit_primal(active)
        self.weights[:, active] = weights
        sizes = np.sqrt(np.einsum("cj,cj->j", weights, weights))
        return sizes / (sizes.max() or 1.0)

    def _fit_dual(self, active: Ints) -> Floats:
        if len(self.gram):
            stays = np.zeros(len(self.scores), dtype=bool)
            stays[active] = True
            self.gram -= self._gram_of(self.in_gram[~stays[self.in_gram]])
        else:
            self.gram = self._gram_of(active)
        self.in_gram = active

        def solve(model: int) -> None:
            solve_dual(self.gram, self.signs[model], self.alpha[model], self.C, TOLERANCE)

        thread_map(solve, range(len(self.signs)), self.n_jobs)
        shares, size = self.alpha * self.signs, _BLOCK // self.scores.shape[1] + 1
        blocks = [active[start : start + size] for start in range(0, len(active), size)]
        return np.hstack(thread_map(lambda block: shares @ self.scores[block].T, blocks, self.n_jobs))

    def _gram_of(self, features: Ints) -> Floats:
        rows = self.scores if len(features) == len(self.scores) else self.scores[features]
        return rows.T @ rows

    def _fit_primal(self, active: Ints) -> Floats:
        rows, weights = self.scores[active], self.weights.take(np.append(active, -1), axis=1)

        def solve(model: int) -> None:
            solve_primal(rows, self.signs[model], self.alpha[model], weights[model], self.C, TOLERANCE)

        thread_map(solve, range(len(self.signs)), self.n_jobs)
        self.weights[:, -1] = weights[:, -1]
        return weights[:, :-1]
