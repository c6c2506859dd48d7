import numpy as np
import pytest
from sklearn.preprocessing import MinMaxScaler

from fslib import InputError
from fslib.preprocessing import fit_preprocessing

NUMERIC = np.zeros(4, bool)


def test_gaps_take_the_training_median_or_most_common_level():
    train = np.array([[1, 0, np.nan, 5], [2, 0, np.nan, np.nan], [9, 2, np.nan, 7], [10, 1, np.nan, np.nan]])
    fitted = fit_preprocessing(train, np.array([False, True, False, False]))
    assert fitted.apply(np.full((1, 4), np.nan)).tolist() == [[5.5, 0, 0, 6]]


def test_quantile_normalization_by_hand():
    train = np.array([[5, 2, 3, 4], [4, 1, 4, 2], [3, 4, 6, 8]], float)
    fitted = fit_preprocessing(train, NUMERIC, quantile=True)
    a, b, c, d = 2, 3, 14 / 3, 17 / 3
    tie = (c + d) / 2
    np.testing.assert_allclose(fitted.apply(train), [[d, a, b, c], [tie, a, tie, b], [a, b, c, d]])
    np.testing.assert_allclose(fitted.apply(np.array([[900.0, 700, 800, 0]])), [[d, b, c, a]])


def test_filters_keep_expressed_then_variable_features():
    train = np.array([[-9, 5, 2, 3], [0, 5.1, 8, 3], [-4, 5, 2, 4], [0.5, 5, 9, 0]])
    assert fit_preprocessing(train, NUMERIC, min_expression=1).kept.tolist() == [1, 2, 3]
    assert fit_preprocessing(train, NUMERIC, min_expression=4, min_fraction=0.5).kept.tolist() == [1, 2]
    assert fit_preprocessing(train, NUMERIC, min_expression=1, top_variance=2).kept.tolist() == [2, 3]
    with pytest.raises(InputError, match="No feature reaches"):
        fit_preprocessing(train, NUMERIC, min_expression=50)


def test_scaling_comes_from_the_training_part():
    train, test = np.random.default_rng(0).normal(3, 2, (2, 20, 4))
    minmax, zscore = (
        fit_preprocessing(train, NUMERIC, scale=scale).apply(test) for scale in ("minmax", "zscore")
    )
    np.testing.assert_allclose(minmax, MinMaxScaler().fit(train).transform(test))
    np.testing.assert_allclose(zscore, (test - train.mean(axis=0)) / train.std(axis=0, ddof=1))
