"""The jobs that run and judge one method on one data set."""

from dataclasses import dataclass

from fslib.study import paths
from fslib.study.config.study import Compute, Study
from fslib.study.plan import Job, Plan
from fslib.study.planning.datasets import DatasetJobs
from fslib.study.planning.selectors import describe_selector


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
    all_rows_runs = study.runs if "all_rows" in study.protocols else 0
    select = [
        plan.add(
            "select_features",
            [paths.SELECTIONS],
            fitted
            | selector
            | {"sizes": largest, "runs": all_rows_runs, "part": part, "parts": compute.jobs},
            [data.normalize.output, data.split.output, data.noise.output],
            code=code,
            threads=compute.threads,
        )
        for part in range(compute.jobs)
    ]
    selections = [job.output for job in select]
    evaluate = plan.add(
        "evaluate",
        [paths.PERFORMANCE, paths.POOLED],
        fitted
        | {
            "sizes": study.sizes,
            "classifiers": study.classifiers,
            "evaluation": study.evaluation.model_dump(mode="json"),
        },
        [data.normalize.output, data.split.output, *selections],
    )
    stability = plan.add(
        "stability",
        [paths.STABILITY],
        named | {"sizes": study.sizes, "measures": sorted(set(study.stability))},
        [data.normalize.output, *selections],
    )
    return MethodJobs(select, evaluate, stability)
