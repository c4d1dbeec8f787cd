"""The look that all plots share."""

import io
import math
import textwrap
from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import Any

import matplotlib.style
import numpy as np
import numpy.typing as npt
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import EngFormatter, LogLocator, MaxNLocator, PercentFormatter

COLOURS = ["#000000", "#D55E00", "#0072B2", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#777777"]
MARKERS = "os^Dv*PX"
DASHES = ["-", "--", "-.", ":", (0, (6, 1.5, 1, 1.5, 1, 1.5))]
LETTERS_PER_INCH = 16
LINE_INCHES = 0.14
STYLE: dict[str, Any] = {
    "font.size": 8,
    "axes.titlesize": 9,
    "figure.titlesize": 9,
    "figure.labelsize": 7,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
    "legend.handlelength": 3.5,
    "lines.linewidth": 1.2,
    "hatch.linewidth": 0.4,
    "savefig.dpi": 200,
    # Publishers refuse Type 3 fonts, and an SVG's ids are random without a salt.
    "pdf.fonttype": 42,
    "svg.hashsalt": "archipel",
}


@dataclass
class Plot:
    """A figure, with the sentences needed to read it rightly."""

    name: str
    figure: Figure
    caption: str
    left_out: list[str] = field(default_factory=list)


class InlineFigure(Figure):
    """A figure that a notebook can show although pyplot knows nothing of it."""

    def _repr_png_(self) -> bytes:
        image = io.BytesIO()
        self.savefig(image, format="png", dpi=120)
        return image.getvalue()


def paper_style() -> AbstractContextManager[None]:
    """Applies our style for a while, and then gives the caller's back."""
    return matplotlib.style.context(["default", STYLE])


def literal(text: str, inches: float = 6) -> str:
    """Wraps a user's text to a width, and keeps it from being read as mathematics."""
    printable = "".join(letter if letter.isprintable() else " " for letter in text)
    lines = textwrap.fill(printable, int(inches * LETTERS_PER_INCH), break_on_hyphens=False)
    return lines.replace("$", r"\$")


def line_style(index: int, count: int) -> dict[str, Any]:
    """Differs in dashes and markers too, for print in grey."""
    return {
        "color": COLOURS[index % len(COLOURS)],
        "linestyle": DASHES[index % len(DASHES)],
        "marker": MARKERS[index % len(MARKERS)],
        "markersize": 4,
        "markerfacecolor": "white" if index % 2 else None,
        # Staggered, so that lines which coincide all show.
        "markevery": (0.2 * (index + 0.5) / count, 0.2),
    }


def panels(
    titles: Sequence[str],
    labels: tuple[str, str],
    *,
    most_columns: int = 3,
    least_size: tuple[float, float] = (2.35, 1.9),
    projection: str | None = None,
) -> tuple[Figure, list[Axes]]:
    """A panel for each title, in rows as wide as a page."""
    columns = min(most_columns, 3 if len(titles) == 3 else math.ceil(math.sqrt(len(titles))))
    rows = math.ceil(len(titles) / columns)
    width = max(least_size[0], 5 if columns == 1 else 7 / columns)
    height = max(least_size[1], 3 / rows if columns == 1 else 2.5 / rows)
    figure = InlineFigure(figsize=(columns * width, rows * height), layout="constrained")
    cells = [
        figure.add_subplot(rows, columns, index + 1, projection=projection)
        for index in range(len(titles))
    ]
    for index, (panel, title) in enumerate(zip(cells, titles, strict=True)):
        panel.set_title(literal(title, 0.7 * width))
        if index + columns >= len(titles):
            panel.set_xlabel(literal(labels[0]))
        if index % columns == 0:
            panel.set_ylabel(literal(labels[1]))
    return figure, cells


def spans_decades(values: npt.NDArray[np.float64], decades: int) -> bool:
    positive = values[values > 0]
    return bool(
        positive.size and values.min() >= 0 and positive.max() > 10**decades * positive.min()
    )


def scale_fitness(panel: Axes, fitness: npt.ArrayLike, sign: int, decades: int = 2) -> None:
    """Uses a log axis for a falling fitness that spans more than these decades."""
    values = np.asarray(fitness, dtype=float)
    values = values[np.isfinite(values)]
    if sign < 0 or not spans_decades(values, decades):
        whole = bool(values.size and np.ptp(values) >= 2)
        panel.yaxis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10], integer=whole))
    elif values.min() > 0:
        panel.set_yscale("log")
    else:
        # Zero, often the optimum, has no logarithm: it gets a linear stretch at the foot.
        lowest, highest = np.log10([values[values > 0].min(), values.max()])
        threshold = 10.0 ** math.floor(lowest)
        panel.set_yscale("symlog", linthresh=threshold, linscale=max(0.5, (highest - lowest) / 8))
        panel.set_ylim(-0.2 * threshold, 1.5 * values.max())
        panel.locator_params(axis="y", numticks=7)


def scale_evaluations(panel: Axes) -> None:
    panel.set_xscale("log")
    low, high = panel.get_xlim()
    # A short axis may hold only one power of ten, or none.
    if high < 5 * low:
        panel.xaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
    elif high < 100 * low:
        panel.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if high < 20 * low else (1, 3)))
    panel.xaxis.set_major_formatter(EngFormatter(sep=""))
    panel.tick_params(axis="x", which="minor", labelbottom=False)


def scale_share(panel: Axes) -> None:
    """Ends the axis a little above the highest line, so that low success rates can be read."""
    highest = max((np.max(line.get_ydata(), initial=0) for line in panel.lines), default=0)
    top = min(1.0, 1.1 * highest) or 1.0
    panel.set_ylim(-0.04 * top, 1.04 * top)
    panel.yaxis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10]))
    panel.yaxis.set_major_formatter(PercentFormatter(1))


def make_room(figure: Figure, lines: int) -> None:
    figure.set_figheight(figure.get_figheight() + LINE_INCHES * lines)


def add_legend(figure: Figure, entries: Sequence[tuple[str, dict[str, Any]]]) -> None:
    """Puts a legend of labels and line styles above the panels."""
    room = figure.get_figwidth() - 0.3
    longest = max(len(label) for label, _ in entries) / LETTERS_PER_INCH + 0.7
    columns = max(1, min(len(entries), int(room / longest)))
    labels = [literal(label, room - 0.8) for label, _ in entries]
    handles = [Line2D([], [], **style) for _, style in entries]
    for handle in handles:
        handle.set_markevery(None)
    figure.legend(handles, labels, loc="outside upper center", ncols=columns)
    make_room(figure, math.ceil(sum(1 + label.count("\n") for label in labels) / columns) + 1)


def add_caption(figure: Figure, caption: str) -> None:
    text = literal(caption, 1.1 * figure.get_figwidth())
    figure.supxlabel(text, x=0.01, horizontalalignment="left", color="0.25")
    make_room(figure, 1 + text.count("\n"))
