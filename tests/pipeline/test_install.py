"""The installed command, outside the checkout."""

import json
import os
import subprocess
import sys
from hashlib import sha256

import pytest
import yaml

from tests.conftest import ROOT, write_planted


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_install_writes_the_report(source, workflow_copy, tmp_path):
    if not os.environ.get("CI"):
        pytest.skip("installing needs the package index; set CI=true to allow that")

    def call(*command, cwd=workflow_copy):
        subprocess.run(list(map(str, command)), cwd=cwd, check=True)

    uv, venv, folder = (
        [sys.executable, "-m", "uv", "--quiet"],
        tmp_path / "new venv",
        tmp_path / "my study (2)",
    )
    if source == "wheel":
        call(*uv, "build", "--wheel")
        (package,) = workflow_copy.glob("dist/*.whl")
    else:
        call("git", "init", "--quiet")
        call("git", "add", ".")
        call(
            "git",
            "-c",
            "user.name=test",
            "-c",
            "user.email=test@example.org",
            "commit",
            "--quiet",
            "-m",
            "Test",
        )
        package = f"git+{workflow_copy.as_uri()}"
    call(*uv, "venv", "--python", sys.executable, venv)
    call(*uv, "pip", "install", "--python", venv, "--constraint", ROOT / "envs/pins.txt", package)
    workflow_copy.rename(tmp_path / "gone")

    folder.mkdir()
    call(venv / "bin/fslib", "init", cwd=folder)
    data = folder / "it's $(my) data; 1.csv"
    write_planted(data)
    config = yaml.safe_load((folder / "config.yaml").read_text())
    config |= {
        "datasets": {"toy": {"path": data.name, "label": "class"}},
        "methods": ["f_test"],
        "signature": False,
    }
    (folder / "config.yaml").write_text(yaml.safe_dump(config))
    environment = {key: value for key, value in os.environ.items() if key != "PYTHONDONTWRITEBYTECODE"}
    subprocess.run([venv / "bin/fslib", "run", "--cores", "2"], cwd=folder, env=environment, check=True)

    assert "f_test" in (folder / "results/report.html").read_text()
    provenance = json.loads((folder / "results/provenance.json").read_text())
    assert provenance["data"] == {"toy": {data.name: sha256(data.read_bytes()).hexdigest()}}
    assert provenance["config"]["splits"]["repeats"] == 10
    assert {"fslib", "numpy", "snakemake"} <= provenance["versions"].keys()
