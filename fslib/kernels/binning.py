"""Cutting values into equal-width bins, as one row of bytes per feature. One kernel per memory order."""

import numpy as np
from numba import njit, uintp
from numpy.typing import NDArray

from fslib.arrays import Floats

Codes = NDArray[np.uint8]

_EDGE = 1e-9  # in bin widths: a value on an edge goes up, whichever way its units round it
_TILE = 64


@njit(cache=True, nogil=True, fastmath={"nnan", "nsz"}, inline="always")
def _bin(value: float, low: float, per_unit: float, bins: int) -> np.uint8:
    return np.uint8(np.int32(min((value - low) * per_unit + _EDGE, bins - 1.0)))


@njit(cache=True, nogil=True, fastmath={"nnan", "nsz"})
def bin_rows(values: Floats, low: Floats, per_unit: Floats, bins: int, codes: Codes) -> None:
    """`values` is features x samples."""
    for f in range(len(low)):
        origin, scale = low[f], per_unit[f]
        for i in range(values.shape[1]):
            codes[f, i] = _bin(values[f, i], origin, scale, bins)


@njit(cache=True, nogil=True, fastmath={"nnan", "nsz"})
def bin_columns(values: Floats, low: Floats, per_unit: Floats, bins: int, codes: Codes) -> None:
    """`values` is samples x features."""
    n, p = values.shape
    tile = np.empty((_TILE, p), np.uint8)
    for first in range(0, n, _TILE):
        height = min(_TILE, n - first)
        for i in range(height):
            for f in range(p):
                tile[i, f] = _bin(values[first + i, f], low[f], per_unit[f], bins)
        for f in range(p):
            for i in range(height):
                codes[f, uintp(first + i)] = tile[i, f]
