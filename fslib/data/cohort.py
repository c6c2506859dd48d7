"""A data set as plain arrays: the form that jobs store and load without pandas."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from fslib.arrays import Floats, Ints, Mask, Texts
from fslib.atomic import atomic_path

if TYPE_CHECKING:
    from fslib.data.dataset import Dataset


@dataclass(frozen=True)
class Cohort:
    X: Floats  # samples x features; NaN where missing; nominal features hold level codes
    y: Ints  # positions in `classes`
    classes: Texts
    samples: Texts
    features: Texts
    nominal: Mask
    levels: Texts  # one row per nominal feature: its levels by code, padded with ""
    positive: int | None = None
    groups: Texts | None = None
    batch: Texts | None = None
    annotation: Texts | None = None
    transform: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def from_dataset(cls, data: "Dataset") -> Self:
        nominal = np.array([dtype.kind == "O" for dtype in data.X.dtypes.to_numpy()], dtype=bool)
        X = np.empty(data.X.shape)
        X[:, ~nominal] = (data.X.loc[:, ~nominal] if nominal.any() else data.X).to_numpy(dtype=float)
        levels = []
        for column in np.flatnonzero(nominal):
            coded = data.X.iloc[:, column].cat
            X[:, column] = coded.codes.where(coded.codes >= 0)
            levels.append([str(level) for level in coded.categories])
        widest = max(map(len, levels), default=0)
        # Codes decide the splits, so letter case must not decide the codes.
        classes = sorted(data.y.unique(), key=lambda name: (name.casefold(), name))
        groups, batch, annotation = (
            None if series is None else series.to_numpy(dtype=str, na_value="")
            for series in (data.groups, data.batch, data.annotation)
        )
        return cls(
            X=X,
            y=data.y.map({name: code for code, name in enumerate(classes)}).to_numpy(dtype=np.intp),
            classes=np.array(classes, dtype=str),
            samples=data.X.index.to_numpy(dtype=str),
            features=data.X.columns.to_numpy(dtype=str),
            nominal=nominal,
            levels=np.array([row + [""] * (widest - len(row)) for row in levels], dtype=str),
            positive=None if data.positive is None else classes.index(data.positive),
            groups=groups,
            batch=batch,
            annotation=annotation,
            transform=data.transform,
        )

    def save(self, path: str | Path) -> None:
        arrays: dict[str, Any] = vars(self) | {"transform": json.dumps(self.transform)}
        with atomic_path(path) as scratch:
            np.savez(scratch, **{name: value for name, value in arrays.items() if value is not None})

    @classmethod
    def load(cls, path: str | Path) -> Self:
        with np.load(path) as stored:
            arrays = {name: value if value.ndim else value.item() for name, value in stored.items()}
        return cls(**arrays | {"transform": json.loads(arrays["transform"])})
