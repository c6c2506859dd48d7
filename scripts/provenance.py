"""Record the resolved config, data hashes, seeds and package versions."""

import json

from fslib.atomic import write_text
from fslib.study.job import read_arguments
from fslib.study.provenance import describe_provenance

job = read_arguments()
write_text(job.outputs[0], json.dumps(describe_provenance(job.settings), indent=2) + "\n")
