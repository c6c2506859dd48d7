"""Greedy criteria on Shannon information.

In the formulas f is a candidate, C is the class, and s and t run over the selected features. Each method
starts with the largest I(f;C). For n samples and p features, time is O(k p n) unless stated, and memory
is one byte a value. In each `_criterion`, `chosen` gains a feature between yields.
"""

from collections.abc import Iterator
from functools import partial
from itertools import accumulate
from math import comb
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from fslib._base.arrays import Floats
from fslib.kernels.counting import CONDITIONAL, JOINT, NET, SYMMETRIC
from fslib.selectors.base import Picks, Ranker, Training
from fslib.selectors.information.binned import Binned, Bins, Terms
from fslib.selectors.information.greedy import forward_search
from fslib.selectors.parameters import Jobs, estimator
from fslib.selectors.ties import TOLERANCE, count_lower

Weight = Annotated[float, Field(ge=0, allow_inf_nan=False)]


@estimator
class InformationRanker(Ranker):
    """A criterion on features cut into `bins` equal-width bins. Subclasses implement `_criterion`."""

    handles_nominal = True

    bins: Bins = 10
    n_jobs: Jobs = None

    def _select(self, data: Training) -> Picks:
        binned = self._bin(data)
        return forward_search(binned.relevance.copy(), partial(self._criterion, binned), data.k)

    def _bin(self, data: Training) -> Binned:
        return Binned(data, self.bins, self.n_jobs)

    def _criterion(self, binned: Binned, chosen: list[int]) -> Iterator[Floats]:
        raise NotImplementedError


class MIM(InformationRanker):
    """Mutual information maximization (Lewis 1992): I(f;C), in time O(p n).

    Examples
    --------
    >>> MIM(k=1).fit([[1, 0], [2, 1], [1, 8], [2, 9]], ["a", "a", "b", "b"]).selected_scores_
    array([1.])
    """

    def _select(self, data: Training) -> Picks:
        return Picks.highest(self._bin(data).relevance, data.k)


@estimator
class MIFS(InformationRanker):
    """Mutual information feature selection (Battiti 1994): I(f;C) - beta sum I(f;s)."""

    beta: Weight = 1.0

    def _criterion(self, binned: Binned, chosen: list[int]) -> Iterator[Floats]:
        for penalty in accumulate(binned.redundancy(s) for s in chosen):
            yield binned.relevance - self.beta * penalty


class MIFSU(MIFS):
    """MIFS under uniform information (Kwak and Choi 2002): I(f;C) - beta sum I(f;s) I(s;C) / H(s)."""

    def _criterion(self, binned: Binned, chosen: list[int]) -> Iterator[Floats]:
        for penalty in accumulate(
            binned.redundancy(s) * binned.relevance[s] / binned.entropy[s] for s in chosen
        ):
            yield binned.relevance - self.beta * penalty


class MRMR(InformationRanker):
    """Minimum redundancy, maximum relevance (Peng et al. 2005): I(f;C) - mean I(f;s)."""

    def _criterion(self, binned: Binned, chosen: list[int]) -> Iterator[Floats]:
        net = Terms(binned, NET, binned.k, start=np.zeros(binned.n_features))
        return (net.add([s]) / len(chosen) for s in chosen)


class NMIFS(InformationRanker):
    """Normalized MIFS (Estévez et al. 2009): I(f;C) - mean I(f;s) / min(H(f), H(s))."""

    def _criterion(self, binned: Binned, chosen: list[int]) -> Iterator[Floats]:
        entropy = binned.entropy
        for penalty in accumulate(binned.redundancy(s) / np.minimum(entropy, entropy[s]) for s in chosen):
            yield binned.relevance - penalty / len(chosen)


class MIFSND(InformationRanker):
    """MIFS by non-dominated sorting (Hoque et al. 2014), in time O(k p (n + log p)).

    The score is the number of candidates with a lower I(f;C), less the number with a lower mean I(f;s).
    Ties go to the higher I(f;C), which the score's fraction encodes.
    """

    def _criterion(self, binned: Binned, chosen: list[int]) -> Iterator[Floats]:
        less_relevant = count_lower(binned.relevance)
        tie_break = less_relevant / binned.n_features
        for s, redundancy in zip(chosen, accumulate(binned.redundancy(s) for s in chosen), strict=False):
            less_relevant -= tie_break > tie_break[s]
            candidates = redundancy / len(chosen)
            candidates[chosen] = np.inf
            yield less_relevant - count_lower(candidates) + tie_break


class JMI(InformationRanker):
    """Joint mutual information (Yang and Moody 1999): sum I(f,s;C)."""

    def _criterion(self, binned: Binned, chosen: list[int]) -> Iterator[Floats]:
        return accumulate(binned.total(JOINT, [s]) for s in chosen)


