"""A signature from Python."""

from dataclasses import replace
from typing import Any

import pandas as pd

from fslib._base.errors import InputError
from fslib._base.notes import Notes
from fslib._base.parallel import count_threads
from fslib._base.schema import parse
from fslib.data.assembling.scales import ValueScale
from fslib.data.dataset import Dataset
from fslib.data.design import with_design
from fslib.data.findings import examine_dataset
from fslib.data.spec import Reading
from fslib.modelling.preprocessing import Preprocess
from fslib.signature.discovery import discover
from fslib.signature.procedure import Procedure
from fslib.signature.signature import Signature


def find_signature(
    data: Dataset,
    *,
    validation: Dataset | dict[str, Dataset] | None = None,
    preprocess: dict[str, Any] | None = None,
    seed: int = 0,
    n_jobs: int = 1,
    **procedure: Any,
) -> Signature:
    """The feature list of a data set, with its verdict, its tables and a model for new samples.

    Parameters
    ----------
    data : Dataset
        As `read_dataset` or `load_dataset` gives it, with its batches, covariates and validation cohorts.
    validation : Dataset or dict of Dataset
        Further validation cohorts, by name.
    preprocess : dict
        As a data set's key of that name.
    n_jobs : int
        How many processes share the folds; -1 is one for each core. It changes no result.
    **procedure
        The keys of `signature` in a config, such as `sizes=[10]`.

    Examples
    --------
    >>> import fslib
    >>> fslib.find_signature(fslib.load_dataset("golub")).verdict
    'predictive'
    """
    if not isinstance(data, Dataset) or data.y is None:
        raise InputError(
            "find_signature takes a Dataset with outcomes: see read_dataset, or give fslib.Dataset(X, y)."
        )
    settings = (
        parse(Procedure, procedure, "find_signature"),
        parse(Preprocess, preprocess or {}, "preprocess"),
    )
    further = {"validation": validation} if isinstance(validation, Dataset) else validation or {}
    cohorts, notes = data.validation | further, Notes()
    data, cohorts = _as_read(data, notes), {name: _as_read(own, notes) for name, own in cohorts.items()}
    cohort = examine_dataset(data, Reading(path=["the data set"]), notes).cohort
    notes.stop_on_errors()
    return discover(cohort, *settings, cohorts, seed, count_threads(n_jobs or 1))


def _as_read(data: Dataset, notes: Notes) -> Dataset:
    """A data set that the caller built gets the checks and the design that reading would have given it."""
    if data.scale:
        return data
    X = pd.DataFrame(data.X)
    known = {name: getattr(data, name) for name in ("y", "groups", "batch", "samples", "totals")}
    data = replace(data, X=X, **{name: _by_sample(name, own, X.index) for name, own in known.items()})
    numbers = X.select_dtypes("number")
    if (
        not data.transform
        and numbers.size
        and ValueScale.of(numbers.to_numpy(float), list(map(str, numbers))).kind == "counts"
    ):
        data = replace(data, transform={"scale": "counts"})
    if data.y is None:
        return data
    if data.y.isna().any(axis=None):
        raise InputError("y has missing outcomes. Leave those samples out.")
    stated: dict[str, Any] = {
        "covariates": list(data.covariates),
        "batch": list(data.batch_fields),
        "depth": "auto" if data.depth else "none",
    }
    return with_design(data, Reading(**stated, group="none" if data.independent else None), notes)


def _by_sample(name: str, given: Any, index: pd.Index) -> Any:
    """By its index if that names the same samples, and else by position."""
    if given is None or (isinstance(given, pd.DataFrame) and given.empty):
        return given
    given = given if isinstance(given, pd.Series | pd.DataFrame) else pd.Series(given)
    if index.is_unique and given.index.is_unique and index.isin(given.index).all():
        return given.loc[index]
    if len(given) != len(index):
        raise InputError(f"{name} has {len(given)} rows, but X has {len(index)}.")
    return given.set_axis(index)
