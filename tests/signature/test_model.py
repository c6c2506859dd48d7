import json
import pickle
import subprocess
import sys
from io import StringIO
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.feature_selection import SelectKBest
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import balanced_accuracy_score, roc_auc_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler

import fslib
from fslib._base.errors import InputError
from fslib.cli import main
from fslib.signature.migration import from_format_1
from fslib.signature.model import Model
from tests.signature import cohorts
from tests.signature.cohorts import QUICK, cohort, mixed, planted

# Written once, when format 1 was introduced. Every later version must read them as they are.
VERSION_1 = Path(__file__).parent / "format_1"


def frozen(data, classifier="logistic", **preprocess):
    """A model of the F-test's best five."""
    classifiers = {classifier: {"n_estimators": 5} if classifier == "rf" else {}}
    return cohorts.frozen(data, preprocess, methods=["f_test"], sizes=[5], classifiers=classifiers)


def read_predictions(text):
    return pd.read_csv(StringIO(text), sep="\t", index_col="sample")


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    """A folder with a model of intensities that were logged, and scikit-learn's equivalent."""
    folder, (X, y) = tmp_path_factory.mktemp("trained"), planted(effect=1.5)
    X = 2 ** X.mask(np.random.default_rng(0).random(X.shape) < 0.03)
    X.assign(diagnosis=y).to_csv(folder / "train.csv", index_label="id")
    data = fslib.read_dataset(folder / "train.csv", label="diagnosis", transform="log2", positive="b")
    found = fslib.find_signature(data, **QUICK, methods=["f_test"], sizes=[4], classifiers=["logistic"])
    found.model.save(folder / "model.json")
    peer = make_pipeline(
        FunctionTransformer(np.log2),
        SimpleImputer(strategy="median"),
        SelectKBest(k=4),
        StandardScaler(),
        # StandardScaler divides by n where fslib divides by n - 1.
        LogisticRegression(alpha=10 * 40 / 39, class_weight="balanced", solver="newton-cholesky", tol=1e-12),
    )
    return folder, peer.fit(X, y)


@pytest.mark.parametrize("genes_in_rows", [False, True])
def test_a_new_process_predicts_shuffled_files_as_the_fitted_pipeline(trained, tmp_path, genes_in_rows):
    folder, peer = trained
    X = 2 ** planted(seed=1, effect=1.5)[0]
    X.iloc[0, :2] = np.nan
    shuffled = X.sample(frac=1, random_state=0).sample(frac=1, axis="columns", random_state=1)
    (shuffled.T if genes_in_rows else shuffled).to_csv(tmp_path / "new.csv", index_label="id")
    command = [sys.executable, "-m", "fslib.cli", "predict", folder / "model.json", tmp_path / "new.csv"]
    table = read_predictions(subprocess.run(command, capture_output=True, text=True, check=True).stdout)
    assert table.index.tolist() == shuffled.index.tolist()
    assert table.loc[X.index, "predicted"].tolist() == peer.predict(X).tolist()
    assert table.loc[X.index, "probability_b"].to_numpy() == pytest.approx(
        peer.predict_proba(X)[:, 1], abs=1e-8
    )


def test_labels_give_metrics(trained, tmp_path, capsys):
    (folder, peer), (X, y) = trained, planted(seed=2, effect=0.7)
    (2**X).assign(truth=y).to_csv(tmp_path / "new.csv", index_label="id")
    files = [str(folder / "model.json"), str(tmp_path / "new.csv")]
    assert main(["predict", *files, "--label", "truth", "--metrics", str(tmp_path / "m.tsv")]) == 0
    metrics = pd.read_csv(tmp_path / "m.tsv", sep="\t").iloc[0]
    assert metrics["balanced_accuracy"] == pytest.approx(balanced_accuracy_score(y, peer.predict(2**X)))
    assert metrics["auc"] == pytest.approx(roc_auc_score(y, peer.predict_proba(2**X)[:, 1]))
    assert "balanced_accuracy" in capsys.readouterr().err


def test_one_sample_with_only_the_signature_s_features(trained, tmp_path, capsys):
    (folder, peer), X = trained, 2 ** planted(seed=3)[0][:1]
    X[Model.load(folder / "model.json").features].to_csv(tmp_path / "one.csv", index_label="id")
    assert main(["predict", str(folder / "model.json"), str(tmp_path / "one.csv")]) == 0
    assert read_predictions(capsys.readouterr().out)["probability_b"].item() == pytest.approx(
        peer.predict_proba(X)[0, 1]
    )


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        (lambda X: X.drop(columns=["g0", "g1", "g2"]), [], "'g[01]'"),
        (lambda X: X**0.5, [], "another scale.*--mixed.*--reference"),
        (lambda X: X.assign(truth=["a", "z"] * 20), ["--label", "truth"], "'z' are not among"),
        (lambda X: X, ["--metrics", "m.tsv"], "needs labels"),
        (lambda X: X, ["--output", "new.csv"], "already in use"),
    ],
)
def test_predict_refuses(trained, tmp_path, monkeypatch, capsys, change, options, message):
    monkeypatch.chdir(tmp_path)
    change(2 ** planted(seed=4)[0]).to_csv("new.csv", index_label="id")
    assert main(["predict", str(trained[0] / "model.json"), "new.csv", *options]) == 1
    printed = capsys.readouterr()
    assert not printed.out
    assert pd.Series([printed.err]).str.contains(message).item()


