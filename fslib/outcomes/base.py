"""What the stages may ask of any outcome."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from fslib._base.arrays import Floats, Ints
from fslib._base.registry import Entry, Registry

OUTCOMES = Registry("outcome", "fslib.outcomes", {
    "classes": Entry("classes:Classes", "classes"),
    "survival": Entry("survival:Survival", "survival times"),
    "continuous": Entry("continuous:Continuous", "a continuous outcome"),
})  # fmt: skip


class Objective(NamedTuple):
    """The loss of a linear model, for a batch of outcomes. Predictors are batch x `width` x samples."""

    evaluate: Callable[[Floats], tuple[Floats, Floats]]  # each member's loss, and the gradient
    curvature: Floats  # batch x samples: roughly the second derivative where the predictor is 0


@dataclass(frozen=True)
class Outcome:
    """Methods that take `rows`, batch x samples, treat each line of it as one outcome, `self[line]`."""

    y: np.ndarray  # one row per sample: what selectors and models are fitted to

    kind: ClassVar[str]  # its name in `OUTCOMES`
    metrics: ClassVar[tuple[str, ...]]
    headline: ClassVar[str]  # the metric that leads

    def __len__(self) -> int:
        return len(self.y)

    def __getitem__(self, rows: Any) -> Self:
        return replace(self, y=self.y[rows])

    @property
    def width(self) -> int:
        """How many linear predictors a model of it has."""
        return 1

    @property
    def strata(self) -> Ints:
        """Codes from 0 for the kinds of sample that a split must share out evenly."""
        raise NotImplementedError

    def across(self, cohorts: Ints) -> Self:
        """The outcome in a form that can be compared between these cohorts."""
        return self

    def columns(self) -> dict[str, list[Any]]:
        """The outcome as the columns of a table."""
        raise NotImplementedError

    def describe(self) -> str:
        raise NotImplementedError

    def score(self, predicted: Floats) -> dict[str, float]:
        """Each of `metrics` for a model's output, samples x scores. An undefined value is NaN, never 0."""
        raise NotImplementedError

    def lead(self, predicted: Floats) -> float:
        """The `headline` metric alone."""
        return self.score(predicted)[self.headline]

    def chance(self) -> dict[str, float]:
        """What guessing scores, for each metric where that is one number."""
        raise NotImplementedError

    def objective(self, rows: Ints) -> Objective:
        raise NotImplementedError

    def residuals(self, rows: Ints | None = None) -> Floats:
        """What a model without features leaves to explain: batch x `width` x samples, with a mean of 0.

        These are contrasts of equally weighted classes, martingale residuals, or centred values.
        """
        rows = np.arange(len(self))[None] if rows is None else rows
        gradient = self.objective(rows).evaluate(np.zeros((len(rows), self.width, rows.shape[1])))[1]
        return gradient.mean(axis=2, keepdims=True) - gradient

    def permutations(
        self,
        count: int,
        rng: np.random.Generator,
        groups: np.ndarray | None = None,
        blocks: Ints | None = None,
    ) -> Ints:
        """`count` lines that each name, for every sample, the one whose outcome it takes.

        No outcome leaves its block. Groups of one outcome swap it as wholes. Groups of several swap theirs
        with groups of the same size, and shuffle them.
        """
        donors = np.empty((count, len(self)), np.intp)
        for members in self.exchangeable(groups, blocks):
            varied = not (self.y[members[0]] == self.y[members[0][0]]).all()
            order = rng.permuted(np.tile(np.arange(len(members)), (count, 1)), axis=1)
            if varied:
                table = np.array(members)
                lots = rng.random((count, *table.shape)) + (0 if blocks is None else blocks[table[0]])
                donors[:, table] = np.take_along_axis(table[order], lots.argsort(axis=2), axis=2)
            else:
                taken = np.array([rows[0] for rows in members])[order]
                donors[:, np.concatenate(members)] = taken.repeat(list(map(len, members)), axis=1)
        return donors

    def exchangeable(self, groups: np.ndarray | None, blocks: Ints | None) -> list[list[Ints]]:
        """Sets of groups that may swap outcomes. Each group is its rows, in the order of their blocks."""
        blocks = np.zeros(len(self), np.intp) if blocks is None else blocks
        units = np.arange(len(self)) if groups is None else np.unique(groups, return_inverse=True)[1]
        pools: dict[tuple[Any, ...], list[Ints]] = {}
        for rows in np.split(np.lexsort((blocks, units)), np.bincount(units).cumsum()[:-1]):
            uniform, held = (self.y[rows] == self.y[rows[0]]).all(), blocks[rows].tolist()
            pools.setdefault((uniform, *(sorted(set(held)) if uniform else held)), []).append(rows)
        return list(pools.values())

    def to_json(self) -> dict[str, Any]:
        return vars(self) | {"kind": self.kind, "y": self.y.tolist()}

    @staticmethod
    def from_json(stored: dict[str, Any]) -> Outcome:
        own: dict[str, Any] = stored | {"y": np.array(stored["y"])}
        return OUTCOMES.load(own.pop("kind"))(**own)


def quantile_strata(values: Floats) -> Ints:
    """Quartiles, or halves if the samples are few."""
    return values.argsort(kind="stable").argsort() * (4 if len(values) >= 40 else 2) // len(values)


def midranks(values: Floats) -> Floats:
    """Ranks from 0. Tied values share their mean rank."""
    _, tie, counts = np.unique(values, return_inverse=True, return_counts=True)
    return (counts.cumsum() - (counts + 1) / 2)[tie]
