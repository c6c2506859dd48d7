"""Sum up the scores, test the methods against each other, and set published figures beside ours."""

from pathlib import Path

from fslib.atomic import write_text
from fslib.study.comparison.columns import TABLES
from fslib.study.comparison.latex import latex_table
from fslib.study.comparison.stage import compare_methods
from fslib.study.job import read_arguments
from fslib.study.records import write_table

job = read_arguments()
tables = compare_methods(job.settings)
for output in map(Path, job.outputs):
    if output.suffix == ".tex":
        write_text(output, latex_table(output.stem, tables[output.stem], job.settings))
    else:
        write_table(output, TABLES[output.stem], tables[output.stem])
