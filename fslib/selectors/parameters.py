"""Types for selectors' parameters. The annotations of `__init__` are the only statement of their limits."""

from collections.abc import Mapping
from functools import cache
from inspect import signature
from typing import Annotated, Any

import numpy as np
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, PlainValidator, create_model

from fslib.errors import InputError, unknown_name
from fslib.schema import parse


def _not_zero(n_jobs: int | None) -> int | None:
    if n_jobs == 0:
        raise ValueError("give a number of threads, or -1 for all cores")
    return n_jobs


def _seeds_a_generator(seed: Any) -> Any:
    if isinstance(seed, np.random.RandomState | np.random.Generator | None) or (
        type(seed) is int and seed >= 0
    ):
        return seed
    raise ValueError(f"give a whole number from 0, a NumPy generator or None (got {seed!r})")


Count = Annotated[int, Field(ge=1)]
Positive = Annotated[float, Field(gt=0, allow_inf_nan=False)]
Fraction = Annotated[float, Field(gt=0, lt=1)]
Jobs = Annotated[int | None, AfterValidator(_not_zero)]
Seed = Annotated[int | np.random.RandomState | np.random.Generator | None, PlainValidator(_seeds_a_generator)]


def check_parameters(selector: type, given: Mapping[str, Any]) -> None:
    """Raise an InputError unless `given` names parameters of `selector` and fits their annotations."""
    model = _model(selector)
    if faults := [
        unknown_name("parameter", key, model.model_fields) for key in given if key not in model.model_fields
    ]:
        raise InputError(f"{selector.__name__}: {' '.join(faults)}")
    plain = {key: value.item() if isinstance(value, np.generic) else value for key, value in given.items()}
    parse(model, plain, selector.__name__)


@cache
def _model(selector: type) -> type[BaseModel]:
    fields: dict[str, Any] = {
        name: (Any if parameter.annotation is parameter.empty else parameter.annotation, parameter.default)
        for name, parameter in signature(selector, eval_str=True).parameters.items()
    }
    config = ConfigDict(strict=True, arbitrary_types_allowed=True)
    return create_model(selector.__name__, __config__=config, **fields)
