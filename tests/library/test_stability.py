import tracemalloc
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.stats import rankdata

from fslib import InputError, stability

NESTED = [[0, 1, 2], [0, 1, 2, 3], [0, 1, 2, 3, 4]]


def correlated(p, base):
    """Samples whose features x and y have a correlation of exactly base ** |x - y|."""
    raw = np.random.default_rng(0).normal(size=(40, p))
    orthonormal = np.linalg.qr(raw - raw.mean(axis=0))[0]
    return orthonormal @ np.linalg.cholesky(base ** np.abs(np.subtract.outer(range(p), range(p)))).T


def set_measures(sets, X):
    p = X.shape[1]
    sized = {name: getattr(stability, name)(sets, p) for name in ("lustgarten", "somol", "nogueira")}
    return sized | {
        "jaccard": stability.jaccard(sets),
        "dice": stability.dice(sets),
        "zucknick": stability.zucknick(sets, X),
    }


def test_sets_equal_stabm():
    table = pd.read_csv(Path(__file__).with_name("stabm_values.tsv"), sep="\t", index_col="sets")
    assert len(table) == 12
    for listed, expected in table.iterrows():
        sets = [[int(feature) for feature in part.split(",")] for part in listed.split()]
        assert set_measures(sets, correlated(12, 0.96)) == pytest.approx(expected.to_dict(), nan_ok=True)


def test_worked_examples():
    expected = {"jaccard": 0.716667, "dice": 0.832011, "lustgarten": 0.533333, "somol": 0.8}
    expected |= {"nogueira": 0.722222, "zucknick": 0.760367}
    assert set_measures(NESTED, correlated(10, 0.92)) == pytest.approx(expected, abs=1e-6)
    estimate = stability.nogueira_interval(NESTED, 10)
    assert estimate.variance == pytest.approx(0.00154797, abs=1e-8)
    assert estimate.high - estimate.value == pytest.approx(1.959964 * 0.00154797**0.5, abs=1e-6)
    positions = [(2, 4, 1, 3, 0), (3, 4, 1, 2, 0), (2, 4, 3, 0, 1)]
    assert stability.canberra(np.argsort(positions), 5, k=3) == pytest.approx(0.748629795715)


@pytest.mark.parametrize("seed", range(20))
def test_rankings_equal_the_formulas(seed):
    rng = np.random.default_rng(seed)
    p = int(rng.integers(3, 15))
    k = int(rng.integers(1, p + 1))
    lists = [rng.permutation(p) for _ in range(rng.integers(2, 6))]
    ranks = [np.minimum(np.argsort(order) + 1, k + 1) for order in lists]
    capped = np.minimum(np.arange(1, p + 1), k + 1)

    def mean_over_pairs(measure, items):
        return np.mean([measure(a, b) for a, b in combinations(items, 2)])

    metric = mean_over_pairs(
        lambda a, b: sum(len({*a[:t]} ^ {*b[:t]}) / (2 * t) for t in range(1, k + 1)) / k, lists
    )
    correlation = mean_over_pairs(lambda a, b: np.corrcoef(rankdata(a), rankdata(b))[0, 1], ranks)
    distance = mean_over_pairs(lambda a, b: np.sum(abs(a - b) / (a + b)), ranks)
    chance = sum(abs(i - j) / (i + j) for i in capped for j in capped) / p
    assert stability.intersection(lists, k) == pytest.approx(1 - metric)
    assert stability.spearman(lists, p, k) == pytest.approx(correlation)
    assert stability.canberra(lists, p, k) == pytest.approx(distance / chance)
    if k < p:
        tops = [order[:k] for order in lists]
        expected = mean_over_pairs(lambda a, b: (len({*a} & {*b}) * p - k * k) / (k * (p - k)), tops)
        assert stability.kuncheva(tops, p) == pytest.approx(expected)
        assert stability.nogueira(tops, p) == pytest.approx(expected)


def test_names_serve_as_indices_do():
    X = pd.DataFrame(correlated(10, 0.92), columns=list("abcdefghij"))
    assert set_measures([X.columns[part] for part in NESTED], X) == set_measures(NESTED, X)


@pytest.mark.parametrize("sets", [[[0, 1, 2]] * 3, [[], []], [[0]], []])
def test_undefined_is_not_perfect(sets):
    assert np.isnan(
        [measure(sets, 3) for measure in (stability.kuncheva, stability.nogueira, stability.somol)]
    ).all()


@pytest.mark.parametrize(
    ("sets", "reason"),
    [
        (NESTED, "one size"),
        ([[True, False]] * 2, "mask"),
        ([[0, 1, 1]] * 2, "twice"),
        ([range(11)] * 2, "n_features"),
    ],
)
def test_bad_selections_are_refused(sets, reason):
    with pytest.raises(InputError, match=reason):
        stability.kuncheva(sets, 10)


def test_22000_features_need_no_square_matrix():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(20, 22_000))
    lists = [rng.permutation(22_000) for _ in range(3)]
    tracemalloc.start()
    values = set_measures([order[:2000] for order in lists], X)
    correlation, distance = stability.spearman(lists, 22_000), stability.canberra(lists, 22_000)
    overlap = stability.intersection(lists)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 200e6
    assert [values["nogueira"], correlation, distance, overlap] == pytest.approx([0, 0, 1, 0.5], abs=0.02)
