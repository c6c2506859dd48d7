import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import balanced_accuracy_score, f1_score
from sklearn.model_selection import cross_val_predict, cross_val_score
from sklearn.naive_bayes import GaussianNB

from fslib.data.cohort import Cohort
from fslib.data.dataset import Dataset
from fslib.modelling.preprocessing import Preprocess, fit_preprocessing
from fslib.modelling.resampling import make_splits
from fslib.study.selections import Selection
from fslib.study.stages.evaluate import Settings, evaluate_selections
from fslib.study.stages.split import Drawn


def make_cohort(counts):
    y = np.repeat(list("abc")[: len(counts)], counts)
    X = np.random.default_rng(0).normal(size=(len(y), 8)) + (y == "b")[:, None] * np.linspace(0, 1.5, 8)
    return Cohort.from_dataset(Dataset(pd.DataFrame(X), pd.Series(y), "b" if len(counts) == 2 else None))


def evaluate(cohort, splits, subsets, all_rows=(), steps=None, workers=1, **evaluation):
    named = {"dataset": "d", "method": "m", "seed": 0, "sizes": [2]}
    settings = Settings(
        **named, classifiers={"nb": {"class_weight": None}}, preprocess=steps or {}, **evaluation
    )
    runs = [
        Selection("d", "m", perturbation, repeat, columns, False, 0.0)
        for perturbation, found in {"splits": subsets, "noise": [[0]], "all_rows": all_rows}.items()
        for repeat, columns in enumerate(found, start=1)
    ]
    parts = Drawn([s.train.tolist() for s in splits], [s.test.tolist() for s in splits], [])
    return map(pd.DataFrame, evaluate_selections(settings, cohort, parts, runs, workers))


@pytest.mark.parametrize("workers", [1, 3])
def test_each_protocol_scores_its_own_selections(workers):
    cohort = make_cohort([30, 30])
    splits, subsets, all_rows = make_splits(cohort.outcome.y, repeats=3), [[0], [7, 1], [3]], [[6, 2], [4]]
    table, pooled = evaluate(cohort, splits, subsets, all_rows, workers=workers)

    def expected(columns, cv):
        return cross_val_score(GaussianNB(), cohort.X[:, columns], cohort.outcome.y, cv=cv).tolist()

    held_out = [expected(columns, [split])[0] for columns, split in zip(subsets, splits, strict=True)]
    assert table.query("protocol == 'held_out'").accuracy.tolist() == held_out
    for run, columns in enumerate(all_rows, start=1):
        rows = table[(table.protocol == "all_rows_optimistic") & (table.run == run)]
        assert rows.accuracy.tolist() == expected(columns, splits)
    assert len(table) == 9
    assert pooled.empty


def test_pooling_defines_what_a_tiny_class_leaves_undefined_in_folds():
    cohort = make_cohort([20, 20, 3])
    splits = make_splits(cohort.outcome.y, scheme="kfold", folds=5, repeats=2)
    table, pooled = evaluate(cohort, splits, [[6, 7]] * 10, pool_folds=True)
    assert table.balanced_accuracy.isna().sum() == 4
    rounds = [
        cross_val_predict(GaussianNB(), cohort.X[:, 6:], cohort.outcome.y, cv=splits[i : i + 5])
        for i in (0, 5)
    ]
    assert pooled.repeat.tolist() == [1, 2]
    assert pooled.balanced_accuracy.tolist() == pytest.approx(
        [balanced_accuracy_score(cohort.outcome.y, predicted) for predicted in rounds]
    )


@pytest.mark.parametrize(("average", "peer"), [("positive", "binary"), ("macro", "macro")])
def test_two_classes_can_be_macro_averaged(average, peer):
    cohort = make_cohort([40, 15])
    splits = make_splits(cohort.outcome.y, scheme="kfold", folds=3)
    _, pooled = evaluate(cohort, splits, [[5]] * 3, pool_folds=True, average=average)
    predicted = cross_val_predict(GaussianNB(), cohort.X[:, [5]], cohort.outcome.y, cv=splits)
    assert pooled.f1.item() == pytest.approx(f1_score(cohort.outcome.y, predicted, average=peer))


@pytest.mark.parametrize("steps", [{}, {"quantile": True}, {"top_variance": 1, "scale": "minmax"}])
def test_preparing_only_the_selected_columns_equals_preparing_all(steps):
    cohort = make_cohort([60, 60])
    cohort.X[::3, 7] = np.nan
    ((train, test),) = splits = make_splits(cohort.outcome.y)
    table, _ = evaluate(cohort, splits, [[7, 5]], steps=steps)
    fitted, _ = fit_preprocessing(cohort.with_samples(train), Preprocess(**steps | {"top_variance": None}))
    X = fitted.apply(cohort.X)[:, [5, 7]]
    expected = cross_val_score(GaussianNB(), X, cohort.outcome.y, cv=[(train, test)], scoring="roc_auc")
    assert table.auc.tolist() == pytest.approx(expected)


def test_an_empty_selection_predicts_the_larger_class():
    cohort = make_cohort([20, 10])
    table, _ = evaluate(cohort, make_splits(cohort.outcome.y), [[]])
    assert table[["n_selected", "accuracy", "auc"]].to_numpy().tolist() == [[0, 0.7, 0.5]]
