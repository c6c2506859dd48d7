"""City-block distances, capped at 1, from each sample to the nearest sample of another class.

`values` is samples by features with the samples sorted by class; class c is rows `edges[c]:edges[c + 1]`.
Nearly all pairs are too far apart to matter. Lower bounds in 16-bit integers rule them out, sixteen to an
instruction, and only the rest are measured.
Loop indices are unsigned, which spares numba's test for negative ones and lets the loops vectorise.
"""

from typing import NamedTuple

import numpy as np
from numba import int16, uintp
from numpy.typing import NDArray

from fslib._base.arrays import Codes, Floats, Ints, Mask, Words
from fslib.kernels.compiling import inner, kernel

Steps = NDArray[np.int16]

_STEPS = 256  # in a distance of 1
_LANES = 16
_AT_ONCE = 8  # features
_SLOTS = 1 << 16


class Sieve(NamedTuple):
    steps: Steps  # from `in_steps`
    columns: Ints  # a subset, then the row of zeros `_AT_ONCE` times
    reach: Steps  # by sample: only a pair nearer than this matters to it
    bounds: Steps
    flags: Codes
    flag_words: Words  # the same memory
    close: Ints


def in_steps(values: Floats) -> Steps:
    """Features by samples, rounded down; then a row of zeros, and far samples to fill the last lanes."""
    n, p = values.shape
    steps = np.full((p + 1, n + _LANES), 8 * _STEPS, np.int16)
    scaled = values.T.clip(-6, 6)  # so that no sum overflows; it can only lower a bound
    steps[:p, :n], steps[p] = np.floor(np.multiply(scaled, _STEPS, out=scaled), out=scaled), 0
    return steps


def new_memory(n_features: int) -> tuple[Words, Words]:
    """Slots for the subsets already scored, and a random word for each feature: their XOR is a subset's hash."""
    words = np.random.default_rng(0).integers(2**64, size=n_features + 1, dtype=np.uint64)
    return np.zeros((_SLOTS, 2), np.uint64), words


@kernel()
def subset_dependencies(
    values: Floats, steps: Steps, edges: Ints, slots: Words, words: Words, subsets: Mask, needed: Floats
) -> Floats:
    """Each subset's mean distance; or, once that is sure to be under `needed`, a bound that is too.

    A slot holds a result, and its XOR with the hash and with whether it is exact. So a slot that two threads wrote
    at once matches no subset.
    """
    n, p = len(values), len(steps) - 1
    result, nearest, sieve = np.empty(len(subsets)), np.empty(n), _new_sieve(steps)
    for row in range(len(subsets)):
        size, key = int(np.intp(0)), words[p]  # a literal would compile the callees twice
        for column in range(uintp(p)):
            sieve.columns[uintp(size)] = column
            size += subsets[row, column]
            key ^= words[column] * np.uint64(subsets[row, column])
        slot = key % np.uint64(_SLOTS)
        bits = slots[slot, 0]
        result[row], exact = np.uint64(bits).view(np.float64), slots[slot, 1] ^ bits ^ key
        if not (exact == 1 or (exact == 0 and result[row] < needed[row])):
            _reset(sieve, size)
            allowed = (1 - needed[row]) * n
            shortfall = _shortfall(values, edges, sieve, size, allowed, nearest)
            result[row] = 1 - shortfall / n
            bits = np.float64(result[row]).view(np.uint64)
            slots[slot, 0], slots[slot, 1] = bits, bits ^ key ^ np.uint64(shortfall <= allowed)
    return result


@kernel()
def extension_sums(values: Floats, steps: Steps, edges: Ints, columns: Ints, start: int, stop: int) -> Floats:
    """For each feature added to `columns`, the sum of the distances of samples `start` to `stop`."""
    n, p = values.shape
    sums, sieve = np.zeros(p), _new_sieve(steps)
    for place in range(len(columns)):
        sieve.columns[place] = columns[place]
    _reset(sieve, len(columns))
    # Two rows take turns: a minimum taken in place compiles to masked stores, which are much slower.
    nearest = np.empty((2, p))
    label, turn = 0, 0
    for i in range(start, stop):
        while i >= edges[label + 1]:
            label += 1
        nearest[turn] = 1.0
        for first, last in ((edges[0], edges[label]), (edges[label + 1], n)):
            for place in range(_list_close(sieve, len(columns), i, first, last)):
                j = sieve.close[place]
                distance = _distance(values, sieve.columns, len(columns), i, j, 1.0)
                if distance < 1.0:
                    for f in range(p):
                        extended = distance + abs(values[i, f] - values[j, f])
                        nearest[1 - turn, f] = min(nearest[turn, f], extended)
                    turn = 1 - turn
        for f in range(p):
            sums[f] += nearest[turn, f]
    return sums


