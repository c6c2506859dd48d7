"""Where things are. Each path under `results/work` carries the key of the job that makes it."""

from pathlib import Path

PACKAGE = Path(__file__).parents[1]
# A wheel carries the workflow inside the package; a checkout has it beside the package.
WORKFLOW = PACKAGE / "workflow" if (PACKAGE / "workflow").is_dir() else PACKAGE.parent

NAME_PATTERN = r"[^\W_][\w.-]{0,63}"
KEY_PATTERN = r"[0-9a-f]{16}"

DOWNLOAD = "results/work/_downloads/{key}/{name}"
COHORT = "results/work/{dataset}/data-{key}.npz"
FINDINGS = "results/work/{dataset}/findings-{key}.json"
SPLITS = "results/work/{dataset}/splits-{key}.json"
NOISE = "results/work/{dataset}/noise-{key}.json"
SELECTIONS = "results/work/{dataset}/{method}/selections-{key}.json"
PERFORMANCE = "results/work/{dataset}/{method}/performance-{key}.tsv"
POOLED = "results/work/{dataset}/{method}/pooled-{key}.tsv"
STABILITY = "results/work/{dataset}/{method}/stability-{key}.tsv"
MANIFEST = "results/work/_manifests/{stage}-{key}.json"
MADE_FROM = "results/work/_manifests/{stage}.key"

TABLE = "results/tables/{table}.tsv"
PROVENANCE = "results/provenance.json"
REPORT = "results/report.html"


def method_log(rule: str) -> str:
    return f"results/logs/{{dataset}}/{{method}}/{rule}-{{key}}.log"
