rule select:
    """Run one method on each split and noisy copy of one data set."""
    input:
        PLAN.inputs,
    output:
        paths.SELECTIONS,
    log:
        paths.method_log("select"),
    cache: CACHING
    conda:
        "../envs/fslib.yaml"
    threads: PLAN.threads
    resources:
        mem_mb=scaled(1000, 12),
        runtime=scaled(30, 2),
    params:
        settings=PLAN.settings,
    shell:
        keyed_command("select_features")
