import numpy as np
import pytest
from sklearn.linear_model import lars_path

from fslib import ElasticNet


def correlated(seed, n, p, classes):
    rng = np.random.default_rng(seed)
    y = np.arange(n) % classes
    X = rng.normal(size=(n, p)) + rng.normal(size=(n, 3)) @ rng.normal(size=(3, p))
    return X + 0.7 * rng.normal(size=(classes, p))[y], y


def standard(X):
    return (X - X.mean(axis=0)) / X.std(axis=0)


def slow_entries(X, y, l1_ratio, k):
    """The step of a fine grid at which each feature enters, by proximal gradient descent on all of them."""
    X, Y = standard(X), np.eye(y.max() + 1)[y]
    Y = (Y - Y.mean(axis=0)) / np.sqrt(Y.var(axis=0).sum())
    gram, target = X.T @ X / len(y), X.T @ Y / len(y)
    rate = 1 / np.linalg.eigvalsh(gram)[-1]
    B, entry = np.zeros_like(target), np.full(X.shape[1], np.inf)
    penalty, step = np.linalg.norm(target, axis=1).max() / l1_ratio, 0
    while np.isfinite(entry).sum() < k:
        penalty, step, change = penalty * 0.995, step + 1, 1
        while change > 1e-8:
            moved = B + rate * (target - gram @ B)
            shrink = np.maximum(0, 1 - rate * penalty * l1_ratio / np.linalg.norm(moved, axis=1))
            new = moved * shrink[:, None] / (1 + rate * penalty * (1 - l1_ratio))
            change, B = np.abs(new - B).max(), new
        entry[B.any(axis=1) & np.isinf(entry)] = step
    return entry


@pytest.mark.parametrize(("classes", "l1_ratio"), [(2, 0.5), (2, 0.1), (3, 0.5), (5, 0.9)])
def test_order_is_that_of_the_objective_solved_slowly(classes, l1_ratio):
    X, y = correlated(classes, 40, 60, classes)
    entry = slow_entries(X, y, l1_ratio, 12)
    found = ElasticNet(k=12, l1_ratio=l1_ratio).fit(X, y).selected_
    assert len(set(entry[found])) > 8
    assert entry[found].tolist() == np.sort(entry)[:12].tolist()


@pytest.mark.parametrize("seed", range(4))
def test_the_lasso_order_is_that_of_least_angle_regression(seed):
    X, y = correlated(seed, 50, 800, 2)
    path = lars_path(standard(X), standard(y), method="lasso", max_iter=60)[2]
    entry = np.where(path.any(axis=1), (path != 0).argmax(axis=1), np.inf)
    assert ElasticNet(k=15, l1_ratio=1.0).fit(X, y).selected_.tolist() == np.argsort(entry)[:15].tolist()


def test_a_short_ranking_starts_the_full_one():
    X, y = correlated(0, 30, 300, 3)
    full = ElasticNet(k=300).fit(X, y).selected_.tolist()
    assert sorted(full) == list(range(300))
    for k in (1, 20, 130):
        assert ElasticNet(k=k).fit(X, y).selected_.tolist() == full[:k]


def test_units_change_nothing():
    X, y = correlated(1, 30, 50, 2)
    rescaled = ElasticNet().fit(X * np.logspace(-250, 250, 50), y)
    assert rescaled.selected_.tolist() == ElasticNet().fit(X, y).selected_.tolist()


def test_features_unrelated_to_the_classes_keep_their_order():
    assert ElasticNet(k=2).fit([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]).selected_.tolist() == [0, 1]
