"""Fix the noisy copies that every method sees: the rows that each disturbs, and the seed of its noise."""

from fslib.data.cohort import Cohort
from fslib.noise import draw_noisy_rows
from fslib.streams import stream_seed
from fslib.study.job import read_arguments
from fslib.study.records import write_json

settings, (cohort_path,), (output,), _ = read_arguments()
n_samples = len(Cohort.load(cohort_path).y)
stream = settings["seed"], settings["dataset"]
copies = [
    {
        "rows": draw_noisy_rows(
            n_samples, settings["fraction"], stream_seed(*stream, "rows", repeat)
        ).tolist(),
        "seed": stream_seed(*stream, "noise", repeat),
    }
    for repeat in range(settings["repeats"])
]
write_json(output, copies)
