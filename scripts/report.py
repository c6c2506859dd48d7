"""Write the report and its figures."""

import gc

from fslib.report.page import write_report
from fslib.study.job import read_arguments

gc.freeze()  # or each collection would walk all of seaborn, SciPy and pandas again
settings, _, (page, figures), threads = read_arguments()
write_report(settings, page, figures, threads)
