"""One ranking from many, each made on a part of the samples."""

from collections.abc import Iterator
from math import ceil
from typing import Annotated

import numpy as np
from pydantic import Field, InstanceOf
from sklearn.base import clone

from fslib._base.arrays import Ints
from fslib._base.errors import InputError
from fslib.selectors.base import Picks, Ranker, Training, generator
from fslib.selectors.parameters import Fraction, Jobs, Seed, estimator
from fslib.selectors.ties import best_first

DEPTH = 50  # how far down each ranking counts, unless k is larger


@estimator
class Bagged(Ranker):
    """Run a ranker on subsamples, and order the features by their mean rank (Abeel et al. 2010).

    Each ranking goes 50 deep, or `k` if that is more, and the features below that share the next rank.
    A subsample keeps the shares of the outcome's strata, and takes `groups` whole.

    Parameters
    ----------
    selector : Ranker
        Its own `k`, `random_state` and `n_jobs` are replaced.
    k : int
        How many features to keep.
    bagging : int
        How many subsamples.
    fraction : float
        The share of the samples, or of the groups, in each.
    random_state : int, generator or None
    n_jobs : int or None
        Threads for `selector`. The result does not depend on them.

    Attributes
    ----------
    frequencies_ : ndarray of float
        For each column, the share of the subsamples that had it among their best `k`, as in stability
        selection (Meinshausen and Bühlmann 2010). These are also the `selected_scores_`.

    Examples
    --------
    >>> from sklearn.datasets import load_wine
    >>> from fslib import FTest
    >>> Bagged(selector=FTest(), k=2, random_state=0).fit(*load_wine(return_X_y=True)).selected_
    array([ 6, 12])
    """

    handles_nominal = True

    selector: InstanceOf[Ranker]
    bagging: Annotated[int, Field(ge=2, le=10_000)] = 20
    fraction: Fraction = 0.5
    random_state: Seed = None
    n_jobs: Jobs = None

    def takes(self, kind: str) -> bool:
        return self.selector.takes(kind)

    def check_size(self, n_samples: int, n_features: int) -> None:
        self.selector.check_size(ceil(self.fraction * n_samples), n_features)

    def _select(self, data: Training) -> Picks:
        rng, n_features = generator(self.random_state), data.X.shape[1]
        depth = min(max(data.k, DEPTH), n_features)
        points, counts = np.zeros((2, n_features))
        for rows in subsamples(data.outcome.strata, data.groups, self.fraction, self.bagging, rng):
            if len(rows) <= data.n_classes:  # every feature would fit them equally well
                raise InputError(f"bagging: a subsample of {len(rows)} is too small. Select without bagging.")
            offered = {"k": depth, "random_state": int(rng.integers(2**31)), "n_jobs": self.n_jobs}
            member = clone(self.selector)
            member.set_params(**{key: offered[key] for key in offered.keys() & member.get_params().keys()})
            order = member.fit(data.X[rows], data.outcome[rows], data.nominal).selected_
            points[order] += depth - np.arange(len(order))
            counts[order[: data.k]] += 1
        self.frequencies_ = np.bincount(data.source, counts, data.n_given) / self.bagging
        columns = best_first(points, data.k)
        return Picks(columns, counts[columns] / self.bagging)

    def _complete(self, chosen: Ints, constant: Ints, k: int) -> Ints:
        if not len(chosen):  # every column is constant, so nothing was ranked
            self.frequencies_ = np.zeros(len(constant))
        return super()._complete(chosen, constant, k)


def subsamples(
    strata: Ints, groups: Ints | None, fraction: float, count: int, rng: np.random.Generator
) -> Iterator[Ints]:
    """Rows of whole groups. Groups that hold the same strata form a pool, and each pool gives its share, rounded up."""
    units = np.arange(len(strata)) if groups is None else groups
    holds = np.zeros((units.max() + 1, strata.max() + 1), bool)
    holds[units, strata] = True
    kinds = np.unique(holds, axis=0, return_inverse=True)[1]
    pools = [np.flatnonzero(kinds == kind) for kind in range(kinds.max() + 1)]
    for _ in range(count):
        drawn = [rng.choice(pool, ceil(fraction * len(pool)), replace=False) for pool in pools]
        yield np.flatnonzero(np.isin(units, np.concatenate(drawn)))
