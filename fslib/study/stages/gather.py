"""The jobs' results as tidy tables: for the whole study, and for each data set and method."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

from fslib._base.errors import InputError
from fslib._base.schema import Section
from fslib.data.cohort import Cohort
from fslib.study.engine.plan import Job, Plan
from fslib.study.selections import Selection

if TYPE_CHECKING:
    from fslib.study.config import Study

SELECTIONS = ("dataset", "method", "perturbation", "repeat", "rank", "feature", "annotation", "frequency")
TIMINGS = ("dataset", "method", "perturbation", "repeat", "seconds")
SEARCHES = ("dataset", "method", "perturbation", "repeat", "size", "dependency", "generation", "fitness")
FAILURES = ("dataset", "method", "stage", "log", "message")
_MADE_BY = {"selections": "select", "performance": "evaluate", "stability": "stability"}


class Settings(Section):
    datasets: list[str] = []  # in the order of the cohorts
    failures: list[dict[str, str]] = []


def add_jobs(plan: Plan, study: Study) -> None:
    pairs = study.pairs
    failures = {pair: failure for pair in pairs if study.skip_failed and (failure := _failure(plan, *pair))}
    if len(failures) == len(pairs):
        raise InputError(
            "skip_failed: every method has failed, so nothing is left to report. See results/logs."
        )

    def add(rule: str, table: str, pairs: list[tuple[str, str]], names: dict[str, str]) -> Job:
        datasets = list(dict.fromkeys(name for name, _ in pairs))
        after = [job for name in datasets for job in plan.find("normalize", name)]
        after += [job for pair in pairs for job in plan.find(_MADE_BY[table], *pair)]
        return plan.add(rule, Settings(datasets=datasets), after, names=names, script="gather")

    working = [pair for pair in pairs if pair not in failures]
    tables = [add(f"gather_{table}", table, working, {}) for table in _MADE_BY]
    plan.add("gather", Settings(failures=list(failures.values())), tables)
    for name, label in pairs:
        for table in _MADE_BY:
            add(f"pair_{table}", table, [(name, label)], {"dataset": name, "method": label})


def selection_rows(runs: list[Selection], cohorts: Mapping[str, Cohort]) -> Iterator[dict[str, Any]]:
    """One row per selected feature. A run that selected nothing has one row with no feature."""
    for run in runs:
        if not run.columns:
            yield vars(run)
        for rank, column in enumerate(run.columns, start=1):
            cohort = cohorts[run.dataset]
            named = {"feature": cohort.features[column], "annotation": cohort.annotation[column]}
            named["frequency"] = run.frequencies[rank - 1] if run.frequencies else None
            yield vars(run) | named | {"rank": rank if run.ranked else None}


def search_rows(runs: list[Selection]) -> Iterator[dict[str, Any]]:
    """One row per generation of each fuzzy-rough search; size and dependency are those of its result."""
    for run in runs:
        for generation, fitness in enumerate(run.fitness or [], start=1):
            yield vars(run) | {"size": len(run.columns), "generation": generation, "fitness": fitness}


def _failure(plan: Plan, dataset: str, method: str) -> dict[str, str] | None:
    for rule in _MADE_BY.values():
        for job in plan.find(rule, dataset, method):
            if failure := job.failure:
                return dict(zip(FAILURES, (dataset, method, rule, *failure), strict=True))
    return None
