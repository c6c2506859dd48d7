"""J48, JRip and PART from Weka itself, with its default options, in one JVM per process."""

import atexit
from functools import cache
from importlib.resources import files
from tempfile import TemporaryDirectory
from typing import Any

import jpype
import numpy as np

from fslib.arrays import Floats, Ints, Mask

_CLASSES = {"j48": "trees.J48", "jrip": "rules.JRip", "part": "rules.PART"}


def weka_probabilities(
    name: str, train: Floats, labels: Ints, test: Floats, nominal: Mask, n_classes: int
) -> Floats:
    """Fit on `train` and return each test sample's class probabilities.

    Nominal features stay nominal. A level that `train` lacks counts as missing.
    """
    model = java_class(f"weka.classifiers.{_CLASSES[name]}")()
    train, test = train.copy(), test.copy()
    widths = np.zeros(train.shape[1], dtype=int)
    for column in np.flatnonzero(nominal):
        levels, train[:, column] = np.unique(train[:, column], return_inverse=True)
        known = np.isin(test[:, column], levels)
        test[:, column] = np.where(known, np.searchsorted(levels, test[:, column]), np.nan)
        widths[column] = len(levels)
    header = _header((*widths.tolist(), n_classes))
    model.buildClassifier(_instances(header, train, labels))
    unlabelled = _instances(header, test, np.full(len(test), np.nan))
    return np.array(model.distributionsForInstances(unlabelled))


@cache
def java_class(name: str) -> Any:
    if not jpype.isJVMStarted():
        _start_jvm()
    return jpype.JClass(name)


def _start_jvm() -> None:
    """The wrapper's own start takes no JVM options, and would set up Weka's package manager at home."""
    home = TemporaryDirectory(prefix="fslib-weka-")
    atexit.register(home.cleanup)
    jpype.startJVM(
        "-XX:+UseSerialGC",
        "-XX:ActiveProcessorCount=1",
        "-XX:TieredStopAtLevel=1",  # the optimising compiler costs a short job more than it saves
        "-XX:-UsePerfData",
        "-XX:-CreateCoredumpOnCrash",
        "-XX:+ErrorFileToStderr",
        "--add-opens=java.base/java.lang=ALL-UNNAMED",
        f"-Duser.home={home.name}",
        f"-DWEKA_HOME={home.name}",
        "-Dweka.packageManager.loadPackages=false",
        "-Dweka.packageManager.offline=true",
        "-Djava.awt.headless=true",
        classpath=[str(files("weka") / "lib" / jar) for jar in ("weka.jar", "mtj.jar")],
        ignoreUnrecognized=True,
        interrupt=False,
    )


@cache
def _header(widths: tuple[int, ...]) -> Any:
    """An empty data set whose attributes have these numbers of levels: 0 if numeric, the class last.

    Levels are named 1, 2, ... JRip seeds itself from a sample's text, so other names change its rules.
    """
    attribute, java_list = java_class("weka.core.Attribute"), java_class("java.util.ArrayList")
    attributes = java_list()
    for position, width in enumerate(widths):
        levels = [java_list([str(level + 1) for level in range(width)])] if width else []
        attributes.add(attribute(f"a{position}", *levels))
    header = java_class("weka.core.Instances")("data", attributes, 0)
    header.setClassIndex(len(widths) - 1)
    return header


def _instances(header: Any, X: Floats, labels: Ints | Floats) -> Any:
    data, instance = java_class("weka.core.Instances")(header, len(X)), java_class("weka.core.DenseInstance")
    for row in jpype.JArray.of(np.column_stack([X, labels])):
        data.add(instance(1.0, row))
    return data
