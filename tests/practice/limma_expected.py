"""Inputs for the comparison with limma. `python -m tests.practice.limma_expected` rewrites limma.tsv.

That needs an Rscript with limma on the PATH. The stored values are from limma 3.54.1.
"""

import subprocess
from pathlib import Path

import numpy as np
import pandas as pd

STORED = Path(__file__).with_name("limma.tsv")
PROGRAM = """
table <- read.table(file("stdin"))
fit <- limma::lmFit(t(table[-1]), model.matrix(~ factor(table[[1]])))
cat(sprintf("%.12g", limma::eBayes(fit[, -1])$F))
"""


def inputs():
    rng = np.random.RandomState(0)  # its stream is frozen across NumPy versions
    noise, spread = rng.normal(size=(12, 40)), np.exp(rng.normal(size=40))
    two, four = np.arange(12) % 2, np.array([0, 0, 0, 0, 0, 0, 1, 1, 1, 2, 2, 3])
    flat = noise * spread
    flat[:, 7] = two
    return {
        "two_classes": (noise * spread + np.outer(two, spread > 2), two),
        "four_classes": (noise * spread + 8, four),
        "equal_variances": (noise / noise.std(axis=0), two),
        "a_zero_variance": (flat, two),
    }


def limma(X, y):
    text = pd.DataFrame(X, index=y).to_csv(sep=" ", header=False)
    return subprocess.check_output(["Rscript", "-e", PROGRAM], input=text, text=True).split()


if __name__ == "__main__":
    pd.DataFrame({name: limma(*data) for name, data in inputs().items()}).to_csv(
        STORED, sep="\t", index=False
    )
