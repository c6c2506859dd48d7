"""Run one of the workflow's scripts: `python -P launch.py SCRIPT ARGUMENTS...`.

The package is loaded from beside this file. So a job runs the very code that its key was made
from, also in a conda environment, which holds only the dependencies.
"""

import gc
import os
import runpy
import sys
import time
import traceback
from hashlib import sha256
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path


def _launch() -> None:
    gc.set_threshold(100_000)  # collecting during imports finds nothing, and takes a quarter of their time
    # Threaded BLAS may add in another order, and the number of threads must change no result.
    for variable in ("OMP_NUM", "OPENBLAS_NUM", "MKL_NUM", "NUMBA_NUM", "VECLIB_MAXIMUM"):
        os.environ[f"{variable}_THREADS"] = "1"
    if "SLURM_JOB_ID" in os.environ:
        os.environ["NUMBA_CACHE_DIR"] = str(kernel_cache())
    spec = spec_from_file_location("fslib", Path(__file__).parents[1] / "__init__.py")
    assert spec and spec.loader
    sys.modules["fslib"] = module_from_spec(spec)
    spec.loader.exec_module(sys.modules["fslib"])

    from fslib.atomic import write_text
    from fslib.errors import InputError
    from fslib.study.job import read_arguments
    from fslib.study.paths import MADE_FROM, WORKFLOW

    stage = sys.argv.pop(1)
    settings, inputs, outputs, _ = read_arguments()
    subject = ", ".join(
        [stage, *(f"{key} {settings[key]}" for key in ("dataset", "method") if key in settings)]
    )
    print(f"{subject}: started", flush=True)
    script = str(WORKFLOW / "scripts" / f"{stage}.py")
    made_from = Path(MADE_FROM.format(stage=stage))
    made_from.unlink(missing_ok=True)
    try:
        runpy.run_path(script, run_name="__main__")
        for path in _edited_since_planning([script, *inputs]):
            for output in outputs:
                Path(output).unlink()
            raise InputError(f"{path} changed during the run. Run again.")
        if "--manifest" in sys.argv:
            write_text(made_from, settings["key"])
    except InputError as error:
        sys.exit(f"error in {subject}: {error}")
    except Exception as error:
        print(traceback.format_exc(), flush=True)  # to the log alone
        sys.exit(f"error in {subject}: {type(error).__name__}: {error}")
    print(f"{subject}: done")
    gc.freeze()  # nor is there a need to collect on the way out


def _edited_since_planning(files: list[str]) -> list[str]:
    """The data and source files that may no longer be what this job's key was made from."""
    sources = [
        vars(module).get("__file__") for module in list(sys.modules.values()) if hasattr(module, "__dict__")
    ]
    planned = float(os.environ["FSLIB_PLANNED_AT"])
    return [
        path
        for path in [*files, *sources]
        if isinstance(path, str)
        and not path.startswith(("results/work/", sys.prefix, sys.base_prefix))
        and Path(path).exists()
        and planned < Path(path).stat().st_mtime <= time.time()
    ]


def kernel_cache() -> Path:
    """One folder per kind of CPU. numba's index has no lock, so unlike nodes could swap their machine code."""
    from llvmlite import binding

    cpu = os.environ.get("NUMBA_CPU_NAME") or binding.get_host_cpu_name()
    features = sha256(binding.get_host_cpu_features().flatten().encode()).hexdigest()[:8]
    home = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "fslib"
    return Path(os.environ.get("NUMBA_CACHE_DIR") or home) / f"{cpu}-{features}"


if __name__ == "__main__":
    _launch()
