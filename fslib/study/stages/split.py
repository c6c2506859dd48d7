"""The splits that every method sees, and one permutation of the outcome."""

from typing import TYPE_CHECKING, Annotated, Any, Literal, NamedTuple

from pydantic import Field, model_validator

from fslib._base.schema import Repeats, Section
from fslib._base.streams import stream_seed
from fslib.data.cohort import Cohort
from fslib.modelling.resampling import leave_each_out, make_splits, permute_for_splits
from fslib.study.engine.plan import Plan

if TYPE_CHECKING:
    from fslib.study.config import Study


class Splits(Section):
    scheme: Literal["holdout", "kfold"] = "holdout"
    repeats: Repeats = 1
    folds: Annotated[int, Field(ge=2, le=10_000)] = 10

    @model_validator(mode="before")
    @classmethod
    def _fill_in(cls, given: Any) -> Any:
        if isinstance(given, dict) and given.get("scheme", "holdout") == "holdout":
            if "folds" in given:
                raise ValueError("`folds` needs `scheme: kfold`")
            return {"repeats": 10} | given
        return given


class Settings(Section):
    dataset: str
    seed: int
    scheme: dict[str, Any]  # the fields of `Splits`


class Drawn(NamedTuple):
    train: list[list[int]]
    test: list[list[int]]
    donors: list[int]  # whose outcome each sample takes in the permutation


def add_jobs(plan: Plan, study: Study) -> None:
    for name in study.datasets:
        settings = Settings(dataset=name, seed=study.seed, scheme=study.splits.model_dump())
        plan.add("split", settings, plan.find("normalize", name), names={"dataset": name})


def draw_splits(settings: Settings, cohort: Cohort) -> Drawn:
    stream, outcome = (settings.seed, settings.dataset), cohort.outcome
    if cohort.cohort is None:
        splits = make_splits(
            outcome.strata, cohort.groups, **settings.scheme, seed=stream_seed(*stream, "splits")
        )
    else:
        splits = leave_each_out(cohort.cohort)
    donors = permute_for_splits(
        outcome, cohort.groups, splits, stream_seed(*stream, "permutation"), cohort.cohort
    )
    return Drawn(
        [split.train.tolist() for split in splits], [split.test.tolist() for split in splits], donors.tolist()
    )
