"""The jobs behind the report."""

from fslib.study.config.study import Study
from fslib.study.plan import Plan
from fslib.study.planning.datasets import DatasetJobs


def plan_report(plan: Plan, study: Study, datasets: dict[str, DatasetJobs]) -> None:
    pass
