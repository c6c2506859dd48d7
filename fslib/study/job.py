"""The arguments that a rule hands to its script."""

import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any, NamedTuple


class Arguments(NamedTuple):
    settings: dict[str, Any]
    inputs: list[str]
    outputs: list[str]
    threads: int


def read_arguments() -> Arguments:
    """A keyed job gets its settings as JSON; a summary gets them from its manifest."""
    parser = ArgumentParser()
    parser.add_argument("--settings")
    parser.add_argument("--manifest", type=Path)
    parser.add_argument("--input", nargs="*", default=[])
    parser.add_argument("--output", nargs="+", required=True)
    parser.add_argument("--threads", type=int, default=1)
    given = parser.parse_args()
    settings = json.loads(given.settings or given.manifest.read_text(encoding="utf-8"))
    return Arguments(settings, given.input, given.output, given.threads)
