import numpy as np
import pytest
from sklearn.base import clone
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from fslib._base.errors import InputError
from tests.made import classify

PEERS = {
    "logistic": LogisticRegression(alpha=10, solver="newton-cholesky", tol=1e-12),
    "svm": SVC(kernel="linear", break_ties=True),
    "nb": GaussianNB(),
    "knn": KNeighborsClassifier(3),
    "rf": RandomForestClassifier(random_state=7),
    "tree": DecisionTreeClassifier(random_state=7),
}


def run(name, train, labels, test, nominal=False, n_classes=2, **parameters):
    train, test = np.array(train, dtype=float), np.array(test, dtype=float)
    mask = np.full(train.shape[1], nominal)
    return classify(
        name, train, np.array(labels), test, nominal=mask, n_classes=n_classes, parameters=parameters, seed=7
    )


@pytest.mark.parametrize("n_classes", [2, 4])
@pytest.mark.parametrize("name", PEERS)
def test_classifiers_equal_scikit_learn_on_standardised_inputs(name, n_classes):
    y = np.arange(90) % n_classes
    X = (np.random.default_rng(0).normal(size=(90, 4)) + np.eye(4)[y]) * [1e-6, 1, 50, 1e9]
    predicted, scores = run(name, X[:60], y[:60], X[60:], n_classes=n_classes, class_weight=None)
    Z = (X - X[:60].mean(axis=0)) / X[:60].std(axis=0, ddof=1)
    peer = PEERS[name].fit(Z[:60], y[:60])
    expected = peer.decision_function(Z[60:]) if name == "svm" else peer.predict_proba(Z[60:])
    assert predicted.tolist() == peer.predict(Z[60:]).tolist()
    np.testing.assert_allclose(scores[:, 1] if expected.ndim == 1 else scores, expected, atol=1e-8)


@pytest.mark.parametrize("name", PEERS)
def test_two_training_samples_are_enough(name):
    predicted, scores = run(name, [[0], [1]], [0, 1], [[0], [1]])
    assert np.isfinite(scores).all()
    assert predicted.tolist() == ([0, 0] if name == "knn" else [0, 1])  # both neighbours vote: a tie


@pytest.mark.parametrize("name", PEERS)
def test_no_variance_within_classes(name):
    predicted, scores = run(name, [[0, 5]] * 4 + [[1, 5]] * 4, [0] * 4 + [1] * 4, [[0.1, 9], [0.9, 5]])
    assert predicted.tolist() == [0, 1]
    assert np.isfinite(scores).all()


@pytest.mark.parametrize("name", PEERS)
def test_a_class_missing_from_training_is_never_predicted(name):
    predicted, _ = run(name, [[0], [1], [2], [7], [8], [9]], [0, 0, 0, 2, 2, 2], [[1], [8]], n_classes=3)
    assert predicted.tolist() == [0, 2]


@pytest.mark.parametrize(
    ("train", "labels", "prior"),
    [([[], [], [], []], [0, 1, 1, 1], 0.75), ([[3]] * 4, [0, 1, 1, 1], 0.75), ([[1], [2]], [1, 1], 1.0)],
)
def test_the_prior_predicts_when_nothing_can_be_learned(train, labels, prior):
    predicted, scores = run("svm", train, labels, train[:1])
    assert (predicted.tolist(), scores.tolist()) == ([1], [[1 - prior, prior]])


def test_nominal_levels_have_no_order():
    predicted, _ = run("svm", [[0], [1], [2]] * 5, [0, 1, 0] * 5, [[0], [1], [2]], nominal=True)
    assert predicted.tolist() == [0, 1, 0]


@pytest.mark.parametrize(
    ("name", "parameters", "message"),
    [
        ("svm", {"c": 1}, "Did you mean 'C'"),
        ("svm", {"C": -1}, "'C' parameter"),
        ("svm", {"decision_function_shape": "ovo"}, "unknown parameter"),
        ("knn", {"n_neighbors": "three"}, "n_neighbors"),
        ("rf", {"random_state": None}, "unknown parameter"),
        ("nb", {"scale": "min_max"}, "Did you mean 'minmax'"),
        ("nb", {"var_smoothing": 0}, "undefined scores"),
        ("j48", {"C": 0.1}, "unknown parameter"),
        ("svm", {"class_weight": "equal"}, "balanced or null"),
        ("logistc", {}, "Did you mean 'logistic'"),
    ],
)
def test_bad_parameters_are_input_errors(name, parameters, message):
    with pytest.raises(InputError, match=message):
        run(name, [[0], [0], [1], [1]], [0, 0, 1, 1], [[0]], **parameters)


@pytest.mark.parametrize("name", PEERS)
def test_classes_weigh_equally_by_default(name):
    rng, y = np.random.default_rng(0), np.repeat([0, 1], [60, 12])
    train, test = rng.normal(size=(72, 3)) + y[:, None], rng.normal(0.5, 1, (200, 3))
    Z, new = ((X - train.mean(axis=0)) / train.std(axis=0, ddof=1) for X in (train, test))
    peer = clone(PEERS[name])
    if name == "knn":
        expected = (peer.fit(Z, y).predict_proba(new) / [60, 12]).argmax(axis=1)
    else:
        peer.set_params(**{"priors": [0.5, 0.5]} if name == "nb" else {"class_weight": "balanced"})
        expected = peer.fit(Z, y).predict(new)
    assert run(name, train, y, test)[0].tolist() == expected.tolist()
