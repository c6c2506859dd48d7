"""The design of a study: which samples belong together, and the fields that a signature must hold beyond."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from fslib._base.arrays import Floats, Ints
from fslib._base.errors import InputError, unknown_name
from fslib._base.notes import Notes, some
from fslib.data.covariates import as_numbers, levels_of
from fslib.data.dataset import Dataset
from fslib.data.replicates import (
    LARGEST,
    are_alike,
    connected,
    near_copies,
    profiles,
    replicated_design,
    same,
)
from fslib.data.spec import Reading
from fslib.outcomes.classes import Classes
from fslib.outcomes.given import outcome_of

_ID = r"(id|identifier|no|nr|num|number|code|index|barcode|name)"
_PATIENT = re.compile(
    rf"(\w+ )?(patient|subject|donor|individual|participant|person|animal|mouse|litter|family|pair) ?{_ID}?"
    rf"|(case|pat|pt|subj|twin) ?(submitter )?{_ID}|pid|usubjid"
)
_BATCH = re.compile(
    r".*batch.*|((seq|sequencing|array|study|collection|source|library|tmt|scan|processing|kit|reagent) ?)?"
    r"(plate|run|lane|flow ?cell|chip|slide|sentrix|plex|lot|site|cent(er|re)|lab|laboratory|hospital|study|data ?set"
    rf"|platform|instrument|operator) ?({_ID}|date)?|(scan|processing|hybridi[sz]ation|extraction|sequencing) ?date"
)
# LCS-039A, P7_2, P7_day14; and TCGA's barcodes, whose first three parts name the patient.
_STEM = re.compile(r"(TCGA[-._]\w{2}[-._]\w{4})[-._].*|(.*?\d)(?:[-._ ]?[A-Za-z]+[-._]?\d{0,3}|[-._]\d)")


def is_design_field(name: str) -> bool:
    """Whether a name plainly says patient or batch."""
    return bool(_PATIENT.fullmatch(_words(name)) or _BATCH.fullmatch(_words(name)))


def subjects_of(samples: Sequence[Any], groups: Any, fields: Mapping[Any, Any]) -> list[str]:
    """The name under which each sample's subject might turn up in another cohort."""
    stated = [cells for name, cells in fields.items() if _PATIENT.fullmatch(_words(str(name)))]
    names = next(iter([*stated, samples])) if groups is None else groups
    return [name.casefold() if isinstance(name, str) else "" for name in names]


def with_design(data: Dataset, options: Reading, notes: Notes) -> Dataset:
    """The data set with its groups, batches and covariates: those that the keys state, and those that are plain."""
    source = options.samples or " + ".join(options.path) or "the data set"
    fields = _Fields(data, options, source)
    with notes.collecting():
        data = replace(data, covariates=tuple(fields.covariate(name, notes) for name in options.covariates))
    with notes.collecting():
        names = _batch_fields(fields, options, notes)
        if cells := list(map(" / ".join, zip(*map(fields.levels, names), strict=True))):
            data = replace(
                data, batch=pd.Series(cells, data.X.index, name="batch"), batch_fields=tuple(names)
            )
    with notes.collecting():
        if options.group != "none":
            data = replace(data, groups=_groups(data, fields, options, notes))
    if data.batch is not None:
        _check_batches(data, bool(options.batch), source, notes)
    told = tuple(name for name in fields.cells if _words(name) in fields.outcome)
    return replace(
        data, independent=options.group == "none", depth=options.depth != "none", outcome_fields=told
    )


class _Fields:
    """The table of samples, as the design reads it."""

    def __init__(self, data: Dataset, options: Reading, source: str) -> None:
        self.source, self.samples = source, [str(name) for name in data.X.index]
        self.cells = {
            str(name): cells.fillna("").astype(str).tolist() for name, cells in data.samples.items()
        }
        self.outcome = {
            _words(name) for name in (options.label, options.time, options.event, options.response) if name
        }
        named = set(map(_words, options.named_fields))
        self.free = [name for name in self.cells if _words(name) not in named]

    def find(self, key: str, name: str) -> str:
        found = [name] if name in self.cells else [own for own in self.cells if _words(own) == _words(name)]
        if len(found) != 1:
            raise InputError(f"{self.source}: `{key}`: {unknown_name('field', name, self.cells)}")
        if _words(name) in self.outcome:
            raise InputError(
                f"{self.source}: `{key}` names {name!r}, which is the outcome. Name another field."
            )
        return found[0]

    def levels(self, name: str) -> list[str]:
        return levels_of(self.cells[name])

    def stated(self, key: str, name: str, pattern: str | None = None) -> list[str]:
        units = []
        for sample, cell in zip(self.samples, self.cells[name], strict=True):
            match = re.search(pattern or "(?s).+", cell)
            if not (unit := match and match[min(match.re.groups, 1)]):
                fault = f"{cell!r} does not match `group_pattern`" if cell else f"no {key}"
                raise InputError(
                    f"{self.source}, sample {sample!r}, field {name!r}: {fault}. Fix it, or `drop` the sample."
                )
            units.append(unit)
        return levels_of(units, gaps=False)

    def covariate(self, name: str, notes: Notes) -> str:
        name = self.find("covariates", name)
        levels = set(self.levels(name)) - {""}
        if as_numbers(self.cells[name]) is None and len(levels) > max(10, len(self.samples) / 4):
            words = sorted(level for level in levels if as_numbers([level]) is None)
            raise InputError(
                f"{self.source}: the covariate {name!r} has {len(levels)} different values, and {some(words, 3)} is "
                "no number. Write numbers throughout, or a few categories."
            )
        if gaps := self.levels(name).count(""):
            told = (
                f"{self.source}: the covariate {name!r} is missing in {gaps} of {len(self.samples)} samples"
            )
            if 2 * gaps > len(self.samples):
                raise InputError(f"{told}. Fill it in, or leave it out.")
            notes.warning(f"{told}, which the signature's test leaves out.")
        return name


