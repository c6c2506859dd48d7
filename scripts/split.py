"""Draw the splits that every method sees, and one permutation of the labels."""

from fslib.data.cohort import Cohort
from fslib.study.job import read_arguments
from fslib.study.records import write_json
from fslib.study.splitting import draw_splits

settings, (cohort,), (output,), _ = read_arguments()
write_json(output, draw_splits(settings, Cohort.load(cohort)))
