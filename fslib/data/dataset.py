"""A data set as users hold it."""

from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from fslib._base.notes import Note


@dataclass(frozen=True)
class Dataset:
    """Features and outcomes, with what else is known of the samples.

    Attributes
    ----------
    X : DataFrame
        Samples by features, after any per-sample transform. Nominal features are categorical columns.
    y : Series or DataFrame
        Each sample's class, as text; a quantity, as floats named `response`; or a table of `time` and `event`.
        None only for a new cohort without outcomes.
    positive : str or None
        With two classes, the one that precision, F1 and the areas describe.
    groups, batch : Series or None
        Each sample's group (such as its patient) and batch.
    annotation : Series or None
        A symbol or description for each feature.
    transform : dict
        The per-sample transform that was applied, as plain data.
    scale : str
        The scale of the values before it, in words.
    citation : str or None
        Who produced the data.
    notes : tuple of (level, text)
        What reading found and fixed.
    samples, features : DataFrame
        All that the files say about each sample and each feature, as text.
    totals : Series or None
        Each sample's sum before the transform, for counts and intensities.
    batch_fields, covariates : tuple of str
        The columns of `samples` that a signature must hold beyond.
    independent, depth : bool
        Whether the samples are stated to be independent, and whether their overall level may be an artefact.
    outcome_fields : tuple of str
        The columns of `samples` that the outcome was read from.
    cohort : Series or None
        With several training cohorts, each sample's.
    validation : dict of Dataset
        The validation cohorts, by name.
    """

    X: pd.DataFrame
    y: pd.Series | pd.DataFrame
    positive: str | None = None
    groups: pd.Series | None = None
    batch: pd.Series | None = None
    annotation: pd.Series | None = None
    transform: dict[str, Any] = field(default_factory=dict)
    scale: str = ""
    citation: str | None = None
    notes: tuple[Note, ...] = ()
    samples: pd.DataFrame = field(default_factory=pd.DataFrame)
    features: pd.DataFrame = field(default_factory=pd.DataFrame)
    totals: pd.Series | None = None
    batch_fields: tuple[str, ...] = ()
    covariates: tuple[str, ...] = ()
    independent: bool = False
    depth: bool = True
    outcome_fields: tuple[str, ...] = ()
    cohort: pd.Series | None = None
    validation: dict[str, Dataset] = field(default_factory=dict)
