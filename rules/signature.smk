# In units of 2,000 selections that are run one at a time.
SIGNATURE_EFFORT = max(1, STUDY.signature.selections / 2000)
# Five processes take one fold each.
SIGNATURE_THREADS = spare_cores(workflow.resource_settings.cores, len(STUDY.datasets), most=5)
SIGNATURES = [job.names["dataset"] for job in PLAN.find("signature")]
job = Jobs(PLAN, "signature")


rule signature:
    """Choose, score and test one data set's signature by nested cross-validation."""
    input:
        cohort=job.after(rules.normalize.output.cohort),
        files=ancient(job.files),
        downloads=job.after(rules.download.output.file),
    output:
        found=directory("results/work/{dataset}/signature-{key}"),
    log:
        "results/logs/{dataset}/signature-{key}.log",
    priority: 2
    conda:
        "../envs/fslib.yaml"
    threads: SIGNATURE_THREADS
    resources:
        mem_mb=scaled(1000, 14, per_thread=0.5),
        runtime=scaled(30 * SIGNATURE_EFFORT, 2 * SIGNATURE_EFFORT),
    params:
        job=job.arguments,
    shell:
        job.command


job = Jobs(PLAN, "publish_signatures")


rule publish_signatures:
    """Write the table of signatures and each one's folder."""
    input:
        found=job.after(rules.signature.output.found),
        stale=job.if_stale,
    output:
        signatures="results/tables/signatures.tsv",
        validation="results/tables/validation.tsv",
        verdicts=expand("results/signatures/{dataset}/verdict.txt", dataset=SIGNATURES),
        models=expand("results/signatures/{dataset}/model.json", dataset=SIGNATURES),
    log:
        "results/logs/publish_signatures.log",
    localrule: True
    conda:
        "../envs/fslib.yaml"
    resources:
        mem_mb=scaled(500, 10),
        runtime=scaled(10, 0.01),
    params:
        job=job.arguments,
    shell:
        job.command
