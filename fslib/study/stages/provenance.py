"""What a study's results were made from."""

import platform
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any

from fslib._base.schema import Section
from fslib._base.streams import stream_seed
from fslib.study.engine.keys import content_hash
from fslib.study.engine.plan import Plan

if TYPE_CHECKING:
    from fslib.study.config import Study

_PACKAGES = ("matplotlib", "numba", "numpy", "pandas", "scikit-learn", "scikit-posthocs", "scipy", "seaborn")


class Settings(Section):
    config: dict[str, Any]
    hashes: dict[str, dict[str, str | None]]  # by data set and file; None until it has been downloaded
    versions: dict[str, str]


def add_jobs(plan: Plan, study: Study) -> None:
    readers = {job.names["dataset"]: job for job in plan.find("normalize")}
    readers |= {
        f"{job.names['dataset']} (validation)": job
        for job in plan.find("signature")
        if job.files or job.after[1:]
    }
    downloads = {
        title: [job for job in reader.after if job.rule == "download"] for title, reader in readers.items()
    }
    hashes: dict[str, dict[str, str | None]] = {
        title: {job.names["name"]: job.settings.model_dump()["sha256"] for job in downloads[title]}
        | {name: content_hash(Path(path)) for name, path in reader.files.items()}
        for title, reader in readers.items()
    }
    versions = {name: version(name) for name in ("fslib", "snakemake")}
    settings = Settings(config=study.model_dump(mode="json"), hashes=hashes, versions=versions)
    plan.add("provenance", settings, [job for jobs in downloads.values() for job in jobs])


def describe_provenance(settings: Settings, downloads: list[str]) -> dict[str, Any]:
    seed, downloaded = settings.config["seed"], {Path(path).name: Path(path) for path in downloads}
    return {
        "config": settings.config,
        "data": {
            title: {name: known or content_hash(downloaded[name]) for name, known in files.items()}
            for title, files in settings.hashes.items()
        },
        "seeds": {
            "study": seed,
            "splits": {name: stream_seed(seed, name, "splits") for name in settings.config["datasets"]},
            "selections": "a stream for each data set, method, perturbation and repeat",
        },
        "versions": {"python": platform.python_version()}
        | settings.versions
        | {name: version(name) for name in _PACKAGES},
    }
