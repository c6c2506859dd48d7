"""The jobs behind the signatures."""

from fslib.study.config.study import Study
from fslib.study.plan import Plan
from fslib.study.planning.datasets import DatasetJobs


def plan_signatures(plan: Plan, study: Study, datasets: dict[str, DatasetJobs]) -> None:
    pass
