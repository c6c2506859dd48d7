import json

import numpy as np
import pytest
from scipy.stats import binom

from fslib import Boruta
from tests.forests import boruta_expected


def overlap(first, second):
    return 2 * len(set(first) & set(second)) / (len(first) + len(second))


@pytest.mark.parametrize("name", ["planted", "prostate"])
def test_confirms_nearly_what_rs_boruta_does(name, request):
    """As nearly as two seeds of R's agree with each other, less a tenth."""
    if name == "prostate":
        request.getfixturevalue("real_data")
    first, second = json.loads(boruta_expected.EXPECTED.read_text())[name]
    ours = Boruta(random_state=0).fit(*getattr(boruta_expected, name)()).selected_
    assert (overlap(ours, first) + overlap(ours, second)) / 2 >= overlap(first, second) - 0.1


def test_the_guard_confirms_mostly_nothing_on_noise_and_changes_nothing_else():
    noise, y = np.random.default_rng(0).normal(size=(20, 40, 300)), np.arange(40) % 2
    quick = {"n_trees": 200, "max_rounds": 30, "random_state": 0}
    assert sum(len(Boruta(**quick).fit(X, y).selected_) > 0 for X in noise) <= 5  # a tenth are expected
    signal = noise[0] + np.outer(y, 2 * (np.arange(300) < 5))
    guarded, published = (Boruta(**quick, guard=guard).fit(signal, y).selected_ for guard in (True, False))
    assert guarded.tolist() == published.tolist()
    assert set(guarded) >= set(range(5))


def test_replicates_confirm_no_noise_and_hide_no_signal():
    rng, groups = np.random.default_rng(0), np.arange(120) // 4
    y, quick = groups % 2, {"n_trees": 200, "max_rounds": 30, "random_state": 0}
    noise = rng.normal(size=(8, 30, 40))[:, groups] + 0.1 * rng.normal(size=(8, 120, 40))
    assert len(Boruta(**quick).fit(noise[0], y).selected_) > 20
    assert np.mean([len(Boruta(**quick).fit(X, y, groups=groups).selected_) for X in noise]) < 1
    signal = noise[0] + np.outer(y, 3 * (np.arange(40) < 3))
    assert set(Boruta(**quick).fit(signal, y, groups=groups).selected_) >= {0, 1, 2}


def test_a_pair_keeps_its_sample_of_each_class():
    sizes = []

    class Watched(Boruta):
        def _against_shadows(self, values, y, rng):
            sizes.append(np.bincount(y).tolist())
            return np.zeros(len(values)), 1.0

    Watched().fit(np.arange(30)[:, None], np.tile([0, 1, 1], 10), groups=np.arange(30) // 3)
    assert sizes == [[10, 10]] * 2


def test_decisions_follow_the_binomial_tests():
    """Column 1 always hits, column 2 every other time and column 3 never. Column 0 is constant."""
    widths = []

    class Scripted(Boruta):
        def _against_shadows(self, values, y, rng):
            widths.append(len(values))
            return np.array([2.0, 2.0 * (len(widths) % 2), 0.0])[: len(values)], 1.0

    fitted = Scripted(max_rounds=20).fit(np.outer(np.arange(8), np.arange(4)), np.arange(8) % 2)
    assert (fitted.selected_.tolist(), fitted.tentative_.tolist()) == ([1], [2])
    needed = next(rounds for rounds in range(1, 20) if 3 * binom.cdf(0, rounds, 0.5) < 0.01)
    assert widths == [3] * needed + [2] * (20 - needed)
