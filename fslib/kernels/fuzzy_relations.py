"""Fuzzy joint mutual information of two features with the class, without holding a relation.

`values` has a row per feature, with the samples sorted by class; `class_ends[i]` is where the class of
sample i ends. `rising` is exp(values), or 0 throughout a feature so wide that products would overflow.
Loop indices are unsigned, which spares numba's test for negative ones and lets the loops vectorise.
"""

import numpy as np
from numba import njit, uintp

from fslib.arrays import Floats, Ints
from fslib.fuzzy_information import UNRELATED

_REORDER = {"reassoc", "nsz", "nnan"}
_F_DOWN, _S_DOWN, _OWN, _OTHER = range(4)  # rows of the scratch array


@njit(cache=True, nogil=True, fastmath=_REORDER, error_model="numpy", inline="always")
def _relate(
    values: Floats, rising: Floats, f: int, s: int, i: int, start: int, stop: int, sums: int, scratch: Floats
) -> None:
    """Add the similarity of sample i and each of samples start..stop to the `sums` of both."""
    total = 0.0
    if rising[f, 0] > 0 and rising[s, 0] > 0:
        # exp(-|a - b|) = min(e^a e^-b, e^b e^-a)
        f_up, f_down, s_up, s_down = rising[f, i], scratch[_F_DOWN, i], rising[s, i], scratch[_S_DOWN, i]
        for j in range(uintp(start), uintp(stop)):
            by_f = min(f_up * scratch[_F_DOWN, j], f_down * rising[f, j])
            by_s = min(s_up * scratch[_S_DOWN, j], s_down * rising[s, j])
            total += min(by_f, by_s)
            scratch[sums, j] += min(by_f, by_s)
    else:
        for j in range(uintp(start), uintp(stop)):
            distance = max(abs(values[f, i] - values[f, j]), abs(values[s, i] - values[s, j]))
            if distance < UNRELATED:
                total += np.exp(-distance)
                scratch[sums, j] += np.exp(-distance)
    scratch[sums, i] += total


@njit(cache=True, nogil=True, fastmath=_REORDER, error_model="numpy")
def _class_uncertainty(
    values: Floats, rising: Floats, class_ends: Ints, f: int, s: int, scratch: Floats
) -> float:
    """H(C|f,s): the mean log ratio of a sample's similarity to all samples, and to those of its class."""
    n = len(class_ends)
    for i in range(n):
        scratch[_F_DOWN, i], scratch[_S_DOWN, i] = 1 / rising[f, i], 1 / rising[s, i]
        scratch[_OWN, i], scratch[_OTHER, i] = 1.0, 0.0
    bits, product = 0.0, 1.0
    for i in range(n):
        _relate(values, rising, f, s, i, i + 1, class_ends[i], _OWN, scratch)
        _relate(values, rising, f, s, i, class_ends[i], n, _OTHER, scratch)
        product *= 1 + scratch[_OTHER, i] / scratch[_OWN, i]
        if product > 1e280:  # one logarithm serves many samples
            bits, product = bits + np.log2(product), 1.0
    return (bits + np.log2(product)) / n


@njit(cache=True, nogil=True)
def class_uncertainties(values: Floats, rising: Floats, class_ends: Ints, start: int, stop: int) -> Floats:
    """H(C|f) for features start..stop."""
    scratch, found = np.empty((4, len(class_ends))), np.empty(stop - start)
    for f in range(start, stop):
        found[f - start] = _class_uncertainty(values, rising, class_ends, f, f, scratch)
    return found


@njit(cache=True, nogil=True)
def lower_scores(
    values: Floats,
    rising: Floats,
    class_ends: Ints,
    uncertainty: Floats,
    chosen: Ints,
    scores: Floats,
    n_seen: Ints,
    start: int,
    stop: int,
) -> None:
    """Lower each score to min_s [I(f;C|s) + I(s;C|f)], but only while it could still win (Fleuret 2004)."""
    scratch = np.empty((4, len(class_ends)))
    leader = -np.inf
    for f in range(start, stop):
        while scores[f] > leader and n_seen[f] < len(chosen):
            s = chosen[n_seen[f]]
            together = _class_uncertainty(values, rising, class_ends, f, s, scratch)
            scores[f] = min(scores[f], uncertainty[f] + uncertainty[s] - 2 * together)
            n_seen[f] += 1
        leader = max(leader, scores[f])
