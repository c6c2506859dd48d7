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
        mem_mb=2000,
        runtime=10,
    params:
        settings=PLAN.settings,
    shell:
        keyed_command("stability")
