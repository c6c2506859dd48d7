"""Values with intervals, by method: against k, or one method to a row.

Both take a table of `method`, `panel`, `value`, `low` and `high`; `titles` names the panels to draw.
"""

from collections.abc import Mapping

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullLocator

from fslib.report.figures.canvas import GUIDE, ROW, WIDTH, panels
from fslib.report.figures.looks import Looks, add_legend, markers, palette

_AUTO = 1.35  # where methods that pick their own size stand, on an axis whose sizes run from 0 to 1


def against_size(
    table: pd.DataFrame, looks: Looks, titles: Mapping[str, str], label: str, chance: float | None
) -> Figure:
    """Lines for the methods in `looks`. The whole table sets the axes, so groups of methods share them."""
    figure, axes = panels(len(titles))
    sizes = np.sort(table["k"].dropna().unique())
    places = dict(zip(sizes, np.log(sizes / sizes[0]) / np.log(sizes[-1] / sizes[0]), strict=True))
    step = min(0.02, np.diff(list(places.values())).min() / (len(looks) + 2))
    own = table[table["method"].isin(list(looks))].sort_values(["method", "panel", "k"])
    auto = own["k"].isna()
    # Methods stand a little apart, so that their intervals do not hide each other.
    order = own["method"].groupby(auto).rank(method="dense").astype(float)
    shift = order - (order.groupby(auto).transform("max") + 1) / 2
    own = own.assign(
        x=own["k"].map(places).fillna(_AUTO) + shift * np.where(auto, 0.04, step),
        stretch=own["value"].isna().cumsum(),  # a line breaks at an undefined value
    )
    ticks = _spaced(places, 0.07 * len(titles) + 0.01 * len(titles) * len(f"{sizes[-1]:.0f}"))
    if table["k"].isna().any():
        ticks[_AUTO] = "auto"
    for ax, (panel, title) in zip(axes, titles.items(), strict=True):
        rows = own[own["panel"] == panel].dropna(subset="value")
        if len(rows):
            ax.vlines(
                rows["x"],
                rows["low"],
                rows["high"],
                list(rows["method"].map(palette(looks))),
                lw=0.8,
                alpha=0.55,
            )
            sns.lineplot(
                rows,
                x="x",
                y="value",
                hue="method",
                style="method",
                units="stretch",
                estimator=None,
                palette=palette(looks),
                markers=markers(looks),
                dashes=False,
                markeredgewidth=0.4,
                legend=False,
                ax=ax,
            )
        if chance is not None:
            ax.axhline(chance, color=GUIDE, linestyle="--", linewidth=0.8, zorder=1)
        ax.set_xticks(list(ticks), list(ticks.values()))
        ax.set(title=title, xlabel="Features (k)", ylabel=label, xlim=(-0.12, max(1, *ticks) + 0.16))
        ax.set_ylim(_span(table, chance))
        ax.yaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
        ax.grid(axis="y")
    undefined = own["value"].isna().groupby(own["method"]).mean()
    add_legend(
        figure,
        [look._replace(label=look.label + _gap(undefined.get(name, 1))) for name, look in looks.items()],
    )
    return figure


def by_method(
    table: pd.DataFrame,
    looks: Looks,
    titles: Mapping[str, str],
    label: str,
    chance: float | None = None,
    log: bool = False,
) -> Figure:
    """One row per method."""
    figure, axes = method_rows(looks, len(titles))
    table = table.assign(row=table["method"].map({method: row for row, method in enumerate(looks)}))
    for ax, (panel, title) in zip(axes, titles.items(), strict=True):
        rows = table[table["panel"] == panel].dropna(subset="value")
        if len(rows):
            ax.hlines(
                rows["row"], rows["low"], rows["high"], list(rows["method"].map(palette(looks))), lw=1.2
            )
            scatter_methods(ax, rows, "value", "row", looks)
        for row in set(range(len(looks))) - set(rows["row"]):
            ax.text(0.03, row, "NA", va="center", color=GUIDE, transform=ax.get_yaxis_transform())
        if chance is not None:
            ax.axvline(chance, color=GUIDE, linestyle="--", linewidth=0.8, zorder=1)
        ax.set(title=title, xlabel="", ylabel="")
        if log:
            ax.set_xscale("log")
            ax.set_xlim(
                10 ** np.floor(np.log10(table["low"].min() / 1.2)),
                10 ** np.ceil(np.log10(table["high"].max() * 1.2)),
            )
            ax.xaxis.set_major_locator(LogLocator(numticks=6))
            ax.xaxis.set_minor_locator(NullLocator())
            ax.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:f}".rstrip("0").rstrip(".")))
        else:
            ax.set_xlim(_span(table, chance))
            ax.xaxis.set_major_locator(MaxNLocator(8 // len(axes), steps=[1, 2, 5, 10]))
    label_below(figure, label)
    return figure


def method_rows(looks: Looks, count: int) -> tuple[Figure, list[Axes]]:
    """Panels with a labelled row for each method, the first at the top."""
    labels = [look.label for look in looks.values()]
    figure, axes = panels(count, 0.1 + len(labels) * (ROW + 0.02), WIDTH - 0.5)
    axes[0].set_yticks(range(len(labels)), labels)
    axes[0].set_ylim(len(labels) - 0.4, -0.6)
    for ax in axes:
        ax.grid(axis="x")
    return figure, axes


def label_below(figure: Figure, label: str) -> None:
    figure.text(0.5, -0.3 / figure.get_figheight(), label, ha="center", va="top")


def scatter_methods(ax: Axes, rows: pd.DataFrame, x: str, y: str, looks: Looks, size: int = 45) -> None:
    style = {"palette": palette(looks), "markers": markers(looks), "s": size, "linewidth": 0.4, "zorder": 3}
    sns.scatterplot(rows, x=x, y=y, hue="method", style="method", legend=False, ax=ax, **style)


def _span(table: pd.DataFrame, chance: float | None) -> tuple[float, float]:
    """Limits that hold every value and interval. No score passes 1, so an interval is cut there."""
    held = pd.Series([*table[["value", "low", "high"]].to_numpy().ravel(), chance], dtype=float).dropna()
    low, high = (held.min(), max(min(held.max(), 1), table["value"].max())) if len(held) else (0, 1)
    margin = max(0.05 * (high - low), 0.01)
    return low - margin, high + margin


def _spaced(places: Mapping[float, float], gap: float) -> dict[float, str]:
    """Labels for as many sizes as fit, the largest among them."""
    ticks: dict[float, str] = {}
    for size, place in reversed(list(places.items())):
        if not ticks or min(ticks) - place >= gap:
            ticks[place] = f"{size:.0f}"
    return ticks


def _gap(share: float) -> str:
    return " (NA)" if share == 1 else " (some NA)" if share else ""
