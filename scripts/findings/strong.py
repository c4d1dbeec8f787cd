"""One population against islands, with each side tuned."""

import json
import tempfile
from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure

from archipel.plotting.style import make_room, panels
from benchmarks.binary import PROJECT, output_of

from .results import Results, draw_curves, markdown, rounded, solved

TITLES = {
    "diverse": "Futoshiki, `diverse`",
    "tours": "Tours, `eax`",
    "reals": "Reals",
    "trap-tuned": "Trap, plain GA",
}
# What each algorithm with islands has to beat.
BASELINES = {
    "ring": ["single"],
    "de-ring": ["de"],
    "cmaes-ring": ["cmaes"],
    "mixed-ring": ["de", "cmaes"],
}


def per_solution(runs: pd.DataFrame, cost: str) -> float:
    """Return what all runs on all instances cost, for each that solved."""
    return float(runs[cost].sum() / runs["solved"].sum())


def tables(studies: dict[str, Results]) -> dict[str, str]:
    rows = []
    for name, title in TITLES.items():
        study = studies[name]
        for algorithm, runs in study.table("runs").groupby("algorithm", sort=False):
            baselines = BASELINES.get(str(algorithm), [])
            verdicts = (f"{study.verdict(str(algorithm), it)} ({it})" for it in baselines)
            setting = (
                runs["label"]
                .iloc[0]
                .replace("migration.", "")
                .replace("selection.size", "tournament")
            )
            cost = rounded(per_solution(runs, "evaluations"))
            rows.append([title, algorithm, setting, solved(runs), cost, ", ".join(verdicts)])
    header = ["Problem", "Algorithm", "Best setting", "Solved", "ERT", "Verdict (against)"]

    reals = studies["reals"].table("summary")
    times = reals.pivot(index="algorithm", columns="instance", values="ert")
    by_function = ([name, *map(rounded, times.loc[name])] for name in reals["algorithm"].unique())
    return {
        "strong": markdown(header, rows),
        "reals": markdown(["Algorithm", *times.columns], by_function),
    }


def figure(studies: dict[str, Results]) -> Figure:
    titles = [title.replace("`", "") for title in TITLES.values()]
    drawn, cells = panels(titles, ("Evaluations", "Share of runs solved"))
    for panel, name in zip(cells, TITLES, strict=True):
        shares = studies[name].table("ecdf")
        first_success = shares.loc[shares["share_solved"] > 0, "evaluations"].min()
        shares = shares[shares["evaluations"] >= first_success / 2]
        draw_curves(panel, shares, "share_solved", list(shares["algorithm"].unique()))
        panel.set_ylim(-0.03, 1.03)
        panel.legend(loc="upper center", bbox_to_anchor=(0.5, -0.25), ncols=3, fontsize=7)
    make_room(drawn, 12)
    return drawn


def only_chosen_settings(confirmed: pd.DataFrame) -> list[str]:
    """Return the options that narrow each algorithm's grid to the setting that was confirmed."""
    options = set()
    for algorithm, label in zip(confirmed["algorithm"], confirmed["label"], strict=True):
        for choice in label.split():
            key, value = choice.split("=")
            written = (
                value if value[0].isdigit() or value in ("true", "false") else json.dumps(value)
            )
            options.add(f"--set=algorithm.{algorithm}.{key}=[{written}]")
    return sorted(options)


def seconds_table() -> str:
    """Time the confirming runs again, one at a time and on two threads."""
    rows = []
    for name, title in TITLES.items():
        study = PROJECT / "experiments" / "islands" / f"{name}.toml"
        summary = pd.read_csv(study.with_name(f"{name}-summary.csv"))
        confirmed = summary[summary["phase"] == "confirm"]
        count = confirmed["runs"].sum()
        with tempfile.TemporaryDirectory() as scratch:
            command = ["run", study, "-o", scratch, "-j", 2, "--set=replicates=1"]
            command += only_chosen_settings(confirmed)
            output_of(*command, "--search-only")
            for shard in range(1, count + 1):
                output_of(*command, "--shard", f"{shard}/{count}")
            output_of(*command)
            timed = Results(Path(scratch)).timed_runs()
        for algorithm, runs in timed.groupby("algorithm", sort=False):
            each = runs["seconds"].sum() / runs["evaluations"].sum()
            rows.append(
                [title, algorithm, rounded(per_solution(runs, "seconds")), rounded(1e9 * each)]
            )
    return markdown(["Problem", "Algorithm", "Seconds a solution", "ns an evaluation"], rows)
