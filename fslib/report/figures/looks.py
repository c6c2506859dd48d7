"""One colour and marker per method, the same in every figure."""

from collections.abc import Mapping, Sequence
from itertools import cycle
from math import ceil
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from fslib.report.figures.canvas import clipped

# Okabe and Ito's palette for colour-blind readers, with grey in place of a yellow too pale for lines.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#8c8c8c")
MARKERS = ("o", "s", "^", "D", "v", "P", "X", "<", ">")  # one more than the colours: 72 distinct pairs


class Look(NamedTuple):
    label: str
    colour: str
    marker: str


Looks = Mapping[str, Look]


def assign_looks(labels: Mapping[str, str]) -> dict[str, Look]:
    """A look for each name, given the label that figures show for it."""
    return {
        name: Look(clipped(label), colour, marker)
        for (name, label), colour, marker in zip(labels.items(), cycle(COLOURS), cycle(MARKERS))
    }


def in_groups(methods: Sequence[str]) -> list[Sequence[str]]:
    """Groups of nearly one size, each small enough for a figure of lines.

    >>> [len(group) for group in in_groups("abcdefghij")]
    [5, 5]
    """
    count = ceil(len(methods) / len(COLOURS))
    return [
        methods[ceil(i * len(methods) / count) : ceil((i + 1) * len(methods) / count)] for i in range(count)
    ]


def colours(rows: pd.DataFrame, looks: Looks) -> list[str]:
    return [looks[method].colour for method in rows["method"]]


def draw_points(
    ax: Axes, rows: pd.DataFrame, x: str, y: str, looks: Looks, by: str = "method", size: int = 45
) -> None:
    """A marker for each row, in the look that its column `by` names."""
    style = _by_look(by, looks) | {"s": size, "linewidth": 0.4, "zorder": 3, "rasterized": len(rows) > 1000}
    sns.scatterplot(rows, x=x, y=y, ax=ax, **style)


def draw_lines(ax: Axes, rows: pd.DataFrame, x: str, y: str, looks: Looks) -> None:
    """A line for each method, broken where a value is undefined. The rows come sorted by method and `x`."""
    if rows[y].notna().any():
        style = _by_look("method", looks) | {"dashes": False, "markeredgewidth": 0.4}
        sns.lineplot(rows, x=x, y=y, units=rows[y].isna().cumsum(), estimator=None, ax=ax, **style)


def _by_look(column: str, looks: Looks) -> dict[str, Any]:
    return {
        "hue": column,
        "style": column,
        "palette": {name: look.colour for name, look in looks.items()},
        "markers": {name: look.marker for name, look in looks.items()},
        "legend": False,
    }


def add_legend(figure: Figure, looks: Sequence[Look], title: str | None = None) -> None:
    """A legend centred under the panels, in as many columns as fit."""
    lengths = np.array([len(look.label) + 5 for look in looks])
    fitting = (n for n in range(min(4, len(looks)), 1, -1) if sum(map(max, np.array_split(lengths, n))) <= 62)
    lines = ceil(len(looks) / next(fitting, 1 + (len(looks) > len(COLOURS))))
    figure.legend(
        [Line2D([], [], color=look.colour, marker=look.marker, linestyle="") for look in looks],
        [look.label for look in looks],
        loc="upper center",
        bbox_to_anchor=(0.46, -0.5 / figure.get_figheight()),
        ncols=ceil(len(looks) / lines),
        title=title,
        columnspacing=1,
        handletextpad=0.2,
        borderaxespad=0,
    )
