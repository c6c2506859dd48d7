"""Score one method's selections with each classifier."""

from fslib.data.cohort import Cohort
from fslib.study.columns import PERFORMANCE
from fslib.study.evaluation import evaluate_selections
from fslib.study.job import read_arguments
from fslib.study.records import read_json, read_selections, write_table

settings, (cohort, splits, *selections), outputs, _ = read_arguments()
tables = evaluate_selections(settings, Cohort.load(cohort), read_json(splits), read_selections(selections))
for output, rows in zip(outputs, tables, strict=True):
    write_table(output, PERFORMANCE, rows)
