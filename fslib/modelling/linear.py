"""The penalised linear model of each outcome: logistic, Cox's and ridge regression."""

from typing import Any

import numpy as np

from fslib._base.arrays import Floats, Ints
from fslib._base.errors import InputError
from fslib.modelling.classifiers import Estimator
from fslib.modelling.learner import Learner, Predictor
from fslib.modelling.penalised import fit_penalised
from fslib.outcomes.classes import Classes, contrasts


class Linear(Learner):
    """A model that can also be fitted to many outcomes at once."""

    @property
    def batches(self) -> bool:
        return True

    def solve(self, Z: Floats, outcome: Any, rows: Ints, **options: float) -> tuple[Floats, Floats]:
        """Weights, batch x scores x features, and intercepts, for `Z` of batch x features x samples."""
        return fit_penalised(Z, outcome.objective(rows), 1, self._above_zero("alpha"), **options)

    def _above_zero(self, key: str) -> float:
        if not (isinstance(value := self.parameters[key], int | float) and value > 0):
            raise InputError(f"{key} must be a number above 0 (got {value!r})")
        return value

    def _learn(self, Z: Floats, outcome: Any) -> None:
        (self.weights,), (self.intercepts,) = self.solve(Z.T[None], outcome, np.arange(len(Z))[None])

    def _freeze(self) -> Predictor:
        return "additive", {"weights": self.weights, "intercepts": self.intercepts}


class Cox(Linear):
    """Minimises minus the log partial likelihood, plus `alpha` times half the squared weights."""

    defaults = {"alpha": 100.0}

    def solve(self, Z: Floats, outcome: Any, rows: Ints, **options: float) -> tuple[Floats, Floats]:
        weights, _ = super().solve(Z, outcome, rows, **options)
        return weights, -(weights @ Z).mean(axis=2)  # the mean training sample has a risk of 0


class Ridge(Linear):
    """Minimises the squared error, plus `alpha` times the squared weights."""

    defaults = {"alpha": 10.0}

    def solve(self, Z: Floats, outcome: Any, rows: Ints, **options: float) -> tuple[Floats, Floats]:
        centre = outcome.y.mean()  # a far origin would cost digits
        weights, intercepts = super().solve(Z, type(outcome)(outcome.y - centre), rows, **options)
        return weights, intercepts + centre


class Logistic(Estimator, Linear):
    """The optimum that scikit-learn seeks. Its solver is used only for parameters other than a moderate `C`."""

    estimator = "sklearn.linear_model:LogisticRegression"
    defaults = {"C": 0.1}
    _predict = Learner._predict

    @property
    def batches(self) -> bool:
        return self._above_zero("C") <= 100 and len(self.parameters) == 1

    def solve(self, Z: Floats, outcome: Classes, rows: Ints, **options: float) -> tuple[Floats, Floats]:
        # With two classes scikit-learn penalises the difference of the two rows, whose square is twice theirs.
        penalty = (2 if outcome.width == 1 else 1) / self.parameters["C"]
        objective, basis = outcome.objective(rows, bool(self.class_weight)), contrasts(len(outcome.names))
        weights, intercepts = fit_penalised(Z, objective, outcome.width, penalty, **options)
        return basis @ weights, intercepts @ basis.T

    def _arguments(self) -> dict[str, Any]:
        given = dict(self.parameters)
        return {"alpha": 1 / given.pop("C"), "max_iter": 1000} | given

    def _learn(self, Z: Floats, outcome: Classes) -> None:
        if self.batches:
            return Linear._learn(self, Z, outcome)
        self._fit(Z, outcome.y, self._weights(outcome))
        rows = np.array([[-0.5], [0.5]]) if outcome.width == 1 else np.eye(len(outcome.names))
        self.weights = rows @ self.model.coef_
        self.intercepts = rows @ np.broadcast_to(self.model.intercept_, len(self.model.coef_))
        return None

    def _freeze(self) -> Predictor:
        return "linear", {"weights": self.weights, "intercepts": self.intercepts}
