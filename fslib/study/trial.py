"""Trying methods and classifiers on a tiny made-up data set, so that their faults show before any job."""

from typing import Any

import numpy as np

from fslib.arrays import Floats, Ints
from fslib.classifiers import classify
from fslib.errors import InputError
from fslib.selectors.building import build_selector
from fslib.study.config.methods import MethodSpec
from fslib.study.config.names import WEKA_CLASSIFIERS
from fslib.study.config.study import Study
from fslib.study.planning.selectors import describe_selector
from fslib.study.weka_check import weka_problem


def try_methods(study: Study) -> list[str]:
    """Every fault in the study's methods and classifiers."""
    faults = [fault for label, spec in study.methods.items() for fault in try_method(label, spec)]
    return faults + [fault for item in study.classifiers.items() for fault in try_classifier(*item)]


def try_method(label: str, spec: MethodSpec) -> list[str]:
    """A built-in method has its parameters checked; a plug-in is also run."""
    try:
        settings, _ = describe_selector(spec)
        selector = build_selector(settings["target"], settings["parameters"] | {"k": 3, "random_state": 0})
        if spec.plugin:
            selector.fit(*_made_up_data())
    except (InputError, RuntimeError) as error:
        return [f"config: methods.{label}: {error}"]
    return []


def try_classifier(name: str, parameters: dict[str, Any]) -> list[str]:
    if name in WEKA_CLASSIFIERS and (problem := weka_problem()):
        return [f"config: classifiers.{name}: {problem}"]
    X, y = _made_up_data()
    if name in WEKA_CLASSIFIERS:
        X = np.ones_like(X)  # the parameters are checked, but with nothing to learn no JVM starts
    try:
        classify(
            name, X, y, X, nominal=np.zeros(X.shape[1], bool), n_classes=2, parameters=parameters, seed=0
        )
    except ValueError as error:
        return [f"config: classifiers.{name}: {error}"]
    return []


def _made_up_data() -> tuple[Floats, Ints]:
    """Positive values, as some score functions take no others."""
    y = np.arange(60) % 2
    X = np.random.default_rng(0).uniform(4, 12, (60, 24))
    X[:, :4] += 4 * y[:, None]
    return X, y
