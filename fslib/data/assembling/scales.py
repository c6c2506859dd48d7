"""What the values of a matrix are, and the transform that suits them."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np

from fslib._base.arrays import Floats
from fslib._base.errors import InputError
from fslib._base.notes import Notes
from fslib.data.spec import Reading
from fslib.data.transforms import Transform, sample_totals

LARGEST_LOG = 30
_SCALES = {
    "log": "small values, as on a log scale",
    "linear": "a linear scale",
    "counts": "counts",
}
_CODE = re.compile(r"(?i)(?!(v|x|a|f|q|var|col|att|attr|feature|item)?[ _.]?\d{1,3}$)\S*\d\S*")
_SYMBOL = re.compile(r"[A-Z][A-Z-]{2,9}")
_BOUNDS = (100, 255)  # of percentages and of pixels


def is_one_assay(names: Sequence[str]) -> bool:
    """Whether features share one unit: they are named as genes and probes are, or are too many to be named by hand.

    >>> is_one_assay("TP53 MYC ESR1 ERBB2 MKI67 BCL2 CD68 GRB7 BAG1".split()), is_one_assay(["age", "HbA1c"])
    (True, False)
    """
    if len(names) >= 100:
        return True
    coded = sum(bool(_CODE.fullmatch(name)) for name in names)
    # Many symbols have no digit, but then neither have ALT, BMI and the rest of a clinical table.
    symbols = sum(bool(_SYMBOL.fullmatch(name)) for name in names) if coded >= max(3, len(names) / 5) else 0
    return coded + symbols >= max(8, len(names) / 2)


class _Traits(NamedTuple):
    """Of one sample."""

    large: float  # too large for logs
    counted: float
    long_tailed: float  # as expression is, unlike pixels or percentages
    low: float
    least: float  # the lowest positive value
    middle: float  # the median positive value

    @classmethod
    def of(cls, sample: Floats, assay: bool) -> Self:
        low, high, positive = sample.min(), sample.max(), sample[sample > 0]
        least, quartile, middle = np.quantile(positive, [0, 0.25, 0.5]) if len(positive) else (0, 0, 0)
        # A few large values may be fields such as age. In FPKM, under 1% of 60,000 genes may be large.
        large = np.sum(np.abs(sample) > LARGEST_LOG) > min(len(sample) // 100, 50)
        logged = assay and low >= 0 and least > 5 and high <= 50  # Ct values and log2 protein intensities
        whole = positive == np.round(positive)
        if whole.all():  # intensities are rounded too, but they pile up at a floor or start far above 1
            floored = low > 1 and np.sum(sample == low) > max(2, len(sample) / 50)
            counted = low >= 0 and not floored and least <= 1000 and not logged
        else:  # RSEM and Salmon share out only some genes' reads; large values may be whole from rounding
            counted = low == 0 and np.sum(whole & (positive < 100)) > 0.3 * np.sum(positive < 100)
        long_tailed = high > max(100, 5 * quartile)
        flags = large and not logged, counted and high > LARGEST_LOG, long_tailed
        return cls._make([*map(bool, flags), low, least, middle])


class ValueScale(NamedTuple):
    kind: Any  # a key of _SCALES
    seen: Any  # the kind that one sample shows, whatever was stated
    assay: bool
    low: float
    high: float
    usual: _Traits  # of the median sample, so that one odd sample changes nothing
    total: float
    zeros: bool  # whether more than one sample has some
    uneven: bool  # whether the samples' totals differ as depths of sequencing do

    @classmethod
    def of(cls, X: Floats, names: Sequence[str], stated: str | None = None) -> Self:
        assay = is_one_assay(names)
        sampled = (X[row] for row in np.linspace(0, len(X) - 1, min(len(X), 21)).astype(int))
        rows = [known for row in sampled if len(known := row[~np.isnan(row)])] or [np.zeros(1)]
        usual = _Traits(*np.median([_Traits.of(row, assay) for row in rows], axis=0))
        low, high = float(np.fmin.reduce(X, axis=None)), float(np.fmax.reduce(X, axis=None))
        seen = "counts" if usual.counted >= 0.5 else "linear" if usual.large >= 0.5 else "log"
        shallow, total, deep = (
            np.quantile(sample_totals(X), [0.1, 0.5, 0.9], method="nearest") if seen != "log" else (0, 0, 0)
        )
        uneven = bool(deep > 1.5 * shallow and high not in _BOUNDS)
        zeros = low == 0 and bool(np.sum(np.fmin.reduce(X, axis=1) == 0) > 1)
        # Scaled counts have no whole numbers. Their zeros stand beside small values, and most values are not small.
        scaled = assay and seen == "linear" and uneven and usual.low == 0 and usual.least < 10 <= usual.middle
        return cls(
            stated or ("counts" if scaled else seen), seen, assay, low, high, usual, total, zeros, uneven
        )

    def describe(self) -> str:
        return f"{_SCALES[self.kind]}, from {self.low:,.6g} to {self.high:,.6g}"

    @property
    def has_stray_zeros(self) -> bool:
        """Whether zeros lie far below every other value, as where they stand for not quantified."""
        return self.low == 0 and self.kind != "counts" and self.usual.least > 10


def choose_transform(
    scale: ValueScale, n_features: int, options: Reading, source: str, notes: Notes
) -> Transform:
    name: Any = options.transform
    if name == "auto":
        name = "log2" if options.floor or options.ceiling else _usual_transform(scale, options, source, notes)
    if name != "none" and scale.kind == "log":
        raise InputError(
            f"{source}: holds {scale.describe()}, so a log would be the second. Set `transform: none`. If they are "
            "not logged, state `values: linear`."
        )
    if name == "log_cpm" and options.transform == "auto" and not options.values:
        why = (
            "they are whole numbers, or many are"
            if scale.seen == "counts"
            else "they have zeros, and the samples' totals differ"
        )
        notes.info(
            f"{source}: the values are taken as read counts, since {why}. `values: linear` says otherwise."
        )
    zero_is_missing = (
        scale.has_stray_zeros
        and name != "log_cpm"
        and not options.floor
        and options.non_detects != "none"
        and (options.non_detects != "auto" or (scale.assay and options.transform != "none"))
    )
    if zero_is_missing:
        notes.info(
            f"{source}: zeros are taken as missing, since other values start at {scale.usual.least:,.4g}. "
            "`non_detects: none` keeps them."
        )
    reads = name == "log_cpm" and scale.kind == "counts" and scale.total > 0
    shifted = name == "log_cpm" or (
        (scale.usual.low <= 0 or scale.zeros) and not options.floor and not zero_is_missing
    )
    clipped: Any = (
        {}
        if name == "none"
        else {"floor": options.floor, "ceiling": options.ceiling, "offset": float(shifted)}
    )
    return Transform(
        name=name,
        scale=scale.kind,
        seen=scale.seen,
        n_features=n_features,
        depth=2.0 ** round(np.log2(scale.total)) if reads else None,
        zero_is_missing=zero_is_missing,
        **clipped,
    )


def is_as_trained(stored: Transform, scale: ValueScale, options: Reading) -> bool:
    """Whether new values are of the kind that a model's training file held."""
    if options.values:
        return options.values == stored.scale
    if scale.assay:
        return scale.seen in (stored.seen, stored.scale)
    # A few features show only whether a log was taken, and whether they can be counts.
    if stored.name == "none":
        return True
    return scale.seen == "counts" if (stored.seen or stored.scale) == "counts" else scale.seen != "log"


def _usual_transform(scale: ValueScale, options: Reading, source: str, notes: Notes) -> str:
    if scale.kind == "log":
        return "none"
    name = "log_cpm" if scale.kind == "counts" else "log2"
    fix = f"`transform: {name}`"
    if scale.usual.low < 0:
        why, fix = "some are negative", "a `floor`"
    elif options.values or (scale.assay and (scale.usual.long_tailed >= 0.5 or scale.uneven)):
        return name
    elif scale.assay:
        why = "they lack the long tail of expression data"
    else:
        why = "the features may have different units"
    (notes.warning if scale.assay else notes.info)(
        f"{source}: the values are not logged, and stay so because {why}. For expression data, state {fix}."
    )
    return "none"
