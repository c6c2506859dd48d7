"""Turning the arguments of `fit` into checked arrays."""

from typing import Any

import numpy as np
from sklearn.utils.validation import check_array, column_or_1d, validate_data

from fslib._base.arrays import Floats, Ints, Mask
from fslib._base.encoding import fill_gaps, fill_values
from fslib._base.errors import InputError, unknown_name
from fslib.outcomes.base import OUTCOMES, Outcome
from fslib.outcomes.classes import Classes
from fslib.outcomes.continuous import Continuous
from fslib.outcomes.given import stated_outcome
from fslib.outcomes.survival import Survival
from fslib.selectors.registry import methods_for

_BLOCK = 1 << 18  # values that fit the cache


def read_outcome(selector: Any, X: Any, y: Any) -> Outcome:
    """What `y` stands for, if the selector takes it. Classes are coded from 0 in the sorted order of the labels."""
    name = type(selector).__name__
    if y is None:
        raise InputError(f"{name} requires y to be passed, but the target y is None.")
    _refuse_another_order(X, y)
    outcome = stated_outcome(y) or _plain_outcome(y)
    if not selector.takes(outcome.kind):
        raise InputError(
            f"y holds {OUTCOMES[outcome.kind].title}, which this method does not take. "
            f"These methods do: {', '.join(methods_for(outcome.kind))}."
        )
    if isinstance(outcome, Classes) and not outcome.counts.all():
        outcome = _plain_outcome(outcome.y)
    if not len(outcome) or (outcome.y == outcome.y[0]).all():
        raise InputError(f"y has {min(len(outcome), 1)} class or value, but selection needs at least two.")
    if isinstance(outcome, Survival) and not outcome.event.any():
        raise InputError("y has no event, so it says nothing of risk.")
    return outcome


def _plain_outcome(y: Any) -> Outcome:
    has_gaps = hasattr(y, "isna") and np.any(y.isna())
    labels = y if type(y) is np.ndarray and y.ndim == 1 else column_or_1d(y, warn=True)
    if has_gaps or (labels.dtype.kind in "fO" and any(label is None or label != label for label in labels)):
        raise InputError("y has missing labels (NaN). Leave those samples out.")
    if labels.dtype.kind == "f" and not (np.isfinite(labels).all() and (labels == labels.round()).all()):
        return Continuous.of(labels)
    classes, codes = np.unique(
        labels.astype(str) if labels.dtype.kind == "O" else labels, return_inverse=True
    )
    if len(classes) > max(len(codes) / 2, 10):
        raise InputError(
            f"y has {len(classes)} different values in {len(codes)} samples, too many for classes. For a quantity, "
            "give fslib.Continuous.of(y); for survival, fslib.Survival.of(time, event)."
        )
    return Classes(codes, list(map(str, classes)))


def _refuse_another_order(X: Any, y: Any) -> None:
    if (
        hasattr(X, "iloc")
        and hasattr(y, "iloc")
        and not X.index.equals(y.index)
        and set(X.index) == set(y.index)
        and len(X) == len(y)
    ):
        raise InputError("X and y name the same samples in different orders. Give y.loc[X.index].")


def read_groups(groups: Any, n_labels: int) -> Ints | None:
    if groups is None:
        return None
    if np.shape(groups) != (n_labels,):
        raise InputError(f"groups must name one group for each of the {n_labels} samples.")
    if any(group is None or str(group) in ("nan", "<NA>") for group in groups):
        raise InputError("groups has missing values. Give each such sample a group of its own.")
    return np.unique(np.asarray(groups).astype(str), return_inverse=True)[1]


def read_features(selector: Any, X: Any, n_labels: int, nominal: Any) -> tuple[Floats, Mask, Floats, Floats]:
    """The imputed values, which columns are nominal, and each column's minimum and maximum."""
    values, categorical = X, list[int]()
    if hasattr(X, "select_dtypes"):
        values, categorical = _frame_values(X)
        X = X.set_axis(X.columns.astype(object), axis="columns")  # names held by Arrow are slow to walk
    if not (type(values) is np.ndarray and values.dtype == np.float64 and values.ndim == 2 and values.size):
        values = check_array(
            values, dtype=np.float64, ensure_all_finite=False, estimator=selector, input_name="X"
        )
    if values is X:  # a plain array, in which scikit-learn's search for names takes a tenth of a small fit
        selector.n_features_in_ = values.shape[1]
        vars(selector).pop("feature_names_in_", None)
    else:
        validate_data(selector, X, skip_check_array=True)
    if len(values) != n_labels:
        raise InputError(
            f"X has {len(values)} rows but y has {n_labels} labels. Samples must be the rows of X."
        )
    is_nominal = _nominal_mask(selector, nominal)
    is_nominal[categorical] = True

    low, high = _extremes(values)
    if not (np.isfinite(low).all() and np.isfinite(high).all()):
        for row, column in np.argwhere(np.isinf(values)):
            raise InputError(f"X is infinite at row {row}, column {column}. Was the log of 0 taken?")
        values = fill_gaps(values, fill_values(values, is_nominal))
        low, high = _extremes(values)
    return values, is_nominal, low, high


def _frame_values(frame: Any) -> tuple[Any, list[int]]:
    """A DataFrame with codes for its categories, and their columns.

    Plain numbers come back as an array: scikit-learn's look at each column takes longer than most selections.
    """
    dtypes = frame.dtypes.to_numpy()
    if all(isinstance(dtype, np.dtype) and dtype.kind in "fiub" for dtype in set(dtypes)):
        return frame.to_numpy(dtype=np.float64), []
    categorical = [
        column for column, dtype in enumerate(dtypes) if dtype.kind == "O" and dtype.name == "category"
    ]
    frame = frame.copy(deep=False)
    for column in categorical:
        codes = frame.iloc[:, column].cat.codes
        frame.isetitem(column, codes.where(codes >= 0))
    return frame, categorical


def _extremes(values: Floats) -> tuple[Floats, Floats]:
    """Each column's minimum and maximum. Taking rows in blocks reads a large matrix from memory only once."""
    height = max(16, _BLOCK // values.shape[1]) if values.flags.c_contiguous else len(values)
    low, high = values[:height].min(axis=0), values[:height].max(axis=0)
    for start in range(height, len(values), height):
        np.minimum(low, values[start : start + height].min(axis=0), out=low)
        np.maximum(high, values[start : start + height].max(axis=0), out=high)
    return low, high


def _nominal_mask(selector: Any, nominal: Any) -> Mask:
    mask = np.zeros(selector.n_features_in_, dtype=bool)
    listed = np.atleast_1d([] if nominal is None else nominal)
    if listed.dtype.kind in "UO":
        names = list(getattr(selector, "feature_names_in_", []))
        for name in sorted(set(listed.tolist()) - set(names)):
            raise InputError(f"nominal: {unknown_name('feature', name, names)}")
        listed = np.isin(names, listed)
    try:
        mask[listed if listed.size else []] = True
    except IndexError as error:
        raise InputError(f"nominal does not fit the {len(mask)} columns of X: {error}") from None
    return mask
