"""Write the tables as one workbook."""

from fslib.report.workbook import study_tables, write_workbook
from fslib.study.job import read_arguments

job = read_arguments()
write_workbook(job.outputs[0], study_tables(job.settings), job.settings["notes"])
