"""Files that hold a matrix with the tables of its samples and features: Bioconductor's classes, and h5ad."""

import warnings
from collections.abc import Mapping
from io import BytesIO
from typing import Any

import numpy as np
import pandas as pd

from fslib._base.errors import InputError, unknown_name
from fslib._base.notes import some
from fslib.data import limits
from fslib.data.readers.frames import cells_of
from fslib.data.spec import Reading
from fslib.data.table import Block, Contents, Table, from_fields, texts

Fields = Mapping[str, Any]


def read_h5ad(content: bytes, source: str, options: Reading) -> Contents:
    try:
        import anndata
        import h5py
    except ImportError:
        raise InputError(
            f"{source}: h5ad files need the package anndata. Install fslib with its extra `h5ad`."
        ) from None
    with h5py.File(BytesIO(content)) as file, warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about the layouts of earlier versions, which it still reads
        matrices = {"X": file.get("X"), "raw": file.get("raw/X"), **file.get("layers", {})}
        matrices = {name: stored for name, stored in matrices.items() if stored is not None}
        stored = matrices[
            name := _chosen(list(matrices), options.matrix or next(iter(matrices), None), source)
        ]
        limits.check_shape(source, *map(int, getattr(stored, "shape", None) or stored.attrs["shape"]))
        parts = stored, file["obs"], file["raw/var" if name == "raw" else "var"]
        elements: list[Any] = list(map(anndata.io.read_elem, parts))
    values, samples, features = elements
    samples, features = (
        table if isinstance(table, pd.DataFrame) else pd.DataFrame(table).set_index(table.dtype.names[0])
        for table in (samples, features)
    )
    values = values.toarray() if hasattr(values, "toarray") else values
    return _contents(values, samples.index, samples, features.index, features, source)


def is_bioconductor(value: Any) -> bool:
    return hasattr(value, "assayData") or (hasattr(value, "assays") and hasattr(value, "colData"))


def from_bioconductor(value: Any, assay: str | None, source: str) -> Contents:
    """An ExpressionSet, or a SummarizedExperiment or one of its kin, as rdata gives their slots."""
    if hasattr(value, "assayData"):
        assays, samples, features = dict(value.assayData), value.phenoData.data, value.featureData.data
        ids, names, assay = samples.index, features.index, assay or ("exprs" if "exprs" in assays else None)
    else:
        assays, samples = _columns(value.assays.data), _columns(value.colData)
        ranges = getattr(value, "rowRanges", None)
        features = _columns(value.elementMetadata) or _columns(getattr(ranges, "elementMetadata", None))
        named: Any = (getattr(ranges, slot, None) for slot in ("ranges", "partitioning"))
        names = next(
            (own.NAMES for own in (value, *named) if hasattr(getattr(own, "NAMES", None), "shape")), None
        )
        ids, assay = value.colData.rownames, assay or ("counts" if "counts" in assays else None)
    matrix = assays[_chosen(list(assays), assay, source)]
    if len(getattr(matrix, "shape", ())) != 2:
        raise InputError(f"{source}: the assay is not a plain matrix. Convert it in R with as.matrix().")
    limits.check_shape(source, *matrix.shape)
    values = np.ma.filled(np.ma.asarray(getattr(matrix, "values", matrix)).T.astype(float), np.nan)
    return _contents(values, ids, samples, names, features, source)


def _columns(listed: Any) -> dict[str, Any]:
    """The members of a DataFrame or SimpleList."""
    members = getattr(listed, "listData", {})
    return (
        dict(members) if isinstance(members, Mapping) else {str(j): one for j, one in enumerate(members, 1)}
    )


def _chosen(names: list[str], stated: str | None, source: str) -> str:
    if stated is None and len(names) != 1:
        raise InputError(f"{source}: holds {len(names)} matrices: {some(names)}. Name one under `matrix`.")
    if stated is not None and stated not in names:
        raise InputError(f"{source}: `matrix`: {unknown_name('matrix', stated, names)}")
    return stated or names[0]


def _contents(values: Any, ids: Any, samples: Fields, names: Any, features: Fields, source: str) -> Contents:
    """`values` is samples by features."""
    ids, names = (
        cells_of(given) if hasattr(given, "shape") else [f"{prefix}{number + 1}" for number in range(size)]
        for given, prefix, size in zip((ids, names), "SV", values.shape, strict=True)
    )
    samples, features = (
        {str(name): cells_of(cells) for name, cells in table.items() if getattr(cells, "ndim", 0) == 1}
        for table in (samples, features)
    )
    block = Block(np.array(values, float))
    columns = [texts(names), *map(texts, features.values()), *block.columns]
    table = Table(
        source,
        ["", *features, *ids],
        columns,
        range(1, len(names) + 1),
        "row",
        nominal=frozenset(features),
        block=block,
    )
    return Contents(table, from_fields(source, {"": ids, **samples}), "columns", names_first=True)
