"""The procedure on a training part, for a batch of outcomes: the true one, permuted ones, or both."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from fslib._base.arrays import Floats, Ints
from fslib._base.parallel import even_slices
from fslib._base.streams import stream_seed
from fslib._base.units import scaling
from fslib.data.cohort import Cohort
from fslib.modelling.learner import Frozen
from fslib.modelling.linear import Linear
from fslib.modelling.preprocessing import Preprocess
from fslib.modelling.registry import CLASSIFIERS
from fslib.modelling.training import TrainingPart
from fslib.outcomes.classes import Classes, contrasts, log_softmax
from fslib.selectors.classic.stable_ranking import StableRanking
from fslib.signature.adjustment import Regression
from fslib.signature.folds import draw_folds
from fslib.signature.procedure import Procedure

_CELLS = 1_000_000  # of the largest array for one slice of a batch, so that it stays in the cache
_PRECISION = 1e-9  # of a batched fit's loss


class Choice(NamedTuple):
    method: str
    k: int | None  # None if the method picks its own size
    classifier: str


@dataclass(frozen=True)
class Search:
    """A procedure on one cohort. `donors` are lines that name, for every sample, whose outcome it has."""

    procedure: Procedure
    preprocess: Preprocess
    cohort: Cohort
    design: Floats  # of the fields that selection is adjusted for
    # Whether the model, too, sees only what the fields leave, as it must for the test.
    conditional: bool = False

    @property
    def truth(self) -> Ints:
        return np.arange(len(self.cohort.X))[None]

    def choose(self, rows: Ints, donors: Ints, seed: int) -> list[Choice]:
        """For each outcome, the candidate that does best in folds of `rows`. Of equals, the first."""
        splits = draw_folds(self.cohort, rows, self.procedure.few_folds, stream_seed(seed, "folds"))
        tried = [Part(self, train, seed).try_all(donors, test) for train, test in splits]
        tested = donors[:, np.concatenate([split.test for split in splits])]
        residuals, choices = self.cohort.outcome.residuals(tested), list(tried[0])
        merits = [agreement(np.hstack([fold[choice] for fold in tried]), residuals) for choice in choices]
        return [choices[best] for best in np.round(merits, 9).argmax(axis=0)]

    def predict(self, train: Ints, test: Ints, donors: Ints, seed: int) -> Floats:
        """The whole procedure, choice and all, for each outcome: batch x test samples x scores."""
        tried = Part(self, train, seed).try_all(donors, test)
        if len(tried) == 1:
            return next(iter(tried.values()))
        return np.array([tried[own][at] for at, own in enumerate(self.choose(train, donors, seed))])


class Part:
    """Training samples. What does not depend on the outcome is done once. Columns count after preprocessing."""

    def __init__(self, search: Search, rows: Ints, seed: int) -> None:
        self.search, self.rows, self.seed, self.outcome = search, rows, seed, search.cohort.outcome
        self.training = TrainingPart(search.cohort.with_samples(rows), search.preprocess)
        self.models = search.procedure.models(self.outcome.kind)
        self.sizes = search.procedure.sizes_for(len(search.cohort.features))
        X, self._nominal = self.training.data.X, self.training.data.nominal
        self._regression = Regression(search.design[rows], X * ~self._nominal if self._nominal.any() else X)
        self.adjusted = self._regression.removed(search.design[rows], X)
        if search.design.size:
            # What is left of a feature that the fields explain in full is rounding.
            self.adjusted[:, np.ptp(self.adjusted, axis=0) < 1e-8 * np.ptp(X, axis=0)] = 0
        self._rankings: dict[str, StableRanking] = {}

    @cached_property
    def values(self) -> Floats:
        """What models are fitted to. Pooled cohorts get one spread, and a centre midway between their classes."""
        data = self.training.data
        if self.search.conditional or data.cohort is None:
            return self.adjusted if self.search.conditional else data.X
        X, spread = data.X.copy(), data.X.std(axis=0)
        for rows in (data.cohort == name for name in set(data.cohort)):
            classes = data.outcome.y[rows] if isinstance(data.outcome, Classes) else np.zeros(rows.sum(), int)
            shares = 1 / np.bincount(classes)[classes] / len(set(classes))
            own = X[rows] - shares @ X[rows]
            X[rows] = own * (spread / np.maximum(np.sqrt(shares @ own**2), 1e-8 * spread + 1e-300))
        return X

    def values_of(self, test: Ints) -> Floats:
        X = self.training.preprocessing.apply(self.search.cohort.X[test])
        return self._regression.removed(self.search.design[test], X) if self.search.conditional else X

    def lists(self, method: str, donors: Ints) -> dict[int | None, Sequence[Ints]]:
        """Each outcome's selection at each size, from one run at the largest."""
        procedure, X = self.search.procedure, self.adjusted
        spec, k = procedure.methods[method], min(self.sizes[-1], X.shape[1])
        if procedure.batches(method) and not self._nominal.any():
            if method not in self._rankings:
                extremes = X.min(axis=0), X.max(axis=0)
                self._rankings[method] = StableRanking(X, *extremes, self.outcome.width, **spec.parameters)
            picks, residuals = self._rankings[method].picks, self.outcome.residuals(donors[:, self.rows])
            # Each slice reads all of X, so it gets as many weights as X has values.
            slices = _slices(len(donors), X.shape[1] * self.outcome.width, max(4 * _CELLS, X.size))
            ranked = list(np.vstack([picks(residuals[some], k)[0] for some in slices]))
        else:
            parts = (self.training.changed(X=X, outcome=self.outcome[line]) for line in donors[:, self.rows])
            seed = stream_seed(self.seed, method)
            runs = [part.select(spec, k, seed) if _varies(part) else None for part in parts]
            ranked = [self.training.places(run.columns) if run else np.arange(k) for run in runs]
            if not spec.build(k, seed).ranks:
                return {None: ranked}
        return {size: [columns[:size] for columns in ranked] for size in self.sizes}

    def try_all(self, donors: Ints, test: Ints) -> dict[Choice, Floats]:
        methods, values = self.search.procedure.methods, self.values_of(test)
        # Ties go to the first: the recommended method, and then by name, whatever the config's order.
        return {
            Choice(method, k, classifier): self.predict(classifier, lists, donors, values)
            for method in sorted(methods, key=lambda label: (methods[label].method != "stable", label))
            for k, lists in self.lists(method, donors).items()
            for classifier in self.models
        }

    def predict(self, classifier: str, lists: Sequence[Ints], donors: Ints, values: Floats) -> Floats:
        """The scores of `values` by a model of each list and outcome: batch x samples x scores."""
        learner = CLASSIFIERS.load(classifier)(self.models[classifier], self.seed)
        linear = isinstance(learner, Linear) and learner.batches
        if not linear or self._nominal.any() or len(set(map(len, lists))) > 1 or not len(lists[0]):
            pairs = zip(lists, donors, strict=True)
            return np.array([self.fit(classifier, own, line).predict(values[:, own]) for own, line in pairs])
        used, places = np.unique(lists, return_inverse=True)
        offset, spread = scaling(self.values[:, used], learner.scale)
        train, test = (
            np.ascontiguousarray(((X[:, used] - offset) / spread).T) for X in (self.values, values)
        )
        found = []
        for some in _slices(len(lists), 4 * len(lists[0]) * len(self.rows)):
            rows = donors[some][:, self.rows]
            weights, intercepts = learner.solve(train[places[some]], self.outcome, rows, tolerance=_PRECISION)
            found.append(weights @ test[places[some]] + intercepts[:, :, None])
        scores = np.concatenate(found)
        return (np.exp(log_softmax(scores)) if isinstance(self.outcome, Classes) else scores).mT

    def fit(self, classifier: str, columns: Ints, donors: Ints) -> Frozen:
        part = self.training.changed(X=self.values, outcome=self.outcome[donors[self.rows]])
        kept = self.training.preprocessing.kept[columns]
        return part.fit(classifier, self.models[classifier], kept, self.seed).freeze()


def agreement(scores: Floats, residuals: Floats) -> Floats:
    """For each member of a batch, the correlation of its scores with its outcome's residuals."""
    scores = scores.mT if scores.shape[2] == 1 else contrasts(scores.shape[2]).T @ scores.mT
    centred = scores - scores.mean(axis=2, keepdims=True)
    sizes = np.sqrt((centred**2).sum(axis=(1, 2)) * (residuals**2).sum(axis=(1, 2)))
    flat = (sizes == 0) | (np.ptp(scores, axis=2).max(axis=1) <= 1e-12 * np.abs(scores).max(axis=(1, 2)))
    return np.where(flat, 0, (centred * residuals).sum(axis=(1, 2)) / np.where(flat, 1, sizes))


def _varies(part: TrainingPart) -> bool:
    """Folds that do not look at the outcome can leave a rare class, or every event, out."""
    return bool(np.abs(part.data.outcome.residuals()).max() > 1e-12 * np.abs(part.data.outcome.y).max())


def _slices(size: int, cells: int, most: int = _CELLS) -> list[slice]:
    return even_slices(size, -(-size * cells // most))
