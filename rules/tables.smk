rule gather:
    """Join the results of all jobs into the tables."""
    input:
        PLAN.summaries["gather"].inputs,
    output:
        PLAN.summaries["gather"].outputs,
    log:
        "results/logs/gather.log",
    localrule: True
    conda:
        "../envs/fslib.yaml"
    resources:
        mem_mb=scaled(500, 2),
        runtime=scaled(10, 0.01),
    shell:
        summary_command("gather")
