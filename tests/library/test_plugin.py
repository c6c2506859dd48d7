import numpy as np
import pytest
from sklearn.feature_selection import RFE, f_classif
from sklearn.linear_model import LogisticRegression

from fslib import FTest, InputError
from fslib.selectors.base import Ranker
from fslib.selectors.plugin import wrap_plugin

Y = np.arange(40) % 2
X = np.random.default_rng(0).normal(size=(40, 8)) + np.outer(Y, [0, 0, 1, 0, 4, 0, 2, 0])
PICKER = "class Mine:\n    def fit(self, X, y):\n        self.selected_ = {}"


@pytest.fixture
def plugin(tmp_path):
    def build(source, **parameters):
        (tmp_path / "mine.py").write_text(source)
        return wrap_plugin(f"{tmp_path}/mine.py:Mine", {"k": 3, "random_state": 0} | parameters)

    return build


@pytest.mark.parametrize("name", ["f_classif", "SelectKBest"])
def test_scikit_learns_own_are_ranked_by_score(name):
    selector = wrap_plugin(f"sklearn.feature_selection:{name}", {"k": 5})
    assert selector.fit(X, Y).selected_.tolist() == np.argsort(-f_classif(X, Y)[0])[:5].tolist()


def test_a_function_gets_its_parameters(plugin):
    selector = plugin("def Mine(X, y, sign):\n    return sign * X.mean(axis=0)", sign=-1)
    assert selector.fit(X, Y).selected_.tolist() == np.argsort(X.mean(axis=0))[:3].tolist()


def test_a_set_without_order_is_ordered_by_refitting(plugin):
    source = (
        "from sklearn import feature_selection as f, linear_model as m\nMine = f.RFE(m.LogisticRegression())"
    )
    ranking = RFE(LogisticRegression(), n_features_to_select=1).fit(X, Y).ranking_
    assert plugin(source, k=5).fit(X, Y).selected_.tolist() == np.argsort(ranking)[:5].tolist()


@pytest.mark.parametrize("columns", [[], [5, 1], list(range(8))])
def test_a_selector_without_a_size_picks_its_own(plugin, columns):
    selector = plugin(PICKER.format(columns))
    assert not isinstance(selector, Ranker)
    assert selector.fit(X, Y).selected_.tolist() == columns


def test_randomness_follows_the_seed(plugin):
    selector = plugin("import numpy as np\ndef Mine(X, y):\n    return np.random.rand(X.shape[1])", k=8)
    first, again, other = (
        selector.set_params(random_state=seed).fit(X, Y).selected_.tolist() for seed in (0, 0, 1)
    )
    assert first == again != other


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        (PICKER.format([1, 1]), "column 1 more than once"),
        (PICKER.format([99]), "column 99"),
        (PICKER.format([-1]), "column -1"),
        (PICKER.format([0.5]), "whole numbers"),
        ("def Mine(X, y):\n    return X[0] * float('nan')", "NaN"),
        ("def Mine(X, y):\n    return X[:, 0]", "each of the 8 features"),
        ("def Mine(X, y):\n    X -= 1\n    return X[0]", "in place"),
        ("def Mine(X, y):\n    return 1 / 0", "ZeroDivisionError"),
        ("def mine(X, y): ...", "Did you mean 'mine'"),
        ("import no_such_module", "cannot be imported"),
    ],
)
def test_faults_name_the_plugin(plugin, source, reason):
    with pytest.raises((InputError, RuntimeError), match=rf"mine\.py:Mine.*{reason}"):
        plugin(source).fit(X, Y)


def test_a_subclass_may_pass_its_keywords_on():
    class Mine(FTest):
        def __init__(self, k=1, **others):
            super().__init__(k=k, **others)

    assert Mine().fit([[1, 0], [2, 1], [1, 8], [2, 9]], list("aabb")).selected_.tolist() == [1]