@kernel()
def _new_sieve(steps: Steps) -> Sieve:
    p, n = steps.shape
    words = np.empty(n // 8 + 1, np.uint64)
    columns, close = np.empty(p + _AT_ONCE, np.intp), np.empty(n, np.intp)
    return Sieve(
        steps, columns, np.empty(n, np.int16), np.empty(n, np.int16), words.view(np.uint8), words, close
    )


@inner
def _reset(sieve: Sieve, size: int) -> None:
    for place in range(size, size + _AT_ONCE):
        sieve.columns[place] = len(sieve.steps) - 1
    for i in range(len(sieve.reach)):
        sieve.reach[i] = _STEPS


@inner
def _shortfall(
    values: Floats, edges: Ints, sieve: Sieve, size: int, allowed: float, nearest: Floats
) -> float:
    """The sum of 1 - distance, abandoned once it passes `allowed`. Each pair is visited once."""
    n, shortfall = len(values), 0.0
    for i in range(n):
        nearest[i] = 1.0
    for label in range(len(edges) - 2):
        first = edges[label + 1]
        for i in range(edges[label], first):
            own = nearest[i]
            for place in range(_list_close(sieve, size, i, first, n)):
                j = uintp(sieve.close[place])
                limit = max(own, nearest[j])
                if sieve.bounds[j - uintp(first)] < limit * _STEPS:
                    distance = _distance(values, sieve.columns, size, i, j, limit)
                    shortfall += max(nearest[j] - distance, 0.0) + max(own - distance, 0.0)
                    own, nearest[j] = min(own, distance), min(nearest[j], distance)
                    sieve.reach[j] = min(int(nearest[j] * _STEPS) + 1, _STEPS)
            if shortfall > allowed:
                return shortfall
    return shortfall


@inner
def _list_close(sieve: Sieve, size: int, i: int, first: int, last: int) -> int:
    """List the samples from `first` to `last` that may be within their own reach of i, or within i's. Count them."""
    width, done, n_flagged = -(-(last - first) // _LANES) * _LANES, int(np.intp(0)), 0
    while not done or (done < size and n_flagged > width // 32):  # a few are sooner measured
        n_flagged = _raise_bounds(sieve, done, size, i, first, width)
        done += _AT_ONCE
    n_close = 0
    for word in range(uintp(width // 8 if n_flagged else 0)):
        if sieve.flag_words[word]:
            for byte in range(8):
                at = np.intp(word) * 8 + byte
                sieve.close[uintp(n_close)] = first + at
                n_close += sieve.flags[uintp(at)] & (first + at < last)
    return n_close


@inner
def _raise_bounds(sieve: Sieve, done: int, size: int, i: int, first: int, width: int) -> int:
    """Add the next features to the bounds between i and the samples from `first`. Flag and count those in reach."""
    steps, columns = sieve.steps, sieve.columns
    rows = (
        uintp(columns[done]), uintp(columns[done + 1]), uintp(columns[done + 2]), uintp(columns[done + 3]),
        uintp(columns[done + 4]), uintp(columns[done + 5]), uintp(columns[done + 6]), uintp(columns[done + 7]),
    )  # fmt: skip
    own = (
        steps[rows[0], i], steps[rows[1], i], steps[rows[2], i], steps[rows[3], i],
        steps[rows[4], i], steps[rows[5], i], steps[rows[6], i], steps[rows[7], i],
    )  # fmt: skip
    rounding = int16(min(size - done, _AT_ONCE))  # a step for each feature
    reach, kept, n_flagged = sieve.reach[i], int16(done > 0), int16(0)
    for at in range(uintp(width)):
        j, total = uintp(first) + at, int16(-rounding)
        for turn in range(_AT_ONCE):
            total = int16(total + abs(int16(steps[rows[turn], j] - own[turn])))
        bound = min(int16(max(total, int16(0)) + kept * sieve.bounds[at]), int16(_STEPS))
        sieve.bounds[at], sieve.flags[at] = bound, (flagged := bound < max(reach, sieve.reach[j]))
        n_flagged = int16(n_flagged + flagged)
    return int(n_flagged)


@inner
def _distance(values: Floats, columns: Ints, size: int, i: int, j: int, limit: float) -> float:
    """Exact if it is under `limit`."""
    distance = 0.0
    for place in range(uintp(size)):
        f = uintp(columns[place])
        distance += abs(values[uintp(i), f] - values[uintp(j), f])
        if place % 8 == 7 and distance >= limit:
            break
    return distance
