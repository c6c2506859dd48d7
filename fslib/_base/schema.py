"""The base of every config section, the types of value that they share, and plain wording for faults."""

import json
import re
from contextlib import suppress
from datetime import date
from typing import Annotated, Any

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    model_validator,
)

from fslib._base.errors import InputError, unknown_name

NAME_PATTERN = r"[^\W_][\w.-]{0,63}"


class Section(BaseModel):
    """A part of the config that refuses unknown keys, naming the nearest right one."""

    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, given: Any) -> Any:
        if isinstance(given, dict):
            known = [field.alias or name for name, field in cls.model_fields.items()]
            if faults := [unknown_name("key", key, known) for key in given if key not in known]:
                raise ValueError(" ".join(faults))
        return given


def parse[Parsed: BaseModel](model: type[Parsed], given: Any, subject: str) -> Parsed:
    """Validate `given`, or raise an InputError that lists each fault with its place."""
    try:
        return model.model_validate(given)
    except ValidationError as error:
        lines = []
        for fault in error.errors():
            place = ".".join(str(part) for part in fault["loc"] if part != "[key]")
            if fault["type"] == "value_error":
                reason = fault["msg"].removeprefix("Value error, ")
            else:
                reason = f"{fault['msg']} (got {fault['input']!r})"
            lines.append(f"{subject}: {place}: {reason}" if place else f"{subject}: {reason}")
        raise InputError("\n".join(lines)) from None


def _safe_name(name: str) -> str:
    if not re.fullmatch(NAME_PATTERN, name):
        raise ValueError(
            f"{name!r} becomes a file name, so use up to 64 letters, digits, '_', '-' and '.', "
            "starting with a letter or digit"
        )
    return name


def as_list(given: Any) -> Any:
    return [given] if isinstance(given, str | int | float) else given


def by_name(given: Any) -> Any:
    """Accept `a`, `[a, b]` and `[a, {b: {...}}]` for a mapping of names to their parameters."""
    given = as_list(given)
    if isinstance(given, list):
        entries = [item if isinstance(item, dict) else {str(item): None} for item in given]
        pairs = [pair for entry in entries for pair in entry.items()]
        if len(dict(pairs)) < len(pairs):
            raise ValueError("a name is listed twice")
        given = dict(pairs)
    if isinstance(given, dict):
        return {name: {} if value is None else value for name, value in given.items()}
    return given


def _typed(value: Any) -> Any:
    """A parameter as jobs will get it, through JSON. `--config` gives nested scalars as text, and YAML `1e-3` too."""
    if isinstance(value, str):
        with suppress(ValueError):
            return json.loads(value.lower() if value in ("True", "False") else value)
    if isinstance(value, dict):
        if not all(isinstance(key, str) for key in value):
            raise ValueError("the keys of a mapping must be text")
        return {key: _typed(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_typed(item) for item in value]
    return value.isoformat() if isinstance(value, date) else value


Name = Annotated[str, AfterValidator(_safe_name)]
Parameters = dict[str, Annotated[Any, BeforeValidator(_typed)]]
Repeats = Annotated[int, Field(ge=1, le=10_000)]
Size = Annotated[int, Field(ge=1)]
