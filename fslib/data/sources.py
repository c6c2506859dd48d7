"""Where a data set's files are. Planning imports this, so it stays free of NumPy and pandas."""

from pathlib import Path
from typing import Any

import yaml

from fslib.data.spec import DatasetSpec
from fslib.errors import InputError, unknown_name
from fslib.schema import Section

_HERE = Path(__file__).parent


class RemoteFile(Section):
    """A file to download. These fields alone decide its content."""

    name: str
    url: str
    sha256: str | None = None


def resolve(spec: DatasetSpec) -> tuple[dict[str, Any], dict[str, Path | RemoteFile]]:
    """The keys to read a data set with, and the source of each file that those keys name."""
    keys = spec.model_dump(mode="json", exclude={"preprocess"})
    folder = Path()
    if spec.catalog is not None:
        catalog = yaml.safe_load((_HERE / "catalog.yaml").read_text(encoding="utf-8"))
        if spec.catalog not in catalog:
            raise InputError(unknown_name("catalog name", spec.catalog, catalog))
        keys |= catalog[spec.catalog]["read"] | {
            key: keys[key] for key in spec.model_fields_set & keys.keys()
        }
        folder = _HERE / "embedded"
    return keys, {keys[key]: folder / keys[key] for key in ("path", "samples") if keys[key]}
