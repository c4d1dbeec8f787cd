"""The rows that a plot shows: those asked for, of the settings that the engine finds best."""

import difflib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import pandas as pd

from .folder import MEASURES, SETTING, Folder, InputError, UnavailableError

MOST_INSTANCES = 12
MOST_ALGORITHMS = 8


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

    def shown(self, column: str, names: Iterable[str], left_out: list[str]) -> list[str]:
        """The algorithms or instances that were named, or else as many as stay legible."""
        named, most = (
            (self.algorithms, MOST_ALGORITHMS)
            if column == "algorithm"
            else (self.instances, MOST_INSTANCES)
        )
        present = list(dict.fromkeys(names))
        if named:
            return [name for name in dict.fromkeys(named) if name in present]
        if len(present) > most:
            left_out.append(f"the first {most} of {len(present)} {column}s")
        return present[:most]


class BestSettings:
    """The best settings that a plot shows, and the instances that it shows them on."""

    def __init__(self, request: Request, *, every_instance: bool = False) -> None:
        self.folder = request.folder
        self.left_out: list[str] = []
        rows, selection = request.rows(request.phase), self.folder.selection
        rows = rows[rows["setting"] == rows["algorithm"].map(selection.best_settings)]
        if rows.empty:
            raise UnavailableError("the best settings have no runs that match the options")
        # An instance that was asked for may belong to the search alone.
        self.phase = (
            selection.phase if rows["phase"].eq(selection.phase).any() else rows["phase"].iloc[0]
        )
        rows = rows[rows["phase"] == self.phase]
        self.algorithms = request.shown("algorithm", rows["algorithm"], self.left_out)
        self.instances: list[str] = list(rows["instance"].unique())
        if not every_instance:
            self.instances = request.shown("instance", rows["instance"], self.left_out)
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
        key = [*SETTING, "instance"]
        return rows.merge(self.summary[key], on=key)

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
