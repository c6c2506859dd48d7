"""Write the report and its figures."""

from fslib.report.page import write_report
from fslib.study.job import read_arguments

settings, _, (page, figures), threads = read_arguments()
write_report(settings, page, figures, threads)
