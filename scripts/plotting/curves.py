"""Plots against evaluations, with a line for each algorithm and a panel for each instance."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from plotting.choice import Request, best_rows, matching
from plotting.results import SETTING, UnavailableError
from plotting.style import Plot, add_legend, line_style, panels, scale_evaluations, scale_fitness

QUARTILES = ["q25", "median", "q75"]
DIVERSITY_POINTS = 120


class Lines:
    """The best settings that a plot shows."""

    def __init__(self, request: Request) -> None:
        self.results = request.results
        self.left_out: list[str] = []
        rows = best_rows(request, self.results.summary)
        if rows.empty:
            raise UnavailableError("the best settings have no runs that match the options")
        self.algorithms = request.shown(rows, "algorithm", self.left_out)
        self.instances = request.shown(rows, "instance", self.left_out)
        self.summary = rows[
            rows["algorithm"].isin(self.algorithms) & rows["instance"].isin(self.instances)
        ]

    def read(self, name: str, numbers: Sequence[str], texts: Sequence[str] = ()) -> pd.DataFrame:
        rows = self.results.read(
            name,
            texts=[*SETTING, "instance", *texts],
            numbers=["evaluations", *numbers],
            where=("setting", set(self.summary["setting"])),
        )
        if rows.empty:
            raise UnavailableError(f"{name} has no rows for the best settings")
        return matching(rows, self.summary)

    def draw(
        self, name: str, rows: pd.DataFrame, column: str, label: str, caption: str
    ) -> tuple[Plot, dict[str, Axes]]:
        """Draws a median within its quartiles, or any other column as steps."""
        figure, cells = panels(self.instances, ("Evaluations", label))
        by_instance = dict(zip(self.instances, cells, strict=True))
        labels = dict(zip(self.summary["algorithm"], self.summary["label"], strict=True))
        legend = []
        for index, algorithm in enumerate(self.algorithms):
            style = line_style(index, len(self.algorithms))
            legend.append((": ".join(filter(None, [algorithm, labels[algorithm]])), style))
            for instance, line in rows[rows["algorithm"] == algorithm].groupby("instance"):
                panel, evaluations = by_instance[str(instance)], line["evaluations"]
                if column == "median":
                    band = {"facecolor": style["color"], "alpha": 0.16 if len(labels) < 4 else 0.1}
                    panel.fill_between(evaluations, line["q25"], line["q75"], **band)
                    panel.plot(evaluations, line[column], **style)
                else:
                    panel.plot(evaluations, line[column], drawstyle="steps-post", **style)
        for panel in cells:
            panel.grid(color="0.92", linewidth=0.5)
            panel.set_axisbelow(True)
            if not panel.lines:
                panel.set_xlim(1, 10)
                panel.text(0.5, 0.5, "no data", ha="center", transform=panel.transAxes)
            scale_evaluations(panel)
        add_legend(figure, legend)
        return Plot(name, figure, f"{caption} {self.source()}", self.left_out), by_instance

    def source(self) -> str:
        fewest, most = int(self.summary["runs"].min()), int(self.summary["runs"].max())
        runs = f"Runs for each line: {most if fewest == most else f'{fewest} to {most}'}"
        if (self.summary["phase"] == "confirm").all():
            return f"{runs}, of each algorithm's best setting, on fresh seeds."
        if (self.summary["label"] != "").any():
            return f"{runs}; the same runs chose the best settings, which flatters them."
        return f"{runs}."


def convergence(request: Request) -> list[Plot]:
    lines, results = Lines(request), request.results
    rows = lines.read("curves.csv", QUARTILES)
    # Drawing the first members is alike for all, and would fill much of a log axis.
    members = lines.summary["population"].astype(float).min()
    rows = rows[rows["evaluations"] >= min(members, rows["evaluations"].max()) / 2]
    caption = (
        f"Median and quartiles; {results.direction}. A run that has ended keeps its last value."
    )
    plot, by_instance = lines.draw("convergence", rows, "median", "Best fitness so far", caption)
    for instance, panel in by_instance.items():
        scale_fitness(panel, rows.loc[rows["instance"] == instance, QUARTILES], results.sign)
    return [plot]


def ecdf(request: Request) -> list[Plot]:
    lines = Lines(request)
    rows = lines.read("ecdf.csv", ["share_solved"]).dropna()
    if rows.empty:
        raise UnavailableError("the study has no target, so no run counts as solved")
    # The decades before the first success are flat, and would crowd out the rest.
    solved_at = rows["evaluations"].where(rows["share_solved"] > 0)
    start = solved_at.groupby(rows["instance"]).transform("min").fillna(0) / 2
    rows = rows[rows["evaluations"] >= start]
    caption = "Share of all runs that had reached the target."
    plot, by_instance = lines.draw("ecdf", rows, "share_solved", "Share solved", caption)
    for panel in by_instance.values():
        panel.set_ylim(-0.04, 1.04)
    return [plot]


def diversity_quartiles(history: pd.DataFrame) -> pd.DataFrame:
    """Quartiles over the runs of one line.

    Ended runs stay in: without them, the late quartiles would describe only the stuck ones.
    """
    runs = [run for _, run in history.dropna().groupby("run_id")]
    start = max(run["evaluations"].min() for run in runs)
    end = history.groupby("run_id")["evaluations"].max().median()
    grid = np.geomspace(start, max(start, end), DIVERSITY_POINTS)
    values = [np.interp(grid, run["evaluations"], run["diversity"]) for run in runs]
    quartiles = np.quantile(values, [0.25, 0.5, 0.75], axis=0)
    return pd.DataFrame(quartiles.T, columns=QUARTILES).assign(evaluations=grid)


def diversity(request: Request) -> list[Plot]:
    lines = Lines(request)
    if request.results.manifest.get("study", {}).get("log", {}).get("history") == "none":
        raise UnavailableError('the study has `[log] history = "none"`')
    history = lines.read("history.csv", ["diversity"], ["run_id"])
    logged = history.groupby("run_id")["diversity"].transform("count") > 0
    if not logged.any():
        raise UnavailableError("every run ended before a whole generation was logged")
    rows = pd.concat(
        diversity_quartiles(line).assign(algorithm=str(algorithm), instance=str(instance))
        for (algorithm, instance), line in history[logged].groupby(["algorithm", "instance"])
    )
    caption = (
        "Median and quartiles. A run that has ended keeps its last logged value, "
        "and a line stops when half of its runs have ended."
    )
    if unlogged := history.loc[~logged, "run_id"].nunique():
        caption += f" Runs left out for ending in the first generation: {unlogged}."
    plot, by_instance = lines.draw("diversity", rows, "median", "Diversity", caption)
    for panel in by_instance.values():
        panel.set_ylim(0, 1.05 * panel.get_ylim()[1])
    return [plot]
