"""One method on each split, with the true and a permuted outcome, and on each noisy copy."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from fslib._base.schema import Section
from fslib._base.streams import stream_seed
from fslib.data.cohort import Cohort
from fslib.modelling.preprocessing import Preprocess
from fslib.modelling.training import TrainingPart
from fslib.selectors.spec import MethodSpec
from fslib.study.engine.plan import Plan
from fslib.study.selections import Selection, Sizes, resolve_sizes
from fslib.study.stages.noise import Copy
from fslib.study.stages.split import Drawn

if TYPE_CHECKING:
    from fslib.study.config import Study


class Compute(Section):
    """How one method's selections are run. Neither key changes a result."""

    threads: Annotated[int, Field(ge=1)] = 1
    jobs: Annotated[int, Field(ge=1, le=1000)] = 1


class Settings(Section):
    dataset: str
    method: str
    spec: MethodSpec
    seed: int
    preprocess: Preprocess
    sizes: Sizes  # only those that may be the largest
    runs: int  # on all rows
    part: int
    parts: int


def add_jobs(plan: Plan, study: Study) -> None:
    fixed = [size for size in study.sizes if size != "median"]
    for name, data in study.datasets.items():
        after = [job for rule in ("normalize", "split", "add_noise") for job in plan.find(rule, name)]
        for label, spec in study.methods_of(name).items():
            names, compute = {"dataset": name, "method": label}, study.compute.get(label, Compute())
            for part in range(compute.jobs):
                settings = Settings(
                    **names,
                    spec=spec,
                    seed=study.seed,
                    preprocess=data.preprocess,
                    sizes=[*fixed[-1:], *study.sizes[len(fixed) :]],
                    runs=study.runs if "all_rows" in study.protocols else 0,
                    part=part,
                    parts=compute.jobs,
                )
                plan.add("select", settings, after, names=names, uses=spec.uses, threads=compute.threads)


def run_selections(
    settings: Settings, cohort: Cohort, splits: Drawn, copies: list[Copy], threads: int = 1
) -> Iterator[Selection]:
    """This job's share of the runs. Each has its own random stream, so the sharing changes no result."""
    permuted = replace(cohort, outcome=cohort.outcome[splits.donors])
    perturbations = {
        "splits": (len(splits.train), lambda repeat: cohort.with_samples(splits.train[repeat])),
        "permuted": (len(splits.train), lambda repeat: permuted.with_samples(splits.train[repeat])),
        "noise": (len(copies), lambda repeat: copies[repeat].of(cohort)),
        "all_rows": (settings.runs, lambda repeat: cohort),
    }
    runs = [(name, repeat) for name, (count, _) in perturbations.items() for repeat in range(count)]
    k = resolve_sizes(settings.sizes, len(cohort.features))[-1]
    for perturbation, repeat in runs[settings.part :: settings.parts]:
        names = settings.dataset, settings.method, perturbation
        part = TrainingPart(perturbations[perturbation][1](repeat), settings.preprocess)
        columns, selector, seconds = part.select(
            settings.spec, k, stream_seed(settings.seed, *names, repeat), threads
        )
        fitness = selector.history_.tolist() if hasattr(selector, "history_") else None
        dependency = getattr(selector, "dependency_", None)
        frequencies = selector.selected_scores_.tolist() if hasattr(selector, "frequencies_") else None
        yield Selection(
            *names, repeat + 1, columns.tolist(), selector.ranks, seconds, dependency, fitness, frequencies
        )
