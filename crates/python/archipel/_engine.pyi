"""The compiled engine, from `crates/python/src`."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from archipel._fitness import Fitness
from archipel._operators import Operator
from archipel._progress import Progress

MOST_THREADS: int
__version__: str

def main(launcher: list[str], arguments: list[str]) -> int: ...
def run(
    study: str | os.PathLike[str] | Mapping[str, Any],
    *,
    out: Path,
    threads: int | None,
    fitness: Fitness | None,
    mutations: dict[str, Operator],
    crossovers: dict[str, Operator],
    fingerprints: dict[str, str],
    allow_changed_program: bool,
    progress: Progress,
) -> None: ...
def note_written_parts(folder: Path, names: set[str]) -> None: ...
def check_folder(folder: Path) -> None: ...
def best_runs(folder: Path) -> list[tuple[str, tuple[str, str, bool] | None]]: ...

class Comparison:
    def __init__(self, folder: Path, baseline: str | None) -> None: ...
    def csv(self) -> str: ...
    def html(self) -> str: ...
    def text(self) -> str: ...
    def verdict(self) -> str: ...
    def warnings(self) -> list[str]: ...
