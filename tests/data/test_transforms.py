import json

import numpy as np
import pytest

from fslib import InputError
from fslib.data import transforms
from tests.data.files import check, expression, read, read_new_cohort, refusal, told


def matrix(values, n_features=600, name="m.csv"):
    """Each sample holds these values in turn."""
    X, sheet = expression(7, n_features)
    X[:] = [np.roll(np.resize(values, n_features), row) for row in range(len(X))]
    X.join(sheet).to_csv(name)
    return X.to_numpy()


@pytest.mark.parametrize(
    ("values", "scale", "transform", "formula"),
    [
        ([7.1, 12.3], "log scale", "none", lambda X: X),
        ([-1.2, 0.4], "log scale", "none", lambda X: X),
        ([0, 1, 2], "log scale", "none", lambda X: X),
        ([137.2, 5042.8], "linear", "log2", np.log2),
        ([20, 5042], "linear", "log2", np.log2),
        ([0, 0.3, 812.5], "linear", "log2(value + 1)", lambda X: np.log2(X + 1)),
        ([-214, 5042.8], "linear", "none", lambda X: X),
        ([0, 15, 2300], "counts", "log2(counts per million + 1)", lambda X: np.log2(X / 463_000 * 1e6 + 1)),
    ],
)
def test_the_scale_is_seen_and_stated(values, scale, transform, formula):
    X = matrix(values)
    (cohort, findings), _ = check("m.csv")
    assert scale in findings["scale"] and findings["transform"] == transform
    np.testing.assert_allclose(cohort.X, formula(X))


def test_logged_protein_intensities_get_no_second_log():
    matrix([21.4, 26.3, 35.8])
    assert read("m.csv").transform["name"] == "none"
    assert "a log would be the second" in refusal("m.csv", transform="log2")


def test_a_narrow_table_is_logged_only_on_request():
    X = matrix([137.2, 5042.8], 4)
    data = read("m.csv")
    assert (data.X == X).all(axis=None) and "`transform: log2`" in told(data.notes, "info")
    np.testing.assert_allclose(read("m.csv", transform="log2").X, np.log2(X))


@pytest.mark.parametrize("keys", [{"transform": "log2"}, {"transform": "log_cpm"}, {"floor": 1}])
@pytest.mark.parametrize("values", [[7.1, 12.3], [-1.2, 0.4]])
def test_no_double_log(values, keys):
    matrix(values, 4)
    assert "a log would be the second" in refusal("m.csv", **keys)


def test_small_values_are_logged_if_declared_linear():
    X = matrix([0.5, 4], 4)
    np.testing.assert_allclose(read("m.csv", transform="log2", values="linear").X, np.log2(X))


def test_negative_values_need_a_floor():
    matrix([-214, 64, 5000], 3)
    message = refusal("m.csv", transform="log2")
    assert "sample 'S0', feature 'g0'" in message and "`floor`" in message
    assert read("m.csv", floor=16, ceiling=1024).X.loc["S0"].tolist() == [4, 6, 10]


@pytest.mark.parametrize("kind", ["log", "linear", "counts"])
def test_one_wild_sample_changes_no_other(kind):
    X, sheet = expression(9, 600)
    X = {"log": X, "linear": 2**X, "counts": read_counts(X)}[kind]
    X.join(sheet).to_csv("m.csv")
    before = read("m.csv").X
    X.loc["S0"] = 1e6
    X.join(sheet).to_csv("m.csv")
    assert read("m.csv").X[1:].equals(before[1:])


@pytest.fixture
def trained():
    X, sheet = expression(8, 600)
    counts = read_counts(X)
    counts.join(sheet).to_csv("m.csv")
    data = read("m.csv")
    return counts, data, {"transform": json.loads(json.dumps(data.transform)), "features": ["g7", "g2", "g5"]}


@pytest.mark.parametrize("n_samples", [1, 3])
def test_a_new_cohort_needs_no_labels_and_gets_the_stored_transform(trained, n_samples):
    counts, data, model = trained
    for table in (counts[:n_samples].iloc[:, ::-1], counts[:n_samples].T):
        table.to_csv("new.csv")
        new = read_new_cohort("new.csv", **model)
        assert new.y is None and list(new.X) == model["features"]
        np.testing.assert_allclose(new.X, data.X[:n_samples][model["features"]])


def test_a_new_cohort_that_does_not_fit_is_refused(trained):
    counts, data, model = trained
    for table, words in (
        (counts.drop(columns="g2"), "needs: 'g2'"),
        (data.X, "second"),
        (counts.iloc[:, :200], "whole"),
    ):
        table.to_csv("new.csv")
        with pytest.raises(InputError, match=words):
            read_new_cohort("new.csv", **model)
    data.X.to_csv("new.csv")
    np.testing.assert_allclose(read_new_cohort("new.csv", values="log", **model).X, data.X[model["features"]])


def test_raw_values_are_refused_by_a_model_of_logged_ones():
    matrix([7.1, 12.3])
    matrix([137.2, 5042.8], name="new.csv")
    with pytest.raises(InputError, match="was trained on small values"):
        read_new_cohort("new.csv", transform=read("m.csv").transform, features=["g1"])


