import numpy as np
import pytest
from sklearn.feature_selection import f_classif

import fslib
from fslib.selectors.bagging import subsamples
from fslib.selectors.base import Picks, Ranker
from fslib.selectors.spec import MethodSpec

Y = np.arange(48) // 2 % 3 == 0
X = np.random.default_rng(0).normal(size=(48, 70)) + np.outer(Y, np.linspace(1.2, 0, 70))
X[:, 0], X[:, 1] = 7, np.arange(48)  # a constant, and each sample's number


@pytest.fixture
def spied():
    """A bagged F-test, and the rows that each of its members saw."""
    seen = []

    class Spy(Ranker):
        def _select(self, data):
            seen.append(data.X[:, 0].astype(int))
            return Picks.highest(f_classif(data.X, data.y)[0], data.k)

    return fslib.Bagged(selector=Spy(), k=6, bagging=12, random_state=0), seen


def test_the_order_is_by_mean_rank_and_frequencies_count_the_best_k(spied):
    bagged, seen = spied
    bagged.fit(X, Y)
    ranks = np.array([(-f_classif(X[rows, 1:], Y[rows])[0]).argsort().argsort() + 1 for rows in seen])
    assert len({tuple(rows) for rows in seen}) == 12
    assert (
        bagged.selected_.tolist() == (ranks.clip(max=51).sum(axis=0).argsort(kind="stable")[:6] + 1).tolist()
    )
    np.testing.assert_allclose(bagged.frequencies_, [0, *(ranks <= 6).mean(axis=0)])
    np.testing.assert_allclose(bagged.selected_scores_, bagged.frequencies_[bagged.selected_])


@pytest.mark.parametrize("groups", [np.arange(48) // 2, np.arange(48) // 6], ids=["of one class", "mixed"])
def test_subsamples_take_groups_whole_and_keep_the_classes_shares(spied, groups):
    bagged, seen = spied
    bagged.fit(X, Y, groups=[f"patient {group}" for group in groups])
    for rows in seen:
        assert rows.tolist() == np.flatnonzero(np.isin(groups, groups[rows])).tolist()
        assert np.bincount(Y[rows]).tolist() == [16, 8]


def test_no_stratum_is_ever_left_out():
    rng = np.random.default_rng(0)
    for _ in range(30):
        strata, groups = rng.geometric(0.6, 25), np.unique(rng.integers(9, size=25), return_inverse=True)[1]
        assert all(set(strata[rows]) == set(strata) for rows in subsamples(strata, groups, 0.5, 5, rng))


def test_a_smaller_k_gives_the_start_of_the_list():
    few, many = (fslib.make_selector("jmi", k=k, bagging=3, random_state=0).fit(X, Y) for k in (4, 50))
    assert few.selected_.tolist() == many.selected_[:4].tolist()


def test_a_plugin_is_bagged_as_a_method_is():
    specs = [{"plugin": "sklearn.feature_selection.f_classif"}, {"method": "f_test"}]
    ours, theirs = (MethodSpec(**spec, parameters={"bagging": 5}).build(8, 0).fit(X, Y) for spec in specs)
    np.testing.assert_array_equal(ours.frequencies_, theirs.frequencies_)
    assert ours.selected_.tolist() == theirs.selected_.tolist()


@pytest.mark.parametrize(
    ("name", "bagging", "reason"),
    [("pso", 5, "its own number"), ("mim", 1, "bagging"), ("mim", True, "bagging")],
)
def test_what_cannot_be_bagged_is_refused(name, bagging, reason):
    with pytest.raises(fslib.InputError, match=reason):
        fslib.make_selector(name, bagging=bagging)


@pytest.mark.parametrize("groups", [[1, 2], [np.nan, *range(47)]])
def test_groups_must_name_every_sample(groups):
    with pytest.raises(fslib.InputError, match="groups"):
        fslib.FTest().fit(X, Y, groups=groups)


def test_subsamples_of_one_sample_a_class_are_refused():
    values, bagged = (
        np.random.default_rng(0).normal(size=(6, 30)),
        fslib.make_selector("f_test", k=1, bagging=5),
    )
    values[:, 7] += 300 * (labels := np.arange(6) % 2)
    assert bagged.fit(values, labels).selected_.tolist() == [7]
    with pytest.raises(fslib.InputError, match="subsample of 2"):
        bagged.fit(values[:4], labels[:4])
