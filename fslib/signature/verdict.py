"""The verdicts, and the evidence that leads to each."""

from typing import Any, NamedTuple

import numpy as np

from fslib._base.notes import some
from fslib.signature.intervals import Estimate
from fslib.signature.permutation import Test

LEVEL = 0.05
_OPENINGS = {
    "none": "No reliable signature",
    "confounded": "No reliable signature: confounded",
    "predictive": "Reliable signature: predictive in this cohort",
    "not_replicated": "No reliable signature: not replicated",
    "validated": "Reliable signature: validated",
}
_METRICS = {"balanced_accuracy": "balanced accuracy", "r2": "R-squared", "spearman": "rank correlation"}


class Verdict(NamedTuple):
    name: str
    reason: str
    p_value: float = float("nan")

    @property
    def reliable(self) -> bool:
        return self.name in ("predictive", "validated")

    @property
    def sentence(self) -> str:
        return f"{_OPENINGS[self.name]}. {self.reason}"

    def after_validation(self, p_value: float, cohorts: list[dict[str, Any]], chance: float) -> Verdict:
        """Validation can confirm or refute what is predictive. It does not make up for a failed test."""
        # Alignment cannot know a cohort's mean of a quantity, so there the order of the samples decides.
        metric = "spearman" if "spearman" in cohorts[0] else cohorts[0]["metric"]
        held = p_value <= LEVEL and np.mean([row[metric] for row in cohorts]) > chance
        shown = ", ".join(f"{row[metric]:.2f} in {row['cohort']}" for row in cohorts)
        reason = (
            f"{self.reason} In validation the {_METRICS.get(metric, metric)} is {shown} (p = {p_value:.3g})."
        )
        name = ("validated" if held else "not_replicated") if self.reliable else self.name
        return Verdict(name, reason, self.p_value)


def judge(
    metric: str, score: Estimate, chance: float, fields: list[str], test: Test | None, plain: Test | None
) -> Verdict:
    """`test` is given the `fields`. If it fails, `plain` tells a confounded outcome from an unpredictable one."""
    measured = (
        f"The {_METRICS.get(metric, metric)} on held-out samples is {score.value:.2f} "
        f"(95% interval {score.low:.2f} to {score.high:.2f}; chance {chance:.2f})."
    )
    given = f"Given {some(fields)}, " if fields else ""
    if test is None:
        tested, p_value = (
            f"The outcome all but follows from {some(fields)}, so nothing can be shown beyond that.",
            1.0,
        )
    else:
        tested, p_value = f"{given}{_count(test)}.", test.p_value
    # The score is from other folds than the test's, so asking it to agree weeds out lucky verdicts.
    if test and p_value <= LEVEL and score.value > max(chance, np.quantile(test.scores, 0.9)):
        return Verdict("predictive", f"{measured} {tested}", p_value)
    if p_value <= LEVEL:
        return Verdict(
            "none", f"{measured} {tested} But a guess or a permuted outcome often scores as well.", p_value
        )
    if plain and plain.p_value <= LEVEL:
        return Verdict("confounded", f"{measured} {tested} Without adjustment, {_count(plain)}.", p_value)
    return Verdict("none", f"{measured} {tested}", p_value)


def _count(test: Test) -> str:
    return f"{test.matched} of {len(test.scores)} permuted outcomes were predicted as well (p = {test.p_value:.3g})"
