"""A measure over two axes of an algorithm's grid."""

import itertools
import math
import re
from collections.abc import Sequence

import numpy as np
import numpy.typing as npt
import pandas as pd
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.collections import QuadMesh
from matplotlib.colors import Colormap, LinearSegmentedColormap, LogNorm, Normalize
from matplotlib.patches import Rectangle
from matplotlib.ticker import FuncFormatter, MaxNLocator

from .choice import Request, run_counts
from .folder import UnavailableError
from .style import Plot, literal, make_room, panels, spans_decades

TITLES = {"ert": "Expected evaluations (ERT)", "success_rate": "Share solved"}
CELL_INCHES = (0.5, 0.25)
# With more values on an axis, figures in the cells would make the plot wider than a page.
MOST_LABELLED = 12
# Lighter than most of the measure's colours, so that an unsolved cell never looks the best.
GREYS = LinearSegmentedColormap.from_list("unsolved", ["0.72", "0.94"])

Grid = npt.NDArray[np.float64]


def level_order(value: str) -> tuple[float, str]:
    """Numbers by size, then words."""
    try:
        return float(value), ""
    except ValueError:
        return math.inf, value


def level_label(value: str) -> str:
    number, word = level_order(value)
    if math.isfinite(number):
        return value if number.is_integer() else f"{number:.3g}"
    return literal(word or "n/a", 1.2)


def brief(value: float, digits: int = 3) -> str:
    """A number short enough for a cell."""
    value = float(f"{value:.{digits}g}")
    for size, suffix in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
        if size <= abs(value) < 1000 * size:
            return f"{value / size:g}{suffix}"
    return f"{value:.1e}".replace("e-0", "e-") if 0 < abs(value) < 0.01 else f"{value:g}"


def write_values(panel: Axes, mesh: QuadMesh, values: Grid, form: str) -> None:
    """Writes each finite value in its cell, in black or white as the cell's shade demands."""
    if max(values.shape) > MOST_LABELLED:
        return
    digits, shades = digits_for(values), mesh.to_rgba(values)
    for (row, column), value in np.ndenumerate(values):
        if math.isfinite(value):
            red, green, blue, _ = shades[row, column]
            colour = "white" if 0.3 * red + 0.59 * green + 0.11 * blue < 0.5 else "black"
            text = form.format(brief(value, digits))
            place = {"ha": "center", "va": "center", "fontsize": 7}
            panel.text(column + 0.5, row + 0.5, text, place, color=colour)


def digits_for(values: Grid) -> int:
    """Three digits would make close values, such as tour lengths, all read alike."""
    low, high = np.nanmin(values), np.nanmax(values)
    return 5 if 0 < high - low < 0.02 * abs(high) else 3


def shade(panel: Axes, values: Grid, colours: Colormap, sign: int) -> QuadMesh:
    """Fills the cells that have a value. `colours` goes from the best value to the worst."""
    shown = values[np.isfinite(values)]
    logarithmic = shown.min() > 0 and spans_decades(shown, 1)
    return panel.pcolormesh(
        np.ma.masked_invalid(values),
        norm=(LogNorm if logarithmic else Normalize)(shown.min(), shown.max()),
        cmap=colours if sign > 0 else colours.reversed(),
        edgecolors="white",
        linewidth=0.5,
    )


def draw_measure(panel: Axes, values: Grid, sign: int) -> None:
    mesh = shade(panel, values, colormaps["viridis"], sign)
    low, high = np.nanmin(values), np.nanmax(values)
    if low < high:
        ticks = np.geomspace(low, high, 4) if isinstance(mesh.norm, LogNorm) else MaxNLocator(4)
        labels = FuncFormatter(lambda value, _: brief(value, digits_for(values)))
        panel.figure.colorbar(mesh, ticks=ticks, format=labels).minorticks_off()
    write_values(panel, mesh, values, "{}")


def draw_cells(
    panel: Axes, rows: pd.DataFrame, axes: Sequence[str], measure: str, fitness_sign: int
) -> set[str]:
    """Draws one instance's rows of the summary. Returns the notes that its cells need."""
    across, up = (sorted(rows[axis].unique(), key=level_order) for axis in axes)

    def best_of_cells(values: "pd.Series[float]", sign: int) -> Grid:
        costs = (sign * values.where(np.isfinite(values))).groupby([rows[axes[1]], rows[axes[0]]])
        table = costs.min().unstack().reindex(index=up, columns=across)
        return np.asarray(sign * table, dtype=np.float64)

    sign = {"ert": 1, "success_rate": -1, "median_best": fitness_sign}[measure]
    has_measure = (rows["success_rate"] > 0) | (measure == "median_best")
    values = best_of_cells(rows[measure].where(has_measure), sign)
    fitness = np.where(np.isnan(values), best_of_cells(rows["median_best"], fitness_sign), np.nan)
    was_run = np.isfinite(best_of_cells(rows["runs"], 1))
    infeasible = was_run & np.isnan(values) & np.isnan(fitness)

    notes = set()
    if np.isfinite(values).any():
        draw_measure(panel, values, sign)
    if np.isfinite(fitness).any():
        write_values(panel, shade(panel, fitness, GREYS, fitness_sign), fitness, "({})")
        notes.add("Grey: no run solved, so the cell has the median best fitness, in brackets.")
    for row, column in np.argwhere(infeasible):
        panel.add_patch(Rectangle((column, row), 1, 1, fill=False, hatch="////", color="0.6"))
        notes.add("Hatched: the median run found nothing feasible.")
    if not was_run.all():
        notes.add("White: not run.")
    label_levels(panel, across, up)
    return notes


