"""Read one data set, check it, and store it as arrays."""

import pyarrow

from fslib.data.findings import examine
from fslib.data.notes import Notes
from fslib.study.job import read_arguments
from fslib.study.records import write_json

settings, inputs, (cohort_path, findings_path), threads = read_arguments()
pyarrow.set_cpu_count(threads)
notes = Notes()
examined = examine(settings["keys"], dict(zip(settings["files"], inputs, strict=True)), notes)
for note in notes:
    if note.level != "error":
        print(f"{note.level}: {note.text}")
notes.stop_on_errors()
assert examined is not None
examined.cohort.save(cohort_path)
write_json(findings_path, {"dataset": settings["dataset"]} | examined.findings)
