"""Reading the values of a table's features: numbers, or the levels of a category."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from fslib._base.arrays import Floats
from fslib._base.errors import InputError, unknown_name
from fslib._base.notes import Notes, some
from fslib.data.assembling.matrix import Matrix
from fslib.data.assembling.scales import is_one_assay
from fslib.data.numbers import missing_words
from fslib.data.spec import Reading
from fslib.data.spellings import are_one_word, by_letters
from fslib.data.table import as_text, matches

_FAULTS_SHOWN = 5


@dataclass
class Features:
    X: Floats  # samples x features; nominal features hold level codes
    names: list[str]
    levels: dict[int, list[str]]  # of each nominal column
    table: dict[str, list[str]] = field(default_factory=dict)  # all that is said of them, by column
    shown: str | None = None  # the column of `table` that has symbols or descriptions

    @property
    def numeric(self) -> list[int]:
        return [j for j in range(len(self.names)) if j not in self.levels]

    @property
    def numeric_names(self) -> list[str]:
        return [self.names[j] for j in self.numeric] if self.levels else self.names

    @contextmanager
    def numbers(self) -> Iterator[Floats]:
        """The numeric features' values, to change in place."""
        yield (values := self.X[:, self.numeric] if self.levels else self.X)
        if self.levels:
            self.X[:, self.numeric] = values

    def take(self, kept: list[int]) -> Features:
        levels = {new: self.levels[old] for new, old in enumerate(kept) if old in self.levels}
        table = {name: [cells[j] for j in kept] for name, cells in self.table.items()}
        return Features(self.X[:, kept], [self.names[j] for j in kept], levels, table, self.shown)

    def frame(self, index: pd.Index) -> pd.DataFrame:
        X = pd.DataFrame(self.X, index=index, columns=self.names, copy=False)
        if not self.levels:
            return X
        coded = {
            self.names[j]: pd.Categorical.from_codes(np.nan_to_num(self.X[:, j], nan=-1).astype(int), levels)
            for j, levels in self.levels.items()
        }
        return pd.concat([X.drop(columns=list(coded)), pd.DataFrame(coded, index=index)], axis=1)[self.names]


def read_features(matrix: Matrix, options: Reading, notes: Notes, guess: bool) -> tuple[Features, list[int]]:
    """The features, and the variables that turn out to be fields. With `guess`, words may be a nominal feature."""
    if not matrix.names:
        raise InputError(f"{matrix.source}: no features are left. Check `drop`, and the `separator`.")
    X, words = matrix.numbers(options)
    _report_infinite(matrix, X, notes)
    declared = _declared_nominal(matrix, options, notes)
    worded = {j for j in words if j not in declared and np.isnan(X[:, j]).all()}
    _report_words(matrix, [(i, j) for j in words.keys() - declared - worded for i in words[j]], notes)

    # Beside an assay, words describe the samples. So do remarks, which few samples have.
    assay = bool(worded) and is_one_assay(matrix.without(worded).names)
    fields = sorted(j for j in worded if assay or not guess or len(words[j]) < len(X) / 2)
    if len(fields) == len(matrix.names):
        raise InputError(f"{matrix.source}: holds words only. List the features under `nominal`.")
    if fields and guess:
        notes.warning(
            f"{matrix.source}: words are left out of the features: {some(matrix.names[j] for j in fields)}. "
            "List any that are features under `nominal`, and the others under `drop`."
        )
    if guessed := sorted(worded.difference(fields)):
        notes.warning(
            f"{matrix.source}: words are taken as nominal features: {some(matrix.names[j] for j in guessed)}. "
            "List each under `nominal` or `drop`."
        )
    levels, missing = {}, missing_words(options)
    for j in sorted(declared.union(guessed)):
        if j in words:
            cells = ["" if cell in missing else cell for cell in matrix.cells(j)]
        else:
            cells = [as_text(value) for value in X[:, j].tolist()]
        levels[j], X[:, j] = _encode(cells, f"{matrix.source}, feature {matrix.names[j]!r}", notes)
        if j in worded and not _are_categories(levels[j], len(cells)):
            notes.error(
                f"{matrix.place(words[j][0], j)}: {cells[words[j][0]][:80]!r} is not a number, and the rest do "
                "not look like categories. Fix it, or list the feature under `drop`, `id` or `nominal`."
            )
    features = Features(X, matrix.names, levels, matrix.descriptions())
    return features.take(sorted(set(range(X.shape[1])).difference(fields))) if fields else features, fields


def _declared_nominal(matrix: Matrix, options: Reading, notes: Notes) -> set[int]:
    if options.nominal == "all":
        return set(range(len(matrix.names)))
    if options.nominal is None:
        typed = () if matrix.in_columns else matrix.table.nominal
        return {j for j, name in enumerate(matrix.names) if name in typed}
    declared = set()
    for name in options.nominal:
        if not (found := matches(name, matrix.names)) and not matches(name, matrix.table.names):
            notes.error(f"{matrix.source}: `nominal`: {unknown_name('feature', name, matrix.names[:200])}")
        declared.update(found)
    return declared


def _encode(cells: list[str], place: str, notes: Notes) -> tuple[list[str], list[float]]:
    counts = Counter(filter(None, cells))
    usual = {cell: cell for cell in counts}
    for spellings in by_letters(counts):
        if len(spellings) > 1 and are_one_word(spellings):
            usual |= dict.fromkeys(spellings, spellings[0])
            notes.info(f"{place}: merged {some(spellings)} into the level {spellings[0]!r}.")
    levels = sorted(set(usual.values()), key=lambda level: (level.casefold(), level))
    positions = {level: float(code) for code, level in enumerate(levels)}
    codes = {cell: positions[level] for cell, level in usual.items()}
    return levels, [codes.get(cell, np.nan) for cell in cells]


def _are_categories(levels: list[str], n_samples: int) -> bool:
    """Not free text, and not measurements with a unit or with the other decimal mark."""
    measured = all(re.fullmatch(r"\W?\d+([.,]\d+\s*\S*|\s*%)", level) for level in levels)
    return len(levels) <= max(n_samples / 2, 3) and not measured


def _report_words(matrix: Matrix, faults: list[tuple[int, int]], notes: Notes) -> None:
    for sample, variable in sorted(faults)[:_FAULTS_SHOWN]:
        word = matrix.cells(variable)[sample]
        fix = (
            "give the `decimal` mark"
            if re.fullmatch(r"[-+\d.,]*\d", word)
            else "list the word under `missing` (with `non_detects` if it means not detected)"
        )
        notes.error(
            f"{matrix.place(sample, variable)}: {word[:80]!r} is not a number. Fix the cell, {fix}, or list the "
            "feature under `drop` or `nominal`."
        )
    if len(faults) > _FAULTS_SHOWN:
        notes.error(f"{matrix.source}: {len(faults) - _FAULTS_SHOWN:,} more cells are not numbers.")


def _report_infinite(matrix: Matrix, X: Floats, notes: Notes) -> None:
    if np.isinf([np.fmin.reduce(X, axis=None), np.fmax.reduce(X, axis=None)]).any():
        infinite = np.isinf(X)
        sample, variable = map(int, np.unravel_index(infinite.argmax(), X.shape))
        notes.error(
            f"{matrix.place(sample, variable)}: an infinite value ({infinite.sum():,} in all), as the log of 0 "
            f"gives. Give the values before the log, or list {matrix.cells(variable)[sample]!r} under `missing`."
        )
        X[infinite] = np.nan
