"""Linear SVM weights for a set of features that only shrinks."""

import warnings
from typing import Annotated

import numpy as np
from pydantic import Field
from sklearn.exceptions import ConvergenceWarning

from fslib._base.arrays import Floats, Ints
from fslib._base.errors import InputError
from fslib._base.parallel import thread_map
from fslib.kernels.linear_svm import MAX_DUAL_STEPS, intercept, solve_dual, solve_primal
from fslib.selectors.base import Training
from fslib.selectors.elimination.standard_scores import standard_scores
from fslib.selectors.ties import best_first

Cost = Annotated[float, Field(ge=1e-4, le=1e4)]
TOLERANCE = 1e-6
MAX_SIDE = 10_000  # of a square matrix, of which a fit holds a few
_ROUGH = 0.3  # a tolerance that is enough to find the samples near the margin
_NO_WEIGHT = 1e-5  # below this, weights are the solver's rounding
_BLOCK = 1 << 17  # values gathered at a time, so that they stay in the cache


class ShrinkingSVM:
    """One-against-the-rest SVMs on rows of `scores`. Each fit starts from the last one's solution.

    The dual is solved on the samples' Gram matrix, from which leaving features are subtracted. That is the
    faster way while the classes separate easily; once it is not, the primal takes over. Tall data has
    too large a Gram matrix, so it is solved on the samples near the margin.
    """

    def __init__(self, scores: Floats, y: Ints, C: float, n_jobs: int | None) -> None:
        classes = np.arange(y.max() + 1)
        self.signs = np.where(y == (classes if len(classes) > 2 else classes[1:])[:, None], 1.0, -1.0)
        self.scores, self.C, self.n_jobs = scores, float(C), n_jobs
        self.alpha = np.zeros_like(self.signs)
        self.weights = np.zeros((len(self.signs), len(scores) + 1))  # the last column is the intercept
        self.in_gram = np.arange(len(scores))
        p, n = scores.shape
        self.tall = n > max(p, min(4 * p, 4096))
        self.gram = None if self.tall else self._gram_of(self.in_gram)

    def weight_sizes(self, active: Ints) -> Floats:
        """√Σw² over the models for each of the ascending `active` features, relative to the largest.

        Features without weight come last, by the gaps between their class means.
        """
        converged = self.gram is not None and self._fit_dual(active, self.gram)
        if not converged and len(active) <= self.scores.shape[1]:
            self.gram = None
            converged = self._fit_primal(active)
        if not converged:
            warnings.warn("An SVM did not converge. Lower C.", ConvergenceWarning, stacklevel=2)
        sizes = _lengths(self.weights.take(active, axis=1))
        sizes = sizes / sizes.max() if sizes.max() >= _NO_WEIGHT else np.zeros(len(active))
        if len(idle := np.flatnonzero(sizes < _NO_WEIGHT)):
            # Their optimum is 0, as beside a perfect marker, or when a small class lies within a large one.
            gaps = _lengths(self.signs @ self.scores[active[idle]].T)
            sizes[idle] = _NO_WEIGHT * gaps / (gaps.max() or 1.0)
        return sizes / (sizes.max() or 1.0)

    def _fit_dual(self, active: Ints, gram: Floats) -> bool:
        n, p = len(gram), len(active)
        stays = np.zeros(len(self.scores), dtype=bool)
        stays[active] = True
        gram -= self._gram_of(self.in_gram[~stays[self.in_gram]])
        self.in_gram = active
        max_steps = MAX_DUAL_STEPS if p > n else _steps_worth_trying(n, p)

        def solve(model: int) -> bool:
            return solve_dual(gram, self.signs[model], self.alpha[model], self.C, TOLERANCE, max_steps)

        converged = all(thread_map(solve, range(len(self.signs)), self.n_jobs))
        shares, size = self.alpha * self.signs, _BLOCK // n + 1
        blocks = [active[start : start + size] for start in range(0, p, size)]
        parts = thread_map(lambda block: shares @ self.scores[block].T, blocks, self.n_jobs)
        self.weights[:, active] = np.concatenate(parts, axis=1)
        return converged

    def _gram_of(self, features: Ints) -> Floats:
        def product(part: Ints) -> Floats:
            rows = self.scores[part]
            return rows.T @ rows

        if len(features) < 512:
            return product(features)
        # The parts are fixed, so that the sum does not depend on the number of threads.
        gram, *others = thread_map(
            product, np.array_split(features, 2 if len(features) < 8192 else 4), self.n_jobs
        )
        return sum(others, gram)

    def _fit_primal(self, active: Ints) -> bool:
        columns = np.append(active, -1)
        rows, weights = self.scores[active], self.weights.take(columns, axis=1)

        def solve(model: int) -> bool:
            problem = rows, self.signs[model], self.alpha[model], weights[model], self.C
            return (self.tall and _solve_near_margin(*problem)) or solve_primal(*problem, TOLERANCE)

        converged = all(thread_map(solve, range(len(self.signs)), self.n_jobs))
        self.weights[:, columns] = weights
        return converged


def check_sides(n: int, p: int) -> None:
    if min(n, p) > MAX_SIDE:
        raise InputError(
            f"The SVM methods take at most {MAX_SIDE:,} samples or at most {MAX_SIDE:,} features "
            f"(got {n:,} and {p:,}). Keep fewer features, as `top_variance` does."
        )


def svm_on_standard_scores(data: Training, C: float, n_jobs: int | None) -> ShrinkingSVM:
    return ShrinkingSVM(standard_scores(data, np.float64, n_jobs), data.y, C, n_jobs)


def _lengths(columns: Floats) -> Floats:
    return np.sqrt(np.einsum("cj,cj->j", columns, columns))


def _steps_worth_trying(n_samples: int, n_features: int) -> int:
    """The number of dual steps that cost about as much as solving the primal."""
    return n_features**3 // n_samples + 20 * n_features


def _solve_near_margin(rows: Floats, signs: Floats, alpha: Floats, weights: Floats, C: float) -> bool:
    """Solve on the support vectors and their nearest rivals, until all other samples clear the margin.

    Gives up, leaving a start for `solve_primal`, where that is faster: few features or many support vectors.
    """
    p, n = rows.shape
    margins = signs * (weights[:-1] @ rows + weights[-1])
    tolerance = TOLERANCE if alpha.any() else _ROUGH
    for _ in range(20 if p >= 50 else 0):
        working = alpha > 0
        n_support = int(working.sum())
        if n_support > n / 3:
            break
        for sign in (-1, 1):
            rivals = np.flatnonzero((signs == sign) & ~working)
            working[rivals[best_first(-margins[rivals], max(p, n_support) // 2)]] = True
        part, own_signs, own_alpha = rows.compress(working, axis=1), signs[working], alpha[working]
        # The dual crawls as the support vectors come to outnumber the features.
        max_steps = _steps_worth_trying(len(own_signs), p)
        if n_support < 0.85 * p and solve_dual(part.T @ part, own_signs, own_alpha, C, tolerance, max_steps):
            weights[:-1] = part @ (own_alpha * own_signs)
            weights[-1] = intercept(weights[:-1] @ part, own_signs, own_alpha, C)
        elif not solve_primal(part, own_signs, own_alpha, weights, C, tolerance):
            break
        alpha[working] = own_alpha
        margins = signs * (weights[:-1] @ rows + weights[-1])
        if (margins[~working] >= 1 - tolerance).all():
            if tolerance == TOLERANCE:
                return True
            tolerance = TOLERANCE
    return False