class DISR(InformationRanker):
    """Double input symmetrical relevance (Meyer and Bontempi 2006): sum I(f,s;C) / H(f,s,C)."""

    def _criterion(self, binned: Binned, chosen: list[int]) -> Iterator[Floats]:
        return accumulate(binned.total(SYMMETRIC, [s]) for s in chosen)


class IGFS(InformationRanker):
    """Interaction gain (El Akadi et al. 2008): I(f;C) + mean [I(f;C|s) - I(f;C)]. It selects as JMI does."""

    def _criterion(self, binned: Binned, chosen: list[int]) -> Iterator[Floats]:
        for gain in accumulate(binned.total(CONDITIONAL, [s]) for s in chosen):
            yield gain / len(chosen)


class JMIM(InformationRanker):
    """Joint mutual information maximization (Bennasar et al. 2015): min I(f,s;C)."""

    def _criterion(self, binned: Binned, chosen: list[int]) -> Iterator[Floats]:
        least = binned.minimum(JOINT, binned.k)
        return (least.add([s]) for s in chosen)


class NJMIM(InformationRanker):
    """Normalized JMIM (Bennasar et al. 2015): min I(f,s;C) / H(f,s,C)."""

    def _criterion(self, binned: Binned, chosen: list[int]) -> Iterator[Floats]:
        least = binned.minimum(SYMMETRIC, binned.k)
        return (least.add([s]) for s in chosen)


@estimator
class CMIM(InformationRanker):
    """Conditional mutual information maximization (Fleuret 2004): min I(f;C|s).

    With `capped`, I(f;C) joins the minimum, as in praznik and FEAST, so synergy earns nothing.
    """

    capped: bool = False

    def _criterion(self, binned: Binned, chosen: list[int]) -> Iterator[Floats]:
        least = binned.minimum(CONDITIONAL, binned.k, binned.relevance if self.capped else np.inf)
        return (least.add([s]) for s in chosen)


@estimator
class ThirdOrderRanker(InformationRanker):
    """A criterion over pairs of selected features, whose sparse tables the `estimator` may shrink."""

    estimator: Literal["shrinkage", "plugin"] = "shrinkage"

    def _bin(self, data: Training) -> Binned:
        return Binned(data, self.bins, self.n_jobs, shrink=self.estimator == "shrinkage")


class JMI3(ThirdOrderRanker):
    """Third-order JMI (Sechidis et al. 2019): sum I(f,s,t;C), in time O(k² p n). JMI makes the second pick."""

    def _criterion(self, binned: Binned, chosen: list[int]) -> Iterator[Floats]:
        binned.check_capacity(binned.k - 2)  # the pairs of the last pick
        yield binned.total(JOINT, chosen)
        yield from accumulate(binned.total(JOINT, *_new_pairs(chosen)) for _ in chosen)


class CMIM3(ThirdOrderRanker):
    """Third-order CMIM (Sechidis et al. 2019): min I(f;C|s,t). CMIM makes the second pick.

    Time is O(k² p n) at worst, and usually near O(p n). It also holds 6 k² n bytes.
    """

    def _criterion(self, binned: Binned, chosen: list[int]) -> Iterator[Floats]:
        least = binned.minimum(CONDITIONAL, comb(binned.k - 1, 2))
        yield binned.total(CONDITIONAL, chosen)
        yield from (least.add(*_new_pairs(chosen)) for _ in chosen)


class MIGM(InformationRanker):
    """A reconstruction of MIGM from its abstract (Wang et al. 2019), not the authors' algorithm.

    The score is I(f;C|S), with all the selected features taken jointly, or I(f;C) once no candidate gains.
    """

    def _criterion(self, binned: Binned, chosen: list[int]) -> Iterator[Floats]:
        settled = False  # once the selected features tell the class, no candidate can gain again
        while not settled:
            joint = binned.total(JOINT, chosen)
            gain = joint - joint[chosen[0]]
            yield gain if gain.max() > TOLERANCE else binned.relevance.copy()
            settled = bool(joint.min() >= binned.table.class_entropy)
        while True:
            yield binned.relevance.copy()


class WRFS(InformationRanker):
    """A reconstruction of WRFS from its abstract (Zhang et al. 2018), not the authors' algorithm.

    The score is sum [(I(f;C) I(f;C|s) + I(s;C) I(s;C|f)) / I(f,s;C) - I(f;s)].
    """

    def _criterion(self, binned: Binned, chosen: list[int]) -> Iterator[Floats]:
        def term(s: int) -> Floats:
            joint, of_f, of_s = binned.total(JOINT, [s]), binned.relevance, binned.relevance[s]
            weighted = of_f * (joint - of_s) + of_s * (joint - of_f)
            return weighted / np.where(joint > TOLERANCE, joint, np.inf) - binned.redundancy(s)

        return accumulate(term(s) for s in chosen)


def _new_pairs(chosen: list[int]) -> list[tuple[int, int]]:
    return [(s, chosen[-1]) for s in chosen[:-1]]
