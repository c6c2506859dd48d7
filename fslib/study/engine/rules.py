"""What a rule needs to run its planned jobs: their inputs, arguments, command and resources."""

import json
import os
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from fslib._base.atomic import write_text
from fslib._base.errors import InputError
from fslib.study.engine.keys import HASHED, short_hash
from fslib.study.engine.paths import ARGUMENTS, MADE_FROM, PACKAGE, SOURCES
from fslib.study.engine.plan import Job, Plan
from fslib.study.engine.server import offer_server

_LONGEST_ARGUMENT = 20_000
_LAUNCH = str(PACKAGE / "study" / "engine" / "launch.py")


def start_server(wanted: bool) -> None:
    """Call this first, so that the server loads its libraries while the study is planned."""
    offer_server([sys.executable, "-P", _LAUNCH, "--serve"] if wanted else None)


def spare_cores(cores: int | None, jobs: int, most: int) -> int:
    """The processes that each of a rule's jobs may use. Where there are many jobs, they fill the cores better."""
    return max(1, min(most, (cores or 1) // max(jobs, 1)))


def export_environment(planning: bool) -> None:
    """Let jobs find this Python, this package and what was hashed. As variables, none enters a cache key."""
    hashes = {str(path): digest for path, digest in HASHED.items()}
    sources = SOURCES / f"{short_hash(hashes)}.json"
    if planning or not sources.exists():
        write_text(sources, json.dumps(hashes))
    os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    os.environ["FSLIB_LAUNCH"] = _LAUNCH
    os.environ["FSLIB_SOURCES"] = str(sources)


class Jobs:
    """One rule's share of the plan. A job is known by the `key` in its outputs' paths, or else by its names."""

    def __init__(self, plan: Plan, rule: str) -> None:
        self._plan, self._rule = plan, rule
        # All output goes to the log; errors and warnings also reach the terminal.
        run = 'python3 -P "$FSLIB_LAUNCH" {params.job:q} {threads} {log:q}'
        self.command = f": > {{log:q}}; {run} 2>&1 >> {{log:q}} | tee -a {{log:q}} >&2"

    def after(self, *outputs: Any) -> Callable[[Any], list[str]]:
        """These outputs of other rules, from those of their jobs that the plan put before this one."""
        patterns = [(output.rule.name, str(output)) for output in outputs]
        return lambda wildcards: [
            pattern.format(**job.names, key=job.key)
            for rule, pattern in patterns
            for job in self._job(wildcards).after
            if job.rule == rule
        ]

    def files(self, wildcards: Any) -> list[str]:
        return list(self._job(wildcards).files.values())

    def if_stale(self, wildcards: Any) -> list[str]:
        """For outputs with fixed names: if they were made under another key, a file that is newer than they are."""
        job = self._job(wildcards)
        note = _note(job)
        return [] if note.exists() and note.read_text() == job.key else [os.environ["FSLIB_SOURCES"]]

    def threads(self, wildcards: Any) -> int:
        return self._job(wildcards).threads

    def arguments(self, wildcards: Any, input: Any, output: Any) -> str:
        job = self._job(wildcards)
        given = {
            "key": job.key,
            "names": job.names,
            "stored": job.settings.model_dump(mode="json"),
            "inputs": _by_name(input.items()),
            "outputs": _by_name(output.items()),
            "files": job.files,
            "note": None if wildcards.get("key") else str(_note(job)),
            "script": job.script,
        }
        if len(text := json.dumps(given)) <= _LONGEST_ARGUMENT:
            return text
        write_text(path := ARGUMENTS / f"{job.key}.json", text)
        return str(path)

    def _job(self, wildcards: Any) -> Job:
        names = dict(wildcards.items())
        if key := names.get("key"):
            found = [self._plan.jobs[key]] if key in self._plan.jobs else []
        else:
            found = self._plan.find(
                self._rule, *(names[name] for name in ("dataset", "method") if name in names)
            )
        if not found:
            raise InputError(
                f"The study has no such {self._rule} job: {names}. Check the names, or run again."
            )
        return found[0]


def scaled(base: float, per_input_mb: float, per_thread: float = 0) -> Callable[..., int]:
    """A resource that grows with the inputs' size and by a share for each further thread, and doubles at a retry."""

    def amount(wildcards: Any, input: Any, attempt: int, threads: int = 1) -> int:
        # As `input.size_mb`, which starts an event loop at each call: a third of planning a large study.
        size_mb = sum(map(os.path.getsize, input)) / 2**20
        return int((base + per_input_mb * size_mb) * (1 + per_thread * (threads - 1)) * 2 ** (attempt - 1))

    return amount


def _note(job: Job) -> Path:
    return MADE_FROM.joinpath(job.rule, *job.names.values())


def _by_name(items: Iterable[tuple[str, Any]]) -> dict[str, list[str]]:
    return {name: [str(paths)] if isinstance(paths, str) else list(map(str, paths)) for name, paths in items}
