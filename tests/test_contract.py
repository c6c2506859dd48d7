"""What every registered selector promises."""

import os
import pickle
import subprocess
import sys
import warnings

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline
from sklearn.utils.estimator_checks import check_estimator

import fslib
from fslib.selectors.base import Ranker
from tests.conftest import ROOT

NAMES = [*fslib.METHODS, "bagged"]
VARIANTS = {"bagged": ("relieff", {"bagging": 4}), "boruta": ("boruta", {"n_trees": 100, "max_rounds": 30})}
INFORMED = [name for name in NAMES if name not in ("random", "all")]
# As published, the particle swarm gathers on its leader and sometimes stalls at a local optimum.
STALLING = ("pso", "pso_ds")
every_method = pytest.mark.parametrize("name", NAMES)
pytestmark = pytest.mark.filterwarnings("ignore:k = .* is capped")


def make(name, k=4, **parameters):
    name, usual = VARIANTS.get(name, (name, {}))
    return fslib.make_selector(name, **{"k": k, "random_state": 0} | usual | parameters)


def planted(n=60, p=16, n_classes=2, seed=0):
    """Columns 3, 7 and 11 carry the classes."""
    rng = np.random.default_rng(seed)
    y = np.arange(n) % n_classes
    X = rng.normal(size=(n, p))
    for shift, column in enumerate((3, 7, 11)):
        X[:, column] += 2.5 * ((y + shift) % n_classes)
    return X, y


def chosen(name, X, y, k=4, **parameters):
    return make(name, k, **parameters).fit(X, y).selected_.tolist()


@every_method
def test_passes_scikit_learns_checks(name):
    results = check_estimator(make(name, k=2), on_skip=None, on_fail=None)
    assert [
        (result["check_name"], result["exception"]) for result in results if result["status"] == "failed"
    ] == []
    assert len(results) > 30


@pytest.mark.parametrize("name", fslib.METHODS)
def test_is_public_under_its_class_name(name):
    assert type(make(name)) is getattr(fslib, fslib.METHODS[name].name)


@every_method
def test_works_in_a_grid_search(name):
    X, y = planted()
    selector = make(name)
    grid = {"select__k": [2, 5]} if isinstance(selector, Ranker) else {"model__alpha": [1, 10]}
    pipeline = Pipeline([("select", selector), ("model", LogisticRegression())])
    search = GridSearchCV(pipeline, grid, cv=2, error_score="raise").fit(X, y)
    assert search.best_estimator_["model"].n_features_in_ == len(search.best_estimator_["select"].selected_)
    fitted = search.best_estimator_["select"]
    assert fitted.selected_.tolist() == chosen(name, X, y, k=getattr(fitted, "k", 4))
    assert name in ("random", *STALLING) or search.best_score_ > 0.8


@every_method
def test_keeps_names_and_survives_pickling(name):
    X, y = planted()
    frame = pd.DataFrame(X, columns=[f"gene {column}" for column in range(X.shape[1])])
    selector = pickle.loads(pickle.dumps(make(name).set_output(transform="pandas").fit(frame, y)))
    assert selector.selected_.tolist() == chosen(name, X, y)
    pd.testing.assert_frame_equal(selector.transform(frame), frame.iloc[:, np.sort(selector.selected_)])


@pytest.mark.parametrize("n_classes", [2, 5])
@pytest.mark.parametrize("name", INFORMED)
def test_finds_planted_features(name, n_classes):
    """Methods that avoid redundancy may stop at one planted feature, so each data set has only one."""
    n_sets, needed = (20, 12) if name in STALLING else (3, 3)  # by chance, at most a third would hit
    hits = 0
    for seed in range(n_sets):
        column, y = (5, 13, 22)[seed % 3], np.arange(100) % n_classes
        X = np.random.default_rng(seed).normal(size=(100, 24))
        X[:, column] += 8 * y
        found = chosen(name, X, y, k=2)
        assert len(found) <= 8
        hits += column in found
    assert hits >= needed


@every_method
def test_the_seed_alone_decides(name):
    X, y = planted(p=40)
    before = X.copy()
    assert (
        chosen(name, X, y, n_jobs=1) == chosen(name, X, y, n_jobs=4) == chosen(name, np.asfortranarray(X), y)
    )
    np.testing.assert_array_equal(X, before)


