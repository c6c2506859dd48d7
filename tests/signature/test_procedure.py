from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.feature_selection import SelectKBest
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import fslib
from benchmarks.verdicts import signal
from fslib.data.cohort import Cohort
from fslib.modelling.training import TrainingPart
from fslib.signature.folds import draw_folds
from fslib.signature.procedure import Procedure
from fslib.signature.search import Part
from tests.signature.cohorts import cohort, find, planted, search_of


def test_held_out_predictions_are_those_of_plain_cross_validation():
    X, y = planted(50, effect=0.8, n_classes=3)
    table = find(X, y, methods=["f_test"], sizes=[4], classifiers=["logistic"]).tables["predictions"]
    splits = [(np.flatnonzero(table.fold != fold), np.flatnonzero(table.fold == fold)) for fold in (1, 2, 3)]
    peer = make_pipeline(
        SelectKBest(k=4), StandardScaler(), LogisticRegression(alpha=1 / 0.097, class_weight="balanced")
    )
    expected = cross_val_predict(peer, X, y, cv=splits, method="predict_proba")
    assert table.filter(like="probability_").to_numpy() == pytest.approx(expected, abs=1e-3)
    assert table["sample"].tolist() == X.index.tolist() and table["class"].tolist() == y.tolist()


@pytest.mark.parametrize("kind", ["classes", "three classes", "survival", "continuous"])
def test_a_batch_gives_each_outcome_what_the_selector_and_the_model_give_it_alone(kind):
    rng = np.random.default_rng(0)
    data = (
        cohort(*planted(45, n_classes=3)) if " " in kind else Cohort.from_dataset(signal(rng, kind, 0.5, 45))
    )
    search, train, test = search_of(replace(data, roles={})), np.arange(35), np.arange(35, 45)
    donors = np.vstack([np.arange(45), data.outcome.permutations(4, rng)])
    ((name, parameters),) = search.procedure.models(data.outcome.kind).items()
    for line, scores in zip(donors, search.predict(train, test, donors, 0), strict=True):
        part = TrainingPart(replace(data, outcome=data.outcome[line]).with_samples(train), search.preprocess)
        columns = part.select(search.procedure.methods["stable"], 20, 0).columns
        alone = part.fit(name, parameters, columns, 0).predict(data.X[test][:, columns])
        assert scores == pytest.approx(alone, abs=1e-3)


def test_a_test_sample_changes_no_other_prediction_of_its_fold():
    data = cohort(*planted(effect=0.9))
    options = {
        "preprocess": {"quantile": True, "top_variance": 50},
        "methods": ["stable", "f_test"],
        "sizes": [3, 10],
    }
    X = data.X.copy()
    X[30] = np.linspace(0, 1e6, X.shape[1])
    before, after = (
        search_of(own, **options).predict(np.arange(30), np.arange(30, 40), np.arange(40)[None], 0)[0]
        for own in (data, replace(data, X=X))
    )
    assert np.array_equal(after[1:], before[1:]) and not np.allclose(after[0], before[0])


@pytest.mark.parametrize("n_jobs", [3, -1])
def test_processes_change_nothing(n_jobs):
    alone, shared = (find(*planted(effect=1), n_jobs=workers) for workers in (1, n_jobs))
    assert (str(shared), shared.model) == (str(alone), alone.model)
    for name, table in alone.tables.items():
        pd.testing.assert_frame_equal(shared.tables[name], table)


def test_every_training_part_at_every_depth_holds_whole_groups(monkeypatch):
    (X, y), groups, seen = planted(48, n_planted=0), np.arange(48) // 2 % 12, []
    start = Part.__init__
    monkeypatch.setattr(Part, "__init__", lambda part, *given: seen.append(given[1]) or start(part, *given))
    fields = {"donor": groups, "age": np.arange(48)}
    find(X, y, fields, {"covariates": ("age",)}, sizes=[3, 10], permutations=19)
    assert len(seen) > 40
    assert all(set(np.bincount(groups[rows])) <= {0, 4} for rows in seen)


