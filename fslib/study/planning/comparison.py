"""The job behind the comparison."""

from typing import Any

from fslib.errors import InputError, unknown_name
from fslib.study import paths
from fslib.study.comparison.columns import LATEX_TABLES, TABLES
from fslib.study.config.names import CLASSIFIERS
from fslib.study.config.published import read_published
from fslib.study.config.study import Study
from fslib.study.plan import Plan
from fslib.study.planning.datasets import DatasetJobs

_USUAL_K = 20


def plan_comparison(plan: Plan, study: Study, datasets: dict[str, DatasetJobs]) -> None:
    if study.evaluation.pool_folds and study.splits.scheme != "kfold":
        raise InputError("config: evaluation.pool_folds: this needs `splits: {scheme: kfold}`")
    gather = plan.summaries["gather"]
    evaluations = [job for job in plan.jobs.values() if job.output in gather.settings["performance"]]
    settings = declared(study) | {
        "datasets": {
            name: {"cohort": data.normalize.output, "splits": data.split.output}
            for name, data in datasets.items()
        },
        "methods": sorted(study.methods),
        "reconstructions": sorted(label for label, spec in study.methods.items() if spec.is_reconstruction),
        "pooled": [job.outputs[1] for job in evaluations] if study.evaluation.pool_folds else [],
        # The figures themselves, so that editing their file reruns the job.
        "published": read_published(study.comparison.published) if study.comparison.published else [],
    }
    outputs = [paths.TABLE.format(table=name) for name in TABLES]
    outputs += [f"results/tables/latex/{name}.tex" for name in LATEX_TABLES]
    prepared = [job for data in datasets.values() for job in (data.normalize, data.split)]
    plan.add_summary("compare", outputs, settings, [gather, *prepared, *evaluations])


def declared(study: Study) -> dict[str, Any]:
    """What the methods are compared on, with the defaults filled in."""
    given = study.comparison
    k = given.k or (_USUAL_K if _USUAL_K in study.sizes else study.sizes[-1])
    classifier = given.classifier or min(study.classifiers, key=CLASSIFIERS.index)
    if k not in study.sizes:
        raise InputError(f"config: comparison.k: {k} is not among the sizes {study.sizes}")
    if classifier not in study.classifiers:
        raise InputError(
            f"config: comparison.classifier: {classifier} is not among the classifiers {list(study.classifiers)}"
        )
    for label in sorted(set(given.reference) - study.methods.keys()):
        raise InputError(f"config: comparison.reference: {unknown_name('method', label, study.methods)}")
    return given.model_dump(include={"metric", "alpha", "paper_tests"}) | {
        "k": k,
        "classifier": classifier,
        "reference": sorted(set(given.reference)),
    }
