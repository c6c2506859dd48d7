"""The jobs behind the signatures."""

from fslib.data.spec import DatasetSpec
from fslib.study import paths, signature_files
from fslib.study.config.study import Study
from fslib.study.plan import Job, Plan
from fslib.study.planning.datasets import DatasetJobs, plan_files
from fslib.study.planning.selectors import describe_selector


def plan_signatures(plan: Plan, study: Study, datasets: dict[str, DatasetJobs]) -> None:
    """The summary runs even when signatures are off, to remove those of an earlier run."""
    jobs: dict[str, list[Job]] = {}
    for name, data in datasets.items() if study.signature.enabled else ():
        jobs[name] = [found := _plan_search(plan, study, name, data)]
        if validation := study.datasets[name].validation:
            jobs[name].append(_plan_validation(plan, name, validation, [data.normalize.output, found.output]))
    verdicts = [f"{signature_files.FOLDER}/{name}/{signature_files.VERDICT}" for name in jobs]
    plan.add_summary(
        "publish_signatures",
        [paths.TABLE.format(table="signatures"), *verdicts],
        {"records": {name: [job.output for job in own] for name, own in jobs.items()}},
        [job for own in jobs.values() for job in own],
    )


def _plan_search(plan: Plan, study: Study, name: str, data: DatasetJobs) -> Job:
    section = study.signature
    methods, code = [], []
    # Ties go to the first candidate: the recommended method, and then by name, whatever the config's order.
    for label in sorted(
        section.methods, key=lambda label: (section.methods[label].method != "stable", label)
    ):
        selector, sources = describe_selector(section.methods[label])
        methods.append({"label": label} | selector)
        code += sources
    procedure = section.model_dump(exclude={"enabled", "methods"}) | {
        "sizes": sorted(set(section.sizes)),
        "preprocess": study.datasets[name].preprocess.model_dump(),
    }
    settings = {"dataset": name, "seed": study.seed, "methods": methods, "procedure": procedure}
    return plan.add("signature", [signature_files.FOUND], settings, [data.normalize.output], code=code)


def _plan_validation(plan: Plan, name: str, spec: DatasetSpec, trained: list[str]) -> Job:
    settings, inputs, contents = plan_files(plan, spec, f"datasets.{name}.validation")
    return plan.add(
        "validate",
        [signature_files.VALIDATED],
        settings | {"dataset": name},
        trained + inputs,
        contents=contents,
    )
