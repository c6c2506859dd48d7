"""The classifiers that judge a selection."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import sklearn
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from fslib.arrays import Floats, Ints, Mask
from fslib.encoding import indicator_layout, with_indicators
from fslib.errors import InputError, unknown_name
from fslib.preprocessing import scaling

_DEFAULTS: dict[str, tuple[type, dict[str, Any]]] = {
    "logistic": (LogisticRegression, {"C": 0.1, "max_iter": 1000}),
    "svm": (SVC, {"kernel": "linear", "C": 1.0}),
    "nb": (GaussianNB, {}),
    "knn": (KNeighborsClassifier, {"n_neighbors": 3, "algorithm": "brute"}),
    "rf": (RandomForestClassifier, {}),
    "tree": (DecisionTreeClassifier, {}),
}


def make_classifier(name: str, parameters: Mapping[str, Any], seed: int) -> Any:
    """The scikit-learn estimator behind a classifier's name, with `parameters` over our defaults."""
    kind, defaults = _DEFAULTS[name]
    model = kind(**defaults)
    known = model.get_params(deep=False)
    for key in parameters.keys() - known.keys():
        raise InputError(f"{name}: {unknown_name('parameter', key, known)}")
    return model.set_params(**({"random_state": seed} if "random_state" in known else {}) | dict(parameters))


def classify(
    name: str,
    train: Floats,
    labels: Ints,
    test: Floats,
    *,
    nominal: Mask,
    n_classes: int,
    parameters: Mapping[str, Any],
    seed: int,
) -> tuple[Ints, Floats]:
    """Fit on `train` and return, for `test`, the predicted classes and one score per class.

    Inputs are one-hot coded and scaled from the training part; `parameters` may set that `scale`.
    Without a feature that varies, the class prior predicts.
    """
    prior = np.bincount(labels, minlength=n_classes) / len(labels)
    varying = train.max(axis=0) > train.min(axis=0)
    if not varying.any():
        return np.full(len(test), prior.argmax()), np.tile(prior, (len(test), 1))

    parameters = dict(parameters)
    source, level = indicator_layout(train[:, varying], nominal[varying])
    train, test = (with_indicators(part[:, varying], source, level) for part in (train, test))
    offset, spread = scaling(train, parameters.pop("scale", "zscore"))
    train, test = (train - offset) / spread, (test - offset) / spread

    model = make_classifier(name, parameters, seed)
    with sklearn.config_context(assume_finite=True):
        model.fit(train, labels)
        if name == "svm":
            decision = model.decision_function(test)
            seen = np.column_stack([-decision, decision]) if decision.ndim == 1 else decision
        else:
            seen = model.predict_proba(test)
    scores = np.full((len(test), n_classes), -np.inf if name == "svm" else 0.0)
    scores[:, model.classes_] = seen
    return scores.argmax(axis=1), scores
