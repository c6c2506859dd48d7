"""The folds of a signature. They are dealt here, as importing scikit-learn takes longer than the whole search."""

import numpy as np

from fslib._base.arrays import Floats, Ints
from fslib.data.cohort import Cohort
from fslib.modelling.resampling import Split, leave_each_out
from fslib.outcomes.classes import Classes
from fslib.outcomes.survival import Survival

# Three against three can be labelled in only ten ways, too few for a p of 0.05 to mean anything.
_FEWEST_UNITS = 4


def units_of(cohort: Cohort) -> Ints:
    """Codes from 0 for the groups, or for the samples if they are independent."""
    groups = np.arange(len(cohort.X)) if cohort.groups is None else cohort.groups
    return np.unique(groups, return_inverse=True)[1]


def units_per_stratum(strata: Ints, units: Ints, count: int = 0) -> Ints:
    return np.bincount(np.unique(np.column_stack([strata, units]), axis=0)[:, 0], minlength=count)


def draw_folds(
    cohort: Cohort, rows: Ints, folds: int, seed: int, strata: Ints | None = None, by_cohort: bool = True
) -> list[Split]:
    """Splits of `rows` that keep groups whole and share out the `strata`. Pooled cohorts are left out in turn."""
    if by_cohort and cohort.cohort is not None and len(set(cohort.cohort[rows])) > 1:
        return [Split(rows[train], rows[test]) for train, test in leave_each_out(cohort.cohort[rows])]
    units = np.unique(units_of(cohort)[rows], return_inverse=True)[1]
    strata = np.zeros(len(rows), np.intp) if strata is None else strata[rows]
    # Each unit is dealt with the rarest stratum that it holds, so that those are spread first.
    rarity = units_per_stratum(strata, units).argsort(kind="stable").argsort()
    rarest = np.full(units.max() + 1, len(rarity))
    np.minimum.at(rarest, units, rarity[strata])
    order = np.lexsort((np.random.default_rng(seed).random(len(rarest)), rarest))
    fold = (order.argsort() % folds)[units]
    return [Split(rows[fold != out], rows[fold == out]) for out in np.unique(fold)]


def in_order(splits: list[Split], pieces: list[Floats], axis: int = 0) -> Floats:
    return np.concatenate(pieces, axis).take(np.concatenate([split.test for split in splits]).argsort(), axis)


def too_small(cohort: Cohort) -> str | None:
    """What a cohort lacks, if it is too small to test."""
    outcome, units = cohort.outcome, units_of(cohort)
    unit = "samples" if cohort.groups is None else "groups"
    if isinstance(outcome, Classes):
        counts = units_per_stratum(outcome.y, units, len(outcome.names))
        held = ", ".join(f"{name}: {count}" for name, count in zip(outcome.names, counts, strict=False))
        needed = f"two classes with at least {_FEWEST_UNITS} {unit} each, and two in every class ({held})"
        enough = bool(np.count_nonzero(counts >= _FEWEST_UNITS) >= 2 and counts.min() >= 2)
    else:
        count = len(np.unique(units[outcome.event] if isinstance(outcome, Survival) else units))
        needed = f"{2 * _FEWEST_UNITS} {unit}{' with an event' * isinstance(outcome, Survival)}, not {count}"
        enough = count >= 2 * _FEWEST_UNITS and bool(np.ptp(outcome.y, axis=0).any())
    return None if enough else f"that needs {needed}"
