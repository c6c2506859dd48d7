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
        summary_command(PLAN.summaries["gather"])


rule provenance:
    """Record the resolved config, data hashes, seeds and package versions."""
    input:
        PLAN.summaries["provenance"].inputs,
    output:
        PLAN.summaries["provenance"].outputs,
    log:
        "results/logs/provenance.log",
    localrule: True
    conda:
        "../envs/fslib.yaml"
    resources:
        mem_mb=scaled(500, 0),
        runtime=scaled(10, 0.01),
    shell:
        summary_command(PLAN.summaries["provenance"])
