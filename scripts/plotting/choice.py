"""Chooses the phase, settings and instances to show, as `archipel compare` does."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from plotting.results import SETTING, Results, UnavailableError

MOST_INSTANCES = 12
MOST_ALGORITHMS = 8
# Means closer than this differ only by rounding.
ROUNDING = 1e-12


@dataclass(frozen=True)
class Request:
    """What the user asked for. Empty means the default."""

    results: Results
    algorithms: Sequence[str]
    instances: Sequence[str]
    phase: str | None
    axes: Sequence[str]
    measure: str | None
    run: str | None

    def rows(self, phase: str | None) -> pd.DataFrame:
        """The summary's rows in the phase, for the algorithms and instances asked for."""
        rows = self.results.summary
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


def best_setting(rows: pd.DataFrame, sign: int) -> str:
    """The best setting among one algorithm's rows of the summary."""
    confirmed = rows[rows["phase"] == "confirm"]
    if not confirmed.empty:
        return str(confirmed["setting"].iloc[0])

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
    for scores in (-rate.fillna(0), time.fillna(np.inf).apply(np.log), (sign * fitness).rank()):
        means = scores.mean(axis=1)[leaders]
        leaders = leaders[means <= means.min() + ROUNDING]
    return str(leaders[0])


def best_rows(request: Request, field: pd.DataFrame) -> pd.DataFrame:
    """The rows asked for, of each algorithm's best setting in the field, all from one phase."""
    # The whole field decides, so that showing fewer instances never changes the setting.
    best = {
        algorithm: best_setting(rows, request.results.sign)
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
