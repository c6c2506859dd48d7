import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from fslib._base.errors import InputError
from fslib.modelling.registry import CLASSIFIERS
from tests.made import classes, classify


def fit_classifier(name, parameters, X, y, nominal, seed):
    return CLASSIFIERS.load(name)(parameters, seed).fit(X, classes(y, y.max() + 1), nominal).freeze()


def unbalanced(n_classes, n_features=6):
    rng = np.random.default_rng(n_classes)
    y = np.concatenate([np.arange(40) % n_classes, np.zeros(30, dtype=int)])
    X, new = rng.normal(size=(70, n_features)) + y[:, None] / 2, rng.normal(1, 1.5, (200, n_features))
    X[:, 0], new[:, 0] = rng.integers(3, size=70), rng.integers(3, size=200)
    X[:, 1] = 7
    return X, y, new, np.arange(n_features) == 0


@pytest.mark.parametrize("n_classes", [2, 3, 5])
@pytest.mark.parametrize(("C", "n_features"), [(0.1, 4), (0.1, 80), (100, 80)])
def test_logistic_finds_the_optimum_of_scikit_learn(n_classes, C, n_features):
    X, y, new, _ = unbalanced(n_classes, n_features)
    ours = fit_classifier("logistic", {"C": C, "scale": "none"}, X, y, np.zeros(n_features, bool), 0)
    peer = LogisticRegression(alpha=1 / C, solver="newton-cholesky", tol=1e-12, class_weight="balanced").fit(
        X, y
    )
    assert ours.predict(new) == pytest.approx(peer.predict_proba(new), abs=1e-6)


@pytest.mark.parametrize("n_classes", [2, 4])
@pytest.mark.parametrize(
    ("name", "parameters"),
    [
        ("logistic", {}),
        ("logistic", {"class_weight": None, "scale": "minmax"}),
        ("svm", {}),
        ("nb", {}),
        ("knn", {}),
        ("tree", {}),
        ("rf", {"n_estimators": 15}),
    ],
)
def test_plain_arrays_predict_as_the_fitted_estimator(name, parameters, n_classes):
    X, y, new, nominal = unbalanced(n_classes)
    proba = fit_classifier(name, parameters, X, y, nominal, seed=1).predict(new)
    equal = {"solver": "newton-cholesky", "tol": 1e-12} if name == "logistic" else {}
    predicted, scores = classify(
        name, X, y, new, nominal=nominal, n_classes=n_classes, parameters=equal | parameters, seed=1
    )
    assert proba.argmax(axis=1).tolist() == predicted.tolist()
    if name == "svm":
        scores = np.exp(scores / (2 if n_classes == 2 else 1))
        scores /= scores.sum(axis=1, keepdims=True)
    assert proba == pytest.approx(scores, abs=1e-7)


@pytest.mark.parametrize("n_features", [0, 2])
def test_without_a_varying_feature_classes_are_equally_likely(n_features):
    X, y = np.ones((5, n_features)), np.array([0, 0, 0, 1, 1])
    fitted = fit_classifier("logistic", {}, X, y, np.zeros(n_features, bool), seed=0)
    assert fitted.predict(X[:1]) == pytest.approx(np.full((1, 2), 0.5))


@pytest.mark.parametrize(
    ("name", "parameters"),
    [("logistic", {"C": -1}), ("logistic", {"c": 1}), ("nb", {"scale": "z"}), ("knn", {"n_neighbors": 0})],
)
def test_bad_parameters_are_refused(name, parameters):
    X, y, _, nominal = unbalanced(2)
    with pytest.raises(InputError, match=r"C |parameter|scale"):
        fit_classifier(name, parameters, X, y, nominal, seed=0)
