"""Find one data set's signature, and judge it."""

from fslib.data.cohort import Cohort
from fslib.study.job import read_arguments
from fslib.study.records import write_json
from fslib.study.signatures import signature_record

settings, (cohort,), (output,), threads = read_arguments()
write_json(output, signature_record(settings, Cohort.load(cohort), threads))
