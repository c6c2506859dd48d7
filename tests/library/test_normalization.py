"""Size factors, the filter of rarely detected features, and non-detects."""

from dataclasses import replace

import numpy as np
import pytest

from fslib import InputError, read_dataset
from fslib.data.cohort import Cohort
from fslib.data.transforms import Transform
from fslib.modelling.preprocessing import Preprocess, fit_preprocessing, step_from_json, step_to_json
from fslib.modelling.steps import SizeFactors
from tests.made import cohort_of


def log_cpm(counts):
    return np.log2(counts / np.nansum(counts, axis=1, keepdims=True) * 1e6 + 1)


def fitted(X, transform, **options):
    return fit_preprocessing(replace(cohort_of(X), transform=transform.model_dump()), Preprocess(**options))


def counted(seed, n=12, p=300):
    rng = np.random.default_rng(seed)
    return rng.poisson(rng.lognormal(3, 2, p) * rng.uniform(0.5, 3, (n, 1))).astype(float)


def log_factors(step, X):
    """Read off each sample's highest gene."""
    before, after = X.max(axis=1), step.apply(X).max(axis=1)
    return np.log2((2**before - 1) / (2**after - 1))


COUNTS = Transform(name="log_cpm", offset=1, scale="counts")


@pytest.mark.parametrize("seed", range(5))
def test_size_factors_follow_anders_and_huber(seed):
    counts = counted(seed)
    everywhere = counts[:, (counts > 0).all(axis=0)]
    factors = np.exp(np.median(np.log(everywhere) - np.log(everywhere).mean(axis=0), axis=1))
    per_million = 1e6 / np.exp(np.log(counts.sum(axis=1)).mean())
    expected = np.log2(counts / factors[:, None] * per_million + 1)
    np.testing.assert_allclose(fitted(log_cpm(counts), COUNTS)[1].X, expected, atol=1e-9)


def test_size_factors_agree_with_edger_on_real_counts(real_cohorts):
    """s <- calcNormFactors(counts, method = "RLE") * colSums(counts); (s / exp(mean(log(s))))[1:8]"""
    stem = real_cohorts / "formats/pickrell_counts_ensembl"
    data = read_dataset(f"{stem}.tsv.gz", samples=f"{stem}_samples.tsv", label="label")
    cohort = Cohort.from_dataset(data)
    keep, sizes = fit_preprocessing(cohort, Preprocess())[0].steps[:2]
    logs = log_factors(sizes, keep.apply(cohort.X)) + np.log2(data.totals.to_numpy())
    expected = [0.8561, 1.5150, 1.1071, 0.7399, 1.1110, 0.7472, 0.9969, 1.2867]
    np.testing.assert_allclose(2 ** (logs - logs.mean())[:8], expected, rtol=1e-3)


def test_samples_with_the_same_median_gene_tie_on_it():
    counts = np.random.default_rng(0).poisson(np.linspace(50, 5000, 11), (60, 11))
    logs = np.log(counts) - np.log(counts).mean(axis=0)
    median_gene, normalized = logs.argsort(axis=1)[:, 5], fitted(log_cpm(counts), COUNTS)[1].X
    assert all(np.ptp(normalized[median_gene == gene, gene]) == 0 for gene in set(median_gene))


def test_a_few_genes_that_take_a_class_s_reads_move_no_other():
    counts = counted(0, 40)
    counts[::2, :3] += counts[::2].sum(axis=1, keepdims=True)
    before, after = log_cpm(counts), fitted(log_cpm(counts), COUNTS)[1].X
    shifts = [np.median(X[::2, 3:].mean(axis=0) - X[1::2, 3:].mean(axis=0)) for X in (before, after)]
    assert shifts[0] < -1.5 and abs(shifts[1]) < 0.05


def test_a_stored_chain_treats_a_sample_alike_with_further_or_absent_genes():
    counts = counted(1, 16, 400)
    whole, _ = fitted(log_cpm(counts[:12, :300]), COUNTS.model_copy(update={"depth": 2**16}), scale="zscore")
    wanted = np.array([40, 3, 17])
    narrow, expected = whole.narrowed(wanted), whole.apply(log_cpm(counts[12:, :300]))[:, wanted]

    def stored(X):
        X = X[:, narrow.inputs]
        for step in narrow.steps:
            X = step_from_json(step_to_json(step)).apply(X)
        return X

    np.testing.assert_allclose(stored(log_cpm(counts[12:])), expected, atol=1e-9)
    counts[12:, 200:] = np.nan
    np.testing.assert_allclose(stored(log_cpm(counts[12:])), expected, atol=0.5)
    assert np.isfinite(stored(np.full((1, 300), np.nan))).all()


def test_sparse_counts_get_size_factors_though_no_gene_is_everywhere():
    rng = np.random.default_rng(0)
    counts = rng.poisson(200, (30, 150)) * (rng.random((30, 150)) < 0.6) * 1.0
    step = SizeFactors.fit(replace(cohort_of(log_cpm(counts)), transform=COUNTS.model_dump()), Preprocess())
    assert not (counts > 0).all(axis=0).any()
    assert np.ptp(log_factors(step, log_cpm(counts)) + np.log2(counts.sum(axis=1))) < 0.15


def test_logged_intensities_are_centred_on_request():
    levels = np.random.default_rng(0).normal(20, 2, 50)
    X = levels + np.array([[-1.0], [0], [1]])
    assert fitted(X, Transform())[1].X.tolist() == X.tolist()
    np.testing.assert_allclose(fitted(X, Transform(), size_factors="median_ratio")[1].X, [levels] * 3)


def test_intensities_that_are_called_logs_get_no_size_factors():
    with pytest.raises(InputError, match="log scale"):
        fitted(np.array([[5.0, 2000], [7, 3000]]), Transform(scale="log"), size_factors="median_ratio")


def test_genes_with_few_reads_and_features_with_few_values_are_filtered():
    counts = np.tile([[2.0**20, 9, 0, 0, np.nan]], (40, 1))
    counts[:3, 2], counts[:2, 3], counts[:3, 4] = 11, 500, 500
    transform = COUNTS.model_copy(update={"depth": 2**20})
    assert fitted(log_cpm(counts), transform)[0].kept.tolist() == [0, 2]
    assert fitted(log_cpm(counts), transform, min_count=0, min_measured=0)[0].kept.tolist() == [0, 1, 2, 3, 4]


@pytest.mark.parametrize(("end", "fill"), [("low", [1, 3]), ("high", [7, 9]), (None, [4, 6])])
def test_non_detects_lie_beyond_the_values_that_were_seen(end, fill):
    X = np.array([[2.5, 4.5], [5.5, 7.5], [np.nan, np.nan]])
    for train in (X, X[:2]):
        assert fitted(train, Transform(non_detects=end))[0].apply(X)[2].tolist() == fill
