import numpy as np
import pandas as pd
import pytest
from scipy.stats import f_oneway

from fslib import FTest, ModeratedT
from tests.practice.limma_expected import STORED, inputs


def scores(kind, X, y):
    fitted = kind(k=X.shape[1]).fit(X, y)
    assert (np.diff(fitted.selected_scores_) <= 0).all()
    return fitted.selected_scores_[np.argsort(fitted.selected_)]


@pytest.mark.parametrize("name", inputs())
def test_moderated_f_equals_limmas(name):
    expected = pd.read_csv(STORED, sep="\t")[name]
    np.testing.assert_allclose(scores(ModeratedT, *inputs()[name]), expected, rtol=1e-7)


@pytest.mark.parametrize("name", ["two_classes", "four_classes"])
def test_f_equals_scipys(name):
    X, y = inputs()[name]
    expected = f_oneway(*(X[y == label] for label in set(y))).statistic
    np.testing.assert_allclose(scores(FTest, X, y), expected, rtol=1e-9)


@pytest.mark.parametrize("kind", [FTest, ModeratedT])
@pytest.mark.parametrize("unit", [1e-300, 1e300])
def test_a_shared_unit_changes_nothing(kind, unit):
    X, y = inputs()["four_classes"]
    np.testing.assert_allclose(scores(kind, X * unit, y), scores(kind, X, y), rtol=1e-9)


def test_moderation_demotes_a_tiny_gap_with_a_tinier_variance():
    rng = np.random.default_rng(0)
    y = np.arange(6) % 2
    X = rng.normal(size=(6, 500))
    X[:, 0] = 0.05 * y + 0.001 * X[:, 0]
    X[:, 1] += 12 * y
    assert FTest(k=1).fit(X, y).selected_.tolist() == [0]
    assert ModeratedT(k=1).fit(X, y).selected_.tolist() == [1]


def test_without_replicates_the_largest_difference_wins():
    assert ModeratedT(k=3).fit([[0, 0, 0], [1, -5, 2]], [0, 1]).selected_.tolist() == [1, 2, 0]


def test_mostly_zero_variances_still_give_finite_scores():
    X = np.array([[0, 0, 0, 1.0], [0, 0, 0, 3.0], [1, 3, 2, 1.5], [1, 3, 2, 3.0]])
    fitted = ModeratedT(k=4).fit(X, [0, 0, 1, 1])
    assert fitted.selected_.tolist() == [1, 2, 0, 3]
    assert np.isfinite(fitted.selected_scores_).all()
