"""Standardised features, laid out as the forests and the SVMs read them."""

import numpy as np
from numpy.typing import DTypeLike

from fslib.parallel import thread_map
from fslib.selectors.base import Training

_BLOCK = 1 << 16  # values worked on at a time, so that they stay in the cache


def standard_scores(data: Training, dtype: DTypeLike, n_jobs: int | None) -> np.ndarray:
    """Features by samples, each feature with mean 0 and standard deviation 1 (divisor n − 1)."""
    n, p = data.X.shape
    scores = np.empty((p, n), dtype)
    # Scaling by a power of two is exact, and keeps the squares in range whatever the units.
    scale = np.ldexp(1.0, -np.frexp(np.maximum(-data.low, data.high))[1].clip(-1000, 1000))

    def standardise(part: slice) -> None:
        block = np.multiply(data.X[:, part], scale[part], order="C")
        block -= block.mean(axis=0)
        block *= np.sqrt((n - 1) / np.einsum("ij,ij->j", block, block))
        scores[part] = block.T

    size = max(_BLOCK // n, 32)
    thread_map(standardise, [slice(start, start + size) for start in range(0, p, size)], n_jobs)
    return scores
