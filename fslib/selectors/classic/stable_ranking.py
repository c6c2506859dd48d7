"""The arithmetic of stable selection. No part of it but the last solve depends on the outcome.

So one call serves a thousand permutations, and it loads without scikit-learn.
"""

import numpy as np

from fslib._base.arrays import Floats, Ints
from fslib.outcomes.classes import contrasts
from fslib.selectors.ties import TOLERANCE, best_first

SHRINKAGE = 40.0
_FEWEST_TO_JUDGE = 100  # fewer spreads than this cannot show that a unit is shared
_SHARED, _UNRELATED = 4.0, 8.0  # the 95th percentile of the spreads over their median
_CAP, _FOREIGN = 2.0, 5.0  # one feature's spread over the 95th percentile
_CANDIDATES = 300  # that the greedy step looks at, whatever k is


class StableRanking:
    def __init__(
        self, X: Floats, low: Floats, high: Floats, width: int, shrinkage: float = SHRINKAGE
    ) -> None:
        """`low` and `high` are the columns' extremes, and `width` is the outcome's."""
        self.varies = high > low
        span = np.where(self.varies, high - low, 1.0)
        Z = X - low
        Z /= span  # so that squares neither overflow nor vanish in extreme units
        mostly_above_floor = 2 * np.count_nonzero(Z, axis=0) > len(Z)
        Z -= Z.mean(axis=0)
        spread = np.where(self.varies, np.sqrt(np.einsum("ij,ij->j", Z, Z) / len(Z)), 1.0)
        # A wide spread also widens a difference's error, and each further class is another chance of a large one.
        Z *= _emphasis(spread * span, (spread * span)[mostly_above_floor]) ** (1 / width) / spread
        n, p = Z.shape
        gram = Z @ Z.T if n <= p else Z.T @ Z
        gram[np.diag_indices_from(gram)] += (
            shrinkage * np.trace(gram) / min(n - 1, self.varies.sum() or 1) or 1.0
        )
        self._Z, self._gram = Z, gram

    def picks(self, residuals: Floats, k: int) -> tuple[Ints, Floats]:
        """The best `k` columns and their scores, for each of a batch of an outcome's `residuals`."""
        batch, width, n = residuals.shape
        targets = residuals.reshape(-1, n) / np.maximum(np.abs(residuals).max(), np.finfo(float).tiny)
        if n <= self._Z.shape[1]:
            weights = np.linalg.solve(self._gram, targets.T).T @ self._Z
        else:
            weights = np.ascontiguousarray(np.linalg.solve(self._gram, (targets @ self._Z).T).T)
        if width > 1:
            return _separate_all_pairs(weights.reshape(batch, width, -1), self.varies, k)
        columns, scores = np.empty((batch, k), np.intp), np.empty((batch, k))
        constant = np.flatnonzero(~self.varies)
        for member, sizes in enumerate(weights):
            np.abs(sizes, out=sizes)
            sizes /= sizes.max() or 1.0
            sizes[constant] = -1
            columns[member] = best_first(sizes, k)
            scores[member] = sizes[columns[member]]
        return columns, scores


def _emphasis(spread: Floats, measured: Floats) -> Floats:
    """The spread that each feature is given: its own within limits if the unit is shared, else 1.

    The unit is judged from `measured`, which leaves out features that mostly lie at a detection floor.
    """
    if len(measured) < _FEWEST_TO_JUDGE:
        return np.ones(len(spread))
    typical, wide = np.quantile(measured, [0.5, 0.95])
    # A gradual change, so that training parts near the limit do not fall on opposite sides of it.
    trust = np.interp(np.log(wide) - np.log(typical), np.log([_SHARED, _UNRELATED]), [1.0, 0.0])
    if not trust:
        return np.ones(len(spread))
    limited = np.where(spread > _FOREIGN * wide, typical, np.clip(spread, typical, _CAP * wide))
    return (limited / typical) ** trust


def _separate_all_pairs(weights: Floats, varies: np.ndarray, k: int) -> tuple[Ints, Floats]:
    """Greedily raise the sum, over pairs of classes, of the root of the distance between their chosen weights.

    A pair that is already far apart gains little, so one easy class cannot take every place.
    """
    classes = contrasts(weights.shape[1] + 1)
    first, second = np.triu_indices(len(classes), 1)
    pairs, constant = classes[first] - classes[second], np.flatnonzero(~varies)
    columns, scores = np.empty((len(weights), k), np.intp), np.zeros((len(weights), k))
    gaps = np.empty((len(weights), len(first), width := min(_CANDIDATES, weights.shape[2])))
    candidates = np.empty((len(weights), width), np.intp)
    for member, own in enumerate(weights):
        # Each class and each pair has its own best in the running, however weak they are beside the others'.
        sizes = (pairs if len(pairs) <= 6 else classes) @ own
        tops = np.abs(sizes, out=sizes).max(axis=1, keepdims=True)
        sizes /= np.where(tops > 0, tops, 1)
        best = sizes.max(axis=0)
        best[constant] = -1
        order = best_first(best, max(k, width))
        columns[member], candidates[member] = order[:k], np.sort(order[:width])
        gaps[member] = (pairs @ own[:, candidates[member]] / (tops.max() or 1.0)) ** 2
    members, squared, reached = (
        np.arange(len(weights)),
        np.zeros((*gaps.shape[:2], 1)),
        np.zeros(len(weights)),
    )
    barred = np.where(varies[candidates], 0.0, -1.0)
    for place in range(min(k, width)):
        totals = np.sqrt(np.sqrt(squared + gaps)).sum(axis=1) + barred
        pick = (totals >= totals.max(axis=1, keepdims=True) - TOLERANCE * len(first)).argmax(axis=1)
        columns[:, place], scores[:, place] = candidates[members, pick], totals[members, pick] - reached
        reached, barred[members, pick] = totals[members, pick], -np.inf
        squared += gaps[members, :, pick][:, :, None]
    return columns, scores
