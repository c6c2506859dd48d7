"""A data set as users hold it."""

from dataclasses import dataclass

import pandas as pd


@dataclass(frozen=True)
class Dataset:
    """Features and classes, with what else is known of the samples.

    Attributes
    ----------
    X : DataFrame
        Samples by features, after any per-sample transform. Nominal features are categorical columns.
    y : Series
        Each sample's class, as text.
    positive : str or None
        With two classes, the one that precision, F1 and the areas describe.
    groups, batch : Series or None
        Each sample's group (such as its patient) and batch.
    annotation : Series or None
        A symbol or description for each feature.
    """

    X: pd.DataFrame
    y: pd.Series
    positive: str | None = None
    groups: pd.Series | None = None
    batch: pd.Series | None = None
    annotation: pd.Series | None = None
