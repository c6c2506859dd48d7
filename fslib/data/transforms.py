"""The scale of a matrix, and the transforms that need one sample at a time."""

from typing import Any, Literal, NamedTuple, Self

import numpy as np
import pyarrow as pa

from fslib.arrays import Floats
from fslib.data.notes import Notes
from fslib.data.spec import Reading
from fslib.errors import InputError
from fslib.parallel import thread_map

WIDE = 500  # from this many numeric features, a table is taken for an expression matrix
LARGEST_LOG = 30
_WHOLE_MATRIX = 0.95  # with fewer of its features, a sample's total is no longer the one trained on
_BLOCK_CELLS = 500_000  # small enough to stay in the processor's cache
_SCALES = {
    "log": "small values, as on a log scale",
    "linear": "a linear scale",
    "counts": "counts",
}


def _traits(sample: Floats) -> tuple[bool, bool, float, bool, bool]:
    """Whether a sample is too large for logs and holds counts; then the last three fields of `Scale`."""
    low, high = sample.min(), sample.max()
    # A few large values may be fields such as age. In FPKM, under 1% of 60,000 genes may be large.
    large = int(np.sum(np.abs(sample) > LARGEST_LOG)) > min(len(sample) // 100, 50)
    above = sample[sample > low]
    whole = np.mean(above == np.round(above)) if len(above) else 0.0
    counted, doubtful = whole == 1 and low in (0, 1), False
    if len(sample) >= WIDE:
        estimated = low == 0 and whole > 0.3  # RSEM and Salmon share out only some genes' reads
        # Counts pile up at 0 and 1, and intensities at their floor. Filtered or rounded, neither does.
        piled = np.mean(sample <= 1) > 0.05 if counted else len(above) <= 0.98 * len(sample)
        doubtful = whole == 1 and low >= 0 and not piled
        counted = (counted or estimated) and not doubtful
        large = large and not 10 < low <= high < 50  # proteomics' log2 intensities reach 40
    tailed = high > 100 and high > 10 * np.quantile(sample[sample > 0], 0.25)
    return large, bool(counted and high > LARGEST_LOG), low, bool(tailed), bool(doubtful)


class Scale(NamedTuple):
    kind: str  # a key of _SCALES
    low: float
    high: float
    usual_low: float = 0.0  # the median sample's lowest value
    long_tailed: bool = True  # as expression is, unlike pixels or percentages
    may_be_counts: bool = False  # though taken as linear

    @classmethod
    def of(cls, X: Floats, stated: str | None = None) -> Self:
        """Judged by the median sample, so that one odd sample changes nothing."""
        sampled = (X[row] for row in np.linspace(0, len(X) - 1, min(len(X), 21)).astype(int))
        if not (rows := [known for row in sampled if len(known := row[~np.isnan(row)])]):
            return cls(stated or "log", 0.0, 0.0)
        large, counted, low, tailed, doubtful = np.median([_traits(row) for row in rows], axis=0)
        kind = "counts" if counted >= 0.5 else "linear" if large >= 0.5 else "log"
        span = float(np.nanmin(X)), float(np.nanmax(X))
        return cls(
            stated or kind, *span, float(low), bool(tailed >= 0.5), bool(doubtful >= 0.5 and not stated)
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
        has_no_log = np.less if self.offset else np.less_equal
        if has_no_log(np.fmin.reduce(X, axis=None), 0):
            bad = has_no_log(X, 0)
            row, column = np.unravel_index(bad.argmax(), bad.shape)
            fix = "State a `floor`, such as 20 for intensities" if self.name == "log2" else "Give raw counts"
            raise InputError(
                f"{source}, sample {samples[row]!r}, feature {features[column]!r}: {X[row, column]:g} has no log "
                f"({bad.sum():,} such values). {fix}, or set `transform: none`."
            )
        step = max(_BLOCK_CELLS // X.shape[1], 1)
        blocks = [slice(start, start + step) for start in range(0, len(X), step)]
        thread_map(lambda rows: self._take_logs(X[rows], samples[rows], source), blocks, pa.cpu_count())

    def _take_logs(self, X: Floats, samples: list[str], source: str) -> None:
        if self.name == "log_cpm":
            totals = np.array([[np.nansum(row) if np.isnan(total := row.sum()) else total] for row in X])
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
        name = (
            "log2" if keys.floor or keys.ceiling else _usual_transform(scale, n_features, keys, source, notes)
        )
    if name == "none":
        return Transform(scale=scale.kind, n_features=n_features)
    _refuse_double_log(scale, source, "Set `transform: none`.")
    if name == "log_cpm":
        kind = "counts" if scale.may_be_counts else scale.kind
        return Transform(name, offset=1.0, scale=kind, n_features=n_features)
    offset = float(scale.usual_low <= 0 and not keys.floor)
    return Transform(name, keys.floor, keys.ceiling, offset, scale.kind, n_features)


def _usual_transform(scale: Scale, n_features: int, keys: Reading, source: str, notes: Notes) -> str:
    if scale.kind == "log":
        return "none"
    name = "log_cpm" if scale.kind == "counts" else "log2"
    fix = f"`transform: {name}`"
    if scale.usual_low < 0:
        why, fix = "some are negative", "a `floor`"
    elif keys.values or (n_features >= WIDE and scale.long_tailed):
        if scale.may_be_counts:
            raise InputError(
                f"{source}: whole numbers with few zeros and no floor may be filtered read counts or rounded "
                "intensities. State `values: counts` for log-CPM, or `values: linear` for log2."
            )
        return name
    elif n_features < WIDE:
        why = f"there are fewer than {WIDE} features"
    else:
        why = "they lack the long tail of expression data"
    (notes.warning if n_features >= WIDE else notes.info)(
        f"{source}: the values are not logged, and stay so because {why}. For expression data, state {fix}."
    )
    return "none"


def fit_to_model(stored: Transform, scale: Scale, n_features: int, keys: Reading, source: str) -> Transform:
    """The transform that puts a new cohort on the scale that a model was trained on."""
    if stored.name != "none" and keys.values == "log":
        return Transform(n_features=n_features)
    stated_otherwise = keys.values not in (None, stored.scale)
    looks_otherwise = (
        stored.name == "none"
        and (stored.scale == "log") != (scale.kind == "log")
        and min(n_features, stored.n_features) >= WIDE
    )
    if stated_otherwise or looks_otherwise:
        raise InputError(
            f"{source}: holds {scale.describe()}, but the model was trained on {_SCALES[stored.scale]}. Put the "
            f"cohort on that scale, or state `values: {stored.scale}` if it is."
        )
    if stored.name == "none":
        return stored
    fix = f"If they are {stored.describe()} already, state `values: log`."
    _refuse_double_log(scale, source, fix, unlogged=stored.scale)
    if stored.name == "log_cpm" and n_features < _WHOLE_MATRIX * stored.n_features:
        raise InputError(
            f"{source}: has {n_features:,} features, but the model's counts per million were taken over "
            f"{stored.n_features:,}. Give the whole count matrix."
        )
    return stored


def _refuse_double_log(scale: Scale, source: str, fix: str, unlogged: str = "linear") -> None:
    if scale.kind == "log":
        raise InputError(
            f"{source}: holds {scale.describe()}, so a log would be the second. {fix} If they are not logged, "
            f"state `values: {unlogged}`."
        )
