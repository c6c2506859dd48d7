rule split:
    """Draw the splits and the permuted labels that every method sees."""
    input:
        PLAN.inputs,
    output:
        paths.SPLITS,
    log:
        "results/logs/{dataset}/split-{key}.log",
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
        keyed_command("split")


rule add_noise:
    """Fix the rows and seeds of the noisy copies that every method sees."""
    input:
        PLAN.inputs,
    output:
        paths.NOISE,
    log:
        "results/logs/{dataset}/add_noise-{key}.log",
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
        keyed_command("add_noise")
