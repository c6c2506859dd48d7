"""The entries under `methods`."""

from typing import Annotated, Any, Self

from pydantic import BaseModel, BeforeValidator, Field, model_validator

from fslib.selectors.registry import METHODS
from fslib.study.config.fields import Name, Parameters, by_name, one_of


class MethodSpec(BaseModel):
    """One entry under `methods`: a built-in method or a plug-in, and its parameters."""

    method: Annotated[str, one_of("method", tuple(METHODS))] | None
    plugin: str | None
    parameters: Parameters

    @property
    def is_reconstruction(self) -> bool:
        return self.method is not None and "reconstructed" in METHODS[self.method].title

    @model_validator(mode="after")
    def _leaves_the_study_its_parameters(self) -> Self:
        if self.method and self.plugin:
            raise ValueError("give `method` or `import`, not both")
        for key, owner in {"k": "sizes", "random_state": "seed", "n_jobs": "compute"}.items():
            if key in self.parameters:
                raise ValueError(f"`{key}` is set for the whole study by the top-level key `{owner}`")
        return self


def _separate_parameters(given: Any) -> Any:
    given = by_name(given)
    if not isinstance(given, dict):
        return given
    entries = {}
    for label, entry in given.items():
        if not isinstance(entry, dict):
            raise ValueError(f"write the parameters of {label!r} as a mapping, such as {{bins: 5}}")
        parameters = dict(entry)
        plugin = parameters.pop("import", None)
        method = parameters.pop("method", None if plugin else label)
        entries[label] = {"method": method, "plugin": plugin, "parameters": parameters}
    return entries


Methods = Annotated[dict[Name, MethodSpec], BeforeValidator(_separate_parameters), Field(min_length=1)]
