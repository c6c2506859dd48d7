"""The scale of a matrix, and the transforms that need one sample at a time."""

from typing import Any, Literal, NamedTuple, Self

import numpy as np

from fslib.arrays import Floats
from fslib.data.notes import Notes
from fslib.data.spec import Reading
from fslib.errors import InputError

WIDE = 500  # from this many numeric features, a table is taken for an expression matrix
_LARGEST_LOG = 30
_SCALES = {
    "log": "small values, as on a log scale",
    "linear": "a linear scale",
    "counts": "counts",
}


class Scale(NamedTuple):
    kind: str  # a key of _SCALES
    low: float
    high: float
    usual_low: float = 0.0  # the median sample's lowest value

    @classmethod
    def of(cls, X: Floats, stated: str | None = None) -> Self:
        """Judged by the median sample, so that one odd sample changes nothing."""
        sampled = (X[row] for row in np.linspace(0, len(X) - 1, min(len(X), 21)).astype(int))
        if not (rows := [known for row in sampled if len(known := row[~np.isnan(row)])]):
            return cls(stated or "log", 0.0, 0.0)
        top = np.median([np.quantile(np.abs(row), 0.99, method="higher") for row in rows])
        counted = np.median([(row == np.round(row)).all() and 0 <= row.min() <= 1 for row in rows]) >= 0.5
        if counted and np.median([row.max() for row in rows]) > _LARGEST_LOG:
            kind = "counts"
        else:
            kind = "linear" if top > _LARGEST_LOG else "log"
        return cls(
            stated or kind,
            float(np.nanmin(X)),
            float(np.nanmax(X)),
            float(np.median([row.min() for row in rows])),
        )

    def describe(self) -> str:
        return f"{_SCALES[self.kind]}, from {self.low:,.6g} to {self.high:,.6g}"


class Transform(NamedTuple):
    """What was done to each sample. `_asdict()` gives the form that data sets and models store."""

    name: Literal["none", "log2", "log_cpm"] = "none"
    floor: float | None = None
    ceiling: float | None = None
    offset: float = 0.0
    scale: str = "log"  # of the values before the transform
    n_features: int = 0

    def describe(self) -> str:
        if self.name != "log2":
            return "log2(counts per million + 1)" if self.name == "log_cpm" else "none"
        limits = [f"a {name} of {value:g}" for name in ("floor", "ceiling") if (value := getattr(self, name))]
        return ("log2(value + 1)" if self.offset else "log2") + (
            f" with {' and '.join(limits)}" if limits else ""
        )

    def apply(self, X: Floats, samples: list[str], features: list[str], source: str) -> None:
        """Transform `X`, samples by features, in place."""
        if self.name == "none":
            return
        if self.floor or self.ceiling:
            np.clip(X, self.floor, self.ceiling, out=X)
        if (bad := X < 0 if self.offset else X <= 0).any():
            row, column = np.unravel_index(bad.argmax(), bad.shape)
            fix = "State a `floor`, such as 20 for intensities" if self.name == "log2" else "Give raw counts"
            raise InputError(
                f"{source}, sample {samples[row]!r}, feature {features[column]!r}: {X[row, column]:g} has no log "
                f"({bad.sum():,} such values). {fix}, or set `transform: none`."
            )
        if self.name == "log_cpm":
            totals = np.array([[np.nansum(sample)] for sample in X])
            if not totals.all():
                raise InputError(
                    f"{source}: sample {samples[totals.argmin()]!r} has no counts. List it under `drop`."
                )
            X *= 1e6 / totals
        if self.offset:
            X += self.offset
        np.log2(X, out=X)


def choose_transform(scale: Scale, n_features: int, keys: Reading, source: str, notes: Notes) -> Transform:
    name: Any = keys.transform
    if name == "auto":
        if keys.floor or keys.ceiling:
            name = "log2"
        elif scale.kind == "log" or scale.usual_low < 0 or (n_features < WIDE and not keys.values):
            name = "none"
        else:
            name = "log_cpm" if scale.kind == "counts" else "log2"
        if name == "none" and scale.kind != "log":
            fix = (
                "a `floor`"
                if scale.usual_low < 0
                else f"`transform: {'log_cpm' if scale.kind == 'counts' else 'log2'}`"
            )
            why = "some are negative" if scale.usual_low < 0 else f"there are fewer than {WIDE} features"
            (notes.warning if n_features >= WIDE else notes.info)(
                f"{source}: the values are not logged, and stay so because {why}. For expression data, state {fix}."
            )
    if name == "none":
        return Transform(scale=scale.kind, n_features=n_features)
    _refuse_double_log(scale, source, "Set `transform: none`.")
    if name == "log_cpm":
        return Transform(name, offset=1.0, scale=scale.kind, n_features=n_features)
    offset = float(scale.usual_low <= 0 and not keys.floor)
    return Transform(name, keys.floor, keys.ceiling, offset, scale.kind, n_features)


def fit_to_model(stored: Transform, scale: Scale, n_features: int, keys: Reading, source: str) -> Transform:
    """The transform that puts a new cohort on the scale that a model was trained on."""
    if stored.name == "none":
        if (stored.scale == "log") != (scale.kind == "log") and min(n_features, stored.n_features) >= WIDE:
            raise InputError(
                f"{source}: holds {scale.describe()}, but the model was trained on {_SCALES[stored.scale]}. Put the "
                f"cohort on that scale, or state `values: {stored.scale}` if it is."
            )
        return stored
    if keys.values == "log":
        return Transform(n_features=n_features)
    _refuse_double_log(scale, source, f"If they are {stored.describe()} already, state `values: log`.")
    if stored.name == "log_cpm" and n_features < stored.n_features / 2:
        raise InputError(
            f"{source}: has {n_features:,} features, but the model's counts per million were taken over "
            f"{stored.n_features:,}. Give the whole count matrix."
        )
    return stored


def _refuse_double_log(scale: Scale, source: str, fix: str) -> None:
    if scale.kind == "log":
        raise InputError(
            f"{source}: holds {scale.describe()}, so a log would be the second. {fix} If they are not logged, "
            "state `values: linear`."
        )
