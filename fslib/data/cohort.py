"""A data set as plain arrays: the form that jobs store and load without pandas."""

import json
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from fslib._base.arrays import Floats, Ints, Mask, Texts
from fslib._base.atomic import atomic_path
from fslib.data.depth import DEPTH, DETECTED, depths
from fslib.outcomes.base import Outcome
from fslib.outcomes.given import outcome_of

if TYPE_CHECKING:
    from fslib.data.dataset import Dataset

_BY_SAMPLE, _BY_FEATURE = ("samples", "groups", "batch", "cohort"), ("features", "annotation")


@dataclass(frozen=True)
class Cohort:
    X: Floats  # samples x features; NaN where missing; nominal features hold level codes
    outcome: Any  # an Outcome
    samples: Texts
    features: Texts
    nominal: Mask
    annotation: Texts  # "" where there is none
    levels: dict[str, list[str]] = field(default_factory=dict)  # of each nominal feature, by code
    groups: Texts | None = None
    batch: Texts | None = None
    metadata: dict[str, Texts] = field(default_factory=dict)  # the table of samples; "" where it is empty
    transform: dict[str, Any] = field(default_factory=dict)
    roles: dict[str, str] = field(
        default_factory=dict
    )  # of fields in `metadata`: outcome, batch, covariate or depth
    cohort: Texts | None = None  # if several were pooled

    @classmethod
    def from_dataset(cls, data: Dataset) -> Self:
        nominal = np.array([dtype.kind == "O" for dtype in data.X.dtypes.to_numpy()], dtype=bool)
        X, levels = np.empty(data.X.shape), {}
        X[:, ~nominal] = (data.X.loc[:, ~nominal] if nominal.any() else data.X).to_numpy(dtype=float)
        for column in np.flatnonzero(nominal):
            coded = data.X.iloc[:, column].cat
            X[:, column] = coded.codes.where(coded.codes >= 0)
            levels[str(data.X.columns[column])] = [str(level) for level in coded.categories]
        metadata = {str(name): _texts(cells) for name, cells in data.samples.items()}
        roles = dict.fromkeys(data.outcome_fields, "outcome") | dict.fromkeys(data.covariates, "covariate")
        roles |= dict.fromkeys(data.batch_fields, "batch")
        if data.batch is not None and not data.batch_fields:
            metadata["batch"], roles["batch"] = _texts(data.batch), "batch"
        for name, depth in depths(data, X[:, ~nominal] if nominal.any() else X).items():
            metadata[name] = np.array([f"{value:.10g}" for value in depth], object)
        roles |= {name: "depth" for name in (DEPTH, DETECTED) if name in metadata and name not in roles}
        return cls(
            X=X,
            outcome=None if data.y is None else outcome_of(data.y, data.positive),
            samples=_texts(data.X.index),
            features=_texts(data.X.columns),
            nominal=nominal,
            annotation=np.full(len(nominal), "", object)
            if data.annotation is None
            else _texts(data.annotation),
            levels=levels,
            groups=None if data.groups is None else _texts(data.groups),
            batch=None if data.batch is None else _texts(data.batch),
            metadata=metadata,
            roles=roles,
            cohort=None if data.cohort is None else _texts(data.cohort),
            transform=data.transform,
        )

    def with_samples(self, rows: Any) -> Self:
        metadata = {name: cells[rows] for name, cells in self.metadata.items()}
        taken = self._taken(("X", "outcome", *_BY_SAMPLE), rows)
        return replace(self, metadata=metadata, **taken)

    def with_features(self, columns: Ints) -> Self:
        return replace(
            self, X=self.X.take(columns, axis=1), **self._taken(("nominal", *_BY_FEATURE), columns)
        )

    def save(self, path: str | Path) -> None:
        """The matrix in NumPy's format, followed by the rest as JSON."""
        rest = vars(self) | {"X": None, "outcome": self.outcome.to_json()}
        with atomic_path(path) as scratch, scratch.open("wb") as file:
            np.save(file, self.X)
            file.write(json.dumps(rest, default=np.ndarray.tolist).encode())

    @classmethod
    def load(cls, path: str | Path) -> Self:
        """The matrix is mapped, so a job that needs only names reads none of it."""
        X = np.load(path, mmap_mode="c")
        with Path(path).open("rb") as file:
            file.seek(X.offset + X.nbytes)
            rest = json.load(file)
        rest |= {
            name: np.array(rest[name], object) for name in _BY_SAMPLE + _BY_FEATURE if rest[name] is not None
        }
        rest["metadata"] = {name: np.array(cells, object) for name, cells in rest["metadata"].items()}
        rest |= {"X": np.asarray(X), "outcome": Outcome.from_json(rest["outcome"])}
        return cls(**rest | {"nominal": np.array(rest["nominal"], bool)})

    def _taken(self, names: tuple[str, ...], places: Any) -> dict[str, Any]:
        return {name: value[places] for name in names if (value := getattr(self, name)) is not None}


def _texts(cells: Any) -> Texts:
    return cells.astype("str").to_numpy(dtype=object, na_value="")
