"""The split stage: the splits that every method sees, and one permutation of the labels."""

from typing import Any

from fslib.data.cohort import Cohort
from fslib.resampling import make_splits, permute_for_splits
from fslib.streams import stream_seed


def draw_splits(settings: dict[str, Any], cohort: Cohort) -> dict[str, Any]:
    stream = settings["seed"], settings["dataset"]
    scheme = {key: settings[key] for key in ("scheme", "repeats", "folds")}
    splits = make_splits(cohort.y, cohort.groups, **scheme, seed=stream_seed(*stream, "splits"))
    permuted = permute_for_splits(cohort.y, cohort.groups, splits, stream_seed(*stream, "permutation"))
    return {
        "train": [split.train.tolist() for split in splits],
        "test": [split.test.tolist() for split in splits],
        "permuted_labels": permuted.tolist(),
    }
