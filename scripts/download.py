"""Fetch one file, from FSLIB_DATA or the network, and check it."""

from pathlib import Path

from fslib.data.download import fetch
from fslib.data.sources import RemoteFile
from fslib.study.job import read_arguments

settings, inputs, (output,), _ = read_arguments()
fetch(RemoteFile(**{field: settings[field] for field in RemoteFile.model_fields}), Path(output))
