"""Score one method's selections with each classifier."""

from fslib._base.records import read_json, write_table
from fslib.data.cohort import Cohort
from fslib.study.engine.job import Arguments
from fslib.study.selections import read_selections
from fslib.study.stages.evaluate import COLUMNS, Settings, evaluate_selections
from fslib.study.stages.split import Drawn

job = Arguments.read()
cohort, splits = Cohort.load(job.input("cohort")), Drawn(*read_json(job.input("splits")))
selections = read_selections(job.inputs["selections"])
by_split, pooled = evaluate_selections(job.settings(Settings), cohort, splits, selections, job.threads)
write_table(job.output("performance"), COLUMNS, by_split)
write_table(job.output("pooled"), COLUMNS, pooled)
