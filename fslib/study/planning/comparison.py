"""The jobs behind the comparison."""

from fslib.study.config.study import Study
from fslib.study.plan import Plan
from fslib.study.planning.datasets import DatasetJobs


def plan_comparison(plan: Plan, study: Study, datasets: dict[str, DatasetJobs]) -> None:
    pass
