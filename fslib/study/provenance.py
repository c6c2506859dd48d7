"""The provenance stage: what a study's results were made from."""

import platform
from importlib.metadata import version
from pathlib import Path
from typing import Any

from fslib.streams import stream_seed
from fslib.study.keys import content_hash

_PACKAGES = ("matplotlib", "numba", "numpy", "pandas", "scikit-learn", "scikit-posthocs", "scipy", "seaborn")


def describe_provenance(settings: dict[str, Any]) -> dict[str, Any]:
    seed = settings["config"]["seed"]
    return {
        "config": settings["config"],
        "data": {
            dataset: {
                name: file.get("sha256") or content_hash(Path(file["download"]))
                for name, file in files.items()
            }
            for dataset, files in settings["files"].items()
        },
        "seeds": {
            "study": seed,
            "splits": {
                dataset: stream_seed(seed, dataset, "splits") for dataset in settings["config"]["datasets"]
            },
            "selections": "fslib.streams.stream_seed(study, dataset, method, perturbation, repeat - 1)",
        },
        "versions": {"python": platform.python_version()}
        | settings["versions"]
        | {name: version(name) for name in _PACKAGES},
    }
