"""A study's jobs and their keys."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from fslib._base.registry import Entry
from fslib._base.schema import Section
from fslib.study.engine.keys import code_hash, content_hash, entry_hash, short_hash
from fslib.study.engine.paths import UNFINISHED, WORKFLOW


@dataclass(frozen=True)
class Job:
    rule: str
    script: str
    key: str
    names: dict[str, str]  # the wildcards besides `key`, such as the data set
    settings: Section
    after: list[Job]
    files: dict[str, str]  # the user's own: from name to path
    threads: int

    @property
    def failure(self) -> tuple[str, str] | None:
        """The log and the cause, if this job once started and has not ended well. Killed jobs count."""
        if not (note := UNFINISHED / self.key).exists():
            return None
        log, _, cause = note.read_text(encoding="utf-8").partition("\n")
        return log, " ".join(cause.split()) or "The job was stopped before it ended."


class Plan:
    def __init__(self) -> None:
        self.jobs: dict[str, Job] = {}  # by key
        self._found: dict[tuple[str, ...], list[Job]] = defaultdict(list)

    def add(
        self,
        rule: str,
        settings: Section,
        after: Iterable[Job] = (),
        *,
        names: Mapping[str, str] | None = None,
        files: Mapping[str, str] | None = None,
        uses: Iterable[Entry] = (),
        threads: int = 1,
        script: str | None = None,
    ) -> Job:
        """Add a run of the rule's script, which may read the outputs of the jobs that it comes `after`.

        `uses` lists the registry entries that it loads. Everything but `threads` is in the key.
        """
        after, names, files, script = list(after), dict(names or {}), dict(files or {}), script or rule
        key = short_hash(
            [
                [rule, names, settings.model_dump(mode="json")],
                [job.key for job in after],
                {name: content_hash(Path(path)) for name, path in files.items()},
                [code_hash(WORKFLOW / "scripts" / f"{script}.py"), *sorted(map(entry_hash, uses))],
            ]
        )
        if key not in self.jobs:
            self.jobs[key] = Job(rule, script, key, names, settings, after, files, threads)
            for depth in range(len(names) + 1):
                self._found[rule, *list(names.values())[:depth]].append(self.jobs[key])
        return self.jobs[key]

    def find(self, rule: str, *names: str) -> list[Job]:
        """A rule's jobs: all, or those of one data set, or of one data set and method."""
        return self._found.get((rule, *names), [])
