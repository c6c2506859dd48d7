"""Steps that look across samples, and so are fitted on a training part alone."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from typing import Literal

import numpy as np

from fslib.arrays import Floats, Ints, Mask
from fslib.encoding import fill_gaps, fill_values
from fslib.errors import InputError

Scale = Literal["none", "minmax", "zscore"]


@dataclass(frozen=True)
class Preprocessing:
    """What was learned from a training part. `apply` treats each sample on its own."""

    fill: Callable[[], Floats]  # one per input column; medians are slow, and most data has no gap
    numeric: Mask  # one per input column
    reference: Floats | None  # the quantiles that each sample's numeric values are mapped to
    kept: Ints  # the input columns that pass the filters
    offset: Floats  # one per kept column
    spread: Floats  # one per kept column

    def apply(self, X: Floats) -> Floats:
        """The kept columns of `X`: imputed, quantile-normalized and scaled. If that changes nothing, `X` itself."""
        X = _imputed(X, self.fill)
        if self.reference is not None:
            X = _to_quantiles(X, self.numeric, self.reference)
        if not np.array_equal(self.kept, np.arange(X.shape[1])):
            X = X.take(self.kept, axis=1)
        if self.offset.any() or (self.spread != 1).any():
            X = (X - self.offset) / self.spread
        return np.ascontiguousarray(X)


def fit_preprocessing(
    X: Floats,
    nominal: Mask,
    *,
    quantile: bool = False,
    min_expression: float | None = None,
    min_fraction: float = 0.2,
    top_variance: int | None = None,
    scale: Scale = "none",
) -> Preprocessing:
    """Learn imputation, quantile normalization, filters and scaling, in that order.

    A feature passes `min_expression` when at least `min_fraction` of the samples reach that value.
    `top_variance` then keeps that many of the most variable. Nominal features are only imputed.
    """
    numeric = ~nominal
    fill = cache(partial(fill_values, X, nominal))
    X = _imputed(X, fill)
    reference = None
    if quantile and numeric.any():
        reference = np.sort(X[:, numeric], axis=1).mean(axis=0)
        X = _to_quantiles(X, numeric, reference)

    passing = numeric.copy()
    if min_expression is not None:
        passing &= np.mean(np.greater_equal(X, min_expression), axis=0) >= min_fraction
    if top_variance is not None:
        candidates = np.flatnonzero(passing)
        passing[candidates[np.argsort(-X[:, candidates].var(axis=0), kind="stable")[top_variance:]]] = False
    kept = np.flatnonzero(passing | nominal)
    if not len(kept):
        raise InputError(
            f"No feature reaches min_expression = {min_expression} in {min_fraction:.0%} of the training "
            f"samples (the largest value is {X.max():.4g}, after any log). Lower it."
        )

    offset, spread = scaling(X, scale)
    offset[nominal], spread[nominal] = 0.0, 1.0
    return Preprocessing(fill, numeric, reference, kept, offset[kept], spread[kept])


def scaling(X: Floats, scale: Scale) -> tuple[Floats, Floats]:
    """Each column's offset and spread. A constant column gets a spread of 1."""
    if scale == "none":
        return np.zeros(X.shape[1]), np.ones(X.shape[1])
    low, high = X.min(axis=0), X.max(axis=0)
    offset, spread = (low, high - low) if scale == "minmax" else (X.mean(axis=0), X.std(axis=0, ddof=1))
    return offset, np.where((high > low) & (spread > 0), spread, 1.0)


def _imputed(X: Floats, fill: Callable[[], Floats]) -> Floats:
    return fill_gaps(X, fill()) if np.isnan(X).any() else X


def _to_quantiles(X: Floats, numeric: Mask, reference: Floats) -> Floats:
    """Give each value the reference quantile of its rank; tied values share their mean rank."""
    X = X.copy()
    positions = np.arange(len(reference))
    for sample in X:
        _, tie, counts = np.unique(sample[numeric], return_inverse=True, return_counts=True)
        sample[numeric] = np.interp(counts.cumsum() - (counts + 1) / 2, positions, reference)[tie]
    return X
