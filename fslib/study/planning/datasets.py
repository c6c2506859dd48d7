"""The jobs that prepare a data set."""

from dataclasses import dataclass
from pathlib import Path

from fslib.data.sources import RemoteFile, resolve
from fslib.errors import InputError
from fslib.study import paths
from fslib.study.config.study import Study
from fslib.study.keys import content_hash
from fslib.study.plan import Job, Plan


@dataclass(frozen=True)
class DatasetJobs:
    normalize: Job
    split: Job
    noise: Job


def plan_dataset(plan: Plan, study: Study, name: str) -> DatasetJobs:
    keys, sources = resolve(study.datasets[name])
    inputs, contents = [], {}
    for _, source in sorted(sources.items()):
        if isinstance(source, RemoteFile):
            inputs.append(plan.add("download", [paths.DOWNLOAD], source.model_dump(mode="json")).output)
        elif source.is_file():
            inputs.append(str(source))
            contents[str(source)] = content_hash(source)
        else:
            raise InputError(
                f"config: datasets.{name}: no file {str(source)!r} (relative paths start at {Path.cwd()})"
            )
    settings = {"dataset": name, "keys": keys, "files": sorted(sources)}
    normalize = plan.add("normalize", [paths.COHORT, paths.FINDINGS], settings, inputs, contents=contents)
    seeded = {"dataset": name, "seed": study.seed}
    return DatasetJobs(
        normalize,
        plan.add("split", [paths.SPLITS], seeded | study.splits.model_dump(), [normalize.output]),
        plan.add("add_noise", [paths.NOISE], seeded | study.noise.model_dump(), [normalize.output]),
    )
