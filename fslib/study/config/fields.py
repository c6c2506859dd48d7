"""Types of value that several sections of the config use."""

import json
import re
from contextlib import suppress
from datetime import date
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field

from fslib.errors import unknown_name
from fslib.study.config.names import CLASSIFIERS
from fslib.study.paths import NAME_PATTERN


def _safe_name(name: str) -> str:
    if not re.fullmatch(NAME_PATTERN, name):
        raise ValueError(
            f"{name!r} becomes a file name, so use up to 64 letters, digits, '_', '-' and '.', "
            "starting with a letter or digit"
        )
    return name


def one_of(kind: str, known: tuple[str, ...]) -> AfterValidator:
    def check(name: str) -> str:
        if name not in known:
            raise ValueError(unknown_name(kind, name, known))
        return name

    return AfterValidator(check)


def as_list(given: Any) -> Any:
    return [given] if isinstance(given, str | int) else given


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


Classifier = Annotated[str, one_of("classifier", CLASSIFIERS)]
Classifiers = Annotated[dict[Classifier, Parameters], BeforeValidator(by_name), Field(min_length=1)]
Size = Annotated[int, Field(ge=1)]
