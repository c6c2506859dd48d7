"""The steps of preprocessing. Each is fitted on a training part, and then treats each sample on its own."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, Literal, Self

import numpy as np
from pydantic import Field

from fslib._base.arrays import Floats, Ints, Mask
from fslib._base.encoding import detection_limits, fill_gaps, fill_values
from fslib._base.errors import InputError
from fslib._base.parallel import row_blocks
from fslib._base.schema import Section
from fslib._base.units import Scaling, scaling
from fslib.data.cohort import Cohort

_FEWEST_IN_REFERENCE = 100
_NO_LOGS = "`size_factors` needs values on a log scale. Set `transform: log2`."


class Step:
    """A dataclass of the arrays that `fit` learns. A frozen model stores them under the class's name."""

    #: The step's keys under `preprocess`. Their descriptions are the help of `fslib select`.
    Options: ClassVar[type[Section]] = Section

    @classmethod
    def fit(cls, part: Cohort, options: Any) -> Step | None:
        """Learn from the values that the earlier steps left, never from the outcome. None skips the step."""
        raise NotImplementedError

    @staticmethod
    def described(options: Any, transform: Mapping[str, Any]) -> Iterator[str]:
        """What the step does under these options and after this transform, for the report's methods."""
        yield from ()

    def apply(self, X: Floats) -> Floats:
        """The new values. `X` is not to be changed."""
        raise NotImplementedError

    def narrowed(self, wanted: Ints) -> tuple[Step, Ints] | None:
        """A step that gives only these columns, and the columns that it reads. None if it needs them all."""
        return None


class ByFeature(Step):
    """A step that treats each feature on its own: each of its arrays has one entry per feature."""

    def narrowed(self, wanted: Ints) -> tuple[Step, Ints]:
        return type(self)(**{name: values[wanted] for name, values in vars(self).items()}), wanted


@dataclass(frozen=True)
class Keep(Step):
    """What a filter's `fit` returns."""

    columns: Ints

    def apply(self, X: Floats) -> Floats:
        return X.take(self.columns.astype(np.intp), axis=1)

    def narrowed(self, wanted: Ints) -> tuple[Step, Ints]:
        return Keep(np.arange(len(wanted))), self.columns[wanted]


class Detected(Step):
    """Keep the features that are measured often enough and, of counts, have enough reads."""

    class Options(Section):
        min_measured: Annotated[
            float, Field(ge=0, le=1, description="keep features with a value in this fraction of the samples")
        ] = 0.1
        min_count: Annotated[
            float, Field(ge=0, description="of counts, keep genes with this many reads in some samples")
        ] = 10

    @classmethod
    def fit(cls, part: Cohort, options: Any) -> Keep | None:
        X, kept = part.X, np.ones(len(part.features), bool)
        if np.isnan(X.sum()):
            kept &= np.mean(~np.isnan(X), axis=0) >= options.min_measured
        if depth := part.transform.get("depth"):
            # As edgeR's filterByExpr, but without labels: a twentieth of the samples stands for the smallest class.
            level = np.log2(options.min_count / depth * 1e6 + 1)
            kept &= np.count_nonzero(level <= X, axis=0) >= min(max(3, len(X) / 20), len(X) / 2)
        return None if not kept.any() or (kept := kept | part.nominal).all() else Keep(np.flatnonzero(kept))

    @staticmethod
    def described(options: Any, transform: Mapping[str, Any]) -> Iterator[str]:
        if transform.get("depth") and options.min_count:
            yield f"a filter for about {options.min_count:g} reads in a twentieth of the samples"


