"""The islands of each best setting's first run, from the summary that it stores."""

import json
import math
from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.ticker import MaxNLocator, PercentFormatter

from archipel._errors import RunError, StudyError

from .choice import BestSettings, Request
from .folder import UnavailableError
from .style import Plot, add_legend, panels, scale_evaluations, scale_fitness

Colour = tuple[float, float, float, float]
# Ten strong colours, then their pale twins.
PALETTE: list[Colour] = [
    colormaps["tab20"](index) for index in [*range(0, 20, 2), *range(1, 20, 2)]
]

Run = dict[str, Any]


def colour(island: int) -> Colour:
    return PALETTE[island % len(PALETTE)]


def chosen_runs(request: Request) -> tuple[dict[str, Run], str]:
    """The runs by their panels' titles, and the sentence that says which they are."""
    folder = request.folder
    if not folder.manifest:
        raise UnavailableError("it needs the study's folder, and not that of a replay")
    if request.run is not None:
        ids = {folder.run(request.run)["algorithm"]: request.run}
        source = f"The run {request.run}."
    else:
        best = BestSettings(request)
        instance = best.instances[0]
        first = (folder.selection.first_run(best.phase, name, instance) for name in best.algorithms)
        ids = {
            best.title(name): run for name, run in zip(best.algorithms, first, strict=True) if run
        }
        source = f"The first run of each best setting on {instance}."
    try:
        texts = {title: folder.selection.islands(run) for title, run in ids.items()}
    except (StudyError, RunError) as error:
        raise UnavailableError(str(error)) from error
    runs = {title: json.loads(text) for title, text in texts.items() if text}
    runs = {title: run for title, run in runs.items() if run["islands"]}
    if not runs:
        raise UnavailableError("no run shown has several islands and a whole generation")
    return runs, source


def draw_each(
    request: Request, name: str, label: str, caption: str, draw: Callable[[Axes, Run], object]
) -> list[Plot]:
    """A panel for each run, against evaluations unless there is no `label` for the other axis."""
    runs, source = chosen_runs(request)
    figure, cells = panels(list(runs), ("Evaluations", label))
    for panel, run in zip(cells, runs.values(), strict=True):
        draw(panel, run)
        if label:
            scale_evaluations(panel)
    drawn = max(len(run["islands"]) for run in runs.values())
    kinds = [[own["kind"] for own in run["islands"]] for run in runs.values()]
    are_named = len(set(map(tuple, kinds))) == 1 and len(set(kinds[0])) > 1
    names = [f"island {own} {kinds[0][own] if are_named else ''}" for own in range(drawn)]
    add_legend(
        figure, [(name, {"color": colour(own), "linewidth": 4}) for own, name in enumerate(names)]
    )
    count = max(run["count"] for run in runs.values())
    left_out = [f"the first {drawn} of {count} islands"] if count > drawn else []
    return [Plot(name, figure, f"{caption} {source}", left_out)]


def series(run: Run, part: str) -> "np.ndarray[Any, np.dtype[np.float64]]":
    """A row for each island, with NaN where it has no value."""
    values = np.array([own[part] for own in run["islands"]], dtype=float)
    if np.isnan(values).all():
        raise UnavailableError("with several objectives or nothing feasible, an island has no best")
    return values


def draw_lines(panel: Axes, run: Run, part: str) -> None:
    for island, values in enumerate(series(run, part)):
        panel.plot(run["evaluations"], values, color=colour(island), linewidth=0.9)


def origins(request: Request) -> list[Plot]:
    def draw(panel: Axes, run: Run) -> None:
        # A cell ends at the moment that it shows.
        edges = [0.8 * run["evaluations"][0], *run["evaluations"]]
        rows = np.arange(len(run["islands"]) + 1) - 0.5
        shades: dict[str, Any] = {
            "cmap": ListedColormap(PALETTE),
            "vmin": -0.5,
            "vmax": len(PALETTE) - 0.5,
        }
        panel.pcolormesh(edges, rows, series(run, "origin") % len(PALETTE), **shades)
        panel.invert_yaxis()
        panel.yaxis.set_major_locator(MaxNLocator(integer=True))

    caption = "The colour is the island on which the line of each island's best member began."
    return draw_each(request, "origins", "Island", caption, draw)


def topology(request: Request) -> list[Plot]:
    def draw(panel: Axes, run: Run) -> None:
        count = len(run["islands"])
        places = [
            (math.sin(math.tau * own / count), math.cos(math.tau * own / count))
            for own in range(count)
        ]
        most = max([1, *(edge["descendants"] for edge in run["edges"])])
        for edge in run["edges"]:
            arrow = {
                "arrowstyle": "-|>",
                "connectionstyle": "arc3,rad=0.08",
                "shrinkA": 8,
                "shrinkB": 8,
            }
            weight = {
                "color": "0.3" if edge["descendants"] else "0.8",
                "linewidth": 0.4 + 3 * edge["descendants"] / most,
            }
            panel.annotate("", places[edge["to"]], places[edge["from"]], arrowprops=arrow | weight)
        for island, (x, y) in enumerate(places):
            panel.plot(x, y, "o", color=colour(island), markersize=13)
            panel.text(x, y, str(island), ha="center", va="center_baseline", fontsize=7)
        panel.set(xlim=(-1.2, 1.2), ylim=(-1.2, 1.2), aspect="equal")
        panel.set_axis_off()

    caption = "The thicker an arrow, the more descendants its migrants left one interval later."
    return draw_each(request, "topology", "", caption, draw)


def route(request: Request) -> list[Plot]:
    def draw(panel: Axes, run: Run) -> None:
        draw_lines(panel, run, "best")
        best, (found_at, fitness) = series(run, "best"), run["route"]["end"]
        path = []
        for moment, now in enumerate(run["evaluations"]):
            homes = [island for arrival, island in run["route"]["stops"] if arrival < now]
            if now < found_at and homes and homes[-1] < len(best):
                path.append((now, best[homes[-1], moment]))
        panel.plot(
            *zip(*path, (found_at, fitness), strict=True), color="0.82", linewidth=6, zorder=1
        )
        panel.plot(found_at, fitness, "*", color="black", markersize=9)
        scale_fitness(panel, np.append(best, fitness), request.folder.sign)

    caption = (
        f"Each island's best member; {request.folder.direction}. The broad line follows the "
        "islands on which the ancestors of the best solution, the star, lived."
    )
    return draw_each(request, "route", "Fitness", caption, draw)


def distance(request: Request) -> list[Plot]:
    def draw(panel: Axes, run: Run) -> None:
        draw_lines(panel, run, "distance")
        panel.plot(
            run["evaluations"], np.array(run["distance"], dtype=float), color="black", linewidth=2
        )

    caption = "From each island's best to the run's, where 1 is a whole genome. Black is the mean."
    return draw_each(request, "distance", "Distance", caption, draw)


def shares(request: Request) -> list[Plot]:
    def draw(panel: Axes, run: Run) -> None:
        values = series(run, "share")
        panel.stackplot(run["evaluations"], values, colors=list(map(colour, range(len(values)))))
        panel.margins(0)
        panel.yaxis.set_major_formatter(PercentFormatter(1))

    caption = "Each island's share of the evaluations at each moment."
    return draw_each(request, "shares", "Share", caption, draw)
