"""Types for selectors' parameters. Their annotations are the only statement of their limits."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from inspect import signature
from typing import Annotated, Any, dataclass_transform

import numpy as np
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, PlainValidator, create_model

from fslib._base.errors import InputError, unknown_name
from fslib._base.schema import parse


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


@dataclass_transform(kw_only_default=True, eq_default=False)
def estimator[Kind](kind: type[Kind]) -> type[Kind]:
    """Give a class the `__init__` that scikit-learn asks for, from its annotated fields and those it inherits."""
    return dataclass(kw_only=True, eq=False, repr=False)(kind)


def check_parameters(selector: type, given: Mapping[str, Any]) -> None:
    """Raise an InputError unless `given` names parameters of `selector` and fits their annotations."""
    model = _model(selector)
    if faults := [
        unknown_name("parameter", key, model.model_fields) for key in given if key not in model.model_fields
    ]:
        raise InputError(f"{selector.__name__}: {' '.join(faults)}")
    plain = {key: value.item() if isinstance(value, np.generic) else value for key, value in given.items()}
    parse(model, plain, selector.__name__)


def check_own_parameters(selector: Any) -> None:
    """Without `get_params`, which inspects the class at each call."""
    kind: type = type(selector)
    names = [name for name in _model(kind).model_fields if hasattr(selector, name)]  # not **kwargs
    check_parameters(kind, {name: getattr(selector, name) for name in names})


@cache
def _model(selector: type) -> type[BaseModel]:
    fields: dict[str, Any] = {
        name: (Any if parameter.annotation is parameter.empty else parameter.annotation, parameter.default)
        for name, parameter in signature(selector, eval_str=True).parameters.items()
    }
    config = ConfigDict(strict=True, arbitrary_types_allowed=True)
    return create_model(selector.__name__, __config__=config, **fields)
