"""scikit-learn's classifiers. It is imported only when one is fitted, as that takes longer than most fits."""

from inspect import signature
from itertools import combinations
from typing import Any, ClassVar

import numpy as np

from fslib._base.arrays import Floats, Ints
from fslib._base.errors import InputError
from fslib._base.registry import Entry
from fslib.modelling.learner import Learner, Predictor

# The study sets seeds and threads, and scores need one column per class.
_RESERVED = {"random_state", "n_jobs", "decision_function_shape"}


class Estimator(Learner):
    """A scikit-learn classifier whose `fit` takes `sample_weight`."""

    estimator: ClassVar[str]  # module:Class

    def _accepted(self) -> set[str]:
        return signature(Entry(self.estimator).load()).parameters.keys() - _RESERVED

    def _arguments(self) -> dict[str, Any]:
        return self.parameters

    def _fit(self, Z: Floats, y: Ints, weights: Floats | None, **changed: Any) -> None:
        from sklearn import config_context

        self.model = Entry(self.estimator).load()(**self._arguments() | changed)
        if hasattr(self.model, "random_state"):
            self.model.random_state = self.seed
        try:
            with config_context(assume_finite=True):
                self.model.fit(Z, y, **{} if weights is None else {"sample_weight": weights})
        except (ValueError, TypeError) as error:  # scikit-learn refuses a parameter only when it fits
            raise InputError(str(error)) from error

    def _predict(self, Z: Floats) -> Floats:
        return self.model.predict_proba(Z)


class SupportVectors(Estimator):
    estimator = "sklearn.svm:SVC"
    defaults = {"kernel": "linear", "C": 1.0}

    def _predict(self, Z: Floats) -> Floats:
        margins = self.model.decision_function(Z)
        return np.column_stack([-margins, margins]) if margins.ndim == 1 else margins

    def _freeze(self) -> Predictor:
        if self.model.kernel != "linear":
            raise InputError("a signature's `svm` has a linear kernel")
        n_classes = len(self.model.classes_)
        pairs = np.array([(1, 0)] if n_classes == 2 else list(combinations(range(n_classes), 2)))
        return "pairwise", {"weights": self.model.coef_, "intercepts": self.model.intercept_, "pairs": pairs}


class NaiveBayes(Estimator):
    estimator = "sklearn.naive_bayes:GaussianNB"

    def _freeze(self) -> Predictor:
        model = self.model
        if not (model.var_ > 0).all():
            raise InputError("nb: a feature is constant within a class. Give `var_smoothing` above 0.")
        return "gaussian", {"means": model.theta_, "variances": model.var_, "priors": model.class_prior_}


class Neighbours(Estimator):
    """Weights do not change who is near, so they count in the vote."""

    estimator = "sklearn.neighbors:KNeighborsClassifier"
    defaults = {"n_neighbors": 3}

    def _fit(self, Z: Floats, y: Ints, weights: Floats | None, **changed: Any) -> None:
        count = self.parameters["n_neighbors"]
        count = min(count, len(y)) if isinstance(count, int) else count
        super()._fit(Z, y, None, n_neighbors=count, algorithm=self.parameters.get("algorithm", "brute"))
        self.points, self.labels = Z, y
        self.votes = None if weights is None else np.bincount(y, weights) / np.bincount(y)

    def _predict(self, Z: Floats) -> Floats:
        shares = self.model.predict_proba(Z)
        return shares if self.votes is None else shares * self.votes / (shares @ self.votes)[:, None]

    def _freeze(self) -> Predictor:
        for key in sorted(self.parameters.keys() - {"n_neighbors"}):
            raise InputError(f"a signature's `knn` takes `n_neighbors` and `scale`, but not `{key}`")
        arrays = {"points": self.points, "labels": self.labels, "count": np.array(self.model.n_neighbors)}
        return "neighbours", arrays | ({} if self.votes is None else {"votes": self.votes})


class Tree(Estimator):
    estimator = "sklearn.tree:DecisionTreeClassifier"

    def _freeze(self) -> Predictor:
        """The nodes of all trees in one numbering."""
        trees = [member.tree_ for member in getattr(self.model, "estimators_", [self.model])]
        roots = np.cumsum([0] + [tree.node_count for tree in trees[:-1]])
        children = []
        for root, tree in zip(roots, trees, strict=True):
            both = np.column_stack([tree.children_left, tree.children_right])
            children.append(root + np.where(both < 0, np.arange(tree.node_count)[:, None], both))
        return "trees", {
            "roots": roots,
            "children": np.concatenate(children),
            "columns": np.concatenate([np.maximum(tree.feature, 0) for tree in trees]),
            "thresholds": np.concatenate([tree.threshold for tree in trees]),
            "shares": np.concatenate([tree.value[:, 0] for tree in trees]),
        }


class Forest(Tree):
    estimator = "sklearn.ensemble:RandomForestClassifier"
