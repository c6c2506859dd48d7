"""Fuzzy joint mutual information maximization."""

from collections.abc import Iterator
from functools import partial
from typing import Literal

import numpy as np

from fslib.arrays import Floats
from fslib.fuzzy_information import crisp
from fslib.kernels.fuzzy_relations import class_uncertainties, lower_scores
from fslib.parallel import map_ranges
from fslib.selectors.base import Picks, Ranker, Training
from fslib.selectors.greedy import forward_search
from fslib.selectors.parameters import Count, Jobs
from fslib.selectors.ranges import safe_ranges

_SAFE_EXPONENT = 350.0  # the product of two such powers of e is still a normal float


class FJMIM(Ranker):
    """Fuzzy joint mutual information maximization (Salem et al. 2021).

    Takes the feature with the largest I(f;C), then repeatedly the one with the largest
    min_s [I(f,s;C) - I(f;s;C)] over the selected s, in the measures of `fslib.fuzzy_information`.
    For n samples and p features, time is O(k p n²) at worst and usually O(p n²); memory is O(p n).

    Parameters
    ----------
    k : int
        How many features to keep.
    scale : {"zscore", "minmax", "none"}
        Scaling of numeric features. With "none", a feature's units decide how relevant it looks.
    n_jobs : int or None
        Threads; the result is the same for any number.

    Examples
    --------
    >>> from sklearn.datasets import load_wine
    >>> FJMIM(k=4).fit(*load_wine(return_X_y=True)).selected_
    array([6, 0, 3, 2])
    """

    handles_nominal = True

    def __init__(
        self, *, k: Count = 20, scale: Literal["zscore", "minmax", "none"] = "zscore", n_jobs: Jobs = None
    ) -> None:
        self.k = k
        self.scale = scale
        self.n_jobs = n_jobs

    def _select(self, data: Training) -> Picks:
        values = self._scaled_by_class(data)
        n_features = len(values)
        counts = np.bincount(data.y)
        relations = values, _exponentials(values), np.repeat(counts.cumsum(), counts)
        uncertainty = np.concatenate(
            map_ranges(partial(class_uncertainties, *relations), n_features, self.n_jobs)
        )

        def criterion(chosen: list[int]) -> Iterator[Floats]:
            scores, n_seen = np.full(n_features, np.inf), np.zeros(n_features, dtype=np.intp)
            for newest in chosen:
                scores[newest] = -np.inf  # were it to lead, the true best would be left stale
                lower = partial(lower_scores, *relations, uncertainty, np.array(chosen), scores, n_seen)
                map_ranges(lower, n_features, self.n_jobs)
                yield scores

        shares = counts / counts.sum()
        return forward_search(-shares @ np.log2(shares) - uncertainty, criterion, data.k)

    def _scaled_by_class(self, data: Training) -> Floats:
        """A row per feature, with the samples in the order of their classes."""
        order = np.argsort(data.y, kind="stable")
        if self.scale == "none":
            values = np.ascontiguousarray(data.X[order].T)
        else:
            source, low, span = safe_ranges(data)
            values = np.ascontiguousarray(source[order].T)
            values -= low[:, None]
            values /= (span if self.scale == "minmax" else values.std(axis=1, ddof=1))[:, None]
        for feature in np.flatnonzero(data.nominal):
            values[feature] = crisp(data.X[order, feature])
        return values


def _exponentials(values: Floats) -> Floats:
    """e to the power of each value, taken from its feature's midpoint; 0 for a feature too wide for that."""
    half_low, half_high = values.min(axis=1) / 2, values.max(axis=1) / 2
    too_wide = half_high - half_low > _SAFE_EXPONENT
    exponents = values - (half_low + half_high)[:, None]
    exponents[too_wide] = -np.inf
    return np.exp(exponents, out=exponents)
