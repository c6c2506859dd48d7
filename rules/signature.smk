from fslib.study import signature_files

# The default effort is 20 runs of 2 x 5 x 5 folds with 2 methods.
SIGNATURE_EFFORT = max(1, STUDY.signature.selections / 2000)
# Five processes take the 19 permutations in four turns. With many data sets, jobs fill the cores better.
SIGNATURE_THREADS = max(1, min(5, (workflow.resource_settings.cores or 1) // len(STUDY.datasets)))


rule signature:
    """Choose, score and test one data set's signature by nested cross-validation."""
    input:
        PLAN.inputs,
    output:
        signature_files.FOUND,
    log:
        "results/logs/{dataset}/signature-{key}.log",
    priority: 1
    conda:
        "../envs/fslib.yaml"
    threads: SIGNATURE_THREADS
    resources:
        mem_mb=scaled(1000, 14, per_thread=0.5),
        runtime=scaled(30 * SIGNATURE_EFFORT, 2 * SIGNATURE_EFFORT),
    params:
        settings=PLAN.settings,
    shell:
        keyed_command("signature")


rule validate:
    """Apply a frozen signature to its validation cohort."""
    input:
        # The content of a file is in the key, so its time does not matter.
        ancient(PLAN.inputs),
    output:
        signature_files.VALIDATED,
    log:
        "results/logs/{dataset}/validate-{key}.log",
    conda:
        "../envs/fslib.yaml"
    resources:
        mem_mb=scaled(1500, 30),
        runtime=scaled(10, 0.05),
    params:
        settings=PLAN.settings,
    shell:
        keyed_command("validate")


rule publish_signatures:
    """Write the table of signatures and each one's folder, and remove those of earlier runs."""
    input:
        PLAN.summaries["publish_signatures"].inputs,
    output:
        PLAN.summaries["publish_signatures"].outputs,
    log:
        "results/logs/publish_signatures.log",
    localrule: True
    conda:
        "../envs/fslib.yaml"
    resources:
        mem_mb=scaled(500, 10),
        runtime=scaled(10, 0.01),
    shell:
        summary_command(PLAN.summaries["publish_signatures"])
