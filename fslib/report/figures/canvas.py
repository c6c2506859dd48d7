"""The style that all figures share, and their way into the page and into PDF."""

from base64 import b64encode
from io import BytesIO
from pathlib import Path
from typing import Any, NamedTuple

import matplotlib as mpl
import seaborn as sns
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.text import Text

from fslib.atomic import atomic_path

WIDTH = 4.0  # inches: one column of a journal, and still legible on a phone
ROW = 0.19  # inches for a line of text
GUIDE = "#666666"
_LONGEST = 81  # letters: the longest name of a method, and its mark as a reconstruction
_FONT = "DejaVu Sans"
_STYLE = {
    **sns.axes_style("ticks"),
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.titlesize": 9,
    "axes.titley": 1.0,
    "font.family": [_FONT, "sans-serif"],
    "font.size": 9,
    "grid.color": "#e8e8e8",
    "legend.frameon": False,
    "lines.linewidth": 1.2,
    "lines.markersize": 5.5,
    "savefig.dpi": 300,  # of the parts too dense to keep as vectors
    "svg.fonttype": "none",  # the browser sets the text, in any script
    "svg.hashsalt": "fslib",
    "text.parse_math": False,  # a `$` in a name is a dollar sign
    "text.usetex": False,
}


class Picture(NamedTuple):
    source: str  # a data URI
    width: int  # CSS pixels
    height: int


def figure_style() -> Any:
    return mpl.rc_context(_STYLE)


def panels(count: int = 1, height: float = 2.6, width: float = WIDTH) -> tuple[Figure, list[Axes]]:
    """Axes side by side that fill `width` by `height` inches. The picture grows to hold their labels."""
    figure = Figure((width, height))
    spacing = {"left": 0, "right": 1, "bottom": 0, "top": 1, "wspace": 0.12}
    return figure, list(figure.subplots(1, count, sharey=True, squeeze=False, gridspec_kw=spacing)[0])


def clipped(name: str) -> str:
    """A name on one line. Only a description too long for any figure is cut; the tables hold it whole."""
    name = " ".join(name.splitlines())
    return name if len(name) <= _LONGEST else f"{name[: _LONGEST - 21]}…{name[-20:]}"


def render(figure: Figure, pdf: Path) -> Picture:
    """Save the figure as PDF, and return it as SVG for the page."""
    texts = figure.findobj(Text)
    extra = _fonts_for({letter for text in texts for letter in text.get_text()})
    for text in texts if extra else ():
        text.set_fontfamily([_FONT, *extra, "sans-serif"])
    box = figure.get_tightbbox().padded(0.06)
    with atomic_path(pdf) as scratch:
        figure.savefig(scratch, bbox_inches=box, metadata={"CreationDate": None})
    svg = BytesIO()
    figure.savefig(svg, format="svg", bbox_inches=box, metadata={"Date": None})
    source = f"data:image/svg+xml;base64,{b64encode(svg.getvalue()).decode()}"
    return Picture(source, round(box.width * 96), round(box.height * 96))


def _fonts_for(letters: set[str]) -> list[str]:
    """Installed fonts that hold the letters which the main font lacks."""

    def lacking(path: str, wanted: set[str]) -> set[str]:
        font = font_manager.get_font(path)
        return {letter for letter in wanted if not font.get_char_index(ord(letter))}

    missing = lacking(font_manager.findfont(_FONT), letters - {"\n"})
    if not missing:
        return []
    found = []
    for font in sorted(
        font_manager.fontManager.ttflist, key=lambda font: ("Sans" not in font.name, font.name)
    ):
        # Last Resort has a placeholder for every letter.
        usable = font.weight == 400 and font.style == "normal" and not font.name.startswith("Last Resort")
        if missing and usable and (rest := lacking(font.fname, missing)) != missing:
            found.append(font.name)
            missing = rest
    return found
