"""What a comparison with a peer consists of."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from time import process_time
from typing import Any, NamedTuple

import numpy as np

from benchmarks.problems import SHAPES, Problem, Shape


class Run(NamedTuple):
    seconds: float  # of CPU time
    answer: Any


@dataclass(frozen=True, kw_only=True)
class Case:
    """One of our methods against one peer. Cases with the same `peer` object share its runs."""

    method: str
    against: str
    target: float
    #: One timed run, from the raw matrix to the selection.
    peer: Callable[[Problem], Run]
    #: Whether our fitted selector and the peer's answer agree. It is not timed.
    agree: Callable[[Problem, Any, Any], bool]
    #: True if the other side is plain code of our own, not a published package.
    baseline: bool = False
    #: Ours, beside k = 50, random_state = 0 and n_jobs = 1.
    parameters: Mapping[str, Any] = field(default_factory=dict)
    #: What tells this case from another of the same method.
    variant: str = ""
    shapes: tuple[Shape, ...] = SHAPES

    @property
    def name(self) -> str:
        return f"`{self.method}` {self.variant}".strip()


def timed(function: Callable[[], Any]) -> Run:
    start = process_time()
    answer = function()
    return Run(process_time() - start, answer)


def finds_as_many_planted(problem: Problem, ours: Any, theirs: Any) -> bool:
    """Where the two cannot give the same list, we may trail only by twice the counts' Poisson error."""
    found, expected = (np.isin(chosen, problem.planted).sum() for chosen in (ours.selected_, theirs))
    return bool(expected - found <= min(2 * np.sqrt(expected + found), max(5, expected / 4)))
