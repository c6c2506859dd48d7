"""The form that every reader delivers: named columns, not yet understood as numbers or labels."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fslib._base.arrays import Floats
from fslib._base.errors import InputError, unknown_name

Column = Any  # an Arrow array of text without nulls, or a NumPy array of numbers
PADDING = " \t\r\n\0\xa0\u200b\u202f\u3000\ufeff"


class Block:
    """Columns of numbers that lie in one array, so that a large matrix need not be copied out of them."""

    def __init__(self, values: Floats) -> None:
        self.values, self.columns = values, list(values)

    def take(self, columns: list[Column], rows: Sequence[int]) -> Floats | None:
        """A line of values for each of these columns, or None if one is not of this block."""
        own, wanted = (np.fromiter(map(id, arrays), np.intp) for arrays in (self.columns, columns))
        if np.array_equal(own, wanted) and len(rows) == self.values.shape[1]:
            return self.values
        if not np.isin(wanted, own).all():
            return None
        order = own.argsort()
        return self.values[np.ix_(order[own.searchsorted(wanted, sorter=order)], np.asarray(rows))]


@dataclass(frozen=True)
class Table:
    source: str  # the file, as messages name it
    names: list[str]
    columns: list[Column]
    lines: Sequence[int | str]  # where each row is in the file
    unit: str = "line"
    separator: str | None = None
    nominal: frozenset[str] = frozenset()  # columns that the format itself declares nominal
    block: Block | None = None

    def text(self, column: int, most: int | None = None) -> list[str]:
        cells = self.columns[column][:most]
        if is_numeric(cells):
            return [as_text(cell) for cell in cells.tolist()]
        return pc.utf8_trim(cells, PADDING).to_numpy(zero_copy_only=False).tolist()

    def place(self, row: int, column: int) -> str:
        if self.unit == "column":
            return f"{self.source}, row {self.names[column]!r}, column {self.lines[row]}"
        return f"{self.source}, {self.unit} {self.lines[row]}, column {self.names[column]!r}"

    def find(self, name: str) -> int | None:
        """The column of this name, in any letter case if none has it exactly."""
        found = matches(name, self.names)
        if len(found) > 1:
            raise InputError(f"{self.source}: {len(found)} columns are named {name!r}. Rename all but one.")
        return found[0] if found else None

    def require(self, key: str, name: str) -> int:
        if (column := self.find(name)) is None:
            raise InputError(f"{self.source}: `{key}`: {unknown_name('column', name, self.names[:200])}")
        return column

    def keep_columns(self, kept: Iterable[int]) -> Table:
        kept = list(kept)
        return replace(self, names=[self.names[j] for j in kept], columns=[self.columns[j] for j in kept])

    def keep_rows(self, kept: Sequence[int]) -> Table:
        rows = np.array(kept, dtype=np.intp)
        if np.array_equal(rows, np.arange(len(self.lines))):
            return self
        indices = pa.array(rows)
        columns = [cells.take(rows if is_numeric(cells) else indices) for cells in self.columns]
        return replace(self, columns=columns, lines=[self.lines[row] for row in kept])

    def transposed(self) -> Table:
        """The first column becomes the header, and the header the first column."""
        height, width = len(self.lines), len(self.names) - 1
        cells = pa.concat_arrays([texts([]), *(self._as_texts(column) for column in range(1, width + 1))])
        cells = cells.take(np.arange(height * width).reshape(width, height).T.ravel())
        columns = [texts(self.names[1:]), *(cells.slice(row * width, width) for row in range(height))]
        return Table(self.source, ["", *self.text(0)], columns, range(2, width + 2), "column", self.separator)

    def _as_texts(self, column: int) -> Column:
        return texts(self.text(column)) if is_numeric(self.columns[column]) else self.columns[column]


class Contents(NamedTuple):
    """What one file holds."""

    table: Table
    sheet: Table | None = None  # the samples' fields, with their IDs in the first column
    samples_in: Literal["rows", "columns"] | None = None
    label: str | None = None  # the field that the format takes as the class
    names_first: bool = False  # whether the format says that the first column names the features


def is_numeric(column: Column) -> bool:
    return isinstance(column, np.ndarray)


def texts(cells: Iterable[Any]) -> Column:
    return pa.array([as_text(cell) for cell in cells], pa.string())


def as_text(cell: Any) -> str:
    """A cell as a person would type it.

    >>> [as_text(cell) for cell in (2.0, 2.5, float("nan"), None, " a ")]
    ['2', '2.5', '', '', 'a']
    """
    if isinstance(cell, float):
        return "" if cell != cell else str(cell).removesuffix(".0")
    return "" if cell is None else str(cell).strip(PADDING)


def matches(name: str, names: Sequence[str]) -> list[int]:
    """Where `name` stands in `names`: exactly, or else apart from letter case and underscores."""
    if exact := [position for position, other in enumerate(names) if other == name]:
        return exact
    wanted = name.replace("_", " ").casefold()
    return [
        j
        for j, other in enumerate(names)
        if len(other) == len(name) and other.replace("_", " ").casefold() == wanted
    ]


def from_fields(source: str, fields: dict[str, Sequence[Any]]) -> Table:
    columns = [texts(cells) for cells in fields.values()]
    return Table(source, list(fields), columns, range(1, len(columns[0]) + 1), "sample")
