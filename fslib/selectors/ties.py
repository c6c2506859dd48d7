"""The one tie rule: scores within 1e-12 are equal, and the lowest column index goes first."""

import numpy as np

from fslib._base.arrays import Floats, Ints

TOLERANCE = 1e-12


def best_first(scores: Floats, k: int | None = None) -> Ints:
    """The indices of the `k` highest scores, best first. Above 1 the tolerance is relative."""
    if k is not None and k < len(scores):
        cut = np.partition(scores, -k)[-k]
        candidates = np.flatnonzero(scores >= cut - _slack(cut))
        order = candidates[(-scores[candidates]).argsort()]
    else:
        order = (-scores).argsort()
    ordered = scores[order]
    falls = ordered[1:] < ordered[:-1] - _slack(ordered[:-1])
    if falls.all():
        return order[:k]
    order[1:] |= falls.cumsum() << 32
    return np.sort(order)[:k] & (2**32 - 1)


def best(scores: Floats) -> int:
    """The lowest index whose score ties with the highest."""
    highest = scores.argmax()
    top = float(scores[highest])
    return int((scores[: highest + 1] >= top - TOLERANCE * min(max(abs(top), 1.0), 1e300)).argmax())


def count_lower(scores: Floats) -> Ints:
    """For each score, how many others are lower and do not tie with it."""
    order = np.argsort(scores)
    ordered = scores[order]
    rises = np.flatnonzero(ordered[1:] > ordered[:-1] + _slack(ordered[:-1])) + 1
    tier_start = np.zeros(len(scores), dtype=np.intp)
    tier_start[rises] = rises
    counts = np.empty_like(tier_start)
    counts[order] = np.maximum.accumulate(tier_start)
    return counts


def _slack(scores: Floats) -> Floats:
    return TOLERANCE * np.minimum(np.maximum(np.abs(scores), 1.0), 1e300)
