"""The classifiers that judge a selection."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from importlib import import_module
from inspect import signature
from typing import Any, get_args

import numpy as np

from fslib.arrays import Floats, Ints, Mask
from fslib.encoding import indicator_layout, with_indicators
from fslib.errors import InputError, unknown_name
from fslib.preprocessing import Scale, scaling

# Import strings, since importing scikit-learn takes longer than most jobs' fits, and Weka's need none of it.
ESTIMATORS: dict[str, tuple[str, dict[str, Any]]] = {
    "logistic": ("linear_model.LogisticRegression", {"C": 0.1, "max_iter": 1000}),
    "svm": ("svm.SVC", {"kernel": "linear", "C": 1.0}),
    "nb": ("naive_bayes.GaussianNB", {}),
    "knn": ("neighbors.KNeighborsClassifier", {"n_neighbors": 3, "algorithm": "brute"}),
    "rf": ("ensemble.RandomForestClassifier", {}),
    "tree": ("tree.DecisionTreeClassifier", {}),
}
_WEKA = ("j48", "jrip", "part")
# The study sets seeds and threads, and scores need one column per class.
_RESERVED = {"random_state", "n_jobs", "decision_function_shape"}


def make_classifier(name: str, parameters: Mapping[str, Any], seed: int) -> Any:
    """The scikit-learn estimator behind a classifier's name, with `parameters` over our defaults."""
    kind, accepted = _estimator(name)
    _refuse_unknown(name, parameters, [key for key in accepted if key not in _RESERVED])
    seeded = {"random_state": seed} if "random_state" in accepted else {}
    return kind(**ESTIMATORS[name][1] | seeded | dict(parameters))


def split_scale(name: str, parameters: Mapping[str, Any]) -> tuple[Scale, dict[str, Any]]:
    """How a classifier's inputs are scaled, and its other parameters."""
    others = dict(parameters)
    if (scale := others.pop("scale", "zscore")) not in get_args(Scale):
        raise InputError(f"{name}: {unknown_name('scale', scale, get_args(Scale))}")
    return scale, others


@contextmanager
def naming_refusals(name: str) -> Iterator[None]:
    """scikit-learn refuses a parameter, or a mix of them, only when it fits."""
    try:
        yield
    except (ValueError, TypeError) as error:
        raise InputError(f"{name}: {error}") from error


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

    Inputs are scaled from the training part; `parameters` may set that `scale`. Nominal features are
    one-hot coded, except for Weka. Without two classes and a feature that varies, the class prior predicts.
    """
    scale, parameters = split_scale(name, parameters)
    if name in _WEKA:
        _refuse_unknown(name, parameters, [])
    else:
        model = make_classifier(name, parameters, seed)

    prior = np.bincount(labels, minlength=n_classes) / len(labels)
    varying = train.max(axis=0) > train.min(axis=0)
    if not varying.any() or prior.max() == 1:
        return np.full(len(test), prior.argmax()), np.tile(prior, (len(test), 1))
    train, test, nominal = train.compress(varying, axis=1), test.compress(varying, axis=1), nominal[varying]
    if nominal.any() and name not in _WEKA:
        source, level = indicator_layout(train, nominal)
        train, test = with_indicators(train, source, level), with_indicators(test, source, level)
    offset, spread = scaling(train, scale)
    train, test = (train - offset) / spread, (test - offset) / spread

    if name in _WEKA:
        from fslib.weka_classifiers import weka_probabilities

        scores = weka_probabilities(name, train, labels, test, nominal, n_classes)
    else:
        scores = np.full((len(test), n_classes), -np.inf if name == "svm" else 0.0)
        scores[:, prior > 0] = _fit_and_score(name, model, train, labels, test)
    return scores.argmax(axis=1), scores


def _fit_and_score(name: str, model: Any, train: Floats, labels: Ints, test: Floats) -> Floats:
    """One column of scores for each class in `labels`."""
    from sklearn import config_context

    if name == "knn" and isinstance(model.n_neighbors, int):
        model.n_neighbors = min(model.n_neighbors, len(train))
    with (
        naming_refusals(name),
        config_context(assume_finite=True),
        np.errstate(divide="ignore", invalid="ignore"),
    ):
        model.fit(train, labels)
        scores = model.decision_function(test) if name == "svm" else model.predict_proba(test)
    if np.isnan(scores).any():
        raise InputError(f"{name} gave undefined scores. Go back to its default parameters and `scale`.")
    return np.column_stack([-scores, scores]) if scores.ndim == 1 else scores


@cache
def _estimator(name: str) -> tuple[type, tuple[str, ...]]:
    """An estimator's class and the names of its parameters."""
    if name not in ESTIMATORS:
        raise InputError(unknown_name("classifier", name, ESTIMATORS))
    module, _, class_name = ESTIMATORS[name][0].partition(".")
    kind = getattr(import_module(f"sklearn.{module}"), class_name)
    return kind, tuple(signature(kind).parameters)


def _refuse_unknown(name: str, parameters: Mapping[str, Any], known: list[str]) -> None:
    for key in parameters:
        if key not in known:
            raise InputError(f"{name}: {unknown_name('parameter', key, [*known, 'scale'])}")
