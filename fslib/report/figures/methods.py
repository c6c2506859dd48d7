"""Figures that set methods against each other."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from fslib.report.figures.canvas import GUIDE, ROW, panels
from fslib.report.figures.estimates import label_below, method_rows, scatter_methods
from fslib.report.figures.looks import Looks, add_legend, markers, palette


def trade_off(standings: pd.DataFrame, looks: Looks, score: str, stability: str) -> Figure:
    """Score against stability, each method with a tail back to its floor."""
    figure, (ax,) = panels()
    rows = standings.dropna(subset=["score", "stability"]).reset_index(names="method")
    colours = list(rows["method"].map(palette(looks)))
    ax.hlines(rows["score"], rows["floor"], rows["stability"], colours, linewidth=0.8, alpha=0.45)
    ax.scatter(rows["floor"], rows["score"], c=colours, marker="|", linewidth=1)
    front = rows[rows["front"]].sort_values("score", ascending=False)
    ax.plot("stability", "score", data=front, color=GUIDE, linestyle=":", drawstyle="steps-pre")
    ax.scatter(front["stability"], front["score"], s=170, facecolors="none", edgecolors=GUIDE, linewidth=0.8)
    scatter_methods(ax, rows, "stability", "score", looks, size=55)
    # Keep each axis wide enough that a trifling difference also looks it.
    middle = rows[["stability", "score"]].mean().to_numpy()
    ax.update_datalim([middle - 0.02, middle + 0.02])
    ax.margins(0.08)
    ax.set(xlabel=stability, ylabel=score)
    ax.locator_params(nbins=6, steps=[1, 2, 5, 10])
    drawn = set(rows["method"])
    add_legend(
        figure,
        [
            look if name in drawn else look._replace(label=f"{look.label} (NA)")
            for name, look in looks.items()
        ],
    )
    return figure


def convergence(curves: pd.DataFrame, looks: Looks, titles: Mapping[str, str]) -> Figure:
    """Mean best fitness by generation."""
    figure, axes = panels(len(titles))
    every = max(1, int(curves["generation"].max()) // 5)
    for ax, (panel, title) in zip(axes, titles.items(), strict=True):
        sns.lineplot(
            curves[curves["panel"] == panel],
            x="generation",
            y="fitness",
            hue="method",
            style="method",
            estimator=None,
            palette=palette(looks),
            markers=markers(looks),
            dashes=False,
            markeredgewidth=0.4,
            legend=False,
            ax=ax,
        )
        for at, line in enumerate(ax.lines):  # staggered, since searches often end on the same line
            line.set_markevery((min(at * every // len(ax.lines), len(line.get_path()) - 1), every))
        ax.set(title=title, xlabel="Generation", ylabel="Best fitness so far")
        ax.xaxis.set_major_locator(MaxNLocator(5, integer=True, min_n_ticks=1))
        ax.ticklabel_format(axis="y", useOffset=False)
        ax.grid(axis="y")
    add_legend(figure, list(looks.values()))
    return figure


def boxes(table: pd.DataFrame, looks: Looks, titles: Mapping[str, str], label: str) -> Figure:
    """Each method's values over the data sets."""
    figure, axes = method_rows(looks, len(titles))
    low, high = table["value"].min(), table["value"].max()
    room = 0.03 + 0.12 * len(axes) * (high - low) * table["value"].hasnans  # for the counts of NA
    table = table.assign(row=table["method"].map({method: row for row, method in enumerate(looks)}))
    for ax, (panel, title) in zip(axes, titles.items(), strict=True):
        own = table[table["panel"] == panel]
        if len(rows := own.dropna(subset="value")):
            plain = {"color": GUIDE, "fill": False, "linewidth": 0.8, "showfliers": False, "showcaps": False}
            sns.boxplot(rows, x="value", y="row", orient="y", native_scale=True, width=0.7, ax=ax, **plain)
            scatter_methods(ax, rows, "value", "row", looks, size=18)
            ax.set_xlim(low - room, high + 0.03)
        for row, count in own[own["value"].isna()].groupby("row").size().items():
            ax.text(
                0.01,
                row,
                f"{count} NA",
                va="center",
                size=7,
                transform=ax.get_yaxis_transform(),
                bbox={"color": "w", "pad": 0.5},
            )
        ax.set(title=title, xlabel="", ylabel="")
        ax.xaxis.set_major_locator(MaxNLocator(8 // len(axes), steps=[1, 2, 5, 10]))
    label_below(figure, label)
    return figure


def critical_difference(ranks: pd.Series, difference: float, looks: Looks, title: str) -> Figure:
    """Demšar's diagram: a bar joins methods whose mean ranks differ by no more than `difference`."""
    from scikit_posthocs import critical_difference_diagram  # slow to import, and often not needed

    ranks = ranks.rename(lambda method: looks[method].label)
    alike = np.abs(ranks.to_numpy() - ranks.to_numpy()[:, None]) <= difference
    figure, (ax,) = panels(width=max(2.4, len(ranks) / 6))
    drawn = critical_difference_diagram(
        ranks,
        pd.DataFrame(alike.astype(float), ranks.index, ranks.index),  # as p-values: 1 or 0
        ax=ax,
        text_h_margin=0.06 * max(ranks.max() - ranks.min(), 1),
        label_fmt_left="{label} ({rank:.1f})",
        label_fmt_right="({rank:.1f}) {label}",
        color_palette={look.label: look.colour for look in looks.values()},
        elbow_props={"linewidth": 1},
        marker_props={"s": 0},
        crossbar_props={"linewidth": 2.5},
    )
    for label in drawn["labels"]:
        label.set_color("black")
    for look in looks.values():
        ax.plot(ranks[look.label], 0, color=look.colour, marker=look.marker, zorder=4, clip_on=False)
    depth = -min(label.get_position()[1] for label in drawn["labels"])
    figure.set_figheight((depth + 0.5) * ROW)
    ax.set_ylim(-depth - 0.5, 0)
    ax.spines["top"].set_visible(True)
    ax.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    ax.set_title(f"{title}\ncritical difference {difference:.2f}", pad=24)
    return figure
