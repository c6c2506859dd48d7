"""How alike one method's selections are, by perturbation and size."""

from collections.abc import Iterator
from inspect import signature
from itertools import groupby
from typing import TYPE_CHECKING, Any

import numpy as np

from fslib._base.schema import Section
from fslib.data.cohort import Cohort
from fslib.stability import MEASURES, Estimate
from fslib.study.engine.plan import Plan
from fslib.study.selections import Selection, Sizes, resolve_sizes

if TYPE_CHECKING:
    from fslib.study.config import Study

COLUMNS = ("dataset", "method", "perturbation", "k", "measure", "value", "low", "high")


class Settings(Section):
    sizes: Sizes
    measures: list[str]


def add_jobs(plan: Plan, study: Study) -> None:
    settings = Settings(sizes=study.sizes, measures=sorted(set(study.stability)))
    uses = [MEASURES[measure] for measure in settings.measures]
    for name, label in study.pairs:
        after = plan.find("normalize", name) + plan.find("select", name, label)
        plan.add("stability", settings, after, names={"dataset": name, "method": label}, uses=uses)


def measure_stability(
    settings: Settings, cohort: Cohort, selections: list[Selection]
) -> Iterator[dict[str, Any]]:
    sizes = resolve_sizes(settings.sizes, len(cohort.features))
    for perturbation, grouped in groupby(selections, lambda run: run.perturbation):
        runs = list(grouped)
        if perturbation == "all_rows" and len(runs) == 1:
            continue  # nothing was repeated
        for k in sizes if runs[0].ranked else [None]:
            subsets = [run.columns[:k] for run in runs]
            for name in settings.measures:
                if k or not MEASURES[name].one_size:
                    yield (
                        vars(runs[0]) | {"k": k or "auto", "measure": name} | _measure(name, subsets, cohort)
                    )


def _measure(name: str, subsets: list[list[int]], cohort: Cohort) -> dict[str, float]:
    if MEASURES[name].one_size and len(set(map(len, subsets))) > 1:
        return {"value": np.nan}  # a filter left fewer than k features in some training part
    measure, offered = MEASURES.load(name), {"n_features": len(cohort.features), "X": cohort.X}
    found = measure(
        subsets, **{key: offered[key] for key in offered.keys() & signature(measure).parameters.keys()}
    )
    return found._asdict() if isinstance(found, Estimate) else {"value": found}
