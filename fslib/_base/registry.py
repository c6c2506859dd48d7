"""Tables of named definitions, which load only when used."""

from dataclasses import dataclass, field, replace
from importlib import import_module
from typing import Any

from fslib._base.errors import InputError, unknown_name


@dataclass(frozen=True)
class Entry:
    """Where a definition is. Its `repr` enters the key of each job that uses it, so prose stays out of that."""

    location: str  # module:name
    title: str = field(default="", repr=False)
    citation: str = field(default="", repr=False)
    outcomes: tuple[str, ...] = field(default=("classes",), repr=False)  # that a method or a model takes

    @property
    def module(self) -> str:
        return self.location.rpartition(":")[0]

    @property
    def name(self) -> str:
        return self.location.rpartition(":")[2]

    def load(self) -> Any:
        return getattr(import_module(self.module), self.name)


class Registry[Listed: Entry](dict[str, Listed]):
    """Entries by their config names, with locations under `package`.

    Keys leave out the arguments of a `Registry(...)`, so a new line reruns nothing.
    """

    def __init__(self, kind: str, package: str, entries: dict[str, Listed]) -> None:
        self.kind = kind
        for name, entry in entries.items():
            self[name] = replace(entry, location=f"{package}.{entry.location}")

    def check(self, name: str) -> str:
        if name not in self:
            raise InputError(unknown_name(self.kind, name, self))
        return name

    def load(self, name: str) -> Any:
        return self[self.check(name)].load()
