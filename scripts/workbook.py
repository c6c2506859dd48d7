"""Write the tables as one workbook."""

from fslib.report.workbook import study_tables, write_workbook
from fslib.study.job import read_arguments

settings, _, (output,), _ = read_arguments()
write_workbook(output, study_tables(settings), settings["notes"])
