"""Heat maps."""

from typing import Any

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from fslib.report.figures.canvas import ROW, WIDTH, clipped, panels

_CELL = ROW - 0.03  # labels here are a size smaller
_SHADES = 21  # few enough for a key without seams; odd, so that a mean is white


def shares(table: pd.DataFrame, label: str) -> Figure:
    """Values from 0 to 1, with both sides labelled."""
    columns = [clipped(name) for name in table.columns]
    width = len(columns) * max(_CELL, min(0.4, (WIDTH - 1.2) / len(columns)))
    figure, ax = _heat_map(table, width, label, "Blues", vmin=0, vmax=1, linewidths=0.5)
    ax.set_xticks(np.arange(len(columns)) + 0.5, columns, rotation=90, size=8)
    for row, column in np.argwhere(table.isna().to_numpy()):
        ax.text(column + 0.5, row + 0.5, "NA", ha="center", va="center", size=6)
    return figure


def expression(z: pd.DataFrame, classes: pd.Series) -> Figure:
    """Standardised features by samples, which come sorted by their `classes`."""
    width = WIDTH - 0.8
    scale = {"vmin": -2.5, "vmax": 2.5, "rasterized": True}
    figure, ax = _heat_map(z, width, "Standard deviations from the mean", "RdBu_r", **scale)
    counts = classes.value_counts(sort=False)
    edges = counts.cumsum().to_numpy()
    names = [clipped(name) for name in counts.index]
    centres = edges - counts.to_numpy() / 2
    reach = 0.04 * np.array([len(name) for name in names])  # inches to either side
    fits = (reach[:-1] + reach[1:] < np.diff(centres) * width / len(classes)).all()
    ax.set_xticks(centres, names, rotation=0 if fits else 90, size=8)
    ax.set_xlabel("Samples, by class")
    ax.vlines(edges[:-1], 0, len(z), "black", linewidth=1)
    return figure


def _heat_map(
    table: pd.DataFrame, width: float, label: str, colours: str, **style: Any
) -> tuple[Figure, Axes]:
    rows = [clipped(name) for name in table.index]
    height = len(rows) * max(_CELL, min(0.3, 2 / len(rows)))
    figure, (ax,) = panels(height=height, width=width)
    shades = colormaps[colours].resampled(_SHADES)
    sns.heatmap(
        table.to_numpy(), cmap=shades, xticklabels=False, yticklabels=False, cbar=False, ax=ax, **style
    )
    ax.set_yticks(np.arange(len(rows)) + 0.5, rows, size=8)
    ax.tick_params(length=0)
    key = figure.add_axes((0.5 - 0.8 / width, 1 + 0.1 / height, 1.6 / width, 0.08 / height))
    figure.colorbar(ax.collections[0], cax=key, location="top", label=label)
    key.tick_params(labelsize=8, length=2)
    return figure, ax
