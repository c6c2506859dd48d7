"""Removing features' units, so that squares of their values neither overflow nor vanish."""

import numpy as np

from fslib.arrays import Floats


def unit_factors(low: Floats, high: Floats) -> Floats:
    """For each range, a power of two that brings it near 1. Multiplying by it rounds nothing."""
    exponents = np.frexp(np.maximum(-low, high))[1]
    return np.ldexp(1.0, -np.clip(exponents, -1000, 1000))


def standardized(X: Floats, low: Floats, high: Floats, ddof: int) -> Floats:
    """A C-ordered copy of `X` whose columns have mean 0 and deviation 1. Constant ones become 0."""
    factors = unit_factors(low, high)
    values = np.multiply(X, factors, order="C")
    values -= low * factors
    values -= values.mean(axis=0)
    deviations = np.sqrt(np.einsum("ij,ij->j", values, values) / (len(values) - ddof))
    values /= np.where(high > low, deviations, 1.0)
    return values
