"""Fetching, reading and checking each data set."""

from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from fslib._base.errors import InputError
from fslib._base.registry import Entry
from fslib._base.schema import Section
from fslib.data.entry import CohortSpec, named
from fslib.data.readers.registry import FORMATS, possible_formats
from fslib.data.sources import RemoteFile, resolve
from fslib.data.transforms import TRANSFORMS
from fslib.study.engine.job import Arguments
from fslib.study.engine.plan import Job, Plan

if TYPE_CHECKING:
    from fslib.study.config import Study

_LARGE_FILE_BYTES = 20_000_000


class Settings(Section):
    options: dict[str, Any]  # as `Reading` takes them
    cohorts: dict[str, dict[str, Any]] = {}  # likewise, if several are pooled


class Reading(NamedTuple):
    options: dict[str, Any] = {}
    downloads: list[Job] = []
    files: dict[str, str] = {}
    uses: list[Entry] = []


def add_jobs(plan: Plan, study: Study) -> None:
    for name, spec in study.datasets.items():
        own = reading(plan, spec, f"datasets.{name}")
        read = readings(plan, spec.cohorts, f"datasets.{name}.cohorts") if spec.cohorts else own
        threads = (
            4 if sum(Path(path).stat().st_size for path in read.files.values()) > _LARGE_FILE_BYTES else 1
        )
        names, settings = (
            {"dataset": name},
            Settings(options=own.options, cohorts=read.options if spec.cohorts else {}),
        )
        plan.add(
            "normalize",
            settings,
            read.downloads,
            names=names,
            files=read.files,
            uses=read.uses,
            threads=threads,
        )


def reading(plan: Plan, spec: CohortSpec, place: str) -> Reading:
    """What a job needs to read these files. Only the readers that it may use are in its key."""
    options, sources = resolve(spec)
    downloads, files = [], {}
    for name, source in sorted(sources.items()):
        if isinstance(source, RemoteFile):
            downloads.append(plan.add("download", source, names={"name": source.name}))
        elif {"{", "}"} & set(str(source)):
            raise InputError(f"config: {place}: Snakemake takes no braces in a path. Rename {str(source)!r}.")
        elif source.is_file():
            files[name] = str(source)
        else:
            raise InputError(
                f"config: {place}: no file {str(source)!r} (relative paths start at {Path.cwd()})"
            )
    formats = {
        kind
        for name in sources
        for stated in (None, options["format"])
        for kind in possible_formats(name, stated)
    }
    uses = [*(FORMATS[kind] for kind in formats), TRANSFORMS.get(options["transform"], TRANSFORMS["none"])]
    return Reading(options, downloads, files, uses)


def readings(plan: Plan, cohorts: list[CohortSpec], place: str) -> Reading:
    """As `reading`, with each cohort's options under its name."""
    found = {name: reading(plan, spec, place) for name, spec in named(cohorts).items()}
    return Reading(
        {name: own.options for name, own in found.items()},
        [job for own in found.values() for job in own.downloads],
        {name: path for own in found.values() for name, path in own.files.items()},
        [entry for own in found.values() for entry in own.uses],
    )


def located(job: Arguments) -> dict[str, str]:
    """Where each file that the options name is."""
    return job.files | {Path(path).name: path for path in job.inputs["downloads"]}
