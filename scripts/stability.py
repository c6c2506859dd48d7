"""Measure how alike one method's selections are."""

from fslib.data.cohort import Cohort
from fslib.study.agreement import measure_stability
from fslib.study.columns import STABILITY
from fslib.study.job import read_arguments
from fslib.study.records import read_selections, write_table

settings, (cohort, *selections), (output,), _ = read_arguments()
write_table(output, STABILITY, measure_stability(settings, Cohort.load(cohort), read_selections(selections)))
