"""Read one data set, check it, and store it as arrays."""

from fslib.data.cohort import Cohort
from fslib.data.loading import read_files
from fslib.study.job import read_arguments
from fslib.study.records import write_json

settings, inputs, (cohort_path, findings_path), _ = read_arguments()
data = read_files(settings["keys"], dict(zip(settings["files"], inputs, strict=True)))
Cohort.from_dataset(data).save(cohort_path)
write_json(findings_path, {"dataset": settings["dataset"]})
