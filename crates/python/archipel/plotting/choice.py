"""Chooses the phase, settings, instances and runs to show, as `archipel compare` does."""

import difflib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from .folder import MEASURES, SETTING, Folder, InputError, UnavailableError

MOST_INSTANCES = 12
MOST_ALGORITHMS = 8
# Means closer than this differ only by rounding.
ROUNDING = 1e-12


def check_names(kind: str, names: Iterable[str], known: Iterable[str]) -> None:
    valid = list(dict.fromkeys(known))
    for name in names:
        if name not in valid:
            nearest = difflib.get_close_matches(name, valid, n=5, cutoff=0)
            hint = f"; nearest: {', '.join(map(repr, nearest))}" if nearest else ""
            raise InputError(f"the results have no {kind} {name!r}{hint}")


@dataclass(frozen=True)
class Request:
    """What the user asked for. Empty means the default."""

    folder: Folder
    algorithms: Sequence[str] = ()
    instances: Sequence[str] = ()
    phase: str | None = None
    axes: Sequence[str] = ()
    measure: str | None = None
    run: str | None = None

    def __post_init__(self) -> None:
        summary = self.folder.summary
        axes = (axis for name in summary["algorithm"].unique() for axis in self.folder.axes(name))
        check_names("algorithm", self.algorithms, summary["algorithm"])
        check_names("instance", self.instances, summary["instance"])
        check_names("phase", filter(None, [self.phase]), summary["phase"])
        check_names("axis", self.axes, axes)
        check_names("measure", filter(None, [self.measure]), MEASURES)
        if self.axes and (len(self.axes) != 2 or self.axes[0] == self.axes[1]):
            raise InputError("the axes must be two different parameters")

    def rows(self, phase: str | None) -> pd.DataFrame:
        """The summary's rows in the phase, for the algorithms and instances asked for."""
        rows = self.folder.summary
        if rows.empty:
            raise UnavailableError("the folder has no statistics")
        phases = [phase] if phase else []
        filters = {"phase": phases, "algorithm": self.algorithms, "instance": self.instances}
        for column, names in filters.items():
            rows = rows[rows[column].isin(names)] if names else rows
        if rows.empty:
            raise UnavailableError(f"no {phase or 'finished'} runs match the options")
        return rows

    def shown(self, rows: pd.DataFrame, column: str, left_out: list[str]) -> list[str]:
        """The algorithms or instances that were named, or else as many as stay legible."""
        named, most = (
            (self.algorithms, MOST_ALGORITHMS)
            if column == "algorithm"
            else (self.instances, MOST_INSTANCES)
        )
        present = list(rows[column].unique())
        if named:
            return [name for name in dict.fromkeys(named) if name in present]
        if len(present) > most:
            left_out.append(f"the first {most} of {len(present)} {column}s")
        return present[:most]


def best_setting(folder: Folder, rows: pd.DataFrame) -> str:
    """The best setting among one algorithm's rows of the summary."""
    chosen = folder.chosen.get(rows["algorithm"].iloc[0])
    if chosen is not None and rows["setting"].eq(chosen).any():
        return chosen
    confirmed = rows[rows["phase"] == "confirm"]
    if not confirmed.empty:
        return str(confirmed["setting"].iloc[0])
    return work_out_best(folder, rows)


def work_out_best(folder: Folder, rows: pd.DataFrame) -> str:
    """Applies the rule of docs/comparing.md, for a folder that does not record its choice."""

    def table(column: str) -> pd.DataFrame:
        wide = rows.pivot(index="setting", columns="instance", values=column)
        return wide.reindex(rows["setting"].unique())

    # In an unfinished folder, a setting must not win on a few lucky runs.
    runs = table("runs")
    coverage = pd.DataFrame({"instances": runs.count(axis=1), "runs": runs.sum(axis=1)})
    fullest = runs.loc[coverage.nlargest(1, ["instances", "runs"]).index].iloc[0].dropna()
    leaders = runs.index[(2 * runs[fullest.index] >= fullest).all(axis=1)]
    rate, time, fitness = (
        table(column).loc[leaders, fullest.index]
        for column in ("success_rate", "ert", "median_best")
    )
    costs = (folder.sign * fitness).fillna(np.inf)
    for scores in (-rate.fillna(0), time.fillna(np.inf).apply(np.log), costs.rank()):
        means = scores.mean(axis=1)[leaders]
        leaders = leaders[means <= means.min() + ROUNDING]
    if len(leaders) == 1:
        return str(leaders[0])
    ranked = matching(folder.runs(("algorithm", set(rows["algorithm"]))), rows)
    return str(ranked.groupby("setting")["rank"].mean().reindex(leaders).fillna(np.inf).idxmin())


