"""The plan of a whole study."""

from fslib.study import paths
from fslib.study.config.study import Study
from fslib.study.plan import Plan
from fslib.study.planning.comparison import plan_comparison
from fslib.study.planning.datasets import plan_dataset
from fslib.study.planning.methods import plan_method
from fslib.study.planning.report import plan_report
from fslib.study.planning.signatures import plan_signatures


def plan_study(study: Study) -> Plan:
    """Plan every job. Names are taken in sorted order, so the order of the config changes nothing."""
    plan = Plan()
    datasets = {name: plan_dataset(plan, study, name) for name in sorted(study.datasets)}
    results = {
        (name, label): plan_method(plan, study, name, data, label)
        for name, data in datasets.items()
        for label in sorted(study.methods)
    }
    settings = {
        "cohorts": {name: data.normalize.output for name, data in datasets.items()},
        "selections": [job.output for jobs in results.values() for job in jobs.select],
        "performance": [jobs.evaluate.output for jobs in results.values()],
        "stability": [jobs.stability.output for jobs in results.values()],
    }
    tables = [
        paths.TABLE.format(table=name)
        for name in ("selections", "timings", "searches", "performance", "stability")
    ]
    after = [job for jobs in results.values() for job in (*jobs.select, jobs.evaluate, jobs.stability)]
    plan.add_summary("gather", tables, settings, [data.normalize for data in datasets.values()] + after)
    plan_signatures(plan, study, datasets)
    plan_comparison(plan, study, datasets)
    plan_report(plan, study, datasets)
    return plan
