"""A signature's classifier. The one that is scored is the one that is stored."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np

from fslib.arrays import Floats, Ints, Mask
from fslib.classifiers import make_classifier, naming_refusals, split_scale
from fslib.encoding import indicator_layout, with_indicators
from fslib.errors import InputError
from fslib.preprocessing import scaling
from fslib.signature.logistic import fit_logistic
from fslib.signature.predictors import PREDICTORS

Frozen = tuple[str, dict[str, np.ndarray]]

_NEWTON_UNKNOWNS = 400  # beyond this, forming the Hessian costs more than scikit-learn's solver


@dataclass(frozen=True)
class Classifier:
    """One-hot coding, scaling, and a predictor with its arrays."""

    source: Ints
    level: Floats
    offset: Floats
    spread: Floats
    predictor: str
    arrays: dict[str, np.ndarray]

    def scaled(self, X: Floats) -> Floats:
        return (with_indicators(X, self.source, self.level) - self.offset) / self.spread

    def probabilities(self, X: Floats) -> Floats:
        return PREDICTORS[self.predictor](self.scaled(X), **self.arrays)


def fit_classifier(
    name: str, parameters: Mapping[str, Any], X: Floats, y: Ints, nominal: Mask, seed: int
) -> Classifier:
    """Fit to `y`, which holds every class. Classes count equally, as they do in balanced accuracy.

    Without a feature that varies, all classes are equally likely.
    """
    n_classes = int(y.max()) + 1
    equal_priors = {"nb": {"priors": [1 / n_classes] * n_classes}, "knn": {}}
    scale, parameters = split_scale(name, parameters)
    parameters = equal_priors.get(name, {"class_weight": "balanced"}) | parameters

    varying = np.flatnonzero(X.max(axis=0) > X.min(axis=0))
    source, level = indicator_layout(X[:, varying], nominal[varying])
    source = varying[source]
    coded = with_indicators(X, source, level)
    offset, spread = scaling(coded, scale)
    frozen: Frozen = "linear", {"weights": np.zeros((n_classes, 0)), "intercepts": np.zeros(n_classes)}
    if len(source):
        frozen = _fit(name, parameters, (coded - offset) / spread, y, seed)
    return Classifier(source, level, offset, spread, *frozen)


def _fit(name: str, parameters: dict[str, Any], Z: Floats, y: Ints, seed: int) -> Frozen:
    model = make_classifier(name, parameters, seed)
    counts = np.bincount(y)
    if (
        name == "logistic"
        and parameters.keys() <= {"C", "class_weight"}
        and model.class_weight == "balanced"
        and isinstance(model.C, int | float)
        and 0 < model.C <= 100
        and Z.shape[1] * (len(counts) - 1) <= _NEWTON_UNKNOWNS
    ):
        weights, intercepts = fit_logistic(Z, y, len(y) / (len(counts) * counts[y]), model.C)
        return "linear", {"weights": weights, "intercepts": intercepts}
    with naming_refusals(name):
        model.fit(Z, y)
    return _freeze(name, model, Z, y)


def _freeze(name: str, model: Any, Z: Floats, y: Ints) -> Frozen:
    n_classes = len(model.classes_)
    if name == "logistic":
        rows = np.array([[-0.5], [0.5]]) if n_classes == 2 else np.eye(n_classes)
        intercepts = np.broadcast_to(model.intercept_, len(model.coef_))
        return "linear", {"weights": rows @ model.coef_, "intercepts": rows @ intercepts}
    if name == "svm":
        pairs = np.array([(1, 0)] if n_classes == 2 else list(combinations(range(n_classes), 2)))
        return "pairwise", {"weights": model.coef_, "intercepts": model.intercept_, "pairs": pairs}
    if name == "nb":
        if not (model.var_ > 0).all():
            raise InputError("nb: a feature is constant within a class. Give `var_smoothing` above 0.")
        return "gaussian", {"means": model.theta_, "variances": model.var_, "priors": model.class_prior_}
    if name == "knn":
        return "neighbours", {"points": Z, "labels": y, "count": np.array(model.n_neighbors)}
    return "trees", _joined([member.tree_ for member in getattr(model, "estimators_", [model])])


def _joined(trees: list[Any]) -> dict[str, np.ndarray]:
    """The nodes of all trees in one numbering."""
    roots = np.cumsum([0] + [tree.node_count for tree in trees[:-1]])
    children = []
    for root, tree in zip(roots, trees, strict=True):
        both = np.column_stack([tree.children_left, tree.children_right])
        children.append(root + np.where(both < 0, np.arange(tree.node_count)[:, None], both))
    return {
        "roots": roots,
        "children": np.concatenate(children),
        "columns": np.concatenate([np.maximum(tree.feature, 0) for tree in trees]),
        "thresholds": np.concatenate([tree.threshold for tree in trees]),
        "shares": np.concatenate([tree.value[:, 0] for tree in trees]),
    }
