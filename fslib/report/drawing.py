"""Drawing many figures, on several cores where that is cheap."""

import sys
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from fslib.report.figures.canvas import Picture, figure_style, render
from fslib.report.gallery import Plot


def draw_all(plots: dict[Path, Plot], workers: int) -> dict[Path, Picture]:
    """Save each plot as a PDF at its path, and return the pictures for the page."""
    with figure_style():
        # Matplotlib holds the GIL, so this takes processes. Only a fork starts them with seaborn and the style.
        if workers == 1 or sys.platform != "linux":
            return {path: _draw(path, plot) for path, plot in plots.items()}
        with ProcessPoolExecutor(workers, get_context("fork")) as pool:
            return dict(zip(plots, pool.map(_draw, plots, plots.values()), strict=True))


def _draw(path: Path, plot: Plot) -> Picture:
    return render(plot.draw(), path)
