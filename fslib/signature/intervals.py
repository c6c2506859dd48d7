"""95% intervals for figures of held-out predictions, by resampling whole groups."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from fslib._base.arrays import Ints

_RESAMPLES = 200
Z = 1.959964
# Folds share their training samples, so their errors are not independent (Bates et al. 2024).
CROSS_VALIDATED = 1.7


class Estimate(NamedTuple):
    value: float
    low: float
    high: float


def estimates[Key](
    figures: Callable[[Ints], Mapping[Key, float]],
    units: Ints,
    basis: Callable[[Key], tuple[str, float]],
    widening: float = 1,
) -> dict[Key, Estimate]:
    """Each of the `figures` of all rows, with an interval from its spread over resamples.

    `basis` gives a figure's metric, and how many samples it rests on. A share gets Wilson's interval at the sample
    size that its spread implies, which stays honest near 1.
    """
    members = np.split(units.argsort(kind="stable"), np.bincount(units).cumsum()[:-1])
    whole, rng = figures(np.arange(len(units))), np.random.default_rng(0)
    drawn = rng.integers(len(members), size=(_RESAMPLES, len(members)))
    rows = (
        drawn
        if len(members) == len(units)
        else (np.concatenate([members[at] for at in own]) for own in drawn)
    )
    values = np.array([list(figures(own).values()) for own in rows])
    found = {}
    for (key, value), own in zip(whole.items(), values.T, strict=True):
        own, (metric, samples) = own[np.isfinite(own)], basis(key)
        if not np.isfinite(value) or len(own) < _RESAMPLES / 4:
            ends = np.nan, np.nan
        elif metric == "r2":
            margin = Z * widening * np.log(np.maximum(1 - own, 1e-12)).std()
            ends = 1 - (1 - value) * np.exp(margin), 1 - (1 - value) * np.exp(-margin)
        elif metric in ("spearman", "mcc", "gain"):
            margin = Z * widening * own.std()
            ends = max(value - margin, min(value, -1)), min(value + margin, max(value, 1))
        else:
            size = samples * len(members) / len(units)
            if own.std() > 1e-9 and 0 < value < 1:  # ranks compare pairs, and so can be surer than a count
                size = min(
                    value * (1 - value) / own.var(), samples * (4 if metric in ("auc", "concordance") else 1)
                )
            ends = _wilson(value, size / widening**2)
        found[key] = Estimate(value, *ends)
    return found


def _wilson(share: float, size: float) -> tuple[float, float]:
    centre = (share + Z**2 / (2 * size)) / (1 + Z**2 / size)
    margin = Z * np.sqrt(share * (1 - share) / size + Z**2 / (4 * size**2)) / (1 + Z**2 / size)
    return max(float(centre - margin), 0.0), min(float(centre + margin), 1.0)
