"""Stable selection: heavily shrunk ridge weights, in the unit that the features share."""

import numpy as np

from fslib.arrays import Floats, Ints
from fslib.selectors.base import Picks, Ranker, Training
from fslib.selectors.parameters import Count, Positive
from fslib.selectors.ties import best_first

_FEWEST_TO_JUDGE = 100  # fewer spreads than this cannot show that a unit is shared
_SHARED, _UNRELATED = 4.0, 8.0  # the 95th percentile of the spreads over their median
_CAP, _FOREIGN = 2.0, 5.0  # one feature's spread over the 95th percentile


class Stable(Ranker):
    """Rank features by heavily shrunk ridge weights, for lists that repeat from sample to sample.

    The weights are ``(Z'Z + λI)⁻¹ Z'T``, where `Z` holds the centred features, `T` the class indicators,
    and every class counts equally. Features that share a unit, as log expression values do, keep their
    spread, so a large fold change counts for more than a small variance. Others are standardised.
    With more than two classes, each pick adds most to the summed distances between the classes' weights.

    For n samples, p features and c classes, time is O(n p min(n, p)), plus O(k p c²) when c > 2.
    Memory is two copies of the data.

    Parameters
    ----------
    k : int
        How many features to select.
    shrinkage : float
        λ as a multiple of the mean eigenvalue of ``Z'Z``. A large value ranks by fold change;
        a small one discounts redundant features more, and is less stable.

    References
    ----------
    Ridge regression: Hoerl and Kennard 1970.

    Examples
    --------
    >>> Stable(k=1).fit([[1000, 0], [3000, 1], [2000, 8], [4000, 9]], ["a", "a", "b", "b"]).selected_
    array([1])
    """

    def __init__(self, *, k: Count = 20, shrinkage: Positive = 2.0) -> None:
        self.k = k
        self.shrinkage = shrinkage

    def _select(self, data: Training) -> Picks:
        span = data.high - data.low
        Z = data.X - data.low
        Z /= span  # so that squares neither overflow nor vanish in extreme units
        mostly_above_floor = 2 * np.count_nonzero(Z, axis=0) > len(Z)
        share = 1 / (data.n_classes * np.bincount(data.y)[data.y])
        Z -= share @ Z
        Z *= np.sqrt(share)[:, None]
        spread = np.sqrt(np.einsum("ij,ij->j", Z, Z))
        Z *= _emphasis(spread * span, (spread * span)[mostly_above_floor]) / spread
        targets = (np.eye(data.n_classes)[data.y] - 1 / data.n_classes) * np.sqrt(share)[:, None]
        weights = _ridge(Z, targets, self.shrinkage)
        weights /= np.abs(weights).max() or 1.0
        if data.n_classes == 2:
            return Picks.highest(np.abs(weights[0] - weights[1]), data.k)
        return _separate_all_pairs(weights, data.k)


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


def _ridge(Z: Floats, targets: Floats, shrinkage: float) -> Floats:
    """Weights, classes by features, through the smaller of the two Gram matrices."""
    n, p = Z.shape
    gram = Z @ Z.T if n <= p else Z.T @ Z
    gram[np.diag_indices_from(gram)] += shrinkage * np.trace(gram) / min(n - 1, p)
    return np.linalg.solve(gram, targets).T @ Z if n <= p else np.linalg.solve(gram, Z.T @ targets).T


def _separate_all_pairs(weights: Floats, k: int) -> Picks:
    """Greedily raise the sum, over pairs of classes, of the distance between their chosen weights.

    A pair that is already far apart gains little, so one easy class cannot take every place.
    """
    n_classes, n_features = weights.shape
    squared = np.zeros((n_classes, n_classes))
    columns: Ints = np.empty(k, dtype=np.intp)
    totals = np.zeros(k + 1)
    for place in range(k):
        total = np.zeros(n_features)
        for first in range(1, n_classes):
            total += np.sqrt(squared[first, :first, None] + (weights[:first] - weights[first]) ** 2).sum(
                axis=0
            )
        total[columns[:place]] = -np.inf
        columns[place] = best = best_first(total, 1)[0]
        totals[place + 1] = total[best]
        squared += np.subtract.outer(weights[:, best], weights[:, best]) ** 2
    return Picks(columns, np.diff(totals))