@pytest.mark.parametrize("seed", range(5))
def test_folds_test_each_sample_once_and_spread_a_rare_class(seed):
    X, y = planted(30)
    y.iloc[:3] = "rare"
    data = cohort(X, y)
    splits = draw_folds(data, np.arange(30), 5, seed, data.outcome.y)
    assert sorted(np.concatenate([split.test for split in splits])) == list(range(30))
    assert {len(split.test) for split in splits} == {6} and max(
        (split.test < 3).sum() for split in splits
    ) == 1


def test_of_several_candidates_the_better_is_chosen():
    found = find(*planted(60), methods=["random", "f_test"], sizes=[5], permutations=19)
    assert set(found.tables["choices"]["method"]) == {found.summary["method"]} == {"f_test"}


@pytest.mark.parametrize("n_classes", [2, 3])
def test_a_planted_signal_gives_a_signature_of_planted_features(n_classes):
    X, y = planted(60, 400, n_planted=10, n_classes=n_classes)
    found = find(X, y, sizes=[10])
    assert found.verdict == "predictive" and set(found.features) == set(X.columns[:10])
    assert (found.summary["random_rank"], found.summary["random_lists"]) == (1, 199)
    assert found.summary["halves_overlap"] > 5 * found.summary["halves_chance"]


def test_features_are_described_in_the_data_s_own_units():
    X, y = planted(n_planted=1, effect=-4)
    X["twin"] = 20 - X["g0"] + np.random.default_rng(1).normal(0, 1.2, len(X))
    found = find(X, y, methods=["f_test"], sizes=[1], preprocess={"scale": "zscore"})
    by_class = X["g0"].groupby(y)
    difference = by_class.mean()["a"] - by_class.mean()["b"]
    expected = {
        "rank": 1,
        "feature": "g0",
        "frequency": 1.0,
        "higher_in": "a",
        "difference": pytest.approx(difference),
        "effect": pytest.approx(-difference),
        "effect_size": pytest.approx(difference / by_class.var().mean() ** 0.5),
        "substitutes": f"twin ({X['g0'].corr(X['twin']):.2f})",
    }
    assert found.tables["features"][list(expected)].to_dict("records") == [expected]


def test_a_method_that_picks_its_own_size_and_a_class_of_two():
    X, y = planted(30, n_features=6)
    y.iloc[:2] = "rare"
    found = find(X, y, methods=["all"])
    assert found.summary["k"] == 6 and np.isnan(found.summary["stability"])
    assert found.model.classes == ["a", "b", "rare"]


@pytest.mark.parametrize(("n_samples", "fields"), [(6, {}), (24, {"patient": np.arange(24) % 6})])
def test_too_small_a_cohort_is_a_verdict_not_an_error(n_samples, fields):
    found = find(*planted(n_samples), fields)
    assert (found.model, found.verdict) == (None, "none") and "(a: 3, b: 3)" in str(found)


def test_five_pairs_cannot_be_reliable():
    """They can be labelled in 16 ways."""
    found = find(*planted(10, effect=10), {"patient": np.arange(10) // 2}, permutations=999)
    assert found.verdict == "none" and found.summary["p_value"] == pytest.approx(1 / 16, abs=0.02)


@pytest.mark.parametrize("name", ["dlbcl", "prostate"])
def test_real_signal_is_reliable(real_data, name):
    found = fslib.find_signature(fslib.load_dataset(name))
    assert (found.verdict, found.summary["p_value"]) == ("predictive", 0.001)


@pytest.mark.parametrize("covariates", [(), ("age",)])
def test_the_cost_counts_the_selections_that_a_signature_makes(covariates, monkeypatch):
    made, lists = [], Part.lists
    monkeypatch.setattr(Part, "lists", lambda *given: made.append(len(given[-1])) or lists(*given))
    X, y = planted(60, effect=2)
    settings = {"folds": 4, "repeats": 2, "permutations": 19}
    find(X, y, {"age": np.random.default_rng(0).normal(size=60)}, {"covariates": covariates}, **settings)
    assert Procedure(**settings).runs(19, bool(covariates)) == pytest.approx(sum(made), abs=1)
