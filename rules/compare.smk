rule compare:
    """Sum up the scores, test the methods against each other, and set published figures beside ours."""
    input:
        PLAN.summaries["compare"].inputs,
    output:
        PLAN.summaries["compare"].outputs,
    log:
        "results/logs/compare.log",
    localrule: True
    conda:
        "../envs/fslib.yaml"
    resources:
        mem_mb=scaled(1000, 30),
        runtime=scaled(10, 0.1),
    shell:
        summary_command(PLAN.summaries["compare"])
