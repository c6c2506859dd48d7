rule stability:
    """Measure how alike one method's selections are."""
    input:
        PLAN.inputs,
    output:
        paths.STABILITY,
    log:
        paths.method_log("stability"),
    cache: CACHING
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
