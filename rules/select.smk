job = Jobs(PLAN, "select")


rule select:
    """Run one method on each split and noisy copy of one data set."""
    input:
        cohort=job.after(rules.normalize.output.cohort),
        splits=job.after(rules.split.output.splits),
        copies=job.after(rules.add_noise.output.copies),
    output:
        selections="results/work/{dataset}/{method}/selections-{key}.json",
    log:
        "results/logs/{dataset}/{method}/select-{key}.log",
    cache: CACHING
    priority: 1  # the long jobs go first, and the short ones fill the gaps
    conda:
        "../envs/fslib.yaml"
    threads: job.threads
    resources:
        mem_mb=scaled(1000, 12),
        runtime=scaled(30, 2),
    params:
        job=job.arguments,
    shell:
        job.command