def label_levels(panel: Axes, across: Sequence[str], up: Sequence[str]) -> None:
    for axis, levels in ((panel.xaxis, across), (panel.yaxis, up)):
        stride = math.ceil(len(levels) / MOST_LABELLED)
        names = [level_label(level) for level in levels[::stride]]
        axis.set_ticks(np.arange(0, len(levels), stride) + 0.5, names)
    if max(len(level_label(level)) for level in across) > 7:
        panel.tick_params(axis="x", labelrotation=30)
    panel.set(xlim=(0, len(across)), ylim=(0, len(up)))
    panel.tick_params(length=0)
    panel.spines[:].set_visible(False)


def choose_axes(request: Request, rows: pd.DataFrame, varied: Sequence[str]) -> Sequence[str]:
    if request.axes:
        return request.axes if set(request.axes) <= set(varied) else []
    # The pair with most cells: zipped axes would fill only a diagonal.
    pairs = [list(pair) for pair in itertools.combinations(varied, 2)]
    pair = max(pairs, key=lambda pair: len(rows[pair].drop_duplicates()), default=[])
    return sorted(pair, key=lambda axis: -rows[axis].nunique())


def choose_measure(request: Request, rows: pd.DataFrame) -> str:
    measure = request.measure or ("ert" if np.isfinite(rows["ert"]).any() else "median_best")
    if measure != "median_best" and rows[measure].isna().all():
        raise UnavailableError(f"the study has no target, so no {measure}")
    return measure


def heat_map(
    request: Request, algorithm: str, rows: pd.DataFrame, axes: Sequence[str], measure: str
) -> Plot:
    folder, (across, up) = request.folder, axes
    left_out: list[str] = []
    instances = request.shown("instance", rows["instance"], left_out)
    width, height = (
        inches * min(rows[axis].nunique(), MOST_LABELLED)
        for axis, inches in zip(axes, CELL_INCHES, strict=True)
    )
    figure, cells = panels(
        instances,
        (across, up),
        most_columns=max(1, int(7.6 / (width + 1.3))),
        least_size=(width + 1.3, max(1.7, height + 0.7)),
    )
    caption = ["Darker is better, on each panel's own scale."]
    notes: set[str] = set()
    for instance, panel in zip(instances, cells, strict=True):
        notes |= draw_cells(panel, rows[rows["instance"] == instance], axes, measure, folder.sign)

    if rows.duplicated(["instance", *axes]).any():
        others = ", ".join(axis for axis in folder.axes(algorithm) if axis not in axes)
        caption.append(f"A cell shows the best of its settings over {others}, which flatters it.")
    caption += sorted(notes)
    if rows[[across, up]].eq("").any(axis=None):
        caption.append("n/a: the parameter does not apply.")
    caption.append(f"Search runs for each setting and instance: {run_counts(rows)}.")
    title = TITLES.get(measure, f"Median {folder.fitness_name}")
    figure.suptitle(literal(f"{algorithm}: {title}", 0.8 * figure.get_figwidth()))
    make_room(figure, 2)
    return Plot(file_name(request, algorithm), figure, " ".join(caption), left_out)


def file_name(request: Request, algorithm: str) -> str:
    """Safe on any system, and the same whatever the options."""
    if re.fullmatch("[a-z0-9_-]{1,60}", algorithm):
        return f"heatmap-{algorithm}"
    # The number keeps apart names that differ only in case or in what is replaced.
    number = list(request.folder.summary["algorithm"].unique()).index(algorithm) + 1
    return f"heatmap{number}-{re.sub('[^A-Za-z0-9-]+', '_', algorithm)[:60]}"


def heat_maps(request: Request) -> list[Plot | UnavailableError]:
    """One figure for each algorithm, or the reason why it has none."""
    if request.phase == "confirm":
        raise UnavailableError("the confirm phase has no grid")
    search = request.rows("search")
    measure = choose_measure(request, search)
    wanted = " and ".join(request.axes) or "two axes"
    plots: list[Plot | UnavailableError] = []
    lacking = []
    for algorithm in dict.fromkeys(request.algorithms or search["algorithm"]):
        rows = search[search["algorithm"] == algorithm]
        axes = choose_axes(request, rows, request.folder.axes(algorithm))
        if axes and not rows.empty:
            plots.append(heat_map(request, algorithm, rows, axes, measure))
        else:
            lacking.append(repr(algorithm))
    if not plots:
        raise UnavailableError(f"no algorithm shown varies {wanted}")
    if lacking:
        plots.append(UnavailableError(f"no grid over {wanted} in {', '.join(lacking)}"))
    return plots
