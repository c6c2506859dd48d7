"""The comparisons as Markdown."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import geometric_mean, median

from benchmarks.case import Case
from benchmarks.problems import Shape

WORST = 2  # the target on every shape


@dataclass(frozen=True)
class Comparison:
    """One case on one problem. `ours` is None if the peer ran out of time or memory."""

    name: str
    n: int
    p: int
    classes: int
    peer: float
    ours: float | None = None
    megabytes: float = 0.0
    agreed: bool = True

    @property
    def ratio(self) -> float:
        return self.peer / self.ours if self.ours else 0.0


def markdown_row(cells: Iterable[object]) -> str:
    return f"| {' | '.join(map(str, cells))} |"


def markdown_header(titles: Sequence[str]) -> str:
    return f"{markdown_row(titles)}\n{markdown_row(['---'] * len(titles))}"


def with_spread(values: Sequence[float]) -> str:
    """The median, and the range of several."""
    return f"{median(values):.1f}" + (f" ({min(values):.1f} to {max(values):.1f})" if len(values) > 1 else "")


def speed_tables(cases: Sequence[Case], results: Sequence[Comparison]) -> str:
    """One table for each set of shapes that the cases use."""
    blocks = []
    for shapes in dict.fromkeys(case.shapes for case in cases):
        titles = ["Method", "Against", *(f"{n}×{p}" for n, p in shapes)]
        lines = [markdown_header([*titles, "Geometric mean", "Worst", "Target", "Met", "Our peak MB"])]
        for case in cases:
            own = [row for row in results if row.name == case.name and (row.n, row.p) in shapes]
            if case.shapes == shapes and own:
                against = f"{case.against} (baseline)" if case.baseline else case.against
                cells = [_cell(own, shape) for shape in shapes]
                lines.append(markdown_row([case.name, against, *cells, *_verdict(case, own)]))
        blocks.append("\n".join(lines))
    classes = " / ".join(map(str, sorted({row.classes for row in results})))
    blocks.append(
        f"Each cell is the other side's CPU time divided by ours, with {classes} classes. "
        "A dash: left out, because the other side ran out of memory or past a minute, there or on a smaller shape."
    )
    return "\n\n".join(blocks)


def _cell(results: Sequence[Comparison], shape: Shape) -> str:
    rows = sorted((row for row in results if (row.n, row.p) == shape), key=lambda row: row.classes)
    texts = ["–" if row.ours is None else _times(row.ratio) if row.agreed else "DISAGREE" for row in rows]
    return " / ".join(texts) or "not run"


def _verdict(case: Case, results: Sequence[Comparison]) -> list[str]:
    rows = [row for row in results if row.ours is not None]
    if not rows:
        return ["–", "–", f"{case.target:g}", "unknown", "–"]
    mean = geometric_mean(row.ratio for row in rows)
    worst = min(rows, key=lambda row: row.ratio)
    met = mean >= case.target and worst.ratio >= WORST and all(row.agreed for row in rows)
    complete = {(row.n, row.p) for row in results} == set(case.shapes)
    return [
        f"**{_times(mean)}**",
        f"{_times(worst.ratio)} at {worst.n}×{worst.p}",
        f"{case.target:g}",
        ("yes" if complete else "so far") if met else "**no**",
        f"{max(row.megabytes for row in rows):.1f}",
    ]


def _times(ratio: float) -> str:
    return f"{ratio:.0f}" if ratio >= 20 else f"{ratio:.1f}"
