"""Write the table of signatures and each one's folder."""

from fslib.study.job import read_arguments
from fslib.study.signature_publishing import publish_signatures

job = read_arguments()
publish_signatures(job.settings["records"], job.outputs[0])
