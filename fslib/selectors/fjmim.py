"""Fuzzy joint mutual information maximization."""

from collections.abc import Iterator
from functools import partial
from typing import Literal

import numpy as np

from fslib.arrays import Floats, Ints
from fslib.fuzzy_information import crisp
from fslib.kernels.fuzzy_relations import LANES, class_uncertainties, lower_scores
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
        n_features, counts = data.X.shape[1], np.bincount(data.y)
        relations = _laid_out(self._scaled(data), data.y)
        uncertainty = np.concatenate(
            map_ranges(partial(class_uncertainties, *relations), n_features, self.n_jobs)
        )

        def criterion(chosen: list[int]) -> Iterator[Floats]:
            scores, seen = np.full(n_features, np.inf), np.zeros((data.k, n_features), dtype=bool)
            for newest in chosen:
                scores[newest] = -np.inf  # were it to lead, the true best would be left stale
                steps = np.array(chosen), np.argsort(-uncertainty[chosen])
                lower = partial(lower_scores, *relations, uncertainty, *steps, scores, seen)
                map_ranges(lower, n_features, self.n_jobs)
                yield scores

        shares = counts / counts.sum()
        return forward_search(-shares @ np.log2(shares) - uncertainty, criterion, data.k)

    def _scaled(self, data: Training) -> Floats:
        if self.scale == "none":
            values = data.X.copy()
        else:
            source, low, span = safe_ranges(data)
            values = source - low
            values /= span if self.scale == "minmax" else values.std(axis=0, ddof=1)
        for feature in np.flatnonzero(data.nominal):
            values[:, feature] = crisp(data.X[:, feature])
        return values


def _laid_out(scaled: Floats, y: Ints) -> tuple[Floats, Floats, Ints]:
    """The kernels' `values`, `rising` and `class_ends`."""
    counts = np.bincount(y)
    padded = counts + -counts % LANES
    is_sample = np.concatenate([np.arange(room) < count for room, count in zip(padded, counts, strict=True)])
    place = np.empty_like(y)
    place[np.argsort(y, kind="stable")] = np.flatnonzero(is_sample)
    values = np.full((scaled.shape[1], len(is_sample)), np.nan)
    values[:, place] = scaled.T

    half_low, half_high = scaled.min(axis=0) / 2, scaled.max(axis=0) / 2
    exponents = values - (half_low + half_high)[:, None]
    exponents[half_high - half_low > _SAFE_EXPONENT] = -np.inf
    exponents[:, ~is_sample] = -np.inf
    return values, np.exp(exponents, out=exponents), np.repeat(padded.cumsum(), padded)
