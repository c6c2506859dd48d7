"""Which features the methods choose, and how far they agree. `chosen` has a row per selected feature."""

from itertools import combinations_with_replacement

import numpy as np
import pandas as pd

from fslib.report.words import feature_name


def selection_frequency(chosen: pd.DataFrame, methods: list[str], top: int) -> pd.DataFrame:
    """Features by methods: the share of training parts that pick each of the `top` most chosen features."""
    picked = chosen[chosen["feature"] != ""]
    counts = picked.groupby(["feature", "method"]).size().unstack(fill_value=0)
    shares = (counts / chosen.groupby("method")["repeat"].nunique()).reindex(columns=methods).fillna(0)
    leading = shares.loc[shares.sum(axis=1).nlargest(top).index]
    annotation = picked.drop_duplicates("feature").set_index("feature")["annotation"]
    return leading.rename(index=lambda feature: feature_name(feature, annotation[feature]))


def method_agreement(chosen: pd.DataFrame, methods: list[str]) -> pd.DataFrame:
    """The mean Jaccard index of two methods' selections on the same training part."""
    sets = {key: set(features) - {""} for key, features in chosen.groupby(["method", "repeat"])["feature"]}
    repeats = chosen["repeat"].unique()
    agreement = np.empty((len(methods), len(methods)))
    for row, column in combinations_with_replacement(range(len(methods)), 2):
        pairs = [(sets[methods[row], repeat], sets[methods[column], repeat]) for repeat in repeats]
        shares = [len(one & other) / len(one | other) if one or other else np.nan for one, other in pairs]
        agreement[row, column] = agreement[column, row] = np.mean(shares)
    return pd.DataFrame(agreement, index=methods, columns=methods)
