"""What an edit reruns. Snakemake's own records are deleted first, as nothing may rest on them."""

import copy
import os
import re
import shutil
import subprocess
import sys
from collections import Counter

import pytest

from tests.conftest import write_planted
from tests.pipeline.conftest import tables

KEYED = ("normalize", "split", "add_noise", "select", "evaluate", "stability")
ONE_METHOD = {"select": 1, "evaluate": 1, "stability": 1}
ONE_DATASET = {"normalize": 1, "split": 1, "add_noise": 1, "select": 3, "evaluate": 3, "stability": 3}


def planned(study):
    shutil.rmtree(study.folder / ".snakemake")
    return study.run("--dry-run")


def computing(result):
    return {rule: result.jobs[rule] for rule in KEYED if result.jobs[rule]}


def edit(path, old, new):
    """Replace text and keep the file's time, so that only the content can tell."""
    before = path.stat()
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def reordered(value):
    return (
        {key: reordered(item) for key, item in reversed(value.items())} if isinstance(value, dict) else value
    )


def test_order_comments_times_and_a_reinstall_rerun_nothing(finished, workflow_copy):
    finished.workflow, finished.config = workflow_copy, reordered(finished.config)
    edit(
        workflow_copy / "fslib/selectors/controls.py", '"""The controls', '# A comment.\n"""Reworded controls'
    )
    edit(workflow_copy / "config.yaml", "seed:", "# A comment.\nseed:")
    edit(finished.folder / "mine.py", "def", "# A comment.\ndef")
    (finished.folder / "toy.csv").touch()
    assert finished.run().jobs == Counter()
    assert planned(finished).jobs == Counter()


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        (lambda config: config["methods"]["mim"].update(bins=4), ONE_METHOD),
        (lambda config: config["methods"].update(f_test={}), ONE_METHOD),
        (lambda config: config["datasets"].update(twin=config["datasets"]["toy"]), ONE_DATASET),
        (lambda config: config.update(classifiers=["knn"]), {"evaluate": 3}),
        (lambda config: config.update(stability=["jaccard", "spearman"]), {"stability": 3}),
        (lambda config: config.update(sizes=[2, 5]), {"evaluate": 3, "stability": 3}),
        (lambda config: config.update(comparison={"metric": "auc"}), {}),
    ],
    ids=["parameter", "method", "dataset", "classifiers", "measures", "smaller size", "comparison"],
)
def test_a_config_edit_reruns_what_it_touches(finished, change, expected):
    change(finished.config)
    result = planned(finished)
    assert computing(result) == expected
    assert result.jobs["report"] == 1


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("fslib/selectors/controls.py", ONE_METHOD),
        ("fslib/metrics.py", {"evaluate": 3}),
        ("scripts/stability.py", {"stability": 3}),
        ("scripts/report.py", {}),
    ],
)
def test_a_code_edit_reruns_the_jobs_that_use_it(finished, workflow_copy, path, expected):
    finished.workflow = workflow_copy
    edit(workflow_copy / path, "\nfrom ", "\nEDITED = True\nfrom ")
    result = planned(finished)
    assert computing(result) == expected
    assert result.jobs["report"] == 1


@pytest.mark.parametrize(("name", "old", "new"), [("mine.py", "abs(", "-abs("), ("weights.py", "1", "2")])
def test_editing_a_plugin_reruns_it_alone(finished, name, old, new):
    edit(finished.folder / name, old, new)
    result = planned(finished)
    assert computing(result) == ONE_METHOD
    assert set(re.findall(r"wildcards: .*method=(\w+)", result.output)) == {"ours"}


def test_editing_the_data_reruns_all_of_it(finished):
    write_planted(finished.folder / "toy.csv", seed=1)
    os.utime(finished.folder / "toy.csv", (0, 0))
    assert computing(planned(finished)) == ONE_DATASET


def test_a_removed_method_leaves_the_tables_and_returns_without_computing(finished, clean_run):
    removed = finished.config["methods"].pop("random")
    shutil.rmtree(finished.folder / ".snakemake")
    assert computing(finished.run("gather")) == {}
    for name in ("selections", "performance", "stability", "timings"):
        assert set(finished.table(name).method) == {"mim", "ours"}
    finished.config["methods"]["random"] = removed
    shutil.rmtree(finished.folder / ".snakemake")
    assert computing(finished.run("results/tables/performance.tsv")) == {}
    assert tables(finished) == tables(clean_run)


def test_one_rule_can_be_rerun_alone(finished):
    assert finished.run("--forcerun", "stability", "--until", "stability").jobs == {"stability": 3}


def test_the_cache_serves_another_folder_but_not_other_code(unstarted, clean_run, workflow_copy, tmp_path):
    def computed():
        logs = unstarted.folder.glob("results/logs/*/*/select-*.log")
        return sorted(log.parent.name for log in logs if "started" in log.read_text())

    unstarted.env["SNAKEMAKE_OUTPUT_CACHE"] = str(tmp_path / "cache")
    (tmp_path / "cache").mkdir()
    unstarted.run("gather", "--cache")
    assert computed() == ["mim", "ours", "random"]
    assert tables(unstarted) == tables(clean_run)

    ignored = shutil.ignore_patterns("results", ".snakemake")
    unstarted.folder = shutil.copytree(unstarted.folder, tmp_path / "elsewhere", ignore=ignored)
    unstarted.workflow = workflow_copy
    edit(workflow_copy / "fslib/selectors/controls.py", "\nfrom ", "\nEDITED = True\nfrom ")
    unstarted.run("gather", "--cache")
    assert computed() == ["random"]
    assert tables(unstarted) == tables(clean_run)


def test_a_dry_run_of_another_config_changes_nothing(finished):
    other = copy.deepcopy(finished)
    other.config["methods"] = {"random": {}}
    assert other.run("--dry-run").jobs["gather"] == 1
    assert finished.run().jobs == Counter()
    # As if this study's tables were written after that dry run.
    finished.run("gather", "--forcerun", "gather")
    assert planned(other).jobs["gather"] == 1


def test_a_plugins_key_follows_its_imports(tmp_path):
    (tmp_path / "lib").mkdir()
    files = {"mine.py": "import lib.inner", "lib/inner.py": "import weights", "weights.py": "WEIGHT = 1"}
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    program = f"from fslib.study.keys import *; print(code_hash(Path({str(tmp_path)!r}, 'mine.py')))"
    before = subprocess.check_output([sys.executable, "-c", program])
    edit(tmp_path / "weights.py", "1", "2")
    assert subprocess.check_output([sys.executable, "-c", program]) != before
