# Paths under results/work carry a key: a hash of the data, settings and code behind the file.
# fslib/study/stages plans the jobs and their keys, and `Jobs` hands each rule its share.
import gc

from fslib import InputError
from fslib._base.schema import NAME_PATTERN
from fslib._base.yaml_text import load_yaml
from fslib.cli.summary import Summary
from fslib.study.config import load_study
from fslib.study.engine.rules import Jobs, export_environment, scaled, spare_cores, start_server
from fslib.study.planning import plan_study
from fslib.study.preflight import preflight
from fslib.study.replaced import Earlier

# Without this condition, every run would start with one notice per rule that could be cached.
CACHING = bool(os.environ.get("SNAKEMAKE_OUTPUT_CACHE"))
EARLIER = Earlier()
start_server(not (workflow.remote_exec or workflow.output_settings.dryrun))
gc.set_threshold(100_000)  # a large plan is millions of objects, which all stay alive
try:
    for path in workflow.configfiles:
        load_yaml(path)  # Snakemake lets a repeated key replace the first
    STUDY = load_study(config)
    PLAN = plan_study(STUDY)
    if faults := not workflow.remote_exec and preflight(STUDY, remember=True):
        raise InputError("\n".join(faults))
except InputError as error:
    raise WorkflowError(str(error)) from None
export_environment(planning=not workflow.remote_exec)
if workflow.is_main_process and not workflow.output_settings.dryrun:
    logger.addHandler(Summary(PLAN, EARLIER))


wildcard_constraints:
    dataset=NAME_PATTERN,
    method=NAME_PATTERN,
    key="[0-9a-f]{16}",


include: "rules/data.smk"
include: "rules/resample.smk"
include: "rules/select.smk"
include: "rules/evaluate.smk"
include: "rules/stability.smk"
include: "rules/tables.smk"
include: "rules/pairs.smk"
include: "rules/signature.smk"
include: "rules/compare.smk"
include: "rules/report.smk"


rule all:
    default_target: True
    input:
        rules.report.output,
        rules.workbook.output,
        RESULT_TABLES,
        rules.compare.output if STUDY.methods else [],
        rules.publish_signatures.output,


onstart:
    EARLIER.set_aside()


onsuccess:
    EARLIER.keep_replaced(PLAN, workflow.rules)


onerror:
    EARLIER.keep_replaced(PLAN, workflow.rules)
