#!/usr/bin/env python3
# /// script
# requires-python = ">=3.11"
# dependencies = ["pandas>=2.2"]
# ///
"""Measures what a race costs and how well it chooses, beside the full grid.

Each study runs as a race and as a grid on several seeds. The choice made on one seed is judged by
the grids of the other seeds, which neither method has seen.
"""

import argparse
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

PROJECT = Path(__file__).resolve().parent.parent
SEEDS = range(1, 6)
SHARED = 'replicates = 30\n[log]\nhistory = "none"\n'
STUDIES = {
    "trap": """
        [problem]
        kind = "trap"
        size = 40
        [stop]
        evaluations = 6000
        target = "none"
        [algorithm.ring]
        population = [64, 128, 256, 512]
        islands = [2, 8]
        selection.size = [2, 4, 8]
        crossover = { kind = ["two_point", "uniform"], rate = [0.5, 0.9] }
        mutation.rate = [0.002, 0.01, 0.05]
        migration.interval = [2, 10]
    """,
    "rastrigin": """
        [problem]
        kind = "rastrigin"
        size = 10
        [stop]
        evaluations = 4000
        [algorithm.standard]
        population = [20, 40, 80, 160]
        selection.size = [2, 4, 8]
        crossover.rate = [0.3, 0.6, 0.9]
        mutation.rate = [0.02, 0.05, 0.1, 0.3]
        elites = [1, 4]
    """,
    "futoshiki": f"""
        [problem]
        kind = "futoshiki"
        instances = ['{PROJECT / "configs/puzzles/futoshiki-6x6.txt"}']
        [stop]
        evaluations = 15000
        [algorithm.standard]
        population = [40, 120, 360]
        islands = [1, 4]
        selection.size = [2, 3, 6]
        mutation.rate = [0.05, 0.15, 0.3, 0.6]
        elites = [0.02, 0.25]
    """,
}


@dataclass
class Search:
    runs: pd.DataFrame
    chosen: str


def search(binary: Path, study: Path, folder: Path, seed: int, method: str) -> Search:
    sets = ["--set", f"seed={seed}", "--set", f"search.method={method}"]
    command = [str(binary), "run", str(study), "-o", str(folder), *sets]
    subprocess.run(command, check=True, capture_output=True)
    columns = ["setting", "instance", "solved", "best", "evaluations"]
    runs = pd.read_csv(folder / "runs.csv", usecols=columns)
    runs["solved"] = runs["solved"].eq(True)
    return Search(runs, str(pd.read_csv(folder / "chosen.csv")["setting"][0]))


def places(runs: pd.DataFrame, maximise: bool) -> "pd.Series[float]":
    """Each setting's place by mean rank: solved runs by evaluations, then the others by fitness."""
    cost = -runs["best"] if maximise else runs["best"]
    order = cost.where(~runs["solved"], runs["evaluations"] - 1e12)
    return order.groupby(runs["instance"]).rank().groupby(runs["setting"]).mean().rank(method="min")


def measure(binary: Path, name: str, scratch: Path) -> None:
    study = scratch / f"{name}.toml"
    study.write_text(SHARED + STUDIES[name])
    results: dict[str, list[Search]] = {"race": [], "grid": []}
    for seed in SEEDS:
        for method, searches in results.items():
            searches.append(search(binary, study, scratch / f"{name}{seed}", seed, method))
    grids = [grid.runs for grid in results["grid"]]
    print(f"{name}: {grids[0]['setting'].nunique()} settings, ", end="")
    print(f"{pd.concat(grids)['solved'].mean():.1%} of the runs solve")
    for method, searches in results.items():
        found, rates = [], []
        for index, own in enumerate(searches):
            unseen = pd.concat(grids[:index] + grids[index + 1 :], ignore_index=True)
            found.append(int(places(unseen, maximise=name == "trap")[own.chosen]))
            rates.append(unseen["solved"][unseen["setting"] == own.chosen].mean())
        print(f"  {method}: {len(searches[0].runs)} runs, places {sorted(found)}, ", end="")
        print(f"the chosen settings solve {sum(rates) / len(rates):.1%}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("studies", nargs="*", help=f"any of {', '.join(STUDIES)}; by default all")
    parser.add_argument("--binary", type=Path, default=PROJECT / "target/release/archipel")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for name in arguments.studies or STUDIES:
            measure(arguments.binary, name, Path(scratch))


if __name__ == "__main__":
    main()
