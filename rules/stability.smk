rule stability:
    """Measure how alike one method's selections are."""
    input:
        PLAN.inputs,
    output:
        paths.STABILITY,
    log:
        "results/logs/{dataset}/{method}/stability-{key}.log",
    localrule: True
    conda:
        "../envs/fslib.yaml"
    resources:
        mem_mb=scaled(500, 3),
        runtime=scaled(5, 0.05),
    params:
        settings=PLAN.settings,
    shell:
        keyed_command("stability")
