"""One run, island by island, with its migrations."""

import math
from typing import Any

import pandas as pd
from matplotlib.axes import Axes

from .choice import BestSettings, Request
from .folder import Folder, UnavailableError
from .style import COLOURS, Plot, add_legend, panels, scale_fitness

MOST_ISLANDS = 16
MARK = {"linestyle": "none", "markeredgewidth": 0.6}
STYLES: dict[str, dict[str, Any]] = {
    "island's best member": {"color": "black", "linewidth": 1},
    "best so far, any island": {"color": "0.78", "linewidth": 3, "zorder": 1},
    "migrants arrive": {**MARK, "marker": "|", "color": "0.35", "markersize": 5},
    "a better migrant is accepted": {**MARK, "marker": "o", "color": COLOURS[1], "markersize": 4},
    "target reached": {**MARK, "marker": "*", "color": COLOURS[2], "markersize": 9},
}


def choose_run(request: Request) -> tuple["pd.Series[Any]", str]:
    """A row of runs.csv, and how it was chosen."""
    folder = request.folder
    # A replay's folder has one run and no summary.
    if request.run is not None or folder.summary.empty:
        return folder.run(request.run), ""
    best = BestSettings(request)
    for algorithm in best.algorithms:
        rows = best.summary[
            (best.summary["algorithm"] == algorithm) & (best.summary["islands"] != "1")
        ]
        if not rows.empty:
            instance = request.shown("instance", rows["instance"], [])[0]
            runs = rows.loc[rows["instance"] == instance, "runs"].iloc[0]
            run = folder.run(folder.selection.median_run(best.phase, algorithm, instance))
            return run, f", the median of {runs:.0f}"
    raise UnavailableError("no best setting shown has more than one island; name a run that has")


def draw_island(panel: Axes, log: pd.DataFrame, arrivals: pd.DataFrame, sign: int) -> None:
    members = log.dropna(subset="population_best")
    panel.plot(members["generation"], members["population_best"], **STYLES["island's best member"])
    generations = arrivals["generation"].unique()
    foot = panel.get_xaxis_transform()
    panel.plot(generations, [0.025] * len(generations), transform=foot, **STYLES["migrants arrive"])
    # A generation is logged before its migration, so its row holds the residents alone.
    accepted = arrivals[arrivals["accepted"] == "true"].sort_values("generation")
    met = pd.merge_asof(accepted, members[["generation", "population_best"]], on="generation")
    better = met[sign * met["fitness"] < sign * met["population_best"]]
    best = sign * (sign * better["fitness"]).groupby(better["generation"]).min()
    panel.plot(best.index, best, **STYLES["a better migrant is accepted"])


def read_arrivals(folder: Folder, run: str) -> tuple[pd.DataFrame, str]:
    """The run's migrants, and what the caption says of them."""
    texts, numbers = ["run_id", "accepted"], ["generation", "to", "fitness"]
    try:
        rows = folder.read("migrations.csv", texts=texts, numbers=numbers, where=("run_id", {run}))
    except UnavailableError:
        nothing = pd.DataFrame(columns=[*texts, *numbers], dtype=float)
        return nothing, "Migrations are not marked: they need [log] migrations = true."
    if rows.empty:
        return rows, "No member migrated."
    return rows, "A better migrant beats the island's best as last logged."


def islands(request: Request) -> list[Plot]:
    folder = request.folder
    if folder.has("fronts.csv"):
        raise UnavailableError("with several objectives, an island has no single best member")
    run, chosen = choose_run(request)
    if not folder.has("islands.csv"):
        raise UnavailableError(
            "there is no islands.csv: set `[log] islands = true`, or plot the output of "
            f"`archipel replay {folder.path} {run['run_id']} -o NEW_DIR`"
        )
    log = folder.read(
        "islands.csv",
        texts=["run_id"],
        numbers=["generation", "island", "best_so_far", "population_best"],
        where=("run_id", {run["run_id"]}),
    )
    log = log.replace([-math.inf, math.inf], math.nan)
    if log["population_best"].isna().all():
        raise UnavailableError(
            f"the run {run['run_id']} has no whole generation with a feasible member in islands.csv"
        )
    arrivals, remark = read_arrivals(folder, run["run_id"])
    sign, count = folder.sign, log["island"].nunique()
    overall = sign * (sign * log["best_so_far"]).groupby(log["generation"]).min().cummin()
    figure, cells = panels(
        [f"Island {island}" for island in range(min(count, MOST_ISLANDS))],
        ("Generation", "Fitness"),
        most_columns=4 if count > 9 else 3,
        least_size=(1.75, 1.6),
    )
    for island, panel in enumerate(cells):
        own = log[log["island"] == island]
        panel.plot(overall.index, overall, **STYLES["best so far, any island"])
        draw_island(panel, own, arrivals[arrivals["to"] == island], sign)
        if run["solved"] == "true":
            found = own[own["best_so_far"] == run["best"]].head(1)
            panel.plot(found["generation"], found["best_so_far"], **STYLES["target reached"])
        if island:
            panel.sharex(cells[0])
            panel.sharey(cells[0])
        panel.margins(y=0.1)
    scale_fitness(cells[0], log[["best_so_far", "population_best"]], sign)
    # A long stagnation would squeeze all progress against the left edge.
    if 10 * overall.dropna().drop_duplicates().index.max() < overall.index.max():
        cells[0].set_xscale("symlog", linthresh=1, linscale=0.3)
        cells[0].set_xlim(0, 1.2 * overall.index.max())

    unused = set() if run["solved"] == "true" else {"target reached"}
    if arrivals.empty:
        unused |= {"migrants arrive", "a better migrant is accepted"}
    add_legend(figure, [entry for entry in STYLES.items() if entry[0] not in unused])
    setting = " ".join(filter(None, [run["algorithm"], run["label"]]))
    caption = (
        f"{setting} on {run['instance']}: {run['phase']} run {run['run_id']}{chosen}; "
        f"{folder.direction}. {remark}"
    )
    left_out = [f"the first {MOST_ISLANDS} of {count} islands"] if count > MOST_ISLANDS else []
    return [Plot("islands", figure, caption, left_out)]
