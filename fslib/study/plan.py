"""Jobs and their keys, in the form that the rules look up."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from fslib.atomic import write_text
from fslib.errors import InputError
from fslib.study import paths
from fslib.study.keys import code_hash, short_hash


@dataclass(frozen=True)
class Job:
    stage: str
    key: str
    settings: dict[str, Any]
    inputs: list[str]
    outputs: list[str]
    threads: int = 1

    @property
    def output(self) -> str:
        return self.outputs[0]


@dataclass
class Plan:
    """Every job of a study.

    A job's outputs carry its key, so a result that exists is current. Summaries have fixed names;
    each reads a keyed manifest instead, and notes which key it was made from.
    """

    jobs: dict[str, Job] = field(default_factory=dict)
    summaries: dict[str, Job] = field(default_factory=dict)

    def add(
        self,
        stage: str,
        outputs: Sequence[str],
        settings: dict[str, Any],
        inputs: Iterable[str] = (),
        *,
        contents: Mapping[str, str] | None = None,
        code: Iterable[Path] = (),
        threads: int = 1,
    ) -> Job:
        """Add a run of `scripts/{stage}.py`. Its `settings` fill the wildcards of `outputs`.

        `contents` gives the hash of each input that no job makes. `code` lists the files that the
        script loads by name.
        """
        inputs = list(inputs)
        used = code_hash(paths.WORKFLOW / "scripts" / f"{stage}.py", *code)
        key = short_hash([stage, settings, [(contents or {}).get(path, path) for path in inputs], used])
        named = [output.format(**settings, key=key) for output in outputs]
        self.jobs[key] = Job(stage, key, settings, inputs, named, threads)
        return self.jobs[key]

    def add_summary(
        self,
        stage: str,
        outputs: Sequence[str],
        settings: dict[str, Any],
        after: Sequence[Job],
        assets: str = "",
    ) -> Job:
        """Add a summary of the jobs in `after`. `assets` is a hash of other files that it uses."""
        used = code_hash(paths.WORKFLOW / "scripts" / f"{stage}.py")
        key = short_hash([settings, [job.key for job in after], used, assets])
        inputs = [
            paths.MANIFEST.format(stage=stage, key=key),
            *(output for job in after for output in job.outputs),
        ]
        self.summaries[stage] = Job(stage, key, settings, inputs, list(outputs))
        return self.summaries[stage]

    def write_manifests(self) -> None:
        """Write the manifest of each summary that was last made under another key. Being newer, it reruns it."""
        for job in self.summaries.values():
            manifest, made_from = Path(job.inputs[0]), Path(paths.MADE_FROM.format(stage=job.stage))
            if not (manifest.exists() and made_from.exists() and made_from.read_text() == job.key):
                write_text(manifest, json.dumps({"key": job.key} | job.settings, sort_keys=True))

    def inputs(self, wildcards: Any) -> list[str]:
        return self._job(wildcards).inputs

    def settings(self, wildcards: Any) -> str:
        return json.dumps({"key": wildcards.key} | self._job(wildcards).settings, sort_keys=True)

    def threads(self, wildcards: Any) -> int:
        return self._job(wildcards).threads

    def _job(self, wildcards: Any) -> Job:
        if wildcards.key not in self.jobs:
            raise InputError(
                f"No job has the key {wildcards.key}: its config, data or code has changed. Run again."
            )
        return self.jobs[wildcards.key]
