"""The plan of a whole study."""

from importlib import import_module
from pathlib import Path

from fslib.errors import InputError
from fslib.study.config.names import WEKA_CLASSIFIERS
from fslib.study.config.study import Study
from fslib.study.plan import Plan
from fslib.study.planning.comparison import plan_comparison
from fslib.study.planning.datasets import plan_dataset
from fslib.study.planning.methods import plan_method
from fslib.study.planning.report import plan_report
from fslib.study.planning.signatures import plan_signatures
from fslib.study.planning.tables import plan_provenance, plan_tables


def plan_study(study: Study) -> Plan:
    """Plan every job. Names are taken in sorted order, so the order of the config changes nothing."""
    plan = Plan()
    datasets = {name: plan_dataset(plan, study, name) for name in sorted(study.datasets)}
    results = [
        plan_method(plan, study, name, data, label)
        for name, data in datasets.items()
        for label in sorted(study.methods)
    ]
    plan_tables(plan, study, datasets, results)
    plan_signatures(plan, study, datasets)
    plan_provenance(plan, study)
    plan_comparison(plan, study, datasets)
    plan_report(plan, study, datasets)
    return plan


def check_pending(study: Study, plan: Plan) -> None:
    """Refuse bad parameters and plug-ins before any job starts.

    That takes importing scikit-learn, so it is done only for what has no result yet.
    """
    pending = [job for job in plan.jobs.values() if not Path(job.output).exists()]
    selecting = {job.settings["method"] for job in pending if job.stage == "select_features"}
    methods = {
        label: spec
        for label, spec in study.methods.items()
        if label in selecting and (spec.plugin or spec.parameters)
    }
    classifiers = {}
    if any(job.stage == "evaluate" for job in pending):
        classifiers = {
            name: given for name, given in study.classifiers.items() if given or name in WEKA_CLASSIFIERS
        }
    doubtful = {"": (methods, classifiers)}
    if any(job.stage == "signature" for job in pending):
        doubtful["signature."] = (
            {
                label: spec
                for label, spec in study.signature.methods.items()
                if spec.plugin or spec.parameters
            },
            {name: given for name, given in study.signature.classifiers.items() if given},
        )
    faults = [
        fault
        for section, candidates in doubtful.items()
        if any(candidates)
        for fault in import_module("fslib.study.trial").try_candidates(*candidates, section)
    ]
    if faults:
        raise InputError("\n".join(faults))
