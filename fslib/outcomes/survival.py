"""Times to an event, with right censoring."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from fslib._base.arrays import Floats, Ints, Mask
from fslib._base.errors import InputError
from fslib.outcomes.base import Objective, Outcome, quantile_strata

_FEWEST_IN_A_STRATUM = 5


@dataclass(frozen=True)
class Survival(Outcome):
    """`y` holds a time and 1 for an event or 0. A model gives one risk for each sample: its log relative hazard."""

    kind = "survival"
    metrics = ("concordance",)
    headline = "concordance"

    @classmethod
    def of(cls, time: ArrayLike, event: ArrayLike) -> Self:
        """A selector's `y`, from each sample's time, and 1 if its event was seen or 0 if it is censored."""
        y = np.column_stack([np.asarray(time, dtype=float), np.asarray(event, dtype=float)])
        if not (np.isfinite(y).all() and (y[:, 0] >= 0).all() and np.isin(y[:, 1], (0, 1)).all()):
            raise InputError("Survival needs a time from 0 for each sample, then 1 for an event or else 0.")
        return cls(y)

    @property
    def time(self) -> Floats:
        return self.y[:, 0]

    @property
    def event(self) -> Mask:
        return self.y[:, 1] == 1

    @property
    def strata(self) -> Ints:
        censored = len(self) - self.event.sum()
        return self.event.astype(np.intp) if censored >= _FEWEST_IN_A_STRATUM else quantile_strata(self.time)

    def across(self, cohorts: Ints) -> Self:
        """Each time as its cohort's cumulative hazard by then. So cohorts may differ in baseline and in unit."""
        y = self.y.copy()
        for cohort in np.unique(cohorts):
            rows, curve = cohorts == cohort, self[cohorts == cohort].kaplan_meier()
            y[rows, 0] = np.cumsum(curve["events"] / curve["at_risk"])[curve["time"].searchsorted(y[rows, 0])]
        return type(self)(y)

    def columns(self) -> dict[str, list[Any]]:
        return {"time": self.time.tolist(), "event": self.event.astype(int).tolist()}

    def describe(self) -> str:
        return (
            f"{self.event.sum():,} events, {(~self.event).sum():,} censored; times up to {self.time.max():g}"
        )

    def score(self, predicted: Floats) -> dict[str, float]:
        """Harrell's concordance. A sample censored at the time of an event counts as outliving it."""
        moment = 2 * np.unique(self.time, return_inverse=True)[1] + ~self.event
        order = moment.argsort()
        risk, event = np.unique(predicted[order, 0], return_inverse=True)[1], self.event[order]
        later = moment[order].searchsorted(moment[order][event], "right")
        if not (pairs := (len(self) - later).sum()):
            return {"concordance": np.nan}
        right = _count_from(risk, risk[event], later) / 2
        # Each lower risk first differs in one bit, so the pairs are counted without being listed.
        for bit in range(int(risk.max()).bit_length()):
            own = risk[event] >> bit
            right += _count_from(risk >> bit, own[own & 1 == 1] - 1, later[own & 1 == 1])
        return {"concordance": float(right / pairs)}

    def chance(self) -> dict[str, float]:
        return {"concordance": 0.5}

    def objective(self, rows: Ints) -> Objective:
        """Minus Cox's log partial likelihood, with Efron's treatment of ties."""
        sets = RiskSets(self.time[rows], self.event[rows])

        def evaluate(predictors: Floats) -> tuple[Floats, Floats]:
            logs = sets.sorted(predictors[:, 0])
            logs = np.maximum(logs - logs.max(axis=1, keepdims=True), -600)
            at_risk = sets.at_risk(hazards := np.exp(logs))
            loss = np.einsum("bn,bn->b", sets.event, np.log(at_risk) - logs)
            return loss, sets.unsorted(hazards * sets.exposure(at_risk) - sets.event)[:, None]

        return Objective(evaluate, sets.unsorted(sets.exposure(sets.at_risk(np.ones(rows.shape)))))

    def score_test(
        self, features: Floats, given: Floats | None = None, risk: Floats | None = None
    ) -> tuple[Floats, Floats]:
        """For each row of centred `features`, the score and the information of a Cox model at a coefficient of 0.

        Further rows may be `given`, with the `risk` that a model of them alone assigns.
        """
        sets = RiskSets(self.time[None], self.event[None])
        hazards = sets.sorted(np.ones((1, len(self))) if risk is None else np.exp(risk - risk.max())[None])
        at_risk, event = sets.at_risk(hazards), sets.event[0]
        expected, values = (hazards * sets.exposure(at_risk))[0], sets.sorted(features)
        means = sets.at_risk(values * hazards) / at_risk
        information = values**2 @ expected - means**2 @ event
        if given is not None:
            others = sets.sorted(given)
            their_means = sets.at_risk(others * hazards) / at_risk
            shared = values * expected @ others.T - means * event @ their_means.T
            own = others * expected @ others.T - their_means * event @ their_means.T
            information -= (shared @ np.linalg.pinv(own, rtol=1e-8) * shared).sum(axis=1)
        return values @ (event - expected), information

    def kaplan_meier(self) -> dict[str, np.ndarray]:
        """At each distinct time: how many are at risk, have the event or are censored, and the survival after it."""
        time, place, leaving = np.unique(self.time, return_inverse=True, return_counts=True)
        at_risk, events = leaving[::-1].cumsum()[::-1], np.bincount(place, self.event).astype(int)
        counts = {"time": time, "at_risk": at_risk, "events": events, "censored": leaving - events}
        return counts | {"survival": np.cumprod(1 - events / at_risk)}


