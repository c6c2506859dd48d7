"""Noisy copies of a data set, for stability under measurement error (Salem et al. 2021)."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, NamedTuple

import numpy as np
from pydantic import Field

from fslib._base.schema import Section
from fslib._base.streams import stream_seed
from fslib.data.cohort import Cohort
from fslib.study.engine.plan import Plan

if TYPE_CHECKING:
    from fslib.study.config import Study


class Noise(Section):
    fraction: Annotated[float, Field(gt=0, le=1)] = 0.1
    repeats: Annotated[int, Field(ge=0, le=10_000)] = 10


class Settings(Noise):
    dataset: str
    seed: int


class Copy(NamedTuple):
    rows: list[int]
    seed: int

    def of(self, cohort: Cohort) -> Cohort:
        """The data with normal noise in `rows`, of each numeric feature's standard deviation."""
        X = cohort.X.copy()
        varying = ~cohort.nominal & (np.fmax.reduce(X) > np.fmin.reduce(X))
        noise = np.random.default_rng(self.seed).standard_normal((len(self.rows), int(varying.sum())))
        X[np.ix_(np.array(self.rows), varying)] += noise * np.nanstd(X[:, varying], axis=0, ddof=1)
        return replace(cohort, X=X)


def add_jobs(plan: Plan, study: Study) -> None:
    for name in study.datasets:
        settings = Settings(dataset=name, seed=study.seed, **study.noise.model_dump())
        plan.add("add_noise", settings, plan.find("normalize", name), names={"dataset": name})


def draw_copies(settings: Settings, n_samples: int) -> Iterator[Copy]:
    """Each disturbs `fraction` of the samples, and at least one."""
    stream, count = (settings.seed, settings.dataset), max(1, round(settings.fraction * n_samples))
    for repeat in range(settings.repeats):
        rows = np.random.default_rng(stream_seed(*stream, "rows", repeat)).choice(
            n_samples, count, replace=False
        )
        yield Copy(sorted(rows.tolist()), stream_seed(*stream, "noise", repeat))