def best_rows(request: Request, field: pd.DataFrame) -> pd.DataFrame:
    """The rows asked for, of each algorithm's best setting in the field, all from one phase."""
    # The whole field decides, so that showing fewer instances never changes the setting.
    best = {
        algorithm: best_setting(request.folder, rows)
        for algorithm, rows in field.groupby("algorithm")
    }
    rows = request.rows(request.phase)
    rows = rows[rows["setting"] == rows["algorithm"].map(best)]
    confirmed = rows[rows["phase"] == "confirm"]
    all_confirmed = set(field.loc[field["phase"] == "confirm", "algorithm"]) == set(best)
    if request.phase == "confirm" or (all_confirmed and not confirmed.empty):
        return confirmed
    return rows[rows["phase"] == "search"]


def matching(rows: pd.DataFrame, summary: pd.DataFrame) -> pd.DataFrame:
    """The rows that belong to one of the summary's."""
    key = [*SETTING, "instance"]
    return rows.merge(summary[key], on=key)


def median_run(runs: pd.DataFrame) -> "pd.Series[Any]":
    """The middle one of some ranked runs on one instance, or the better of the middle two."""
    if runs.empty:
        raise InputError("runs.csv lacks runs that summary.csv counts")
    return runs.sort_values("rank", kind="stable").iloc[(len(runs) - 1) // 2]


class BestSettings:
    """The best settings that a plot shows, and the instances that it shows them on."""

    def __init__(self, request: Request, *, every_instance: bool = False) -> None:
        self.folder = request.folder
        self.left_out: list[str] = []
        rows = best_rows(request, self.folder.summary)
        if rows.empty:
            raise UnavailableError("the best settings have no runs that match the options")
        self.phase: str = rows["phase"].iloc[0]
        self.algorithms = request.shown(rows, "algorithm", self.left_out)
        self.instances: list[str] = list(rows["instance"].unique())
        if not every_instance:
            self.instances = request.shown(rows, "instance", self.left_out)
        self.summary = rows[
            rows["algorithm"].isin(self.algorithms) & rows["instance"].isin(self.instances)
        ]

    def read(self, name: str, numbers: Sequence[str], texts: Sequence[str] = ()) -> pd.DataFrame:
        """These settings' rows of a file that is indexed by evaluations."""
        rows = self.folder.read(
            name,
            texts=[*SETTING, "instance", *texts],
            numbers=["evaluations", *numbers],
            where=("setting", set(self.summary["setting"])),
        )
        if rows.empty:
            raise UnavailableError(f"{name} has no rows for the best settings")
        return matching(rows, self.summary)

    def runs(self) -> pd.DataFrame:
        """These settings' runs, ranked against each other on each instance."""
        runs = matching(self.folder.runs(("setting", set(self.summary["setting"]))), self.summary)
        return runs.assign(rank=runs.groupby("instance")["rank"].rank())

    def title(self, algorithm: str) -> str:
        label = self.summary.loc[self.summary["algorithm"] == algorithm, "label"].iloc[0]
        return f"{algorithm}: {label}" if label else algorithm

    def source(self) -> str:
        """The sentence of a caption that says which runs are shown."""
        runs = f"Runs for each algorithm and instance: {run_counts(self.summary)}"
        if self.phase == "confirm":
            return f"{runs}, of the best settings, on fresh seeds."
        if (self.summary["label"] != "").any():
            return f"{runs}; the same runs chose the best settings, which flatters them."
        return f"{runs}."


def run_counts(summary: pd.DataFrame) -> str:
    fewest, most = int(summary["runs"].min()), int(summary["runs"].max())
    return str(most) if fewest == most else f"{fewest} to {most}"
