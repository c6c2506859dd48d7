"""A table of new samples as the numbers that a model takes."""

from collections import Counter
from typing import TYPE_CHECKING

import numpy as np

from fslib._base.arrays import Floats
from fslib._base.errors import InputError
from fslib._base.notes import some
from fslib.data.spellings import are_one_word, tidy

if TYPE_CHECKING:
    import pandas as pd


def read_inputs(X: pd.DataFrame, wanted: list[str], levels: dict[str, list[str]]) -> Floats:
    """The `wanted` columns, by name. An absent one is all NaN, as is a level that training never saw."""
    names = [str(name) for name in X.columns]
    counts = Counter(names)
    if repeated := [name for name in wanted if counts[name] > 1]:
        raise InputError(f"These features occur more than once: {some(repeated)}. Keep one of each.")
    present = np.array([bool(counts[name]) for name in wanted], bool)
    X = X.set_axis(names, axis="columns")[[name for name in wanted if counts[name]]]
    for name in levels.keys() & set(X.columns):
        text = X[name].astype("str")
        X[name] = text.map({cell: _level_code(cell, levels[name]) for cell in text.dropna().unique()})
    values = np.full((len(X), len(wanted)), np.nan)
    try:
        values[:, present] = X.to_numpy(dtype=float, na_value=np.nan)
    except (ValueError, TypeError) as error:
        raise InputError(f"A feature that was numeric in training is not numeric here: {error}.") from None
    for row, column in np.argwhere(np.isinf(values)):
        raise InputError(f"{wanted[column]!r} is infinite in sample {X.index[row]}. Was the log of 0 taken?")
    return values


def _level_code(cell: str, levels: list[str]) -> float:
    """The place of a level, however it is spelt; NaN if it is new."""
    # One gap is enough for pandas to hold the level 1 as 1.0.
    for spelling in (cell, cell.removesuffix(".0")):
        if spelling in levels:
            return levels.index(spelling)
    for code, level in enumerate(levels):
        if tidy(level).casefold() == tidy(cell).casefold() and are_one_word([level, cell]):
            return code
    return np.nan
