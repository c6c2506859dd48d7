"""The select stage: one method on each split, with true and permuted labels, and on each noisy copy."""

import sys
from collections.abc import Iterator
from contextlib import nullcontext
from time import perf_counter
from typing import Any

import numpy as np

from fslib.arrays import Floats, Ints, Mask
from fslib.data.cohort import Cohort
from fslib.noise import add_noise
from fslib.preprocessing import fit_preprocessing
from fslib.selectors.base import Ranker, Selector
from fslib.selectors.building import build_selector
from fslib.streams import stream_seed
from fslib.study.records import Selection
from fslib.study.sizes import resolve_sizes


def run_selections(
    settings: dict[str, Any],
    cohort: Cohort,
    splits: dict[str, Any],
    copies: list[dict[str, Any]],
    threads: int = 1,
) -> Iterator[Selection]:
    """This job's share of the runs. Each has its own random stream, so the sharing changes no result."""
    names = settings["dataset"], settings["method"]
    counts = {
        "splits": len(splits["train"]),
        "permuted": len(splits["train"]),
        "noise": len(copies),
        "all_rows": settings["runs"],
    }
    runs = [(perturbation, repeat) for perturbation, count in counts.items() for repeat in range(count)]
    k = resolve_sizes(settings["sizes"], cohort.X.shape[1])[-1]
    for perturbation, repeat in runs[settings["part"] :: settings["parts"]]:
        X, y = _training_part(cohort, splits, copies, perturbation, repeat)
        preprocessing = fit_preprocessing(X, cohort.nominal, **settings["preprocess"])
        X, nominal = preprocessing.apply(X), cohort.nominal[preprocessing.kept]
        seed = stream_seed(settings["seed"], *names, perturbation, repeat)
        offered = {"k": min(k, X.shape[1]), "random_state": seed, "n_jobs": threads}
        selector = build_selector(settings["target"], settings["parameters"] | offered)
        seconds = _timed_fit(selector, X, y, nominal)
        yield Selection(
            *names,
            perturbation,
            repeat + 1,
            columns=preprocessing.kept[selector.selected_].tolist(),
            ranked=isinstance(selector, Ranker),
            seconds=seconds,
            dependency=getattr(selector, "dependency_", None),
            fitness=selector.history_.tolist() if hasattr(selector, "history_") else None,
        )


def _timed_fit(selector: Selector, X: Floats, y: Ints, nominal: Mask) -> float:
    """Fit, and return the seconds it took, less any spent compiling kernels or loading them."""
    compiling: list[float] = []
    events = sys.modules.get("numba.core.event")  # loaded only if the selector has kernels
    with events.install_timer("numba:compiler_lock", compiling.append) if events else nullcontext():
        start = perf_counter()
        selector.fit(X, y, nominal=nominal)
        seconds = perf_counter() - start
    return max(seconds - sum(compiling), 0.0)


def _training_part(
    cohort: Cohort, splits: dict[str, Any], copies: list[dict[str, Any]], perturbation: str, repeat: int
) -> tuple[Floats, Ints]:
    if perturbation == "all_rows":
        return cohort.X, cohort.y
    if perturbation == "noise":
        return add_noise(cohort.X, cohort.nominal, **copies[repeat]), cohort.y
    labels = cohort.y if perturbation == "splits" else np.array(splits["permuted_labels"])
    return cohort.X[splits["train"][repeat]], labels[splits["train"][repeat]]
