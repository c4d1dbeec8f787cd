"""What the experiments' reports share."""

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

Report = tuple[dict[str, str], Figure]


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

    def verdicts(self, algorithm: str, baseline: str, instances: str = "") -> str:
        """Say what `archipel compare` finds, on the instances whose names hold this text."""
        if algorithm == baseline:
            return ""
        printed = output_of("compare", self.folder, "--baseline", baseline, "--format", "csv")
        rows = pd.read_csv(io.StringIO(printed))
        own = rows[(rows["algorithm"] == algorithm) & rows["instance"].str.contains(instances)]
        if len(own) == 1:
            return str(own["verdict"].iloc[0])
        counts = {verdict: (own["verdict"] == verdict).sum() for verdict in ("better", "worse")}
        found = [f"{verdict} on {count}" for verdict, count in counts.items() if count]
        return f"{', '.join(found)} of {len(own)}" if found else "no evidence"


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
