"""What all selectors share: checking input, setting awkward columns aside, and the fitted attributes."""

import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from inspect import signature
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectorMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from fslib._base.arrays import Floats, Ints, Mask
from fslib._base.encoding import indicator_layout, with_indicators
from fslib._base.errors import InputError
from fslib.outcomes.base import Outcome
from fslib.selectors.intake import read_features, read_groups, read_outcome
from fslib.selectors.parameters import Count, check_own_parameters, check_parameters, estimator
from fslib.selectors.registry import METHODS
from fslib.selectors.ties import best_first


@dataclass(frozen=True)
class Training:
    """The input of a selector's hook: finite values, and no constant column."""

    X: Floats  # samples x features, in either memory order; it may be the caller's, so never write to it
    outcome: Outcome
    nominal: Mask
    low: Floats  # each column's minimum
    high: Floats  # each column's maximum
    k: int  # how many columns a ranker must order, at most all of X
    n_given: int  # the caller's number of columns, constant ones included
    source: Ints  # the caller's column behind each of X
    groups: Ints | None  # codes from 0, if samples come in groups

    @property
    def y(self) -> np.ndarray:
        """Class codes from 0, unless the method takes other outcomes."""
        return self.outcome.y

    @property
    def n_classes(self) -> int:
        return self.outcome.width + 1


class Picks(NamedTuple):
    """The output of a selector's hook: columns of `Training.X`, best first, and a score for each."""

    columns: Ints
    scores: Floats | None = None

    @classmethod
    def highest(cls, scores: Floats, k: int) -> Picks:
        columns = best_first(scores, k)
        return cls(columns, scores[columns])


class Selector(SelectorMixin, BaseEstimator):
    """A selector that picks its own number of features. Subclasses implement `_select`.

    Attributes
    ----------
    selected_ : ndarray of int
        The chosen column indices, best first where the method has an order.
    selected_scores_ : ndarray of float or None
        The method's score for each of them, if it has one; minus infinity for a constant column.
    """

    #: Without this, `_select` sees nominal features one-hot coded, and each takes its best level's place.
    handles_nominal: ClassVar[bool] = False
    #: Whether `selected_` is an order, whose first k are the selection at size k.
    ranks: ClassVar[bool] = False

    @classmethod
    def build(cls, parameters: Mapping[str, Any]) -> Self:
        """A selector with checked parameters. It gets `k`, `random_state` and `n_jobs` only if it takes them."""
        unused = {"k", "random_state", "n_jobs"} - signature(cls).parameters.keys()
        used = {key: value for key, value in parameters.items() if key not in unused}
        check_parameters(cls, used)
        return cls(**used)

    def takes(self, kind: str) -> bool:
        """Whether it selects for this kind of outcome, as its line in the registry says."""
        own = {f"{parent.__module__}:{parent.__name__}" for parent in type(self).__mro__}
        return kind == "classes" or any(kind in m.outcomes for m in METHODS.values() if m.location in own)

    def check_size(self, n_samples: int, n_features: int) -> None:
        """Raise an InputError if data of this shape are past the method's limit."""

    def fit(
        self, X: ArrayLike, y: Any, nominal: ArrayLike | None = None, groups: ArrayLike | None = None
    ) -> Self:
        """Select columns of `X`, samples by features, that predict `y`: classes, a quantity, or survival.

        Missing values are imputed from `X`. Features are nominal if their DataFrame column is
        categorical, or if `nominal` lists them by index, name or mask. `groups` names each sample's
        patient or other unit, which bagging and Boruta respect.
        """
        check_own_parameters(self)
        outcome = read_outcome(self, X, y)
        values, is_nominal, low, high = read_features(self, X, len(outcome), nominal)
        units = read_groups(groups, len(outcome))
        n_given = values.shape[1]
        k = self._size(n_given)
        varying = high > low
        source = np.flatnonzero(varying)
        if len(source) < n_given:
            values, is_nominal, low, high = values[:, source], is_nominal[source], low[source], high[source]
        n_wanted = min(k, len(source))
        if is_nominal.any() and not self.handles_nominal:
            origin, level = indicator_layout(values, is_nominal)
            n_wanted += len(origin) - len(source)
            values, source = with_indicators(values, origin, level), source[origin]
            is_nominal, low, high = np.zeros(len(source), bool), values.min(axis=0), values.max(axis=0)

        picks = Picks(source)
        if len(source):
            self.check_size(*values.shape)
            picks = self._select(
                Training(values, outcome, is_nominal, low, high, n_wanted, n_given, source, units)
            )
        columns = source[picks.columns]
        first = np.sort(np.unique(columns, return_index=True)[1])[:k]
        self.selected_ = self._complete(columns[first], np.flatnonzero(~varying), k)
        self.selected_scores_ = None
        if picks.scores is not None:
            self.selected_scores_ = np.append(
                picks.scores[first], [-np.inf] * (len(self.selected_) - len(first))
            )
        return self

    def _select(self, data: Training) -> Picks:
        raise NotImplementedError

    def _size(self, n_features: int) -> int:
        return n_features

    def _complete(self, chosen: Ints, constant: Ints, k: int) -> Ints:
        return chosen

    def _get_support_mask(self) -> Mask:
        check_is_fitted(self, "selected_")
        mask = np.zeros(self.n_features_in_, dtype=bool)
        mask[self.selected_] = True
        return mask

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.target_tags.required = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags


@estimator
class Ranker(Selector):
    """A selector that orders features and keeps the best `k`. Constant features come last."""

    ranks = True

    k: Count = 20

    def _size(self, n_features: int) -> int:
        if self.k > n_features:
            warnings.warn(f"k = {self.k} is capped at the {n_features} features given.", stacklevel=3)
        return int(min(self.k, n_features))

    def _complete(self, chosen: Ints, constant: Ints, k: int) -> Ints:
        return np.concatenate([chosen, constant[: k - len(chosen)]])


def limit_samples(subject: str, most: int, n_samples: int) -> None:
    if n_samples > most:
        raise InputError(
            f"{subject} at most {most:,} samples (got {n_samples:,}). Use another method, or a random part of them."
        )


def generator(random_state: Any) -> np.random.Generator:
    """A generator from anything that scikit-learn takes as `random_state`."""
    if isinstance(random_state, np.random.RandomState):
        random_state = random_state.randint(2**32, size=4, dtype=np.uint32)
    return np.random.default_rng(random_state)
