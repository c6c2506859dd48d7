"""The keys that describe a data set, in the config and in `read_dataset`."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from fslib.schema import Section


class Preprocess(Section):
    """Steps fitted on each training part: the arguments of `fit_preprocessing`."""

    quantile: bool = False
    min_expression: float | None = None
    min_fraction: Annotated[float, Field(gt=0, le=1)] = 0.2
    top_variance: Annotated[int, Field(ge=1)] | None = None
    scale: Literal["none", "minmax", "zscore"] = "none"


class DatasetSpec(Section):
    catalog: str | None = None
    path: str | None = None
    samples: str | None = None
    label: str | None = None
    positive: str | None = None
    transform: Literal["none", "log2"] = "none"
    preprocess: Preprocess = Preprocess()

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if (self.catalog is None) == (self.path is None):
            raise ValueError("give either `catalog` or `path`")
        return self
