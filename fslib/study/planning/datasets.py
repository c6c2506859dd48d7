"""The jobs that prepare a data set."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from fslib.data.sources import RemoteFile, resolve
from fslib.data.spec import DatasetSpec
from fslib.errors import InputError
from fslib.study import paths
from fslib.study.config.study import Study
from fslib.study.keys import content_hash
from fslib.study.plan import Job, Plan

_LARGE_FILE_BYTES = 20_000_000


@dataclass(frozen=True)
class DatasetJobs:
    normalize: Job
    split: Job
    noise: Job


def plan_dataset(plan: Plan, study: Study, name: str) -> DatasetJobs:
    files, inputs, contents = plan_files(plan, study.datasets[name], f"datasets.{name}")
    outputs = [paths.COHORT, paths.FINDINGS]
    threads = 4 if sum(Path(path).stat().st_size for path in contents) > _LARGE_FILE_BYTES else 1
    normalize = plan.add(
        "normalize", outputs, {"dataset": name} | files, inputs, contents=contents, threads=threads
    )
    seeded = {"dataset": name, "seed": study.seed}
    return DatasetJobs(
        normalize,
        plan.add("split", [paths.SPLITS], seeded | study.splits.model_dump(), [normalize.output]),
        plan.add("add_noise", [paths.NOISE], seeded | study.noise.model_dump(), [normalize.output]),
    )


def plan_files(plan: Plan, spec: DatasetSpec, place: str) -> tuple[dict[str, Any], list[str], dict[str, str]]:
    """The settings, inputs and content hashes of a job that reads these files. Downloads are planned too."""
    keys, sources = resolve(spec)
    inputs, contents = [], {}
    for _, source in sorted(sources.items()):
        if isinstance(source, RemoteFile):
            inputs.append(plan.add("download", [paths.DOWNLOAD], source.model_dump(mode="json")).output)
        elif {"{", "}"} & set(str(source)):
            raise InputError(f"config: {place}: Snakemake takes no braces in a path. Rename {str(source)!r}.")
        elif source.is_file():
            # A job would take a leading hyphen for an option.
            inputs.append(str(source.absolute() if str(source).startswith("-") else source))
            contents[inputs[-1]] = content_hash(source)
        else:
            raise InputError(
                f"config: {place}: no file {str(source)!r} (relative paths start at {Path.cwd()})"
            )
    return {"keys": keys, "files": sorted(sources)}, inputs, contents