@pytest.mark.parametrize("classifier", ["logistic", "svm", "nb", "knn", "tree", "rf"])
@pytest.mark.parametrize("preprocess", [{}, {"quantile": True, "top_variance": 8, "scale": "minmax"}])
def test_saving_loses_nothing(tmp_path, classifier, preprocess):
    model, whole, columns = frozen(cohort(*mixed(0)), classifier, **preprocess)
    assert "site" in model.features
    model.save(tmp_path / "model.json")
    X, y = mixed(1)
    expected = model.classifier.predict(whole.training.preprocessing.apply(cohort(X, y).X)[:, columns])
    X["site"] = X["site"].cat.reorder_categories(["skin", "bone", "liver"])
    table = Model.load(tmp_path / "model.json").predict(X.iloc[::-1, ::-1])
    assert table.filter(like="probability_").to_numpy()[::-1] == pytest.approx(expected, abs=1e-12)


def test_gaps_and_unknown_levels_are_counted_and_an_empty_sample_gets_no_call():
    model, X = frozen(cohort(*mixed(0)))[0], mixed(1)[0].dropna()[:2]
    X["site"] = ["lung", "bone"]
    assert model.predict(X)["imputed"].tolist() == [1, 0]
    X.iloc[0, :-1] = np.nan
    with pytest.warns(UserWarning, match="missing"):
        assert model.predict(X)["predicted"].isna().tolist() == [True, False]
    with pytest.raises(InputError, match=X.index[0]):
        model.predict(X[:1])


def test_a_level_is_known_in_another_spelling_and_by_a_pickled_model():
    model, X = frozen(cohort(*mixed(0)))[0], mixed(1)[0].dropna()[:2]
    expected = model.predict(X.assign(site="bone"))
    assert not expected["imputed"].any()
    copy = pickle.loads(pickle.dumps(model))
    pd.testing.assert_frame_equal(copy.predict(X.assign(site=["Bone", "BONE "])), expected)


def test_features_that_shared_a_name_are_marked():
    X, y = planted()
    model = frozen(cohort(X.rename(columns={"g0": "TP53", "g1": "EGFR#2", "g9": "TP53#2", "g8": "EGFR"}), y))[
        0
    ]
    assert sorted(model.duplicate_names) == ["EGFR#2", "TP53"]


@pytest.mark.parametrize("classifier", ["logistic", "svm", "nb", "knn", "tree"])
def test_format_1_still_opens_and_predicts(classifier, capsys):
    assert main(["predict", str(VERSION_1 / f"{classifier}.json"), str(VERSION_1 / "samples.csv")]) == 0
    expected = pd.read_csv(VERSION_1 / "expected.tsv", sep="\t", index_col=["classifier", "sample"])
    pd.testing.assert_frame_equal(
        read_predictions(capsys.readouterr().out), expected.loc[classifier], rtol=1e-9
    )


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda stored: stored.update(version=3), "Upgrade"),
        (lambda stored: stored.pop("format"), "not an fslib model"),
        (lambda stored: stored.pop("classifier"), "classifier"),
        (lambda stored: stored["features"].pop(), "do not fit together"),
        (lambda stored: stored["classes"].append("d"), "do not fit together"),
        (lambda stored: stored["classifier"].update(predictor="quadratic"), "do not fit together"),
        (lambda stored: stored["classifier"]["arrays"]["weights"][0].pop(), "do not fit together"),
        (lambda stored: stored["transform"].update(name="sqrt"), "transform"),
    ],
)
def test_a_damaged_model_is_refused(tmp_path, damage, message):
    stored = json.loads((VERSION_1 / "logistic.json").read_text())
    damage(stored)
    (tmp_path / "model.json").write_text(json.dumps(stored))
    with pytest.raises(InputError, match=message):
        Model.load(tmp_path / "model.json")


def test_format_1_refuses_values_beyond_its_ranges_unless_they_are_aligned():
    stored = json.loads((VERSION_1 / "logistic.json").read_text())
    X = mixed(0)[0].dropna()
    numeric = [name for name in stored["features"] if name != "site"]
    stored["preprocessing"]["ranges"] = {name: [X[name].min(), X[name].max()] for name in numeric}
    stored["preprocessing"]["reference"] = None  # ranks would undo the shift
    model = Model(**from_format_1(stored, "old"))
    shifted = X.assign(**{name: X[name] + 3 for name in numeric})
    with pytest.raises(InputError, match="outside the training range"):
        model.predict(shifted)
    assert (model.predict(shifted, mixed=True)["predicted"] == model.predict(X)["predicted"]).mean() > 0.85


def test_levels_held_as_floats_are_recognized():
    X, y = planted(30, 4)
    X["stage"] = pd.Categorical(np.where(y == "a", "1", "2"))
    model = frozen(cohort(X, y))[0]
    pd.testing.assert_frame_equal(model.predict(X.astype(float)), model.predict(X))
