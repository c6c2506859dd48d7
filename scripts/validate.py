"""Apply one data set's frozen signature to its validation cohort."""

import sys

from fslib.data.cohort import Cohort
from fslib.signature.model import Model
from fslib.study.job import read_arguments
from fslib.study.prediction import predict_files, validation_record
from fslib.study.records import read_json, write_json

settings, (training, found, *inputs), (output,), _ = read_arguments()
record = {"summary": {}, "tables": {}, "warnings": ["Without a model, the validation cohort was not used."]}
if stored := read_json(found)["model"]:
    model = Model.model_validate(stored)
    prediction = predict_files(model, settings["keys"], dict(zip(settings["files"], inputs, strict=True)))
    record = validation_record(model, Cohort.load(training), prediction)
for warning in record["warnings"]:
    print(f"warning: {settings['dataset']}: {warning}", file=sys.stderr)
write_json(output, record)
