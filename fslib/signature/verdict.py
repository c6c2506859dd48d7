"""Whether the whole procedure scores better than it does on permuted labels."""

from collections.abc import Iterator
from typing import NamedTuple

from fslib.selectors.ties import TOLERANCE

LEVEL = 0.05


class Verdict(NamedTuple):
    reliable: bool
    reason: str
    p_value: float = float("nan")
    permuted: tuple[float, ...] = ()  # the score of each permutation that was run

    @property
    def sentence(self) -> str:
        return f"{'Reliable signature' if self.reliable else 'No reliable signature'}. {self.reason}"


def judge(score: float, permuted_scores: Iterator[float], permutations: int) -> Verdict:
    """A permutation test, with p = (1 + those that do as well) / (1 + those run).

    It stops as soon as p could no longer reach 0.05. The p of a stopped test is conservative.
    """
    permuted: list[float] = []
    matched = 0
    while len(permuted) < permutations and (1 + matched) / (1 + permutations) <= LEVEL:
        permuted.append(next(permuted_scores))
        matched += permuted[-1] >= score - TOLERANCE
    p_value = (1 + matched) / (1 + len(permuted))
    stopped = f", so the test stopped short of {permutations}" if len(permuted) < permutations else ""
    reason = (
        f"The balanced accuracy on held-out samples, {score:.2f}, was reached in {matched} of "
        f"{len(permuted)} runs with permuted labels{stopped} (p = {p_value:.3g})."
    )
    return Verdict(p_value <= LEVEL, reason, p_value, tuple(permuted))
