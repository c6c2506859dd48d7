rule evaluate:
    """Train classifiers on each split's selection and score them on its test part."""
    input:
        PLAN.inputs,
    output:
        performance=paths.PERFORMANCE,
        pooled=paths.POOLED,
    log:
        paths.method_log("evaluate"),
    cache: CACHING
    conda:
        "../envs/fslib.yaml"
    resources:
        mem_mb=scaled(1000, 8),
        runtime=scaled(15, 0.5),
    params:
        settings=PLAN.settings,
    shell:
        keyed_command("evaluate")
