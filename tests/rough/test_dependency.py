import numpy as np
import pytest

import fslib
from fslib.fuzzy_rough import Dependency, dependency
from fslib.selectors.fuzzy_rough.reduct import Fitness
from tests.rough import slow

# The example of the RoughSets package for R.
EXAMPLE = np.array(
    [[-0.4, -0.4, -0.3, 0.3, 0.2, 0.2], [-0.3, 0.2, -0.4, -0.3, -0.3, 0], [-0.5, -0.1, -0.3, 0, 0, 0]]
).T
CLASSES = np.array(["no", "yes", "no", "yes", "yes", "no"])
GAMMAS = {(0,): 0.100201, (1,): 0.359722, (2,): 0.407788, (0, 2): 0.5501, (0, 1): 1, (1, 2): 1, (0, 1, 2): 1}


@pytest.mark.parametrize("columns", GAMMAS)
def test_worked_example(columns):
    assert dependency(EXAMPLE[:, columns], CLASSES) == pytest.approx(GAMMAS[columns], abs=1e-6)
    assert slow.dependency(EXAMPLE, CLASSES, columns) == pytest.approx(GAMMAS[columns], abs=1e-6)


def test_quickreduct_on_the_worked_example():
    fitted = fslib.QuickReduct().fit(EXAMPLE, CLASSES)
    assert fitted.selected_.tolist() == [2, 1]
    np.testing.assert_allclose(fitted.selected_scores_, [0.407788, 1], atol=1e-6)


@pytest.mark.parametrize("classes", [2, 3, 25])
def test_kernels_equal_the_definition(classes):
    X, y = slow.crowded(classes, classes=classes)
    X[:, 4], X[:, 5] = 7, np.digitize(X[:, 5], [-1, 0, 1]) * 0.01
    fast = Dependency(X, y, np.arange(20) == 5)
    assert fast.of_all < 1
    for size in range(20):
        columns = np.random.default_rng(size).permutation(20)[:size]
        assert fast.of(columns) == pytest.approx(slow.dependency(X, y, columns, [5]), abs=1e-13)
        expected = [-np.inf if f in columns else slow.dependency(X, y, [*columns, f], [5]) for f in range(20)]
        np.testing.assert_allclose(fast.with_each_feature(columns), expected, atol=1e-13)


@pytest.mark.parametrize("seed", range(12))
def test_no_pair_is_ruled_out_wrongly(seed):
    """Near twins that rounding parts, outliers past the integers' range, many levels, and lanes left part empty."""
    rng = np.random.default_rng(seed)
    n, p = rng.integers(50, 140), rng.integers(2, 40)
    X = rng.normal(size=(9, p))[rng.integers(9, size=n)]
    X[:2] = 40 * rng.choice([-1, 1], p)
    X += rng.normal(size=(n, p)) * X.std(axis=0) * 10 ** rng.uniform(-3, 0) / p
    X[:, 0] = rng.integers(30, size=n)
    y = np.append([0, 1], rng.integers(2 + seed % 3, size=n - 2))
    fast = Dependency(X, y, np.arange(p) == 0)
    for columns in (np.arange(1, p), *(rng.permutation(p)[: rng.integers(p)] for _ in range(3))):
        assert fast.of(columns) == pytest.approx(slow.dependency(X, y, columns, [0]), abs=1e-13)
        added = np.setdiff1d(np.arange(p), columns)[-1]
        expected = slow.dependency(X, y, [*columns, added], [0])
        assert fast.with_each_feature(columns)[added] == pytest.approx(expected, abs=1e-13)


def test_units_and_order_change_nothing():
    X, y = slow.crowded(0)
    order = np.random.default_rng(0).permutation(len(y))
    changed = (X + 3) * np.logspace(-300, 300, 20)
    assert dependency(changed[order, ::-1], y[order]) == pytest.approx(dependency(X, y), abs=1e-12)


def test_shortcuts_and_memory_never_change_a_verdict():
    X, y = slow.crowded(1, p=6)
    rng = np.random.default_rng(1)
    fitness = Fitness(Dependency(X, y, np.zeros(6, bool)), 0.9, 6)
    for _ in range(12):
        subsets = rng.random((40, 6)) < 0.5
        true = np.array([slow.fitness(X, y, np.flatnonzero(subset)) for subset in subsets])
        to_beat = true + rng.choice([-0.1, -1e-9, 0, 1e-9, 0.1, 0.3], 40)
        expected = np.where((true > to_beat) & subsets.any(axis=1), true, -np.inf)
        np.testing.assert_allclose(fitness.where_above(subsets, to_beat), expected, atol=1e-13)


@pytest.mark.parametrize(
    ("X", "nominal", "reason"),
    [(EXAMPLE * np.nan, (), "NaN"), (EXAMPLE[:5], (), "inconsistent"), (EXAMPLE, [3], "out of bounds")],
)
def test_bad_input_is_refused(X, nominal, reason):
    with pytest.raises(fslib.InputError, match=reason):
        dependency(X, CLASSES, nominal)
