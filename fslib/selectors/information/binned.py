"""Binned training data, and the information measures that criteria are written in."""

from collections.abc import Sequence
from functools import cached_property, partial
from typing import Annotated

import numpy as np
from joblib import effective_n_jobs
from pydantic import Field

from fslib._base.arrays import Codes, Floats, Mask
from fslib._base.encoding import MAX_LEVELS, check_levels
from fslib._base.errors import InputError
from fslib._base.parallel import map_ranges
from fslib.kernels.binning import bin_columns, bin_rows
from fslib.kernels.counting import ENTROPY, JOINT, NET, Fold, Partitions, Table, fold_terms, write_partition
from fslib.selectors.base import Training
from fslib.selectors.information.lazy import no_bar, sweep_in_threads
from fslib.selectors.ranges import safe_ranges

MAX_KEYS = 25_000_000  # partitions x samples held at once, 12 bytes each
_TERMS_AHEAD = 16  # enough to be worth a call

Bins = Annotated[int, Field(ge=2, le=MAX_LEVELS)]


class Binned:
    """Measures, in bits, as one value per feature f."""

    def __init__(self, data: Training, bins: int, n_jobs: int | None, shrink: bool = False) -> None:
        n_samples, self.n_features = data.X.shape
        self.k, self.n_jobs, self.shrink = data.k, effective_n_jobs(n_jobs), shrink
        counts = np.arange(n_samples + 1)
        c_log_c = counts * np.log2(np.maximum(counts, 1))
        unit = 2.0**-61 * c_log_c[-1]
        fixed = np.rint(c_log_c / unit).astype(np.int64)
        shares = np.bincount(data.y) / n_samples
        self.table = Table(
            *_codes(data, int(bins)),
            y=data.y.astype(np.uint32),
            class_shares=shares,
            class_entropy=float(-shares @ np.log2(shares)),
            c_log_c=fixed,
            c_log_c_step=fixed[1:] - fixed[:-1],
            bits_per_unit=float(unit / n_samples),
        )
        self.relevance = self.total(JOINT, [])  # I(f;C)

    @cached_property
    def entropy(self) -> Floats:
        """H(f)."""
        return self.total(ENTROPY, [])

    def redundancy(self, s: int) -> Floats:
        """I(f;s)."""
        return self.entropy - self.total(ENTROPY, [s])

    def total(self, measure: int, *feature_sets: Sequence[int]) -> Floats:
        """The sum of a measure of `fslib.kernels.counting`, with Z as each set of features in turn."""
        return Terms(self, measure, len(feature_sets), np.zeros(self.n_features)).add(*feature_sets)

    def minimum(self, measure: int, capacity: int, cap: Floats | float = np.inf) -> Terms:
        """A running minimum that starts at `cap`."""
        return Terms(self, measure, capacity, np.full(self.n_features, cap), minimum=True)

    def check_capacity(self, capacity: int) -> None:
        """Refuse to hold this many terms at once, if they pass the limit."""
        n_samples = len(self.table.y)
        if capacity * n_samples > MAX_KEYS:
            raise InputError(
                f"k = {self.k} needs {capacity:,} terms for each of {n_samples:,} samples, "
                f"and the limit is {MAX_KEYS:,} in all. Lower k."
            )


class Terms:
    """Each feature's running sum of a measure over up to `capacity` sets of features.

    A `minimum`, or a sum of NET, is exact only for the best feature outside those sets.
    """

    def __init__(
        self, binned: Binned, measure: int, capacity: int, start: Floats, minimum: bool = False
    ) -> None:
        table, n_samples = binned.table, len(binned.table.y)
        binned.check_capacity(capacity)
        if measure == NET:
            table = table._replace(relevance=binned.relevance, entropy=binned.entropy)
        self._table, self._n_jobs, self._size = table, binned.n_jobs, 0
        self._fold = Fold(measure, binned.shrink, minimum, start, np.zeros(len(start), dtype=np.intp))
        self._partitions = Partitions(
            keys=np.empty((capacity, 2, n_samples), dtype=np.uint32),
            n_cells=np.empty((capacity, 2), dtype=np.intp),
            members=np.empty((capacity, n_samples), dtype=np.uint32),
            sums=np.empty((capacity, 2), dtype=np.int64),
        )

    def add(self, *feature_sets: Sequence[int]) -> Floats:
        """Take in these sets as Z, and return the scores."""
        scores = self._fold.scores
        if self._size + len(feature_sets) > len(self._partitions.keys):
            raise IndexError("more terms than the capacity")  # the kernels do not check bounds
        for feature_set in feature_sets:
            features = np.array(feature_set, dtype=np.intp)
            write_partition(self._table, features, self._partitions, self._size)
            if self._fold.minimum or self._fold.measure == NET:
                scores[features] = -np.inf  # were one to lead, the true best would be left stale
            self._size += 1
        sweep = partial(fold_terms, self._table, self._partitions, self._size, self._fold)
        if self._fold.minimum and self._n_jobs > 1:
            sweep_in_threads(sweep, self._advance, self._unfinished, scores, self._n_jobs)
        else:
            map_ranges(partial(sweep, no_bar()), len(scores), self._n_jobs)
        return scores

    def _unfinished(self, features: slice) -> Mask:
        return self._fold.n_seen[features] < self._size

    def _advance(self, f: int) -> None:
        reach = min(int(self._fold.n_seen[f]) + _TERMS_AHEAD, self._size)
        fold_terms(self._table, self._partitions, reach, self._fold, no_bar(), f, f + 1)


def _codes(data: Training, bins: int) -> tuple[Codes, int]:
    """Each feature's bin or level for each sample, then a row of zeros; and the most levels in a row."""
    values, low, span = safe_ranges(data)
    codes = np.empty((len(low) + 1, len(values)), dtype=np.uint8)
    codes[-1] = 0
    kernel, laid_out = (bin_rows, values.T) if values.flags.f_contiguous else (bin_columns, values)
    laid_out = np.ascontiguousarray(laid_out).view()
    laid_out.flags.writeable = False
    kernel(laid_out, low, bins / span, bins, codes)
    n_levels = 2 if data.nominal.all() else bins
    for feature in np.flatnonzero(data.nominal):
        levels, codes[feature] = np.unique(data.X[:, feature], return_inverse=True)
        check_levels(len(levels))
        n_levels = max(n_levels, len(levels))
    return codes, n_levels
