"""Both SVM solvers, and the cross-validation on them, against scikit-learn's SVC."""

import numpy as np
import pytest
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.svm import SVC

from fslib.kernels.linear_svm import _update_factor, count_correct, intercept, solve_dual, solve_primal
from fslib.selectors.elimination import svm_weights
from fslib.selectors.elimination.svm_rce import SVMRCE, stratified_folds


def problem(n, p, n_classes=2, seed=0):
    rng = np.random.default_rng([seed, n, p])
    y = rng.permutation(np.arange(n) % n_classes)
    X = rng.normal(size=(n, p)) + rng.normal(size=(n, 1))
    X[:, :3] += (y[:, None] == np.arange(3)[:p]) * 1.5
    return X, y


@pytest.mark.parametrize("C", [0.01, 1.0, 10.0])
@pytest.mark.parametrize(("n", "p"), [(3, 1), (30, 200), (41, 30), (60, 25), (80, 2), (301, 12)])
@pytest.mark.parametrize("solver", ["dual", "primal"])
@pytest.mark.parametrize("warm", [False, True])
def test_solvers_reach_the_solution_of_svc(n, p, C, solver, warm):
    X, y = problem(n, p)
    signs, rng = 2.0 * y - 1, np.random.default_rng(1)
    alpha, weights = warm * C * rng.random(n), warm * rng.normal(size=p + 1)
    if solver == "dual":
        assert solve_dual(X @ X.T, signs, alpha, C, 1e-7, 10**7)
        w = (alpha * signs) @ X
    else:
        assert solve_primal(X.T.copy(), signs, alpha, weights, C, 1e-7)
        w = weights[:-1]
    peer = SVC(kernel="linear", C=C, tol=1e-8).fit(X, y)
    assert w == pytest.approx(peer.coef_[0], abs=2e-3)
    assert intercept(X @ w, signs, alpha, C) == pytest.approx(peer.intercept_[0], abs=2e-3)


@pytest.mark.parametrize(("n", "p", "n_classes"), [(40, 60, 2), (61, 8, 2), (50, 30, 5), (150, 4, 3)])
def test_cross_validation_counts_what_svc_gets_right(n, p, n_classes):
    X, y = problem(n, p, n_classes)
    folds = stratified_folds(y, np.random.default_rng(0))
    peer = SVC(kernel="linear", tol=1e-7)
    expected = sum((cross_val_predict(peer, X, y, cv=PredefinedSplit(fold)) == y).sum() for fold in folds)
    assert count_correct(X.T.copy(), y, folds, 1.0, 1e-7) == expected


@pytest.mark.parametrize("seed", range(6))
def test_rounding_decides_no_vote_on_genotypes(seed):
    y = np.arange(80) % (2 + seed % 2)
    X = np.random.default_rng(seed).binomial(2, 0.3 + 0.2 * np.outer(y == 1, np.arange(30) < 5))
    one, other = (SVMRCE(k=8, C=C, random_state=0).fit(X, y).selected_.tolist() for C in (1, 1 + 1e-13))
    assert one == other


def test_folds_are_stratified_and_differ_between_repeats():
    y = np.repeat([0, 1, 2], [20, 7, 1])
    folds = stratified_folds(y, np.random.default_rng(0))
    for fold in folds:
        assert all(np.ptp(np.bincount(fold[y == label], minlength=3)) <= 1 for label in range(3))
    assert len(np.unique(folds, axis=0)) == 5


@pytest.mark.parametrize("C", [1e-4, 1.0, 1e4])
@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("p", [4, 40])
def test_the_primal_closes_the_duality_gap_on_repeated_samples_with_clashing_labels(p, seed, C):
    rng = np.random.default_rng(seed)
    X, signs = rng.integers(2, size=(120, p)).astype(float), rng.choice([-1.0, 1.0], 120)
    X[100:] = X[:20]
    alpha, weights = np.zeros(120), np.zeros(p + 1)
    assert solve_primal(X.T.copy(), signs, alpha, weights, C, 1e-7)
    w, dual_w = weights[:-1], (alpha * signs) @ X
    primal = w @ w / 2 + C * np.maximum(1 - signs * (X @ w + weights[-1]), 0).sum()
    assert primal == pytest.approx(alpha.sum() - dual_w @ dual_w / 2, rel=1e-5)


@pytest.mark.parametrize("seed", range(5))
def test_an_updated_factor_is_that_of_the_new_hessian(seed):
    rng = np.random.default_rng(seed)
    rows, before, after = rng.normal(size=(19, 30)), rng.random(30) < 0.6, rng.random(30) < 0.6

    def factor(band):
        inputs = np.vstack([rows, np.ones(30)])[:, band]
        return np.linalg.cholesky(np.eye(20) + 3 * inputs @ inputs.T).T.copy()

    assert _update_factor(updated := factor(before), rows, np.flatnonzero(before != after), after, 3.0)
    assert updated == pytest.approx(factor(after), abs=1e-10)


def test_a_removal_that_cancels_the_factor_is_declined():
    factor = np.linalg.cholesky(np.eye(2) + 1e12).T.copy()
    assert not _update_factor(factor, np.ones((1, 1)), np.array([0]), np.array([False]), 1e12)


def test_an_unfinished_fit_is_reported(monkeypatch):
    monkeypatch.setattr(svm_weights, "MAX_DUAL_STEPS", 2)
    X, y = problem(20, 50)
    with pytest.warns(ConvergenceWarning):
        svm_weights.ShrinkingSVM(X.T.copy(), y, 1.0, 1).weight_sizes(np.arange(50))


@pytest.mark.parametrize(("gap", "needs_primal"), [(1.0, False), (0.2, True)])
def test_tall_weights_equal_those_of_svc(gap, needs_primal, monkeypatch):
    calls = []
    monkeypatch.setattr(svm_weights, "solve_primal", lambda *given: calls.append(1) or solve_primal(*given))
    y = np.arange(700) // 400
    X = np.random.default_rng(0).normal(size=(700, 120)) + gap * y[:, None]
    svm = svm_weights.ShrinkingSVM(X.T.copy(), y, 0.1, 1)
    for active in np.arange(120), np.arange(10, 120):
        sizes = abs(SVC(kernel="linear", C=0.1, tol=1e-6).fit(X[:, active], y).coef_[0])
        assert svm.weight_sizes(active) == pytest.approx(sizes / sizes.max(), abs=1e-3)
    assert bool(calls) == needs_primal
