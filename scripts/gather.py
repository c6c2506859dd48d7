"""Join the results of all jobs into the tables."""

from fslib.study import columns
from fslib.study.gathering import search_rows, selection_rows
from fslib.study.job import read_arguments
from fslib.study.records import read_selections, read_table, write_table

job = read_arguments()
settings, (selections, timings, searches, performance, stability, failures) = job.settings, job.outputs
runs = read_selections(settings["selections"])
write_table(selections, columns.SELECTIONS, selection_rows(runs, settings["cohorts"]))
write_table(timings, columns.TIMINGS, map(vars, runs))
write_table(searches, columns.SEARCHES, search_rows(runs))
write_table(
    performance, columns.PERFORMANCE, (row for path in settings["performance"] for row in read_table(path))
)
write_table(stability, columns.STABILITY, (row for path in settings["stability"] for row in read_table(path)))
write_table(failures, columns.FAILURES, settings["failures"])
