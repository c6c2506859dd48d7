"""Noisy copies of a data set, for stability under measurement error (Salem et al. 2021)."""

import numpy as np

from fslib.arrays import Floats, Ints, Mask


def draw_noisy_rows(n_samples: int, fraction: float, seed: int) -> Ints:
    """The rows that one copy disturbs: `fraction` of all, and at least one."""
    count = max(1, round(fraction * n_samples))
    return np.sort(np.random.default_rng(seed).choice(n_samples, count, replace=False))


def add_noise(X: Floats, nominal: Mask, rows: Ints, seed: int) -> Floats:
    """A copy of `X` whose `rows` carry normal noise with each numeric feature's standard deviation."""
    varying = ~nominal & (np.fmax.reduce(X) > np.fmin.reduce(X))
    noise = np.random.default_rng(seed).standard_normal((len(rows), int(varying.sum())))
    noisy = X.copy()
    noisy[np.ix_(rows, varying)] += noise * np.nanstd(X[:, varying], axis=0, ddof=1)
    return noisy
