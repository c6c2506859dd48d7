"""Tables for a manuscript. They need the LaTeX packages booktabs and longtable."""

import re
from collections.abc import Mapping
from typing import Any

from fslib.study.comparison.columns import TABLES
from fslib.study.protocols import OPTIMISTIC

Row = dict[str, Any]
_CAPTIONS = {
    "summary": "Best, mean and standard deviation of {metric} and of the number of features.",
    "comparisons": "Tests between methods on {metric} with {classifier}, with Holm's adjustment.",
    "wins": "The numbers of data sets on which a method wins, ties and loses against the other.",
    "ranks": "Mean ranks across data sets, with Friedman's test and Nemenyi's critical difference.",
    "published": "Published figures beside the measured ones.",
}
_WARNING = " Optimistic figures come from selecting on all rows, the test samples included."
_SPELLED = {"\\": "backslash", "^": "asciicircum", "~": "asciitilde", "<": "less", ">": "greater", "|": "bar"}


def latex_table(name: str, rows: list[Row], settings: Mapping[str, Any]) -> str:
    """One of the stage's tables, without the columns that are empty throughout."""
    if name == "summary":
        rows = [
            row for row in rows if row["declared"] and row["measure"] in (settings["metric"], "n_selected")
        ]
    columns = [
        column
        for column in TABLES[name]
        if column != "declared" and (not rows or any(row.get(column) not in (None, "") for row in rows))
    ]
    optimistic = "measured_optimistic" in columns or any(row.get("protocol") == OPTIMISTIC for row in rows)
    caption = _CAPTIONS[name].format(**settings) + (_WARNING if optimistic and rows else "")
    alignment = ["l" if all(isinstance(row.get(column), str) for row in rows) else "r" for column in columns]
    return "\n".join(
        [
            r"% \usepackage{booktabs, longtable}",
            rf"\begin{{longtable}}{{{''.join(alignment)}}}",
            rf"\caption{{{escape(caption)}}} \\",
            r"\toprule",
            _line([column.replace("_", " ") for column in columns]),
            r"\midrule",
            r"\endhead",
            *(_line([row.get(column) for column in columns]) for row in rows),
            r"\bottomrule",
            r"\end{longtable}",
            "",
        ]
    )


def escape(text: str) -> str:
    r"""Text that LaTeX prints as it stands.

    >>> print(escape("a_b & 5% <"))
    a\_b \& 5\% \textless{}
    """

    def replace(match: re.Match[str]) -> str:
        if match[0] in "[*":  # after a row's \\ these would be read as its options
            return f"{{{match[0]}}}"
        return rf"\text{_SPELLED[match[0]]}{{}}" if match[0] in _SPELLED else f"\\{match[0]}"

    return re.sub(r"[\\^~<>|&%$#_{}\[*]", replace, " ".join(text.split()))


def _line(cells: list[Any]) -> str:
    return " & ".join(map(_cell, cells)) + r" \\"


def _cell(value: Any) -> str:
    if isinstance(value, float):
        return "NA" if value != value else f"{value:.4g}"
    return "" if value is None else escape(str(value))
