"""A measure over two axes of an algorithm's grid."""

import itertools
import math
import re
from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import LogNorm, Normalize
from matplotlib.patches import Rectangle
from matplotlib.ticker import FuncFormatter, MaxNLocator

from plotting.choice import Request
from plotting.results import UnavailableError
from plotting.style import Plot, literal, make_room, panels, spans_decades

TITLES = {
    "ert": "Expected evaluations (ERT)",
    "success_rate": "Share solved",
    "median_best": "Median best fitness",
}
NEVER_SOLVED = {"ert": math.inf, "success_rate": 0.0}
CELL_INCHES = (0.5, 0.25)
# With more values on an axis, figures in the cells would make the plot wider than a page.
MOST_LABELLED = 12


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


def draw_cells(panel: Axes, cells: pd.DataFrame, measure: str, sign: int) -> None:
    values = cells.to_numpy(dtype=float)
    never = values == NEVER_SOLVED.get(measure, math.nan)
    coloured = np.isfinite(values) & ~never
    shown = values[coloured]
    low, high = (shown.min(), shown.max()) if shown.size else (0, 1)
    logarithmic = low > 0 and spans_decades(shown, 1)
    norm = (LogNorm if logarithmic else Normalize)(low, high)
    mesh = panel.pcolormesh(
        np.ma.masked_where(~coloured, values),
        norm=norm,
        cmap="viridis" if sign > 0 else "viridis_r",
        edgecolors="white",
        linewidth=0.5,
    )
    # Three digits would make close values, such as tour lengths, all read alike.
    digits = 5 if 0 < high - low < 0.02 * abs(high) else 3
    if low < high:
        ticks = np.geomspace(low, high, 4) if logarithmic else MaxNLocator(4)
        labels = FuncFormatter(lambda value, _: brief(value, digits))
        panel.figure.colorbar(mesh, ticks=ticks, format=labels).minorticks_off()
    for (row, column), value in np.ndenumerate(values):
        text = {"ha": "center", "va": "center", "fontsize": 7}
        if never[row, column]:
            panel.add_patch(Rectangle((column, row), 1, 1, fill=False, hatch="////", color="0.6"))
        elif coloured[row, column] and max(values.shape) <= MOST_LABELLED:
            red, green, blue, _ = mesh.cmap(float(norm(value)))
            colour = "white" if 0.3 * red + 0.59 * green + 0.11 * blue < 0.5 else "black"
            panel.text(column + 0.5, row + 0.5, brief(value, digits), text, color=colour)
    for axis, levels in ((panel.xaxis, cells.columns), (panel.yaxis, cells.index)):
        stride = math.ceil(len(levels) / MOST_LABELLED)
        names = [level_label(level) for level in levels[::stride]]
        axis.set_ticks(np.arange(0, len(levels), stride) + 0.5, names)
    if max(len(level_label(level)) for level in cells.columns) > 7:
        panel.tick_params(axis="x", labelrotation=30)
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
    if rows[measure].isna().all():
        raise UnavailableError(f"the study has no target, so no {measure}")
    return measure


def heat_map(
    request: Request, algorithm: str, rows: pd.DataFrame, axes: Sequence[str], measure: str
) -> Plot:
    results, (across, up) = request.results, axes
    sign = {"ert": 1, "success_rate": -1, "median_best": results.sign}[measure]
    left_out: list[str] = []
    instances = request.shown(rows, "instance", left_out)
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
    tables = []
    for instance, panel in zip(instances, cells, strict=True):
        groups = rows[rows["instance"] == instance].groupby([up, across])[measure]
        table = (groups.min() if sign > 0 else groups.max()).unstack()
        table = table.loc[
            sorted(table.index, key=level_order), sorted(table.columns, key=level_order)
        ]
        draw_cells(panel, table, measure, sign)
        tables.append(table)

    if rows.duplicated(["instance", *axes]).any():
        others = ", ".join(axis for axis in results.axes(algorithm) if axis not in axes)
        caption.append(f"A cell shows the best of its settings over {others}, which flatters it.")
    if any(table.eq(NEVER_SOLVED.get(measure, math.nan)).any(axis=None) for table in tables):
        caption.append("Hatched: never solved.")
    if any(table.isna().any(axis=None) for table in tables):
        caption.append("Blank: not run.")
    if rows[[across, up]].eq("").any(axis=None):
        caption.append("n/a: the parameter does not apply.")
    caption.append(f"Search runs for each setting and instance: {rows['runs'].max():.0f}.")
    figure.suptitle(literal(f"{algorithm}: {TITLES[measure]}", 0.8 * figure.get_figwidth()))
    make_room(figure, 2)
    return Plot(file_name(request, algorithm), figure, " ".join(caption), left_out)


def file_name(request: Request, algorithm: str) -> str:
    """Safe on any system, and the same whatever the options."""
    if re.fullmatch("[a-z0-9_-]{1,60}", algorithm):
        return f"heatmap-{algorithm}"
    # The number keeps apart names that differ only in case or in what is replaced.
    number = list(request.results.summary["algorithm"].unique()).index(algorithm) + 1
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
    for algorithm in search["algorithm"].unique():
        rows = search[search["algorithm"] == algorithm]
        if axes := choose_axes(request, rows, request.results.axes(algorithm)):
            plots.append(heat_map(request, algorithm, rows, axes, measure))
        else:
            lacking.append(repr(algorithm))
    if not plots:
        raise UnavailableError(f"no algorithm shown varies {wanted}")
    if lacking:
        plots.append(UnavailableError(f"no grid over {wanted} in {', '.join(lacking)}"))
    return plots