def test_another_hash_seed_gives_the_same_answers():
    program = (
        "from tests.test_contract import *\n"
        "X, y = planted(n_classes=3)\n"
        "print([chosen(name, X, np.array(['b', 'c', 'a'], object)[y]) for name in NAMES])"
    )
    X, y = planted(n_classes=3)
    expected = [chosen(name, X, np.array(["b", "c", "a"], object)[y]) for name in NAMES]
    environment = os.environ | {"PYTHONHASHSEED": "12345"}
    printed = subprocess.check_output([sys.executable, "-c", program], env=environment, cwd=ROOT, text=True)
    assert printed.strip() == str(expected)


@every_method
def test_constant_features_come_last(name):
    X, y = planted()
    X[:, [0, 5]] = 0.1, -3
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        selector = make(name, k=16).fit(X, y)
    if isinstance(selector, Ranker) or name == "all":
        assert sorted(selector.selected_) == list(range(16))
        assert selector.selected_[-2:].tolist() == [0, 5]
    else:
        assert not {0, 5} & set(selector.selected_)
    assert selector.selected_scores_ is None or not np.isnan(selector.selected_scores_).any()


@pytest.mark.parametrize("name", INFORMED)
def test_a_feature_constant_within_each_class_is_found(name):
    X, y = planted()
    X[:, [3, 7, 11]] = np.random.default_rng(1).normal(size=(60, 3))
    X[:, 9] = np.where(y, 0.3, 3.1)
    assert 9 in chosen(name, X, y, k=2)


@every_method
def test_missing_values_are_imputed_in_place(name):
    X, y = planted()
    X[np.random.default_rng(1).random(X.shape) < 0.05] = np.nan
    filled = np.where(np.isnan(X), np.nanmedian(X, axis=0), X)
    X[:, 1], filled[:, 1] = np.nan, 0
    assert chosen(name, X, y) == chosen(name, filled, y)


@every_method
def test_k_beyond_the_features_is_capped_with_one_notice(name):
    X, y = planted()
    selector = make(name, k=50)
    with warnings.catch_warnings(record=True) as notices:
        warnings.simplefilter("always")
        selector.fit(X[:, :7], y)
    assert len(notices) == isinstance(selector, Ranker)
    assert not notices or sorted(selector.selected_) == list(range(7))


@every_method
def test_any_kind_of_label_is_a_class(name):
    X, y = planted()
    expected = chosen(name, X, y)
    for labels in (y.astype(bool), y * 90 - 7, np.array(["no", "yes"])[y], pd.Series(y).astype("category")):
        assert chosen(name, X, labels) == expected


@every_method
def test_tiny_classes_and_extreme_units_run(name):
    X, y = planted(n=30, n_classes=3)
    y[0], y[1:3] = 3, 4
    found = chosen(name, X * np.logspace(-10, 11, X.shape[1]), y)
    assert found
    assert len(set(found)) == len(found)


@pytest.mark.parametrize("name", INFORMED)
def test_a_nominal_feature_counts_whatever_its_codes(name):
    """The class is the middle level, which no straight line through the codes can show."""
    rng = np.random.default_rng(0)
    level = np.resize([0, 1, 2, 1], 80)
    frame = pd.DataFrame(rng.normal(size=(80, 10)), columns=list("abcdefghij"))
    frame["g"] = pd.Categorical.from_codes(level, ["blue", "green", "red"])
    assert 6 in chosen(name, frame, level == 1, k=2)
    assert 6 in make(name, k=2).fit(frame.assign(g=level), level == 1, nominal=["g"]).selected_


@pytest.mark.parametrize("name", INFORMED)
def test_identical_columns_go_lowest_index_first(name):
    X, y = planted()
    X[:, [7, 11]] = X[:, [3]]
    found = chosen(name, X, y, k=16)
    assert {3, 7, 11} & set(found)
    if "random_state" not in make(name).get_params():
        copies = [column for column in found if column in (3, 7, 11)]
        assert copies == [3, 7, 11][: len(copies)]


@every_method
def test_bad_input_is_refused(name):
    X, y = planted()
    with pytest.raises(fslib.InputError, match="unknown parameter 'bogus'"):
        make(name, bogus=1)
    for labels, reason in [
        (y[:-1], "59 labels"),
        (y * 0, "1 class"),
        (np.arange(60.0) * 30, "too many for classes"),
        *([] if make(name).takes("continuous") else [(X[:, 0], "continuous.*These methods do: .*stable")]),
        (y * np.nan, "missing"),
    ]:
        with pytest.raises(fslib.InputError, match=reason):
            make(name).fit(X, labels)
    X[2, 5] = -np.inf
    with pytest.raises(fslib.InputError, match="row 2, column 5"):
        make(name).fit(X, y)
