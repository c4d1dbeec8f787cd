"""The calls of `minimize`, as a table with a row for each."""

from array import array
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from archipel._errors import warn
from archipel._genomes import Genes, Layout, Matrix, Objects, Variable
from archipel._standing import Standard

if TYPE_CHECKING:
    from pandas import DataFrame

# The numbers that are kept in memory, at 8 bytes each. Later trials are only counted.
MOST_KEPT = 10_000_000
# The numbers that are written to a folder, at some 20 bytes each.
MOST_WRITTEN = 2_000_000


class Trials:
    """The engine's own log would hold each repeat of a point, and no call beyond the run's end."""

    def __init__(self, genes: Genes, objects: Objects, standard: Standard, length: int) -> None:
        self.genes = genes
        self.objects = objects
        self.length = length
        self.standard = standard
        # Each trial's point, and then its score.
        self.numbers = array("d")
        self.dropped = 0

    def add(self, genome: Matrix, score: list[float]) -> None:
        if len(self.numbers) < MOST_KEPT:
            self.numbers.frombytes(genome.tobytes())
            self.numbers.fromlist(score)
        else:
            self.dropped += 1

    def columns(self, objects: Objects) -> dict[str, NDArray[Any]]:
        """A choice that is not among `objects` stays its label."""
        length, constraints = self.length, len(self.standard.relations)
        unnamed = (Variable(f"x{place + 1}", False, []) for place in range(length))
        variables = Layout(self.genes, objects).variables or unnamed
        rows = np.array(self.numbers).reshape(-1, length + 1 + constraints)
        scores = rows[:, length:]
        columns = {"evaluation": np.arange(1, len(rows) + 1), "fitness": scores[:, 0]}
        if constraints:
            excesses = [self.standard.excesses(score) for score in scores.tolist()]
            columns["violation"] = np.max(excesses, axis=1)
            columns |= {f"constraint_{own}": scores[:, own] for own in range(1, constraints + 1)}
        taken = set(columns)
        for variable, numbers in zip(variables, rows.T, strict=False):
            column, absent = variable.column(np.nan_to_num(numbers)), np.isnan(numbers)
            if absent.any():
                column = column.astype(object if variable.choices else np.float64)
                column[absent] = np.nan
            columns["variable." * (variable.name in taken) + variable.name] = column
        return columns

    def frame(self) -> "DataFrame":
        import pandas as pd

        # Or pandas would take the choice None among texts for a missing value.
        frame = pd.DataFrame(
            {
                name: pd.Series(column, dtype=object if column.dtype.hasobject else None)
                for name, column in self.columns(self.objects).items()
            }
        )
        if self.dropped:
            warn(f"only the first {len(frame):,} of {len(frame) + self.dropped:,} trials are kept")
        return frame

    def write(self, path: Path) -> None:
        """Writes them as CSV, with objects as their labels, unless they are too many."""
        import csv

        if len(self.numbers) > MOST_WRITTEN:
            path.unlink(missing_ok=True)
            return
        columns = self.columns({})
        cells = ([own if own == own else "" for own in each.tolist()] for each in columns.values())
        with path.open("w", newline="", encoding="utf-8") as file:
            writer = csv.writer(file, lineterminator="\n")
            writer.writerow(columns)
            writer.writerows(zip(*cells, strict=True))
