"""J48, JRip and PART from Weka itself, with its default options, in one JVM per process."""

from collections.abc import Mapping
from contextlib import suppress
from functools import cache, lru_cache
from importlib.resources import files
from importlib.util import find_spec
from multiprocessing.util import Finalize
from tempfile import TemporaryDirectory
from typing import Any, ClassVar

import numpy as np

from fslib._base.arrays import Floats, Ints
from fslib._base.errors import InputError
from fslib.modelling.learner import Learner

with suppress(ImportError):  # an extra: `weka_problem` says how to get it
    import jpype


class Weka(Learner):
    """Nominal features stay nominal. A level that training lacked counts as missing."""

    java: ClassVar[str]
    handles_nominal = True

    def __init__(self, parameters: Mapping[str, Any], seed: int) -> None:
        super().__init__(parameters, seed)
        if problem := weka_problem():
            raise InputError(problem)

    def _fit(self, Z: Floats, y: Ints, weights: Floats | None) -> None:
        self.levels = {column: np.unique(Z[:, column]) for column in np.flatnonzero(self.nominal)}
        widths = [len(self.levels.get(column, ())) for column in np.arange(Z.shape[1])]
        self.widths = (*widths, int(y.max()) + 1)
        self.model = java_class(f"weka.classifiers.{self.java}")()
        self.model.buildClassifier(_instances(self.widths, self._by_level(Z), y, weights))

    def _predict(self, Z: Floats) -> Floats:
        unlabelled = _instances(self.widths, self._by_level(Z), np.full(len(Z), np.nan))
        return np.array(self.model.distributionsForInstances(unlabelled))

    def _by_level(self, Z: Floats) -> Floats:
        for column, levels in self.levels.items():
            Z[:, column] = np.where(
                np.isin(Z[:, column], levels), np.searchsorted(levels, Z[:, column]), np.nan
            )
        return Z


class J48(Weka):
    java = "trees.J48"


class JRip(Weka):
    java = "rules.JRip"


class PART(Weka):
    java = "rules.PART"


@cache
def weka_problem() -> str | None:
    """What to install for J48, JRip and PART, or None if nothing is missing."""
    java = (
        "a Java runtime, version 11 or later (`apt install default-jre-headless` or "
        "`conda install openjdk`); set JAVA_HOME if it is in an unusual place"
    )
    if not (find_spec("weka") and find_spec("jpype")):
        return (
            "Weka is not installed. Run `pip install '.[weka]'` in fslib's folder, or "
            f"`pip install python-weka-wrapper3`. It also needs {java}."
        )
    try:
        jpype.getDefaultJVMPath()
    except jpype.JVMNotFoundException, jpype.JVMNotSupportedException:
        return f"Weka found no Java. Install {java}."
    return None


@cache
def java_class(name: str) -> Any:
    if not jpype.isJVMStarted():
        _start_jvm()
    return jpype.JClass(name)


def _start_jvm() -> None:
    """The wrapper's own start takes no JVM options, and would set up Weka's package manager at home."""
    home = TemporaryDirectory(prefix="fslib-weka-")
    Finalize(None, home.cleanup, exitpriority=0)  # unlike `atexit`, this also runs in a pool's workers
    jpype.startJVM(
        "-XX:+UseSerialGC",
        "-XX:ActiveProcessorCount=1",
        "-XX:TieredStopAtLevel=1",  # the optimising compiler costs a short job more than it saves
        "-XX:-UsePerfData",
        "-XX:-CreateCoredumpOnCrash",
        "-XX:+ErrorFileToStderr",
        f"-Duser.home={home.name}",
        f"-DWEKA_HOME={home.name}",
        "-Dweka.packageManager.loadPackages=false",
        "-Dweka.packageManager.offline=true",
        "-Djava.awt.headless=true",
        "-Dcom.github.fommil.netlib.ARPACK=com.github.fommil.netlib.F2jARPACK",  # or it warns of no native one
        # Without core.jar, Weka starts by unpacking a thousand classes of linear algebra.
        classpath=[str(files("weka") / "lib" / jar) for jar in ("weka.jar", "mtj.jar", "core.jar")],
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


def _instances(
    widths: tuple[int, ...], X: Floats, labels: Ints | Floats, weights: Floats | None = None
) -> Any:
    weights = np.ones(len(X)) if weights is None else weights
    return _copy_to_java(widths, np.column_stack([X, labels]).tobytes(), weights.tobytes())


@lru_cache(maxsize=2)
def _copy_to_java(widths: tuple[int, ...], values: bytes, weights: bytes) -> Any:
    """The classifiers take turns on one training part and one test part, and change neither."""
    data = java_class("weka.core.Instances")(_header(widths), 0)
    rows = jpype.JArray.of(np.frombuffer(values).reshape(-1, len(widths)))
    add, instance = data.add, java_class("weka.core.DenseInstance")
    for at, weight in enumerate(np.frombuffer(weights).tolist()):
        add(instance(weight, rows[at]))
    return data
