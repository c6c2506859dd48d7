"""Putting a data set together from its files."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from fslib.data import labels, limits
from fslib.data.arranging import Arranged, arrange
from fslib.data.dataset import Dataset
from fslib.data.features import Features, distinct_names
from fslib.data.matching import side_with
from fslib.data.non_features import SYMBOL_COLUMN, refuse_strangers
from fslib.data.notes import Notes, some
from fslib.data.readers.formats import read_file, suffix
from fslib.data.readers.genepattern import read_classes
from fslib.data.spec import Reading
from fslib.data.table import Contents, Table, texts
from fslib.data.transforms import Scale, Transform, choose_transform, fit_to_model
from fslib.errors import InputError

Files = Mapping[str, str | Path]


class Model(NamedTuple):
    """What a stored model asks of a new cohort."""

    transform: Transform
    features: Sequence[str]


def read_files(keys: Mapping[str, Any], files: Files) -> Dataset:
    """Read a data set from resolved keys, given where each named file lies on disk."""
    return _read(keys, files, None)


def read_new_files(
    keys: Mapping[str, Any],
    files: Files,
    *,
    transform: Mapping[str, Any],
    features: Sequence[str],
    partial: bool = False,
) -> Dataset:
    """As `read_files`, for samples to predict: a model's `features`, after its `transform`.

    Labels are optional. With `partial`, it is enough that some of the features are there.
    """
    data = _read({**keys, "keep": list(features)}, files, Model(Transform(**transform), features))
    kept = [name for name in features if name in data.X.columns]
    if len(kept) < (1 if partial else len(features)):
        absent = some((name for name in features if name not in data.X.columns), 8 if partial else 50)
        raise InputError(
            f"{keys['path'][0]}: lacks features that the model needs: {absent}. Add them under these names."
        )
    return replace(
        data, X=data.X[kept], annotation=None if data.annotation is None else data.annotation[kept]
    )


def _read(keys: Mapping[str, Any], files: Files, model: Model | None) -> Dataset:
    notes = Notes()
    data = assemble(Reading.model_validate(keys), files, notes, model)
    notes.stop_on_errors()
    assert data is not None
    return data


def assemble(keys: Reading, files: Files, notes: Notes, model: Model | None = None) -> Dataset | None:
    """As much of the data set as can be read. Every fault on the way is in `notes`."""
    contents = sheet = annotation = data = None
    with notes.collecting():
        contents = _stacked([read_file(Path(files[name]), name, keys) for name in keys.path])
    with notes.collecting():
        if keys.samples and suffix(keys.samples) == "cls":
            contents = contents and _with_classes(contents, keys.samples, files, keys)
        elif keys.samples or keys.samples_sheet:
            sheet = _side_table(keys.samples or keys.path[0], files, keys, keys.samples_sheet)
    if any(note.level == "error" for note in notes):
        contents = None
    with notes.collecting():
        annotation = _side_table(keys.annotation, files, keys) if keys.annotation else None
    if contents is not None:
        with notes.collecting():
            if keys.label is None and (model is None or suffix(keys.samples or "") == "cls"):
                keys = keys.model_copy(update={"label": contents.label or _usual_label(contents, sheet)})
            arranged = arrange(contents, sheet, keys, notes, model.features if model else ())
            with notes.collecting():
                if annotation:
                    arranged.features.descriptions = _describe(
                        arranged.features.names, annotation, keys, notes
                    )
            data = _complete(arranged, keys, notes, model)
    return data and replace(data, notes=tuple(notes))


def _complete(arranged: Arranged, keys: Reading, notes: Notes, model: Model | None) -> Dataset | None:
    source, fields, features = arranged.source, arranged.fields, arranged.features
    if not features.names or not arranged.samples:
        raise InputError(f"{source}: no features or no samples are left. Check `drop`, and the `separator`.")
    rows = list(range(len(arranged.samples)))
    classes = positive = groups = batch = None
    if fields:
        with notes.collecting():
            if keys.label or model is None:
                found = labels.read_classes(
                    fields, labels.find_field(fields, "label", keys.label), keys, notes
                )
                rows = [row for row in rows if found[row] is not None]
                classes = [name for name in found if name is not None]
                positive = labels.choose_positive(classes, keys.positive, fields.source)
        with notes.collecting():
            groups = keys.group and labels.read_units(fields, "group", keys.group, rows, keys.group_pattern)
        with notes.collecting():
            batch = keys.batch and labels.read_units(fields, "batch", keys.batch, rows)
    if not rows:
        return None
    if model is None:
        refuse_strangers(features, source, keys, notes)
    samples = [arranged.samples[row] for row in rows]
    if len(rows) < len(features.X):
        features.X = features.X[rows]
    features.names = distinct_names(features.names, source, notes)
    scale, transform = _transform(features, samples, keys, source, notes, model)
    if classes is None and model is None:
        return None

    index = pd.Index(samples, name="sample")
    X = pd.DataFrame(features.X, index=index, columns=features.names, copy=False)
    if features.levels:
        coded = {
            features.names[j]: pd.Categorical.from_codes(
                np.nan_to_num(features.X[:, j], nan=-1).astype(int), levels
            )
            for j, levels in features.levels.items()
        }
        X = pd.concat([X.drop(columns=list(coded)), pd.DataFrame(coded, index=index)], axis=1)[features.names]
    y, by_group, by_batch = (
        pd.Series(cells, index=index, name=name) if cells else None
        for name, cells in (("class", classes), ("group", groups), ("batch", batch))
    )
    described = pd.Series(features.descriptions, index=X.columns) if features.descriptions else None
    return Dataset(X, y, positive, by_group, by_batch, described, transform._asdict(), scale, keys.citation)


def _transform(
    features: Features, samples: list[str], keys: Reading, source: str, notes: Notes, model: Model | None
) -> tuple[str, Transform]:
    """Transform the numeric features in place. Returns the scale seen and what was done."""
    numeric = [column for column in range(len(features.names)) if column not in features.levels]
    if not numeric:
        return "nominal features only", Transform()
    values = features.X[:, numeric] if features.levels else features.X
    scale, transform = Scale.of(values, keys.values), Transform()
    with notes.collecting():
        if model:
            transform = fit_to_model(model.transform, scale, len(numeric), keys, source)
        else:
            transform = choose_transform(scale, len(numeric), keys, source, notes)
        transform.apply(values, samples, [features.names[j] for j in numeric], source)
    if features.levels:
        features.X[:, numeric] = values
    return scale.describe(), transform


def _usual_label(contents: Contents, sheet: Table | None) -> str | None:
    """`class`, if the samples have such a field."""
    if fields := sheet or contents.sheet:
        return "class" if fields.find("class") is not None else None
    return "class" if side_with(["class"], contents.table) else None


def _side_table(name: str, files: Files, keys: Reading, sheet: str | None = None) -> Table:
    return read_file(
        Path(files[name]),
        name,
        Reading(encoding=keys.encoding, sheet=[sheet] if sheet else [], nominal="all"),
    ).table


def _with_classes(contents: Contents, name: str, files: Files, keys: Reading) -> Contents:
    samples = contents.sheet.text(0) if contents.sheet else contents.table.names[1:]
    content = limits.read_bytes(Path(files[name]), name)
    sheet = read_classes(content, name, Reading(encoding=keys.encoding), samples)
    return Contents(contents.table, sheet, contents.samples_in or "columns", "class")


def _stacked(parts: list[Contents]) -> Contents:
    """Several files with the same columns, one below the other."""
    if len(parts) == 1:
        return parts[0]
    tables = [part.table for part in parts]
    for part in parts:
        if part.sheet or part.table.names != tables[0].names:
            raise InputError(
                f"{part.table.source}: files under `path` must be plain tables with the same header."
            )
    columns = [
        pa.concat_arrays([texts(table.text(j)) for table in tables]) for j in range(len(tables[0].names))
    ]
    lines = [f"{line} of {table.source}" for table in tables for line in table.lines]
    source = " + ".join(table.source for table in tables)
    return parts[0]._replace(table=replace(tables[0], source=source, columns=columns, lines=lines))


def _describe(names: list[str], annotation: Table, keys: Reading, notes: Notes) -> list[str]:
    """Each feature's entry in an annotation table, whose first column holds feature names."""
    if len(annotation.names) < 2:
        raise InputError(f"{annotation.source}: needs a column of feature names, then one of symbols.")
    symbols = [j for j, name in enumerate(annotation.names) if j and SYMBOL_COLUMN.fullmatch(name)]
    stated = keys.annotation_column
    column = annotation.require("annotation_column", stated) if stated else [*symbols, 1][0]
    entries: dict[str, dict[str, None]] = {}
    for name, entry in zip(annotation.text(0), annotation.text(column), strict=True):
        entries.setdefault(name, {})[entry] = None
    if absent := [name for name in names if name not in entries]:
        (notes.error if len(absent) == len(names) else notes.info)(
            f"{annotation.source}: has no row for {some(absent, 3)}. Its first column should hold feature names."
        )
    return [" /// ".join(filter(None, entries.get(name, ()))) for name in names]
