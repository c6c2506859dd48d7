import numpy as np
import pytest

from fslib.kernels.counting import _log


def test_the_kernels_logarithm_has_the_digits_of_numpys():
    rng = np.random.default_rng(0)
    values = np.r_[
        np.exp(rng.uniform(-700, 700, 500)), rng.uniform(0.5, 2, 500), 0.5**0.5, 2**0.5, 1, 1 + 1e-12
    ]
    assert list(map(_log, values)) == pytest.approx(np.log(values), rel=1e-15, abs=0)