@dataclass(frozen=True)
class SizeFactors(Step):
    """DESeq2's median of ratios (Anders and Huber 2010), against the training part's geometric means.

    Logs are taken back first. The result does not depend on a sample's total, nor on features that are absent.
    """

    basis: Ints  # the columns of the reference
    reference: Floats  # their mean logs
    offset: Floats  # that was added before the log
    columns: Ints  # those that it gives
    nominal: Mask  # of those

    class Options(Section):
        size_factors: Literal["auto", "median_ratio", "none"] = Field(
            "auto", description="auto (default: for counts), median_ratio or none"
        )

    @classmethod
    def fit(cls, part: Cohort, options: Any) -> Self | None:
        if not cls._applies(options, part.transform) or part.nominal.all():
            return None
        offset = np.array(part.transform.get("offset", 0.0))
        detected = np.count_nonzero((0 if offset else -np.inf) < part.X, axis=0) * ~part.nominal
        # Features that every sample has, or the most often detected where such are few.
        needed = np.sort(detected)[-max(min(_FEWEST_IN_REFERENCE, int(np.count_nonzero(detected)) // 2), 1)]
        basis = np.flatnonzero(detected >= max(needed, 1))
        sums, counts = np.zeros((2, len(basis)))
        for rows in row_blocks(part.X):
            with np.errstate(over="ignore"):
                logs = np.log2(_positive(_amounts(part.X[rows].take(basis, axis=1), offset)))
            sums += logs.sum(axis=0, where=(known := ~np.isnan(logs)))
            counts += known.sum(axis=0)
        if np.isinf(sums).any():
            raise InputError(_NO_LOGS)
        return cls(basis, sums / counts, offset, np.arange(len(part.features)), part.nominal)

    @staticmethod
    def _applies(options: Any, transform: Mapping[str, Any]) -> bool:
        if options.size_factors == "auto":
            return transform.get("name") == "log_cpm"
        if options.size_factors != "none" and transform.get("name") == "none" and transform["scale"] != "log":
            raise InputError(_NO_LOGS)
        return options.size_factors != "none"

    @staticmethod
    def described(options: Any, transform: Mapping[str, Any]) -> Iterator[str]:
        if SizeFactors._applies(options, transform):
            yield "normalization by the median of ratios"

    def apply(self, X: Floats) -> Floats:
        """A sample that has none of the reference's features becomes NaN."""
        values, inverse = np.empty((len(X), len(self.columns))), np.exp2(-self.reference)
        with np.errstate(all="ignore"):  # new values may lie below the scale, and codes are no logs
            for rows in row_blocks(X):
                amounts = _amounts(X[rows], self.offset)
                factors = _geometric_medians(_positive(amounts.take(self.basis, axis=1)) * inverse)
                np.log2(amounts.take(self.columns, axis=1) / factors[:, None] + self.offset, out=values[rows])
                values[rows].round(10, out=values[rows])  # samples with the same median gene tie on it
        values[:, self.nominal] = X[:, self.columns[self.nominal]]
        return values

    def narrowed(self, wanted: Ints) -> tuple[Step, Ints]:
        inputs = np.union1d(self.basis, self.columns[wanted])
        basis, columns = inputs.searchsorted(self.basis), inputs.searchsorted(self.columns[wanted])
        return SizeFactors(basis, self.reference, self.offset, columns, self.nominal[wanted]), inputs


def _amounts(logs: Floats, offset: Floats) -> Floats:
    """The values behind log2(value + offset)."""
    return np.exp2(logs) - offset


def _positive(amounts: Floats) -> Floats:
    amounts[amounts <= 0] = np.nan
    return amounts


def _geometric_medians(ratios: Floats) -> Floats:
    """Of each row, which is sorted in place, without its NaNs."""
    ratios.sort(axis=1)
    rows, known = np.arange(len(ratios)), np.count_nonzero(~np.isnan(ratios), axis=1)
    return np.sqrt(ratios[rows, np.maximum(known - 1, 0) // 2]) * np.sqrt(ratios[rows, known // 2])


@dataclass(frozen=True)
class Impute(ByFeature):
    """Fill gaps with the median. Non-detects lie a standard deviation beyond the faintest value that was seen."""

    fill: Floats

    @classmethod
    def fit(cls, part: Cohort, options: Any) -> Step:
        return cls.of(part, slice(None)) if np.isnan(part.X).any() else _ImputeLater(part)

    @classmethod
    def of(cls, part: Cohort, columns: Any) -> Self:
        X, nominal = part.X[:, columns], part.nominal[columns]
        fill = fill_values(X, nominal)
        if end := part.transform.get("non_detects"):
            seen = ~nominal & ~np.isnan(X).all(axis=0)
            fill[seen] = detection_limits(X[:, seen], end)
        return cls(fill)

    @staticmethod
    def described(options: Any, transform: Mapping[str, Any]) -> Iterator[str]:
        if transform.get("non_detects"):
            yield "non-detects placed at each feature's detection limit"

    def apply(self, X: Floats) -> Floats:
        return fill_gaps(X, self.fill) if np.isnan(X).any() else X


@dataclass(frozen=True)
class _ImputeLater(Step):
    """Medians are slow, and most data have no gap. So they wait for one, or for a model's few features."""

    part: Cohort

    def apply(self, X: Floats) -> Floats:
        return self.narrowed(np.arange(X.shape[1]))[0].apply(X) if np.isnan(X).any() else X

    def narrowed(self, wanted: Ints) -> tuple[Step, Ints]:
        return Impute.of(self.part, wanted), wanted


@dataclass(frozen=True)
class Quantile(Step):
    """Give each numeric value the reference quantile of its rank; tied values share their mean rank."""

    numeric: Mask
    reference: Floats

    class Options(Section):
        quantile: bool = Field(False, description="quantile normalization")

    @classmethod
    def fit(cls, part: Cohort, options: Any) -> Self | None:
        if not options.quantile or part.nominal.all():
            return None
        return cls(~part.nominal, np.sort(part.X[:, ~part.nominal], axis=1).mean(axis=0))

    @staticmethod
    def described(options: Any, transform: Mapping[str, Any]) -> Iterator[str]:
        if options.quantile:
            yield "quantile normalization"

    def apply(self, X: Floats) -> Floats:
        X, positions = X.copy(), np.arange(len(self.reference))
        for sample in X:
            _, tie, counts = np.unique(sample[self.numeric], return_inverse=True, return_counts=True)
            sample[self.numeric] = np.interp(counts.cumsum() - (counts + 1) / 2, positions, self.reference)[
                tie
            ]
        return X


class Filter(Step):
    """Keep the expressed features, and of those the most variable. Nominal features stay."""

    class Options(Section):
        min_expression: float | None = Field(None, description="keep features that reach this, after any log")
        min_fraction: Annotated[float, Field(gt=0, le=1, description="in this fraction of the samples")] = 0.2
        top_variance: Annotated[
            int | None, Field(ge=1, description="keep this many of the most variable")
        ] = None

    @classmethod
    def fit(cls, part: Cohort, options: Any) -> Keep | None:
        X, passing = part.X, ~part.nominal
        if options.min_expression is not None:
            passing &= np.mean(np.greater_equal(X, options.min_expression), axis=0) >= options.min_fraction
        if options.top_variance is not None:
            candidates = np.flatnonzero(passing)
            by_variance = candidates[np.argsort(-X[:, candidates].var(axis=0), kind="stable")]
            passing[by_variance[options.top_variance :]] = False
        if not (kept := passing | part.nominal).any():
            raise InputError(
                f"No feature reaches min_expression = {options.min_expression} in {options.min_fraction:.0%} of "
                f"the training samples (the largest value is {X.max():.4g}, after any log). Lower it."
            )
        return None if kept.all() else Keep(np.flatnonzero(kept))

    @staticmethod
    def described(options: Any, transform: Mapping[str, Any]) -> Iterator[str]:
        if options.min_expression is not None:
            yield f"a filter for a value of {options.min_expression:g} in {options.min_fraction:.0%} of samples or more"
        if options.top_variance:
            yield f"a filter for the {options.top_variance:,} most variable features"


@dataclass(frozen=True)
class Scale(ByFeature):
    offset: Floats
    spread: Floats

    class Options(Section):
        scale: Scaling = Field("none", description="none (default), minmax or zscore")

    @classmethod
    def fit(cls, part: Cohort, options: Any) -> Self | None:
        if options.scale == "none":
            return None
        offset, spread = scaling(part.X, options.scale)
        return cls(np.where(part.nominal, 0.0, offset), np.where(part.nominal, 1.0, spread))

    @staticmethod
    def described(options: Any, transform: Mapping[str, Any]) -> Iterator[str]:
        if options.scale != "none":
            yield {"minmax": "min-max scaling", "zscore": "standardisation"}[options.scale]

    def apply(self, X: Floats) -> Floats:
        return (X - self.offset) / self.spread


STEPS: tuple[type[Step], ...] = (Detected, SizeFactors, Impute, Quantile, Filter, Scale)  # in this order
