"""The five selectors as a user meets them."""

import numpy as np
import pytest
from scipy.stats import zscore
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedShuffleSplit, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

import fslib

METHODS = ["rbf_rce", "rf", "svm_rce", "isvm_rce", "svm_rfe"]


def planted(n, p, n_classes=2, n_planted=20, gap=1.5):
    rng = np.random.default_rng([n, p])
    X, y = rng.normal(size=(n, p)), rng.permutation(np.arange(n) % n_classes)
    columns = rng.choice(p, n_planted, replace=False)
    X[:, columns] += gap * (y[:, None] == np.arange(n_planted) % n_classes)
    return X, y, set(columns)


def select(method, X, y, **parameters):
    return fslib.make_selector(method, **{"random_state": 0, **parameters}).fit(X, y).selected_.tolist()


@pytest.mark.parametrize("method", METHODS)
def test_wide_selections_are_enriched_and_follow_the_labels(method):
    X, y, columns = planted(60, 5000)
    chosen = set(select(method, X, y))
    # By chance 0.08 of the 20 would be planted. SVM-RCE sees a feature only through a cluster of about 50.
    assert len(chosen & columns) >= (5 if method == "svm_rce" else 12)
    assert len(chosen & set(select(method, X, np.random.default_rng(0).permutation(y)))) <= 3


@pytest.mark.parametrize("method", METHODS)
def test_tall_data_with_three_classes(method):
    X, y, columns = planted(600, 20, n_classes=3, n_planted=3)
    assert set(select(method, X, y, k=3)) == columns


@pytest.mark.parametrize("method", METHODS)
def test_threads_and_units_change_nothing(method):
    X, y, _ = planted(24, 2100, n_classes=3)
    units = 2.0 ** np.random.default_rng(0).integers(-900, 900, 2100)
    assert select(method, X, y, k=2100) == select(method, X * units, y, k=2100, n_jobs=3)


@pytest.mark.parametrize("method", ["rbf_rce", "rf"])
def test_forests_find_features_that_only_act_together(method):
    X = np.random.default_rng(0).normal(size=(300, 20))
    assert set(select(method, X, X[:, 7] * X[:, 12] > 0, k=2)) == {7, 12}


def test_summed_importance_varies_less_between_seeds():
    X, y, _ = planted(30, 1000, gap=0.5)

    def distinct(importance):
        return len(
            {f for s in range(4) for f in select("rbf_rce", X, y, random_state=s, importance=importance)}
        )

    assert distinct("summed") < distinct("round")


@pytest.mark.parametrize(
    "option", [{"cluster_score": "signed"}, {"n_inputs": 3}, {"n_steps": 2}, {"n_candidates": 1}]
)
def test_each_option_of_rbf_rce_takes_effect(option):
    X, y, _ = planted(20, 100)
    quick = {"k": 100, "n_trees": 20, "n_clusters": 30}
    assert select("rbf_rce", X, y, **quick, **option) != select("rbf_rce", X, y, **quick)


@pytest.mark.parametrize(("n", "p", "n_classes"), [(30, 700, 2), (40, 120, 4), (200, 25, 2), (150, 15, 3)])
def test_svm_rfe_equals_the_loop_on_svc(n, p, n_classes):
    X, y, _ = planted(n, p, n_classes, n_planted=6, gap=1.0)
    scores, active, removed = zscore(X, ddof=1), np.arange(p), []
    while len(active) > 1:
        targets = [y == label for label in range(n_classes)]
        tol = 1e-7 if len(active) > n else 1e-5  # SVC crawls at the first where classes overlap
        models = [SVC(kernel="linear", tol=tol).fit(scores[:, active], target) for target in targets]
        active = active[np.argsort(-sum(model.coef_[0] ** 2 for model in models))]
        count = max(1, len(active) // 10)
        active, removed = active[:-count], [*active[-count:], *removed]
    assert select("svm_rfe", X, y, k=p) == [*active, *removed]


@pytest.mark.parametrize("n", [10, 200])
def test_svm_rfe_puts_identical_columns_lowest_first(n):
    X, y, _ = planted(n, 15, n_planted=3)
    place = np.argsort(select("svm_rfe", np.tile(X, 3), y, k=45)).reshape(3, 15)
    assert (np.diff(place, axis=0) > 0).all()


@pytest.mark.parametrize(("name", "floor"), [("colon", 0.80), ("dlbcl", 0.90), ("prostate", 0.90)])
def test_rbf_rce_accuracy_on_microarrays(real_data, name, floor):
    data = fslib.load_dataset(name)
    selector = fslib.make_selector("rbf_rce", k=50, random_state=0)
    model = make_pipeline(selector, StandardScaler(), LogisticRegression(alpha=10))
    splits = StratifiedShuffleSplit(10, test_size=1 / 3, random_state=0)
    assert cross_val_score(model, data.X.to_numpy(), data.y, cv=splits, error_score="raise").mean() >= floor


@pytest.mark.parametrize("method", ["svm_rfe", "isvm_rce"])
@pytest.mark.parametrize("seed", range(4))
def test_a_marker_leads_when_the_best_svm_has_no_weights(method, seed):
    X, y = np.random.default_rng(seed).normal(size=(400, 10)), np.arange(400) < 40
    X[:, 3] += 0.8 * y
    assert select(method, X, y, k=1) == [3]


@pytest.mark.parametrize("seed", range(4))
def test_features_without_weight_beside_a_marker_follow_their_class_means(seed):
    """The marker errs only on twins of the other class, which no weight can tell apart."""
    X, y = np.random.default_rng(seed).normal(size=(500, 60)), np.arange(500) % 2
    X[:, 0] = y
    X[:16], y[:16] = X[16:32], 1 - y[16:32]
    gaps = np.abs(X[y == 1].mean(axis=0) - X[y == 0].mean(axis=0)) / X.std(axis=0)
    assert select("svm_rfe", X, y, k=10) == np.argsort(-gaps)[:10].tolist()


@pytest.mark.parametrize(("outlier", "offset"), [(1e10, 0), (-1e20, 0), (0, 1e10)])
@pytest.mark.parametrize("row", [0, 1, 30])
def test_rf_keeps_a_marker_with_an_outlier_or_an_offset(outlier, offset, row):
    X, y, (marker,) = planted(60, 50, n_planted=1, gap=4)
    X[row, marker] += outlier
    assert select("rf", X + offset, y, k=1) == [marker]
