"""The summaries that every study has: the tidy tables and the provenance."""

from importlib.metadata import version
from pathlib import Path

from fslib.errors import InputError
from fslib.study import paths
from fslib.study.config.study import Study
from fslib.study.keys import content_hash
from fslib.study.plan import Plan
from fslib.study.planning.datasets import DatasetJobs
from fslib.study.planning.methods import MethodJobs

_TABLES = ("selections", "timings", "searches", "performance", "stability", "failures")


def plan_tables(
    plan: Plan, study: Study, datasets: dict[str, DatasetJobs], results: list[MethodJobs]
) -> None:
    outcomes = [(jobs, _failure(jobs) if study.skip_failed else None) for jobs in results]
    working = [jobs for jobs, failure in outcomes if not failure]
    if not working:
        raise InputError(
            "skip_failed: every method has failed, so nothing is left to report. See results/logs."
        )
    settings = {
        "cohorts": {name: data.normalize.output for name, data in datasets.items()},
        "selections": [job.output for jobs in working for job in jobs.select],
        "performance": [jobs.evaluate.output for jobs in working],
        "stability": [jobs.stability.output for jobs in working],
        "failures": [failure for _, failure in outcomes if failure],
    }
    after = [data.normalize for data in datasets.values()]
    after += [job for jobs in working for job in (*jobs.select, jobs.evaluate, jobs.stability)]
    plan.add_summary("gather", [paths.TABLE.format(table=name) for name in _TABLES], settings, after)


def plan_provenance(plan: Plan, study: Study) -> None:
    """Files that are on disk now go by their hash, so that their location is not part of the key."""
    jobs = [job for job in plan.jobs.values() if job.stage in ("normalize", "validate")]
    made = {job.output for job in plan.jobs.values()}
    settings = {
        "config": study.model_dump(mode="json"),
        "files": {
            job.settings["dataset"] + (" (validation)" if job.stage == "validate" else ""): {
                name: {"download": path} if path in made else {"sha256": content_hash(Path(path))}
                for name, path in zip(
                    job.settings["files"], job.inputs[-len(job.settings["files"]) :], strict=True
                )
            }
            for job in jobs
        },
        "versions": {name: version(name) for name in ("fslib", "snakemake")},
    }
    plan.add_summary("provenance", [paths.PROVENANCE], settings, jobs)


def _failure(jobs: MethodJobs) -> dict[str, str] | None:
    """The first of these jobs whose log shows a start but no end. That also covers a job that was killed."""
    staged = [
        *(("select", job) for job in jobs.select),
        ("evaluate", jobs.evaluate),
        ("stability", jobs.stability),
    ]
    for stage, job in staged:
        names = {"dataset": job.settings["dataset"], "method": job.settings["method"], "stage": stage}
        log = Path(paths.method_log(stage).format(**names, key=job.key))
        if not log.exists() or Path(job.output).exists():
            continue
        text = log.read_text(encoding="utf-8", errors="replace")
        if text and not text.endswith(": done\n"):
            _, found, message = text.rpartition("error in ")
            reason = message.partition(": ")[2].strip() if found else "The job was stopped before it ended."
            return names | {"log": str(log), "message": " ".join(reason.split())}
    return None
