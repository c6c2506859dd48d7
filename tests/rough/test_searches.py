from itertools import combinations

import numpy as np
import pytest
from sklearn.datasets import load_wine

import fslib
from tests.rough import slow

NAMES = ["pso", "pso_ds", "ids", "ids_ds", "ga", "quickreduct", "beam_reduct"]
every_method = pytest.mark.parametrize("name", NAMES)


def fit(name, X, y, seed=0, **parameters):
    return fslib.make_selector(name, random_state=seed, **parameters).fit(X, y)


def planted(n, p, gap, seed=0):
    rng = np.random.default_rng(seed)
    X, y, columns = rng.normal(size=(n, p)), np.arange(n) % 2, rng.choice(p, 20, replace=False)
    X[:, columns] += gap * y[:, None]
    return X, y, columns


@every_method
def test_fitted_attributes_describe_the_selection(name):
    X, y = slow.crowded(0)
    X[:, 3] = 1  # constant columns still count in p
    fitted = fit(name, X, y)
    assert fitted.dependency_ == pytest.approx(slow.dependency(X, y, fitted.selected_), abs=1e-12)
    assert fitted.fitness_ == pytest.approx(slow.fitness(X, y, fitted.selected_), abs=1e-12)
    assert (np.diff(fitted.history_) >= 0).all()
    assert fitted.history_[0] < fitted.history_[-1]
    if name != "quickreduct":  # which seeks a reduct, and may pass a fitter subset on the way
        assert fitted.history_[-1] == pytest.approx(fitted.fitness_, abs=1e-11)
    assert name.endswith("reduct") or len(fitted.history_) == 100


@every_method
def test_threads_change_nothing(name):
    X, y, _ = planted(600, 20, 0.5)  # with fewer samples no threads are used
    short = {} if name.endswith("reduct") else {"generations": 5}
    one, three = fit(name, X, y, n_jobs=1, **short), fit(name, X, y, n_jobs=3, **short)
    assert one.selected_.tolist() == three.selected_.tolist()
    assert one.history_.tolist() == three.history_.tolist()


@pytest.mark.parametrize("seed", range(4))
def test_quickreduct_equals_the_slow_search(seed):
    X, y = slow.crowded(seed)
    assert fit("quickreduct", X, y).selected_.tolist() == slow.quickreduct(X, y)


@pytest.mark.parametrize(("seed", "alpha"), [(0, 0.9), (1, 0.9), (2, 0.6), (3, 0.99)])
def test_few_features_give_the_optimum_even_with_the_narrowest_beam(seed, alpha):
    X, y = np.random.default_rng(seed).normal(size=(40, 8)), np.arange(40) % 3
    subsets = [subset for size in range(1, 9) for subset in combinations(range(8), size)]
    optimum = max(slow.fitness(X, y, subset, alpha) for subset in subsets)
    assert fit("beam_reduct", X, y, width=1, alpha=alpha).fitness_ == pytest.approx(optimum, abs=1e-12)


def test_the_beam_equals_the_slow_search():
    X, y = slow.crowded(2, p=18)
    beam, best = [frozenset()], 0
    for _ in range(18):
        grown = {subset | {column} for subset in beam for column in range(18) if column not in subset}
        beam = sorted(grown, key=lambda subset: -slow.dependency(X, y, subset))[:4]
        best = max(best, slow.fitness(X, y, beam[0]))
    assert fit("beam_reduct", X, y, width=4).fitness_ == pytest.approx(best, abs=1e-12)


def test_wine():
    X, y = load_wine(return_X_y=True)
    best = fit("beam_reduct", X, y)
    assert best.selected_.tolist() == [0, 3, 4, 6]
    assert (best.dependency_, best.fitness_) == pytest.approx((0.998985, 0.968317), abs=1e-6)
    assert fit("quickreduct", X, y).selected_.tolist() == [12, 9, 6, 10, 0]


@every_method
def test_features_that_matter_only_together_are_found(name):
    X = np.array([[a, b] for a in (0, 1) for b in (0, 1)] * 3)
    assert sorted(fit(name, X, X[:, 0] ^ X[:, 1]).selected_) == [0, 1]


@every_method
def test_constant_data_gives_nothing_and_useless_data_one_feature(name):
    y = [0, 1, 0, 1]
    nothing = fit(name, np.ones((4, 3)), y)
    assert (nothing.selected_.tolist(), nothing.dependency_) == ([], 0)
    assert nothing.history_.tolist() == [nothing.fitness_]
    assert len(fit(name, [[0, 5], [0, 5], [1, 3], [1, 3]], y).selected_) == 1


@every_method
@pytest.mark.parametrize(("n", "p", "gap"), [(60, 5000, 1.5), (25, 5000, 2), (60, 311, 1.5), (60, 1200, 1.5)])
def test_wide_data_is_selected_by_its_labels(name, n, p, gap):
    hits, hits_permuted = [], []
    for seed in range(3):
        X, y, columns = planted(n, p, gap, seed)
        found = fit(name, X, y, seed).selected_
        permuted = fit(name, X, np.random.default_rng(seed).permutation(y), seed).selected_
        assert 1 <= len(found) <= 50
        assert set(found) != set(permuted)
        hits.extend(np.isin(found, columns))
        hits_permuted.extend(np.isin(permuted, columns))
    assert np.mean(hits) >= 0.75
    assert np.mean(hits_permuted) <= 0.3


def test_the_screen_starts_past_the_papers_widths_and_can_be_set():
    X, y, _ = planted(30, 311, 1)
    as_published = fit("ids", X[:, :310], y, screen=None).selected_
    assert fit("ids", X[:, :310], y).selected_.tolist() == as_published.tolist()
    assert len(fit("ids", X, y).selected_) < 10 < len(fit("ids", X, y, screen=None).selected_)
    narrow = fit("ids", X, y, screen=3)
    assert set(narrow.selected_) <= set(fslib.FTest(k=3).fit(X, y).selected_)
    assert narrow.fitness_ == pytest.approx(slow.fitness(X, y, narrow.selected_))


def test_copies_of_the_best_feature_do_not_fill_the_screen():
    X, y, columns = planted(60, 1000, 1)
    X[:, 500:600] = (X[:, columns[0]] + y)[:, None]
    assert fit("beam_reduct", X, y).dependency_ == pytest.approx(1, abs=1e-3)


@every_method
def test_too_many_samples_are_refused(name):
    with pytest.raises(fslib.InputError, match="at most 20,000 samples"):
        fit(name, np.arange(20_001.0)[:, None], np.arange(20_001) % 2)