class RiskSets:
    """Sums over those at risk. Arrays are batch x samples, latest first; one outcome serves a batch of values."""

    def __init__(self, time: Floats, event: Mask) -> None:
        self._order = np.argsort(-time, axis=1, kind="stable")
        self._back = self._order.argsort(axis=1)
        time, self.event = self.sorted(time), self.sorted(event).astype(float)
        place, n = np.arange(time.shape[1]), time.shape[1]
        opens, closes = np.diff(time, prepend=np.inf) != 0, np.diff(time, append=-np.inf) != 0
        self._first = np.maximum.accumulate(np.where(opens, place, 0), axis=1)
        self._last = np.minimum.accumulate(np.where(closes, place, n)[:, ::-1], axis=1)[:, ::-1]
        before = self.event.cumsum(axis=1) - self.event
        # Of d tied events, the l-th is taken to come when l / d of each has left.
        self._gone = self.event * (before - _at(before, self._first)) / np.maximum(self._tied(self.event), 1)

    def sorted(self, values: np.ndarray) -> np.ndarray:
        return _at(values, self._order)

    def unsorted(self, values: Floats) -> Floats:
        return _at(values, self._back)

    def at_risk(self, values: Floats) -> Floats:
        """At each event, the sum of the values of those at risk."""
        total = _at(values.cumsum(axis=1), self._last)
        return total - self._gone * self._tied(values * self.event) if self._gone.any() else total

    def exposure(self, at_risk: Floats) -> Floats:
        """Each sample's cumulative baseline hazard."""
        steps = self.event / at_risk
        total = _at(steps[:, ::-1].cumsum(axis=1)[:, ::-1], self._first)
        return (
            total - self.event * self._tied(steps * self._gone, backwards=True) if self._gone.any() else total
        )

    def _tied(self, values: Floats, backwards: bool = False) -> Floats:
        """Sums over equal times. Running from the small values to the large keeps the small ones' digits."""
        sums = values[:, ::-1].cumsum(axis=1)[:, ::-1] if backwards else values.cumsum(axis=1)
        start, end = (self._last, self._first) if backwards else (self._first, self._last)
        return _at(sums, end) - _at(sums - values, start)


def _at(values: np.ndarray, places: Ints) -> np.ndarray:
    if len(places) == 1:
        return values.take(places[0], axis=1)
    return values.take(places + np.arange(0, values.size, values.shape[1])[:, None])


def _count_from(keys: Ints, wanted: Ints, start: Ints) -> int:
    """How many keys equal each wanted one from its start on, in all."""
    size = len(keys) + 1
    ordered = np.sort(keys * size + np.arange(len(keys)))
    first = np.sort(wanted * size + start)  # searching in order is several times as fast
    return int((ordered.searchsorted(first - first % size + size) - ordered.searchsorted(first)).sum())
