"""The base of every config section, and plain wording for its faults."""

from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from fslib.errors import InputError, unknown_name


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


Model = TypeVar("Model", bound=BaseModel)


def parse(model: type[Model], given: Any, subject: str) -> Model:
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
