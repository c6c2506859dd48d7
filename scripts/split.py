"""Draw the splits that every method sees, and one permutation of the labels."""

from fslib.data.cohort import Cohort
from fslib.resampling import make_splits, permute_for_splits
from fslib.streams import stream_seed
from fslib.study.job import read_arguments
from fslib.study.records import write_json

settings, (cohort_path,), (output,), _ = read_arguments()
cohort = Cohort.load(cohort_path)
stream = settings["seed"], settings["dataset"]
splits = make_splits(
    cohort.y,
    cohort.groups,
    scheme=settings["scheme"],
    repeats=settings["repeats"],
    folds=settings["folds"],
    seed=stream_seed(*stream, "splits"),
)
permuted = permute_for_splits(cohort.y, cohort.groups, splits, stream_seed(*stream, "permutation"))
write_json(
    output,
    {
        "train": [split.train.tolist() for split in splits],
        "test": [split.test.tolist() for split in splits],
        "permuted_labels": permuted.tolist(),
    },
)
