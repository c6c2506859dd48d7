COMPARISON_TABLES = [
    *rules.gather_selections.output,
    *rules.gather_performance.output,
    *rules.gather_stability.output,
    *rules.gather.output,
    *rules.compare.output.tables,
]
RESULT_TABLES = [
    *(COMPARISON_TABLES if STUDY.methods else []),
    *(path for path in rules.publish_signatures.output if path.startswith("results/tables/")),
]
# With the comparison's tables the workbook takes as long as the report, so it keeps a core.
REPORT_THREADS = spare_cores((workflow.resource_settings.cores or 5) - bool(STUDY.methods), 1, most=4)
job = Jobs(PLAN, "report")


rule report:
    """Write the report, and its figures as PDF."""
    input:
        tables=RESULT_TABLES,
        verdicts=rules.publish_signatures.output.verdicts,
        findings=job.after(rules.normalize.output.findings),
        provenance=rules.provenance.output.provenance,
        stale=job.if_stale,
    output:
        page=report("results/report.html", caption="captions/report.rst", category="Report"),
        # Snakemake empties a folder that is an output. So figures are drawn here, and copied to the captions.
        drawn=report(
            directory("results/work/_figures"),
            patterns=["{subject}/{figure}.pdf"],
            caption="captions/figure.rst",
            category="Figures",
            subcategory="{subject}",
        ),
        captions=report("results/figures/captions.txt", caption="captions/captions.rst", category="Report"),
    log:
        "results/logs/report.log",
    localrule: True
    conda:
        "../envs/fslib.yaml"
    threads: REPORT_THREADS
    resources:
        mem_mb=scaled(1500, 20),
        runtime=scaled(15, 0.05),
    params:
        job=job.arguments,
    shell:
        job.command


job = Jobs(PLAN, "workbook")


rule workbook:
    """Write the tables as one workbook."""
    input:
        tables=RESULT_TABLES,
        verdicts=rules.publish_signatures.output.verdicts,
        stale=job.if_stale,
    output:
        workbook=report("results/tables.xlsx", caption="captions/workbook.rst", category="Report"),
    log:
        "results/logs/workbook.log",
    localrule: True
    conda:
        "../envs/fslib.yaml"
    resources:
        mem_mb=scaled(500, 0),
        runtime=scaled(10, 0.1),
    params:
        job=job.arguments,
    shell:
        job.command
