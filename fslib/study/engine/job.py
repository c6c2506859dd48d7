"""What a rule hands to its script."""

import json
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel


@dataclass(frozen=True)
class Arguments:
    script: str
    key: str
    names: dict[str, str]  # the rule's wildcards
    stored: dict[str, Any]
    inputs: dict[str, list[str]]  # by the names in the rule
    outputs: dict[str, list[str]]
    files: dict[str, str]  # the user's own: from name to path
    note: str | None  # where to record the key, if no output's path has it
    threads: int

    @classmethod
    def read(cls) -> Self:
        given, threads = sys.argv[1:3]
        text = given if given.startswith("{") else Path(given).read_text(encoding="utf-8")
        return cls(**json.loads(text), threads=int(threads))

    def settings[Parsed: BaseModel](self, kind: type[Parsed]) -> Parsed:
        return kind.model_validate(self.stored)

    def input(self, name: str) -> str:
        (path,) = self.inputs[name]
        return path

    def output(self, name: str) -> str:
        (path,) = self.outputs[name]
        return path