def _batch_fields(fields: _Fields, options: Reading, notes: Notes) -> list[str]:
    if options.batch:
        names = [fields.find("batch", name) for name in options.batch if name != "none"]
        for name in names:
            fields.stated("batch", name)
        return names
    names = [
        name
        for name in fields.free
        if _BATCH.fullmatch(_words(name)) and 1 < len(set(fields.levels(name))) <= len(fields.samples) / 2
    ]
    if names:
        notes.info(f"{fields.source}: {some(names)} is taken as `batch`. `batch: none` says that it is not.")
    return names


def _groups(data: Dataset, fields: _Fields, options: Reading, notes: Notes) -> pd.Series | None:
    """Samples that any evidence links are one group, which takes the name of its first sample's."""
    names = list(fields.samples if data.groups is None else data.groups.astype(str))
    if options.group:
        names = fields.stated("group", fields.find("group", options.group), options.group_pattern)
    pairs = same(names)
    for why, links in _evidence(data, fields, guess=not options.group and data.groups is None):
        before, pairs = connected(len(names), pairs), np.vstack([pairs, links])
        if len(new := links[before[links[:, 0]] != before[links[:, 1]]]):
            shown = " and ".join(repr(fields.samples[row]) for row in sorted(new[0]))
            notes.info(
                f"{fields.source}: {len(np.unique(new))} samples {why}, such as {shown}, so each set stays on one "
                "side of every split. `group: none` says that they are independent."
            )
    if not len(pairs) and not options.group:
        return data.groups
    return pd.Series([names[row] for row in connected(len(names), pairs)], data.X.index, name="group")


def _evidence(data: Dataset, fields: _Fields, guess: bool) -> Iterator[tuple[str, Ints]]:
    outcome, n = outcome_of(data.y), len(fields.samples)
    classes = outcome.y if isinstance(outcome, Classes) else np.zeros(n, np.intp)
    Z, blur = profiles(_numbers(data.X))
    within = Z - np.array([Z[classes == code].mean(axis=0) for code in range(classes.max() + 1)])[classes]
    columns = {name: fields.levels(name) for name in fields.free if name not in data.batch_fields}
    for name, cells in ({"ID": fields.samples} | columns).items() if guess else ():
        if not len(pairs := same(cells)):
            stems = [(match[1] or match[2]) if (match := _STEM.fullmatch(cell)) else "" for cell in cells]
            if stems.count("") <= n / 5 and len(same(stems)) >= n / 20 and _could_be_units(stems, classes):
                yield f"share the start of their {name}", same(stems)
        elif _PATIENT.fullmatch(_words(name)):
            if len(set(cells) - {""}) > max(2, classes.max() + 1):
                yield f"share their {name!r}", pairs
        elif _could_be_units(cells, classes, outcome.y) and are_alike(within, pairs):
            yield f"share their {name!r}", pairs
    for links in (near_copies(Z, blur), replicated_design(Z)):
        # A small class is a subtype, however well it stands apart.
        root, held = connected(n, links), np.zeros((n, classes.max() + 1), np.intp)
        np.add.at(held, (root, classes), 1)
        is_a_class = (2 * held - np.bincount(classes)).max(axis=1) > 0
        yield "are far more alike than the rest", links[~is_a_class[root[links[:, 0]]]]


def _could_be_units(cells: list[str], classes: Ints, y: np.ndarray | None = None) -> bool:
    """Many small sets; or, given the outcome `y`, eight or more of any size that each have one outcome."""
    sizes, (first, second) = Counter(filter(None, cells)), same(cells).T
    nested = y is not None and len(sizes) >= 8 and (y[first] == y[second]).all()
    return len(sizes) >= 2 * max(int(classes.max()) + 1, 3) and (nested or max(sizes.values()) <= LARGEST)


def _numbers(X: pd.DataFrame) -> Floats:
    X = X.iloc[:, :: max(X.shape[1] // 4000, 1)]
    if any(dtype.kind == "O" for dtype in set(X.dtypes)):
        X = X.apply(lambda column: column.cat.codes if column.dtype.kind == "O" else column)
    return X.to_numpy(dtype=float)


def _words(name: str) -> str:
    """`Patient_ID`, `patientID` and GEO's `patient id:ch1` are all `patient id`."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", re.sub(r"[:_]ch1$", "", name))
    return " ".join(re.findall(r"[^\W_]+", spaced)).casefold()


def _check_batches(data: Dataset, stated: bool, source: str, notes: Notes) -> None:
    if not isinstance(outcome := outcome_of(data.y), Classes) or len(outcome.names) < 2:
        return
    counts = pd.crosstab(np.asarray(data.batch), outcome.y).to_numpy()
    if ((counts > 0).sum(axis=1) == 1).all():
        (notes.error if stated else notes.warning)(
            f"{source}: each `batch` holds one class only, so class and batch cannot be told apart. Add samples "
            "so that batches mix classes, or check that `batch` names the right field."
        )
        return
    # Cramér's V, with Bergsma's (2013) correction for tables of few samples.
    n, free = len(outcome), np.array(counts.shape) - 1
    expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / n
    excess = ((counts - expected) ** 2 / expected).sum() / n - free.prod() / (n - 1)
    room = (free - free**2 / (n - 1)).min()
    association = np.sqrt(max(excess, 0) / room) if room > 0 else 0.0
    text = f"{source}: batch and class have an association of {association:.2f} (Cramér's V, from 0 to 1)."
    if association >= 0.5:
        notes.warning(f"{text} The signature is adjusted for it, but the comparison of methods is not.")
    else:
        notes.info(text)
