"""Run one job's script: `python -P launch.py ARGUMENTS THREADS LOG`; or, with `--serve SOCKET`, a run's server.

The package is loaded from beside this file. So a job runs the very code that its key was made
from, also in a conda environment, which holds only the dependencies.
"""

import atexit
import gc
import json
import os
import runpy
import shutil
import sys
import traceback
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from hashlib import file_digest, sha256
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location
from itertools import chain
from pathlib import Path
from socket import socket

_PACKAGE = Path(__file__).parents[2]
_LIBRARIES = (
    "pandas",
    "sklearn.feature_selection",
    "sklearn.naive_bayes",
    "sklearn.neighbors",
)


def _launch() -> None:
    gc.set_threshold(100_000)  # collecting during imports finds nothing, and takes a quarter of their time
    atexit.register((last := ExitStack()).close)  # so it runs after the libraries' own exit handlers
    spec = spec_from_file_location("fslib", _PACKAGE / "__init__.py")
    assert spec and spec.loader
    sys.modules["fslib"] = module_from_spec(spec)
    spec.loader.exec_module(sys.modules["fslib"])

    from fslib.study.engine.server import hand_over, serve

    if sys.argv[1] == "--serve":
        serve(socket(fileno=int(sys.argv[2])), _preload)
    elif (status := hand_over()) is not None:
        os._exit(status)
    _set_environment()
    _run_job()
    last.callback(os._exit, 0)  # taking the libraries apart would cost as much as a small job
    last.callback(sys.stdout.flush)


def _set_environment() -> None:
    # Threaded BLAS may add in another order, and the number of threads must change no result.
    for variable in ("OMP_NUM", "OPENBLAS_NUM", "MKL_NUM", "NUMBA_NUM", "VECLIB_MAXIMUM"):
        os.environ[f"{variable}_THREADS"] = "1"
    if "SLURM_JOB_ID" in os.environ or not _is_writable(_PACKAGE / "kernels" / "__pycache__"):
        os.environ["NUMBA_CACHE_DIR"] = str(kernel_cache())


def _preload() -> None:
    """None of fslib, so that each job loads its own code, and answers for that alone."""
    _set_environment()
    for library in _LIBRARIES:
        import_module(library)
    # These two load most of themselves at their first use.
    import_module("numba").njit(lambda: 0)()
    import_module("pydantic").create_model("Unused", field=(int, 0))
    gc.freeze()


def _run_job() -> None:
    from fslib._base.errors import InputError
    from fslib.study.engine.job import Arguments
    from fslib.study.engine.paths import UNFINISHED, WORKFLOW

    job, log = Arguments.read(), sys.argv[3]
    subject = ", ".join([job.script, *(f"{kind} {name}" for kind, name in job.names.items())])
    print(f"{subject}: started", flush=True)
    script, unfinished = str(WORKFLOW / "scripts" / f"{job.script}.py"), UNFINISHED / job.key
    _note(unfinished, log)
    _note(job.note, "")
    try:
        runpy.run_path(script, run_name="__main__")
        for path in _edited_since_planning([script, *job.files.values()]):
            for output in chain(*job.outputs.values()):
                shutil.rmtree(output) if Path(output).is_dir() else Path(output).unlink()
            raise InputError(f"{path} changed during the run. Run again.")
    except Exception as error:
        if not isinstance(error, InputError):
            print(traceback.format_exc(), flush=True)  # to the log alone
        cause = str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
        print(f"error in {subject}: {cause}", file=sys.stderr)
        _note(unfinished, f"{log}\n{cause}")
        sys.exit(1)
    _note(job.note, job.key)
    unfinished.unlink(missing_ok=True)
    print(f"{subject}: done")


def _note(path: str | Path | None, text: str) -> None:
    if path:
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        Path(path).write_text(text, encoding="utf-8")


def _edited_since_planning(files: list[str]) -> Iterator[str]:
    """The data and source files whose content is no longer what this job's key was made from."""
    planned = json.loads(Path(os.environ["FSLIB_SOURCES"]).read_bytes())
    sources = [getattr(module, "__dict__", {}).get("__file__") for module in list(sys.modules.values())]
    for path in filter(None, [*files, *sources]):
        if digest := planned.get(path):
            with Path(path).open("rb") as file:
                if file_digest(file, "sha256").hexdigest() != digest:
                    yield path


def kernel_cache() -> Path:
    """One folder per kind of CPU. numba's index has no lock, so unlike nodes could swap their machine code."""
    from llvmlite import binding

    from fslib.study.engine.paths import KERNELS

    cpu = os.environ.get("NUMBA_CPU_NAME") or binding.get_host_cpu_name()
    features = sha256(binding.get_host_cpu_features().flatten().encode()).hexdigest()[:8]
    # `Path.home` raises for a user who has none.
    home = Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")) / "fslib"  # noqa: PTH111
    folder = Path(os.environ.get("NUMBA_CACHE_DIR") or home)
    return (folder if _is_writable(folder) else KERNELS.absolute()) / f"{cpu}-{features}"


def _is_writable(folder: Path) -> bool:
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    return folder.is_dir() and os.access(folder, os.W_OK)


if __name__ == "__main__":
    _launch()
