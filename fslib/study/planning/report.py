"""The jobs behind the report and the workbook."""

from collections.abc import Mapping
from importlib.metadata import version
from pathlib import Path

from fslib.selectors.registry import METHODS
from fslib.study import paths, signature_files
from fslib.study.config.methods import MethodSpec
from fslib.study.config.study import Study
from fslib.study.keys import content_hash, short_hash
from fslib.study.plan import Plan
from fslib.study.planning.comparison import declared
from fslib.study.planning.datasets import DatasetJobs

# Snakemake empties a folder that is an output. So figures are drawn here, and copied to where the captions are.
DRAWN = "results/work/_figures"
CAPTIONS = "results/figures/captions.txt"
WORKBOOK = "results/tables.xlsx"


def plan_report(plan: Plan, study: Study, datasets: dict[str, DatasetJobs]) -> None:
    after = [*plan.summaries.values(), *(data.normalize for data in datasets.values())]
    outputs = [Path(output) for job in plan.summaries.values() for output in job.outputs]
    signatures = {name: f"{signature_files.FOLDER}/{name}" for name in datasets}
    both = {
        "tables": {path.stem: path.as_posix() for path in outputs if path.suffix == ".tsv"},
        "notes": list(study.comparison.notes),
    }
    page = {
        "provenance": paths.PROVENANCE,
        "declared": declared(study),
        "methods": _described(study.methods),
        "candidates": _described(study.signature.methods),
        "datasets": {
            name: {"findings": data.normalize.outputs[1], "signature": signatures[name]}
            for name, data in datasets.items()
        },
    }
    templates = sorted((paths.PACKAGE / "report" / "templates").iterdir())
    assets = short_hash([*map(content_hash, templates), version("matplotlib"), version("seaborn")])
    plan.add_summary("report", [paths.REPORT, DRAWN, CAPTIONS], both | page, after, assets)
    sought = signatures if study.signature.enabled else {}
    plan.add_summary("workbook", [WORKBOOK], both | {"signatures": sought}, after)


def _described(methods: Mapping[str, MethodSpec]) -> dict[str, dict[str, str]]:
    return {
        label: {"title": METHODS[spec.method].title, "citation": METHODS[spec.method].citation}
        if spec.method
        else {"title": f"the plug-in {spec.plugin}", "citation": ""}
        for label, spec in methods.items()
    }
