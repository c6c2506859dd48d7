import os
import subprocess
import sys

import pytest

from fslib.modelling import weka

needs_weka = pytest.mark.skipif(bool(weka.weka_problem()), reason="Weka or Java is missing")

# Our classifiers on Weka's own folds.
WINE = """
import numpy as np
from sklearn.datasets import load_wine
from tests.made import classify
from fslib.modelling.weka import _instances, java_class

X, y = load_wine(return_X_y=True)
X = X[:, [0, 3, 4, 6]]
numbered = _instances((0, 3), np.arange(178.0)[:, None], y)
random = java_class("java.util.Random")(1)
numbered.randomize(random)
numbered.stratify(10)
folds = [(numbered.trainCV(10, fold, random), numbered.testCV(10, fold)) for fold in range(10)]
for name in ("j48", "jrip", "part"):
    hits = 0
    for fold in folds:
        train, test = (np.array(part.attributeToDoubleArray(0)).astype(int) for part in fold)
        given = dict(nominal=np.zeros(4, bool), n_classes=3, parameters={"scale": "none", "class_weight": None}, seed=0)
        hits += np.sum(classify(name, X[train], y[train], X[test], **given)[0] == y[test])
    print(f"{hits / 178:.2%}")
"""


NOMINAL = """
import numpy as np
from tests.made import classify

train, labels = np.tile([[0.0], [2.0], [5.0]], (12, 1)), np.tile([0, 1, 0], 12)
test = np.array([[0.0], [2.0], [5.0], [1.9]])
for name in ("j48", "jrip", "part"):
    given = dict(nominal=np.ones(1, bool), n_classes=2, parameters={"class_weight": None}, seed=0)
    print(*classify(name, train, labels, test, **given)[0], sep="")
"""


def printed_by(code, folder):
    """The JVM and pytest's fault handler both want the same signals, so Weka gets a process of its own."""
    places = {"HOME": str(folder), "TMPDIR": str(folder), "PYTHONPATH": os.pathsep.join(sys.path)}
    result = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, cwd=folder, env=os.environ | places
    )
    assert result.stderr == ""
    return result.stdout.split()


@needs_weka
def test_wine_scores_as_in_weka_and_leaves_no_files(tmp_path):
    assert printed_by(WINE, tmp_path) == ["93.82%", "89.89%", "93.82%"]
    assert not list(tmp_path.iterdir())


@needs_weka
def test_forked_workers_leave_no_files(tmp_path):
    code = f"""
from fslib._base.processes import forked_map
with forked_map(lambda _: exec({NOMINAL!r}, {{}}), [0], 2) as done:
    list(done)
"""
    assert printed_by(code, tmp_path) == ["0100"] * 3
    assert not list(tmp_path.iterdir())


@needs_weka
def test_nominal_features_stay_nominal_and_new_levels_count_as_missing(tmp_path):
    assert printed_by(NOMINAL, tmp_path) == ["0100"] * 3


def test_the_check_says_how_to_install_weka(monkeypatch):
    monkeypatch.setattr(weka, "find_spec", lambda name: None)
    assert "python-weka-wrapper3" in weka.weka_problem.__wrapped__()


@needs_weka
def test_the_check_says_how_to_install_java(monkeypatch):
    import jpype

    def no_java():
        raise jpype.JVMNotFoundException

    monkeypatch.setattr(jpype, "getDefaultJVMPath", no_java)
    assert "Install a Java runtime" in weka.weka_problem.__wrapped__()
