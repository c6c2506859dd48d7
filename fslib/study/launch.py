"""Run one of the workflow's scripts: `python -P launch.py SCRIPT ARGUMENTS...`.

The package is loaded from beside this file. So a job runs the very code that its key was made
from, also in a conda environment, which holds only the dependencies.
"""

import os
import runpy
import sys
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path


def _launch() -> None:
    # Threaded BLAS may add in another order, and the number of threads must change no result.
    for library in ("OMP", "OPENBLAS", "MKL", "NUMBA"):
        os.environ[f"{library}_NUM_THREADS"] = "1"
    os.environ["VECLIB_MAXIMUM_THREADS"] = "1"
    spec = spec_from_file_location("fslib", Path(__file__).parents[1] / "__init__.py")
    assert spec and spec.loader
    sys.modules["fslib"] = module_from_spec(spec)
    spec.loader.exec_module(sys.modules["fslib"])

    from fslib.errors import InputError
    from fslib.study.paths import WORKFLOW

    script = WORKFLOW / "scripts" / f"{sys.argv.pop(1)}.py"
    try:
        runpy.run_path(str(script), run_name="__main__")
    except InputError as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    _launch()
