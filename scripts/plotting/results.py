"""Reads a results folder, keeping names as text."""

import tomllib
from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

SETTING = ["phase", "algorithm", "setting"]
MEASURES = ["ert", "success_rate", "median_best"]
ROWS_AT_ONCE = 200_000


class InputError(Exception):
    """The folder or an option is wrong."""


class UnavailableError(InputError):
    """The folder is sound, but lacks what one plot needs."""


class Results:
    """A folder written by `archipel run`, or by `archipel replay`: no manifest or statistics."""

    def __init__(self, folder: Path) -> None:
        if not folder.is_dir():
            raise InputError(f"{folder} is not a folder")
        self.folder = folder
        texts = [*SETTING, "label", "instance", "population", "islands"]
        numbers = ["runs", *MEASURES]
        if (folder / "summary.csv").is_file():
            self.summary = self.read("summary.csv", texts=texts, numbers=numbers)
        elif (folder / "runs.csv").is_file() and not self.manifest:
            self.summary = pd.DataFrame(columns=[*texts, *numbers])
        else:
            raise InputError(f"{folder} has no summary.csv; `archipel run` writes it at its end")

    def read(
        self,
        name: str,
        *,
        texts: Sequence[str],
        numbers: Sequence[str],
        where: tuple[str, Collection[str]] | None = None,
    ) -> pd.DataFrame:
        """Reads the rows whose column `where[0]` is in `where[1]`; logs may not fit in memory."""
        path = self.folder / name
        if not path.is_file():
            raise UnavailableError(f"there is no {name}")
        wanted = [*texts, *numbers]
        try:
            with pd.read_csv(
                path,
                # The summary's parameters stay too, as text, for they can be axes.
                usecols=None if name == "summary.csv" else wanted,
                dtype=defaultdict(lambda: "str", dict.fromkeys(numbers, "float64")),
                keep_default_na=False,
                na_values={column: [""] for column in numbers},
                float_precision="round_trip",
                chunksize=ROWS_AT_ONCE,
            ) as chunks:
                rows = pd.concat(
                    chunk[chunk[where[0]].isin(where[1])] if where else chunk for chunk in chunks
                )
        except ValueError as error:
            raise InputError(f"cannot read {path}: {error}") from error
        if missing := [column for column in wanted if column not in rows]:
            raise InputError(f"{path} has no column `{missing[0]}`")
        return rows

    @cached_property
    def manifest(self) -> dict[str, Any]:
        path = self.folder / "manifest.toml"
        try:
            return tomllib.loads(path.read_text("utf-8")) if path.exists() else {}
        except ValueError as error:
            raise InputError(f"cannot read {path}: {error}") from error

    @cached_property
    def sign(self) -> int:
        """Fitness times this is a cost, so that lower is better."""
        if "maximise" in self.manifest:
            return -1 if self.manifest["maximise"] else 1
        rows = self.read("history.csv", texts=[], numbers=["population_best", "population_worst"])
        return -1 if (rows["population_best"] > rows["population_worst"]).any() else 1

    @property
    def direction(self) -> str:
        return "lower is better" if self.sign > 0 else "higher is better"

    @property
    def unfinished(self) -> bool:
        return bool(self.summary["runs"].sum() < self.manifest.get("runs", 0))

    def axes(self, algorithm: str) -> list[str]:
        """The parameters that the algorithm's grid varies."""
        for entry in self.manifest.get("algorithms", []):
            if entry.get("name") == algorithm:
                return [axis for axis in entry.get("axes", []) if axis in self.summary]
        return []
