"""Write the report and its figures."""

import gc
from pathlib import Path

from fslib.report.page import write_report
from fslib.report.publishing import publish_figures
from fslib.study.job import read_arguments

gc.freeze()  # or each collection would walk all of seaborn, SciPy and pandas again
settings, _, (page, drawn, captions), threads = read_arguments()
write_report(settings, page, drawn, threads)
publish_figures(Path(drawn), Path(captions).parent)
