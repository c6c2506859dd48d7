# Paths under results/work carry a key: a hash of the data, settings and code behind the file.
# fslib.study plans the jobs and their keys; a rule looks its job up by the `key` wildcard.
import gc

from fslib.errors import InputError
from fslib.study import paths
from fslib.study.config.study import load_study
from fslib.study.planning.study import check_pending, plan_study
from fslib.study.shell import cache_is_set_up, export_environment, keyed_command, scaled, summary_command

# Without this condition, every run would start with one notice per rule that could be cached.
CACHING = cache_is_set_up()
gc.set_threshold(100_000)  # a large plan is millions of objects, which all stay alive
export_environment()
try:
    STUDY = load_study(config)
    PLAN = plan_study(STUDY)
    if not workflow.remote_exec:
        check_pending(STUDY, PLAN)
        PLAN.write_manifests()
except InputError as error:
    raise WorkflowError(str(error)) from None


wildcard_constraints:
    dataset=paths.NAME_PATTERN,
    method=paths.NAME_PATTERN,
    key=paths.KEY_PATTERN,


include: "rules/data.smk"
include: "rules/resample.smk"
include: "rules/select.smk"
include: "rules/evaluate.smk"
include: "rules/stability.smk"
include: "rules/tables.smk"
include: "rules/signature.smk"
include: "rules/compare.smk"
include: "rules/report.smk"


rule all:
    default_target: True
    input:
        [summary.outputs for summary in PLAN.summaries.values()],
