"""A results folder, as frames, a verdict, a report and figures."""

import io
import json
import os
import weakref
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np

from archipel import _audit, _engine, _folders
from archipel._compare import compare
from archipel._errors import warn
from archipel._frames import read_csv
from archipel._genomes import Genome, Objects
from archipel._host import Functions, Host
from archipel._progress import Progress
from archipel._trials import Trials

# pandas and matplotlib each take longer to import than a small study takes to run.
if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from pandas import DataFrame


def load(folder: str | os.PathLike[str]) -> "Results":
    """Opens a results folder, whether Python or the command wrote it."""
    results = Results(Path(folder).expanduser().absolute())
    _engine.problem_kind(results.folder)  # this fails for any other folder
    return results


class Results:
    """A results folder. Each of its CSV files is a pandas frame under the file's name."""

    folder: Path

    runs: "DataFrame"
    history: "DataFrame"
    summary: "DataFrame"
    curves: "DataFrame"
    ecdf: "DataFrame"
    timing: "DataFrame"
    chosen: "DataFrame"
    # These are there if the study asks for them.
    islands: "DataFrame"
    migrations: "DataFrame"
    evaluations: "DataFrame"
    populations: "DataFrame"
    fronts: "DataFrame"
    # This is in the `out` of `minimize`.
    trials: "DataFrame"

    def __init__(
        self,
        folder: Path,
        is_temporary: bool = False,
        objects: Objects | None = None,
        functions: Functions | None = None,
        trials: Trials | None = None,
    ) -> None:
        self.folder = folder
        self._is_temporary = is_temporary
        self._objects = objects or {}
        self._functions = functions or {}
        self._trials = trials
        if is_temporary:
            weakref.finalize(self, _folders.remove, folder)

    def compare(
        self,
        baseline: object = None,
        *,
        budget: float | None = None,
        where: Mapping[str, Any] | None = None,
        by: str | None = None,
        reference: Sequence[float] | None = None,
    ) -> "DataFrame":
        """The comparison as a frame. The keywords are those of `archipel.compare`."""
        return compare(
            self, baseline=baseline, budget=budget, where=where, by=by, reference=reference
        )

    @property
    def verdict(self) -> str:
        """Which algorithm is better, by how much, and how sure that is."""
        return self._comparison.verdict()

    @property
    def warnings(self) -> list[str]:
        """What a reader of the verdict should know, such as that the budgets differ."""
        return self._comparison.warnings()

    @cached_property
    def best(self) -> Genome:
        """The best solution found: an array, or a dict of variables. None if none is feasible.

        With several objectives, it is the rows of `fronts` that no run has beaten. With several
        instances, it is a dict that has the best for each instance's name.
        """
        best: dict[str, Genome] = {}
        if "fronts" in self._tables():
            import pandas as pd

            for instance, names, _, points in _engine.merged_fronts(self.folder):
                objectives = [f"objective_{number + 1}" for number in range(len(names))]
                rows = [(run_id, *values, solution) for _, run_id, values, solution in points]
                frame = pd.DataFrame(rows, columns=["run_id", *objectives, "solution"])
                best[instance] = frame if rows else None
        else:
            for instance, cell, is_real in _engine.best_solutions(self.folder):
                best[instance] = self._solution(cell, is_real) if cell else None
        return best if len(best) > 1 else next(iter(best.values()), None)

    @cached_property
    def front(self) -> "DataFrame":
        """The solutions that no run on an instance has beaten, with named objectives and a
        column for each variable."""
        return self._with_objects(read_csv(io.StringIO(_engine.front_csv(self.folder))))

    def plot(self, name: str = "convergence", **options: Any) -> "Figure":  # noqa: ANN401
        """A matplotlib figure. The names and options are those of `archipel.plotting.figure`."""
        from archipel import plotting

        return plotting.figure(self.folder, name, **options)

    def verify(self, *, allow_program: bool = False, **functions: Unpack[Functions]) -> str:
        """Scores every solution again, checks the files, and repeats a sample of the runs.

        Returns what it checked, or raises `RunError`. Results from `run` know their functions;
        loaded ones need them again, as the same keywords. `allow_program` lets an external
        problem start its program.
        """
        host = self._host(functions)
        with host.at_work():
            _audit.prepare(host, self.folder)
            checked, omissions = _engine.verify(host, self.folder, allow_program)
        for omission in omissions:
            warn(omission)
        return checked

    def replay(
        self,
        run_id: str,
        out: str | os.PathLike[str] | None = None,
        *,
        allow_program: bool = False,
        **functions: Unpack[Functions],
    ) -> "Results":
        """Repeats one run with every log on, and raises `RunError` if it differs.

        What it returns has that run's frames, such as `islands` and `migrations`, and no verdict.
        The keywords are those of `verify`.
        """
        host = self._host(functions)
        folder = _folders.folder_for(out)
        logs = Results(folder, out is None)
        with host.at_work():
            _audit.prepare(host, self.folder)
            _engine.replay(host, self.folder, run_id, folder, allow_program)
        return logs

    def _host(self, functions: Functions) -> Host:
        if unknown := set(functions) - set(Functions.__annotations__):
            raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
        return Host({**self._functions, **functions}, self._objects, Progress(False))

    def _with_objects(self, frame: "DataFrame") -> "DataFrame":
        """Puts each choice in the place of its label."""
        import pandas as pd

        for name, objects in self._objects.items():
            column = f"variable.{name}" if f"variable.{name}" in frame else name
            if column in frame:
                choices = [objects.get(own, own) for own in frame[column]]
                frame[column] = pd.Series(choices, dtype=object)
        return frame

    def _solution(self, cell: str, is_real: bool) -> Genome:
        solution = json.loads(cell)
        if isinstance(solution, dict):
            return {
                name: self._objects.get(name, {}).get(own, own) for name, own in solution.items()
            }
        return np.array(solution, dtype=np.float64 if is_real else None)

    @cached_property
    def _comparison(self) -> _engine.Comparison:
        return _engine.Comparison([self.folder])

    def _tables(self) -> list[str]:
        return sorted(path.stem for path in self.folder.glob("*.csv"))

    def _read_table(self, name: str) -> "DataFrame":
        if name.startswith("_") or name == "folder":
            raise AttributeError(name)
        if self._trials and name in ("evaluations", "trials"):
            frame = self._trials.frame()
        elif name in self._tables():
            frame = read_csv(self.folder / f"{name}.csv")
            frame = self._with_objects(frame) if name == "evaluations" else frame
        else:
            raise AttributeError(f"{self.folder} has no {name}.csv; it has {self._tables()}")
        vars(self)[name] = frame
        return frame

    if not TYPE_CHECKING:  # so that a type checker still notices a misspelt name
        __getattr__ = _read_table

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self._tables()]

    def __reduce__(self) -> tuple[Any, ...]:
        # A temporary folder ends with its owner, so its content travels.
        if self._is_temporary:
            return unpacked, (_folders.pack(self.folder), self._objects, self._trials)
        return Results, (self.folder, False, self._objects, None, self._trials)

    def __repr__(self) -> str:
        return f"archipel.load({str(self.folder)!r})"

    def __str__(self) -> str:
        return self._comparison.text()

    def _repr_html_(self) -> str:
        import html

        # The frame keeps the report's styles and the notebook's apart.
        page = html.escape(self._comparison.html())
        looks = 'sandbox="allow-scripts allow-downloads" style="width:100%;height:50em;border:0"'
        return f'<iframe title="Report" {looks} srcdoc="{page}"></iframe>'


def unpacked(files: dict[str, bytes], objects: Objects, trials: Trials | None = None) -> Results:
    return Results(_folders.unpack(files), True, objects, trials=trials)
