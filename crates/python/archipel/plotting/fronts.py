"""The front of all runs on each instance, or that of one run."""

import re
from dataclasses import dataclass, field
from typing import Any

import pandas as pd
from matplotlib.axes import Axes

from archipel import _engine

from .choice import Request
from .folder import UnavailableError
from .style import Plot, add_legend, line_style, panels


@dataclass
class Fronts:
    """Points with an `instance`, an `algorithm`, and a column for each objective, from 0."""

    points: pd.DataFrame
    instances: list[str]
    axis_names: list[str]
    caption: str
    left_out: list[str] = field(default_factory=list)


def of_all_runs(request: Request) -> Fronts:
    left_out: list[str] = []
    merged = _engine.merged_fronts(request.folder.path)
    instances = request.shown("instance", [own[0] for own in merged], left_out)
    _, names, maximise, _ = merged[0]
    rows = [
        (instance, algorithm, *objectives)
        for instance, _, _, points in merged
        for algorithm, _, objectives, _ in points
        if instance in instances and algorithm in (request.algorithms or [algorithm])
    ]
    goals = ["maximize" if own else "minimize" for own in maximise]
    return Fronts(
        pd.DataFrame(rows, columns=["instance", "algorithm", *range(len(names))]),
        instances,
        [f"{name} ({goal})" for name, goal in zip(names, goals, strict=True)],
        "The solutions that no run has beaten, by the algorithm that found them.",
        left_out,
    )


def of_one_run(request: Request) -> Fronts:
    folder = request.folder
    run = folder.run(request.run)
    columns = [name for name in folder.columns("fronts.csv") if re.match(r"objective_\d", name)]
    where = ("run_id", {run["run_id"]})
    points = folder.read("fronts.csv", texts=["run_id"], numbers=columns, where=where)[columns]
    points = points.set_axis(range(len(columns)), axis="columns")
    points = points.assign(instance=run["instance"], algorithm=run["algorithm"])
    # A replay's folder does not say what its objectives are.
    names = of_all_runs(request).axis_names if folder.manifest else columns
    return Fronts(points, [run["instance"]], names, f"The final front of the run {run['run_id']}.")


def point_style(index: int) -> dict[str, Any]:
    hollow = {"linestyle": "none", "markerfacecolor": "none", "markeredgewidth": 0.6}
    return {**line_style(index, 1), **hollow, "markersize": 3.5, "markevery": None}


def profile_style(index: int) -> dict[str, Any]:
    return {**line_style(index, 1), "marker": None, "markevery": None, "linewidth": 0.5}


def draw_front(panel: Axes, points: pd.DataFrame, style: dict[str, Any]) -> None:
    """Points for two or three objectives. For more, a line for each member."""
    if len(points.columns) <= 3:
        panel.plot(*(points[column] for column in points), **style)
    else:
        panel.plot(range(len(points.columns)), points.T, alpha=0.5, **style)


def fronts(request: Request) -> list[Plot]:
    folder = request.folder
    if not folder.has("fronts.csv"):
        raise UnavailableError("the study has one objective, so no fronts.csv")
    # A replay's folder has one run and no summary.
    is_one = request.run is not None or folder.summary.empty
    shown = of_one_run(request) if is_one else of_all_runs(request)
    instances, names, caption = shown.instances, shown.axis_names, shown.caption
    if len(names) == 3:
        figure, cells = panels(instances, ("", ""), least_size=(3.5, 3.6), projection="3d")
        for panel in cells:
            panel.set(xlabel=names[0], ylabel=names[1], zlabel=names[2])
            panel.locator_params(nbins=4)
            panel.view_init(elev=25, azim=40)  # type: ignore[attr-defined]
            panel.set_box_aspect(None, zoom=0.85)  # type: ignore[call-arg]
    elif len(names) == 2:
        figure, cells = panels(instances, (names[0], names[1]))
    else:
        figure, cells = panels(instances, ("", "Value"))
        for panel in cells:
            panel.set_xticks(range(len(names)), names, rotation=30, ha="right")
        caption += " Each line is one member."

    style_of = point_style if len(names) <= 3 else profile_style
    algorithms = shown.points["algorithm"].unique()
    styles = {algorithm: style_of(index) for index, algorithm in enumerate(algorithms)}
    for (instance, algorithm), own in shown.points.groupby(["instance", "algorithm"], sort=False):
        panel = cells[instances.index(str(instance))]
        draw_front(panel, own[list(range(len(names)))], styles[algorithm])
    if set(instances) - set(shown.points["instance"]):
        caption += " Where nothing feasible was found, there is no front."
    add_legend(figure, list(styles.items()))
    return [Plot("fronts", figure, caption, shown.left_out)]
