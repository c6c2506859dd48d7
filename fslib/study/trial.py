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
    """Every fault in the study's methods and classifiers, the signature's included."""
    faults = try_candidates(study.methods, study.classifiers, "")
    if study.signature.enabled:
        faults += try_candidates(study.signature.methods, study.signature.classifiers, "signature.")
    return faults


def try_candidates(methods: dict[str, MethodSpec], classifiers: dict[str, Any], section: str) -> list[str]:
    faults = {f"methods.{label}": _method_fault(spec) for label, spec in methods.items()}
    faults |= {f"classifiers.{name}": _classifier_fault(name, given) for name, given in classifiers.items()}
    return [f"config: {section}{place}: {fault}" for place, fault in faults.items() if fault]


def _method_fault(spec: MethodSpec) -> str | None:
    """A built-in method has its parameters checked; a plug-in is also run."""
    try:
        settings, _ = describe_selector(spec)
        selector = build_selector(settings["target"], settings["parameters"] | {"k": 3, "random_state": 0})
        if spec.plugin:
            selector.fit(*_made_up_data())
    except (InputError, RuntimeError) as error:
        return str(error)
    return None


def _classifier_fault(name: str, parameters: dict[str, Any]) -> str | None:
    if name in WEKA_CLASSIFIERS and (problem := weka_problem()):
        return problem
    X, y = _made_up_data()
    if name in WEKA_CLASSIFIERS:
        X = np.ones_like(X)  # the parameters are checked, but with nothing to learn no JVM starts
    try:
        classify(
            name, X, y, X, nominal=np.zeros(X.shape[1], bool), n_classes=2, parameters=parameters, seed=0
        )
    except ValueError as error:
        return str(error)
    return None


def _made_up_data() -> tuple[Floats, Ints]:
    """Positive values, as some score functions take no others."""
    y = np.arange(60) % 2
    X = np.random.default_rng(0).uniform(4, 12, (60, 24))
    X[:, :4] += 4 * y[:, None]
    return X, y
