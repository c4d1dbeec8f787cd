"""What the experiments' reports share."""

import functools
import io
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from archipel.plotting.style import line_style, scale_evaluations
from benchmarks.binary import output_of

# The tables of a page, and its figures, each by name.
Report = tuple[dict[str, str], dict[str, Figure]]


@dataclass(frozen=True)
class Results:
    """A study's results folder."""

    folder: Path

    def table(self, name: str, phase: str | None = None) -> pd.DataFrame:
        """Return a CSV file's rows of one phase: by default, the last."""
        rows = pd.read_csv(self.folder / f"{name}.csv", low_memory=False)
        return rows[rows["phase"] == (phase or rows["phase"].iloc[-1])]

    def timed_runs(self) -> pd.DataFrame:
        return self.table("runs").merge(pd.read_csv(self.folder / "timing.csv"))

    def comparison(self, algorithm: str, baseline: str) -> pd.DataFrame:
        """Return the algorithm's rows of `archipel compare`, one for each instance."""
        rows = compared(self.folder, baseline)
        return rows[rows["algorithm"] == algorithm]

    def verdict(self, algorithm: str, baseline: str) -> str:
        """Return the overall verdict."""
        if algorithm == baseline:
            return ""
        return str(self.comparison(algorithm, baseline)["overall_verdict"].iloc[0])

    def verdicts_on(self, algorithm: str, baseline: str, instances: str) -> str:
        """Count the verdicts on the instances whose names hold this text."""
        rows = self.comparison(algorithm, baseline)
        verdicts = rows.loc[rows["instance"].str.contains(instances), "verdict"]
        counts = {verdict: (verdicts == verdict).sum() for verdict in ("better", "worse")}
        found = [f"{verdict} on {count}" for verdict, count in counts.items() if count]
        return f"{', '.join(found)} of {len(verdicts)}" if found else "no evidence"


@functools.cache
def compared(folder: Path, baseline: str) -> pd.DataFrame:
    printed = output_of("compare", folder, "--baseline", baseline, "--format", "csv")
    return pd.read_csv(io.StringIO(printed))


def markdown(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "".join(f"| {' | '.join(map(str, line))} |\n" for line in lines)


def rounded(number: float) -> str:
    """Keep three digits, and never an exponent."""
    if not math.isfinite(number):
        return "-"
    short = float(f"{number:.3g}")
    return f"{short:,.0f}" if short >= 100 else f"{short:g}"


def solved(runs: pd.DataFrame) -> str:
    return f"{runs['solved'].sum()}/{len(runs)}"


def per_success(runs: pd.DataFrame, cost: str) -> float:
    """Return the geometric mean over instances of what all runs cost for each that solved."""
    totals = runs.groupby("instance")[[cost, "solved"]].sum()
    return float(math.exp((totals[cost] / totals["solved"]).map(math.log).mean()))


def draw_curves(panel: Axes, rows: pd.DataFrame, column: str, algorithms: Sequence[str]) -> None:
    """Draw a column of curves.csv or ecdf.csv, averaged over the instances."""
    for index, algorithm in enumerate(algorithms):
        curve = rows[rows["algorithm"] == algorithm].groupby("evaluations")[column].mean()
        panel.plot(curve[curve.index >= 100], label=algorithm, **line_style(index, len(algorithms)))
    scale_evaluations(panel)
