"""What bagging does to a list of 20 genes, inside a cohort and between cohorts. It reads FSLIB_COHORTS."""

import os
from argparse import ArgumentParser
from collections.abc import Iterator
from itertools import permutations
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import balanced_accuracy_score
from sklearn.model_selection import RepeatedStratifiedKFold
from sklearn.preprocessing import scale

import fslib
from benchmarks.table import markdown_header, markdown_row
from fslib._base.arrays import Floats

K, N_GENES = 20, 2000
FAMILIES = ("aml_subtype", "breast_er", "crc_msi")

Part = tuple[Floats, np.ndarray]


def read_family(folder: Path) -> list[Part]:
    """Each cohort, on a log scale, and on the shared genes that vary most."""
    cohorts = []
    for sheet in sorted(folder.glob("*_samples.tsv")):
        y = pd.read_csv(sheet, sep="\t", index_col=0, dtype=str).label
        X = (
            pd.read_csv(str(sheet).replace("_samples.tsv", ".tsv.gz"), sep="\t", index_col=0)
            .dropna()[y.index]
            .T
        )
        cohorts.append((np.log2(1 + X.clip(0)) if X.max(axis=None) > 100 else X, y))
    ranks = pd.concat([X.var().rank(pct=True) for X, _ in cohorts], axis=1, join="inner")
    genes = ranks.mean(axis=1).nlargest(N_GENES).index
    return [(X[genes].to_numpy(), np.asarray(y)) for X, y in cohorts]


def halves(cohorts: list[Part]) -> Iterator[list[Part]]:
    for X, y in cohorts:
        for rows in list(RepeatedStratifiedKFold(n_splits=2, n_repeats=2, random_state=0).split(X, y))[::2]:
            yield [(X[half], y[half]) for half in rows]


def agreement(selector: Any, parts: list[Part]) -> Floats:
    """Over all pairs of parts: the genes that their lists share, and one's balanced accuracy on the other."""
    lists = [selector.fit(X, y).selected_ for X, y in parts]
    found = []
    for (genes, (X, y)), (others, (new_X, new_y)) in permutations(zip(lists, parts, strict=True), 2):
        model = LogisticRegression(alpha=10, class_weight="balanced").fit(scale(X[:, genes]), y)
        score = balanced_accuracy_score(new_y, model.predict(scale(new_X[:, genes])))
        found.append((len(np.intersect1d(genes, others)), score))
    return np.mean(found, axis=0)


def main() -> None:
    parser = ArgumentParser(prog="python -m benchmarks.bagging", description=__doc__)
    parser.add_argument("--methods", nargs="+", default=["svm_rfe", "fjmim", "rbf_rce"], metavar="NAME")
    parser.add_argument("--families", nargs="+", default=FAMILIES, metavar="NAME")
    parser.add_argument("--bagging", type=int, default=20)
    arguments = parser.parse_args()
    families = [read_family(Path(os.environ["FSLIB_COHORTS"]) / name) for name in arguments.families]
    titles = [
        "Shared by halves",
        "Accuracy on the other half",
        "Shared by cohorts",
        "Accuracy on another cohort",
    ]
    print(markdown_header(["Method", "Bagging", *titles]))
    for method in arguments.methods:
        for bagging in (None, arguments.bagging):
            selector = fslib.make_selector(
                method, k=K, bagging=bagging, random_state=np.random.default_rng(0)
            )
            inside = np.mean([agreement(selector, pair) for family in families for pair in halves(family)], 0)
            between = np.mean([agreement(selector, family) for family in families], axis=0)
            cells = [
                cell for shared, score in (inside, between) for cell in (f"{shared:.1f}", f"{score:.3f}")
            ]
            print(markdown_row([f"`{method}`", bagging or "none", *cells]), flush=True)


if __name__ == "__main__":
    main()
