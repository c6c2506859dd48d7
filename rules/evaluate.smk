job = Jobs(PLAN, "evaluate")


rule evaluate:
    """Train classifiers on each split's selection and score them on its test part."""
    input:
        cohort=job.after(rules.normalize.output.cohort),
        splits=job.after(rules.split.output.splits),
        selections=job.after(rules.select.output.selections),
    output:
        performance="results/work/{dataset}/{method}/performance-{key}.tsv",
        pooled="results/work/{dataset}/{method}/pooled-{key}.tsv",
    log:
        "results/logs/{dataset}/{method}/evaluate-{key}.log",
    cache: CACHING
    conda:
        "../envs/fslib.yaml"
    threads: spare_cores(workflow.resource_settings.cores, len(STUDY.pairs), most=5)
    resources:
        mem_mb=scaled(1000, 8, per_thread=0.5),
        runtime=scaled(15, 0.5),
    params:
        job=job.arguments,
    shell:
        job.command
