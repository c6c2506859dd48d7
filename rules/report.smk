rule report:
    """Write the report, and its figures as PDF."""
    input:
        PLAN.summaries["report"].inputs,
    output:
        report(paths.REPORT, caption="captions/report.rst", category="Report"),
        report(
            directory(PLAN.summaries["report"].outputs[1]),
            patterns=["{subject}/{figure}.pdf"],
            caption="captions/figure.rst",
            category="Figures",
            subcategory="{subject}",
        ),
        report(PLAN.summaries["report"].outputs[2], caption="captions/captions.rst", category="Report"),
    log:
        "results/logs/report.log",
    localrule: True
    conda:
        "../envs/fslib.yaml"
    threads: 4
    resources:
        mem_mb=scaled(1500, 20),
        runtime=scaled(15, 0.05),
    shell:
        summary_command(PLAN.summaries["report"])


rule workbook:
    """Write the tables as one workbook."""
    input:
        PLAN.summaries["workbook"].inputs,
    output:
        report(PLAN.summaries["workbook"].outputs[0], caption="captions/workbook.rst", category="Report"),
    log:
        "results/logs/workbook.log",
    localrule: True
    conda:
        "../envs/fslib.yaml"
    resources:
        mem_mb=scaled(500, 0),
        runtime=scaled(10, 0.1),
    shell:
        summary_command(PLAN.summaries["workbook"])
