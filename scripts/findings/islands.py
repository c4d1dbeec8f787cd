"""Whether islands pay; topology against migration interval; and unlike islands against tuning."""

import pandas as pd

from archipel.plotting.style import add_legend, line_style, panels

from . import strong
from .results import Report, Results, markdown, rounded

PROBLEMS = {
    "trap": "Trap: mean best of 100",
    "rastrigin": "Rastrigin: mean best",
    "futoshiki": "Futoshiki: mean conflicts",
}
AXES = ["migration.topology", "migration.interval"]
ALGORITHMS = ("single", "isolated", "grid", "untuned", "tuned", "unlike")
DIVERSITY_GENERATION = 100


def with_settings(study: Results, history: pd.DataFrame) -> pd.DataFrame:
    return history.merge(study.table("runs", "search")[["run_id", *AXES]])


def over_grid(rows: pd.DataFrame, column: str, statistic: str) -> pd.DataFrame:
    grid = rows[rows["algorithm"] == "grid"]
    return grid.groupby(AXES, sort=False)[column].agg(statistic).unstack(sort=False)


def takeover(study: Results) -> pd.DataFrame:
    """Return, for each run, the first logged generation in which all members are the best."""
    history = study.table("history")
    return (
        with_settings(study, history[history["population_best"] == history["population_worst"]])
        .groupby("run_id", sort=False)
        .first()
    )


def diversity(study: Results) -> pd.DataFrame:
    history = study.table("history", "search")
    return with_settings(study, history[history["generation"] == DIVERSITY_GENERATION])


def report(studies: dict[str, Results]) -> Report:
    times = over_grid(takeover(studies["takeover"]), "generation", "median")
    grids = [over_grid(studies[name].table("runs", "search"), "best", "mean") for name in PROBLEMS]
    grids += [over_grid(diversity(studies[name]), "diversity", "mean") for name in PROBLEMS]
    titles = [*PROBLEMS.values(), *(f"{name.title()}: diversity" for name in PROBLEMS)]
    figure, cells = panels(titles, ("Migration interval", ""))
    for panel, grid in zip(cells, grids, strict=True):
        for index, topology in enumerate(times.index):
            panel.plot(grid.loc[topology], **line_style(index, len(times)))[0].set_markevery(None)
        panel.set_xscale("log")
        panel.set_xticks(times.columns, [f"{interval:g}" for interval in times.columns])
        panel.minorticks_off()
    add_legend(
        figure, [(name, line_style(index, len(times))) for index, name in enumerate(times.index)]
    )

    confirmed = {name: studies[name].table("runs") for name in PROBLEMS}
    means, verdicts = [], []
    for algorithm in ALGORITHMS:
        own = [runs[runs["algorithm"] == algorithm] for runs in confirmed.values()]
        labels = ["" if pd.isna(label := runs["label"].iloc[0]) else f" ({label})" for runs in own]
        labels = [label.replace("migration.", "").replace("mutation.", "") for label in labels]
        means.append(
            [
                algorithm,
                *(
                    rounded(runs["best"].mean()) + label
                    for runs, label in zip(own, labels, strict=True)
                ),
            ]
        )
    for algorithm, baseline in [
        ("grid", "single"),
        ("grid", "isolated"),
        ("unlike", "tuned"),
        ("unlike", "untuned"),
    ]:
        found = (studies[name].verdict(algorithm, baseline) for name in PROBLEMS)
        verdicts.append([f"{algorithm} against {baseline}", *found])
    names = ["Trap (higher is better)", "Rastrigin", "Futoshiki"]
    intervals = [f"Interval {interval:g}" for interval in times.columns]
    tables = {
        "takeover": markdown(
            ["Topology", *intervals], ([name, *map(rounded, row)] for name, row in times.iterrows())
        ),
        "confirmed": markdown(["Algorithm", *names], means + verdicts),
    }
    return tables | strong.tables(studies), {"plot": strong.figure(studies), "topologies": figure}
