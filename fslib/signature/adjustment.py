"""What a signature must hold beyond: batches, covariates and depth, as columns of a linear model."""

from collections.abc import Iterable

import numpy as np

from fslib._base.arrays import Floats, Ints, Texts
from fslib.data.cohort import Cohort
from fslib.data.covariates import as_numbers, levels_of


def adjusted_for(cohort: Cohort) -> list[str]:
    return [name for name, role in cohort.roles.items() if role != "outcome"]


def design(cohort: Cohort, names: Iterable[str], curved: bool = False) -> Floats:
    """The fields' columns, without a constant. If `curved`, each quantity also gets a spline's."""
    blocks = [_coded(cohort.metadata[name], cohort.roles.get(name) == "batch", curved) for name in names]
    columns = np.hstack([np.empty((len(cohort.X), 0)), *blocks])
    columns = columns[:, np.ptp(columns, axis=0) > 0]
    return (columns - columns.mean(axis=0)) / columns.std(axis=0)


class Regression:
    """The part of some values that a design explains, fitted on training samples."""

    def __init__(self, columns: Floats, X: Floats) -> None:
        self._centre = columns.mean(axis=0)
        self._slopes = np.linalg.pinv(columns - self._centre, rtol=1e-8) @ X

    def removed(self, columns: Floats, X: Floats) -> Floats:
        if not columns.size:
            return X
        explained = (columns - self._centre) @ self._slopes
        return np.subtract(X, explained, out=explained)


def complete(cohort: Cohort, names: Iterable[str] = ()) -> Ints:
    """The samples that have these fields, or else every covariate. In the others, a gene could stand in for one."""
    known = np.ones(len(cohort.X), bool)
    for name in names or [name for name, role in cohort.roles.items() if role == "covariate"]:
        known &= np.array(levels_of(cohort.metadata[name].tolist())) != ""
    return np.flatnonzero(known)


def _coded(cells: Texts, as_categories: bool, curved: bool) -> Floats:
    """A missing value is a category of its own, or the mean with an indicator."""
    values = None if as_categories else as_numbers(cells.tolist())
    if values is None:
        codes = np.unique(levels_of(cells.tolist()), return_inverse=True)[1]
        return np.eye(codes.max() + 1)[codes, 1:]
    known = values[~np.isnan(values)]
    filled = np.where(np.isnan(values), known.mean() if len(known) else 0, values)
    columns = [filled, np.isnan(values)]
    if curved and len(known) >= 20:
        # A natural cubic spline (Hastie et al. 2009, section 5.2.1), which is straight beyond the outer knots.
        knots = np.unique(np.quantile(known, np.linspace(0.05, 0.95, 3 if len(known) < 50 else 5)))
        cubes = np.maximum(filled - knots[:, None], 0) ** 3
        slopes = (cubes[:-1] - cubes[-1]) / (knots[-1] - knots[:-1, None])
        columns += list(slopes[:-1] - slopes[-1:])
    return np.column_stack(columns)