@pytest.mark.parametrize("value", [0, -5])
def test_one_value_without_a_log_stops_the_run_and_does_not_change_the_transform(value):
    X, sheet = expression(9, 600)
    X = 2**X
    X.loc["S4", "g7"] = value
    X.join(sheet).to_csv("m.csv")
    assert "sample 'S4', feature 'g7'" in refusal("m.csv")


def read_counts(X):
    """Counts from logged values; a tenth of the genes are silent."""
    return (2 ** (X - 4)).round() * (np.arange(X.shape[1]) % 10 < 9)


def simulated(kind):
    rng = np.random.default_rng(0)
    level = rng.lognormal(4, 2, 20_000)
    counts = rng.poisson(level * rng.uniform(0.5, 2, (7, 1)))
    makers = {
        "FPKM with few large values": lambda: (counts / np.quantile(level, 0.995) * 30).round(3),
        "TPM": lambda: (counts / counts.sum(axis=1, keepdims=True) * 1e6).round(2),
        "expected counts": lambda: counts + (level % 1 < 0.4) * (counts > 0) * rng.random(counts.shape),
        "counts": lambda: rng.poisson(level / 10, counts.shape),
        "whole intensities": lambda: (2 ** rng.normal(7, 2.5, counts.shape)).round(),
        "filtered counts": lambda: counts[:, counts.min(axis=0) >= 10],
        "whole intensities with a floor": lambda: np.maximum(counts, 20),
        "genotypes": lambda: rng.integers(3, size=counts.shape),
        "beta values": lambda: rng.beta(0.3, 0.3, counts.shape),
        "methylation percentages": lambda: 100 * rng.beta(0.3, 0.3, counts.shape),
        "pixels": lambda: rng.integers(256, size=counts.shape) * (counts > 100),
        "sensor readings": lambda: rng.normal(500, 30, counts.shape).round(),
    }
    values = makers[kind]()
    X, sheet = expression(*values.shape)
    X[:] = values
    X.T.to_csv("m.csv")
    sheet.to_csv("s.csv")
    return X


@pytest.mark.parametrize(
    ("kind", "transform"),
    [
        ("FPKM with few large values", "log2"),
        ("TPM", "log2"),
        ("expected counts", "log_cpm"),
        ("counts", "log_cpm"),
        ("whole intensities with a floor", "log2"),
        ("genotypes", "none"),
        ("beta values", "none"),
        ("methylation percentages", "none"),
        ("pixels", "none"),
        ("sensor readings", "none"),
    ],
)
def test_each_kind_of_matrix_gets_its_usual_transform(kind, transform):
    simulated(kind)
    assert read("m.csv", samples="s.csv").transform["name"] == transform


@pytest.mark.parametrize("kind", ["filtered counts", "whole intensities"])
def test_whole_numbers_that_may_be_counts_or_intensities_are_not_guessed(kind):
    X = simulated(kind)
    assert "`values: counts` for log-CPM, or `values: linear`" in refusal("m.csv", samples="s.csv")
    for keys in ({"values": "counts"}, {"transform": "log_cpm"}):
        data = read("m.csv", samples="s.csv", **keys)
        assert data.transform["scale"] == "counts"
        np.testing.assert_allclose(data.X, np.log2(X.div(X.sum(axis=1), axis=0) * 1e6 + 1))
    offset = kind == "whole intensities"  # these have zeros
    np.testing.assert_allclose(read("m.csv", samples="s.csv", values="linear").X, np.log2(X + offset))


def test_counts_per_million_in_blocks_pass_over_gaps_and_name_an_empty_sample(monkeypatch):
    monkeypatch.setattr(transforms, "_BLOCK_CELLS", 1200)
    X, sheet = expression(7, 600)
    X = read_counts(X)
    X.loc["S3", "g5"] = np.nan
    X.join(sheet).to_csv("m.csv")
    np.testing.assert_allclose(read("m.csv").X, np.log2(X.div(X.sum(axis=1), axis=0) * 1e6 + 1))
    X.loc["S5"] = 0
    X.join(sheet).to_csv("m.csv")
    assert "sample 'S5' has no counts" in refusal("m.csv")


@pytest.mark.parametrize(
    ("stored", "values", "message"),
    [
        ({"scale": "log"}, "linear", "was trained on small values"),
        ({"scale": "linear"}, "log", "was trained on a linear scale"),
        ({"name": "log2", "scale": "linear"}, "counts", "was trained on a linear scale"),
        ({"name": "log_cpm", "scale": "counts", "n_features": 22}, "counts", "whole count matrix"),
    ],
)
def test_a_narrow_cohort_that_does_not_fit_the_model_is_refused(stored, values, message):
    (2 ** expression(9, 20)[0]).round().to_csv("new.csv")
    with pytest.raises(InputError, match=message):
        read_new_cohort("new.csv", transform=stored, features=["g1"], values=values)
