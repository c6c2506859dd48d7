"""Standardised features, laid out as the forests and the SVMs read them."""

import numpy as np

from fslib.arrays import Floats
from fslib.selectors.base import Training


def standard_scores(data: Training) -> Floats:
    """Features by samples, each feature with mean 0 and standard deviation 1 (divisor n − 1)."""
    # Scaling by a power of two is exact, and keeps the squares in range whatever the units.
    exponent = np.frexp(np.maximum(-data.low, data.high))[1].clip(-1000, 1000)
    scores = np.multiply(data.X.T, np.ldexp(1.0, -exponent)[:, None], order="C")
    scores -= scores.mean(axis=1, keepdims=True)
    scores *= np.sqrt((len(data.y) - 1) / np.einsum("ij,ij->i", scores, scores))[:, None]
    return scores
