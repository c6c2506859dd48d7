rule download:
    """Fetch one file, from FSLIB_DATA or the network, and check its hash."""
    output:
        paths.DOWNLOAD,
    log:
        "results/logs/download/{name}-{key}.log",
    localrule: True
    conda:
        "../envs/fslib.yaml"
    resources:
        mem_mb=scaled(500, 0),
        runtime=scaled(30, 0),
    params:
        settings=PLAN.settings,
    shell:
        keyed_command("download")


rule normalize:
    """Read and check one data set, and apply what needs one sample at a time."""
    input:
        # The content of a file is in the key, so its time does not matter.
        ancient(PLAN.inputs),
    output:
        cohort=paths.COHORT,
        findings=paths.FINDINGS,
    log:
        "results/logs/{dataset}/normalize-{key}.log",
    cache: CACHING
    conda:
        "../envs/fslib.yaml"
    threads: PLAN.threads
    resources:
        mem_mb=scaled(1500, 30),
        runtime=scaled(10, 0.05),
    params:
        settings=PLAN.settings,
    shell:
        keyed_command("normalize")
