"""The jobs that run and judge one method on one data set."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from fslib.selectors.registry import METHODS
from fslib.study import paths
from fslib.study.config.methods import MethodSpec
from fslib.study.config.study import Compute, Study
from fslib.study.keys import module_file
from fslib.study.plan import Job, Plan
from fslib.study.planning.datasets import DatasetJobs


@dataclass(frozen=True)
class MethodJobs:
    select: list[Job]
    evaluate: Job
    stability: Job


def plan_method(plan: Plan, study: Study, name: str, data: DatasetJobs, label: str) -> MethodJobs:
    named = {"dataset": name, "method": label}
    fitted = named | {"seed": study.seed, "preprocess": study.datasets[name].preprocess.model_dump()}
    selector, code = describe_selector(study.methods[label])
    compute = study.compute.get(label, Compute())
    fixed = [size for size in study.sizes if size != "median"]
    largest = fixed[-1:] + study.sizes[len(fixed) :]
    select = [
        plan.add(
            "select_features",
            [paths.SELECTIONS],
            fitted | selector | {"sizes": largest, "part": part, "parts": compute.jobs},
            [data.normalize.output, data.split.output, data.noise.output],
            code=code,
            threads=compute.threads,
        )
        for part in range(compute.jobs)
    ]
    selections = [job.output for job in select]
    evaluate = plan.add(
        "evaluate",
        [paths.PERFORMANCE],
        fitted | {"sizes": study.sizes, "classifiers": study.classifiers},
        [data.normalize.output, data.split.output, *selections],
    )
    stability = plan.add(
        "stability",
        [paths.STABILITY],
        named | {"sizes": study.sizes, "measures": sorted(set(study.stability))},
        [data.normalize.output, *selections],
    )
    return MethodJobs(select, evaluate, stability)


def describe_selector(spec: MethodSpec) -> tuple[dict[str, Any], list[Path]]:
    method = METHODS[str(spec.method)]
    source = module_file(method.module)
    assert source is not None
    return {"target": f"{method.module}:{method.class_name}", "parameters": spec.parameters}, [source]
