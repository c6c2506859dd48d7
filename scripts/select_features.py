"""Run one method on one data set's splits and noisy copies."""

from fslib.data.cohort import Cohort
from fslib.study.job import read_arguments
from fslib.study.records import read_json, write_json
from fslib.study.selection import run_selections

settings, (cohort, splits, noise), (output,), threads = read_arguments()
runs = run_selections(settings, Cohort.load(cohort), read_json(splits), read_json(noise), threads)
write_json(output, [vars(run) for run in runs])
