"""Jobs that the run's server forks behave as processes of their own."""

import json
import os
import signal
import subprocess
import sys

import pytest

from fslib.study.engine.server import hand_over, offer_server

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="elsewhere each job runs by itself")

PROGRAM = """
import os, socket, sys
from fslib.study.engine.server import hand_over, serve

served = sys.argv[1] == "serve"
if served:
    serve(socket.socket(fileno=int(sys.argv[2])), lambda: None)
elif (status := hand_over()) is not None:
    sys.exit(status)
exec(sys.argv[1])
"""


def job(code, **options):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen([sys.executable, "-c", PROGRAM, code], **pipes, **options)


@pytest.fixture(autouse=True)
def server(monkeypatch):
    monkeypatch.setenv("FSLIB_SERVER", "")
    offer_server([sys.executable, "-c", PROGRAM, "serve"])


def test_a_job_keeps_its_folder_environment_streams_and_status(tmp_path):
    code = "print(served, os.getcwd()); print(os.environ['OWN'], file=sys.stderr); sys.exit(7)"
    process = job(code, cwd=tmp_path, env=os.environ | {"OWN": "é" * 50_000})
    assert process.communicate() == (f"True {tmp_path}\n", "é" * 50_000 + "\n")
    assert process.returncode == 7


def test_a_crash_fails_that_job_alone_and_leaves_no_state():
    assert job("sys.mark = 1; os.kill(os.getpid(), 9)").wait() == 128 + 9
    assert job("print(served, hasattr(sys, 'mark'))").communicate()[0] == "True False\n"


def test_killing_a_job_stops_its_work():
    process = job("import time; print(os.getpid(), flush=True); time.sleep(600)")
    worker = int(process.stdout.readline())
    assert worker != process.pid
    process.send_signal(signal.SIGKILL)
    process.communicate(timeout=60)  # returns only once the worker has let go of the pipes


def test_without_a_fitting_server_a_job_runs_by_itself(monkeypatch, tmp_path):
    address, prefix = json.loads(os.environ["FSLIB_SERVER"])
    for told in ([address, "another environment"], [str(tmp_path / "gone"), prefix]):
        monkeypatch.setenv("FSLIB_SERVER", json.dumps(told))
        assert hand_over() is None
    offer_server([sys.executable, "-c", "raise SystemExit"])
    assert job("print(served)").communicate()[0] == "False\n"
    offer_server(None)
    assert "FSLIB_SERVER" not in os.environ


def test_a_run_without_jobs_does_not_wait_for_the_imports():
    loading = PROGRAM.replace("lambda: None", "lambda: __import__('time').sleep(600)")
    run = "import sys; from fslib.study.engine.server import offer_server; offer_server(sys.argv[1:])"
    command = [sys.executable, "-c", run, sys.executable, "-c", loading, "serve"]
    assert subprocess.run(command, timeout=120).returncode == 0
