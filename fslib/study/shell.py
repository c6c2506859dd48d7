"""What the rules need to start a job: its command, environment and resources."""

import os
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from fslib.study.paths import PACKAGE
from fslib.study.plan import Job


def export_environment() -> None:
    """Let jobs find this Python and this package. As variables, neither path enters a cache key."""
    os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    os.environ["FSLIB_LAUNCH"] = str(PACKAGE / "study" / "launch.py")
    os.environ["FSLIB_PLANNED_AT"] = str(time.time())


def cache_is_set_up() -> bool:
    return bool(os.environ.get("SNAKEMAKE_OUTPUT_CACHE"))


def keyed_command(script: str) -> str:
    return _command(f"{script} --settings {{params.settings:q}} --input {{input:q}}")


def summary_command(job: Job) -> str:
    return _command(f"{job.stage} --manifest {job.inputs[0]}")


def _command(start: str) -> str:
    """All output goes to the log; errors and warnings also reach the terminal."""
    run = f'python3 -P "$FSLIB_LAUNCH" {start} --output {{output:q}} --threads {{threads}}'
    return f": > {{log:q}}; {run} 2>&1 >> {{log:q}} | tee -a {{log:q}} >&2"


def scaled(base: float, per_input_mb: float, per_thread: float = 0) -> Callable[..., int]:
    """A resource that grows with the inputs' size and by a share for each further thread, and doubles at a retry."""

    def amount(wildcards: Any, input: Any, attempt: int, threads: int = 1) -> int:
        # As `input.size_mb`, which starts an event loop at each call: a third of planning a large study.
        size_mb = sum(map(os.path.getsize, input)) / 2**20
        return int((base + per_input_mb * size_mb) * (1 + per_thread * (threads - 1)) * 2 ** (attempt - 1))

    return amount
