"""Reading a data set from the files that its keys name."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from fslib.data.dataset import Dataset
from fslib.data.sources import resolve
from fslib.data.spec import DatasetSpec
from fslib.schema import parse


def read_files(keys: Mapping[str, Any], files: Mapping[str, str | Path]) -> Dataset:
    """Read a data set from resolved keys, given where each named file lies on disk."""
    X = pd.read_csv(files[keys["path"]], sep="\t", index_col=0).astype(float)
    if keys["samples"]:
        y = pd.read_csv(files[keys["samples"]], sep="\t", index_col=0, dtype=str)[keys["label"]]
        X = X.T.loc[y.index]
    else:
        y = X.pop(keys["label"]).astype(str)
    return Dataset(np.log2(X) if keys["transform"] == "log2" else X, y, keys["positive"])


def read_dataset(path: str | Path, **keys: Any) -> Dataset:
    return read_files(*resolve(parse(DatasetSpec, {"path": str(path), **keys}, "read_dataset")))  # type: ignore[arg-type]


def load_dataset(name: str) -> Dataset:
    return read_files(*resolve(DatasetSpec(catalog=name)))  # type: ignore[arg-type]
