"""`archipel solve` beside the SAT solver CaDiCaL, on the same Sudokus and one core each."""

import csv
import io
import itertools
import math
import multiprocessing
import time
from collections import defaultdict
from multiprocessing.connection import Connection
from statistics import median

from .binary import output_of, print_header, print_row
from .sudokus import as_text, thinned

SIZES = (9, 16, 25, 36)
PUZZLES = 10
LIMIT_SECONDS = 20


def clauses(grid: list[int]) -> list[list[int]]:
    """Encode "exactly one" for each cell and each unit's digit, without what the givens exclude."""
    size = math.isqrt(len(grid))
    side = math.isqrt(size)

    def requirements(cell: int, digit: int) -> list[tuple[int, int, int]]:
        row, column = divmod(cell, size)
        box = row // side * side + column // side
        return [(0, cell, 0), (1, row, digit), (2, column, digit), (3, box, digit)]

    met = {need for cell, digit in enumerate(grid) if digit for need in requirements(cell, digit)}
    choices = defaultdict(list)
    placements = itertools.product(range(len(grid)), range(1, size + 1))
    open_needs = (
        needs for needs in itertools.starmap(requirements, placements) if met.isdisjoint(needs)
    )
    for variable, needs in enumerate(open_needs, start=1):
        for need in needs:
            choices[need].append(variable)
    pairs = (
        pair for variables in choices.values() for pair in itertools.combinations(variables, 2)
    )
    return [*choices.values(), *([-a, -b] for a, b in pairs)]


def solve_and_report(formula: list[list[int]], pipe: Connection) -> None:
    """Report once when the formula is loaded, and again with the seconds of the search."""
    from pysat.solvers import Solver  # type: ignore[import-untyped]

    with Solver(name="cadical195", bootstrap_with=formula) as solver:
        pipe.send(None)
        started = time.perf_counter()
        if not solver.solve():
            raise SystemExit("a puzzle that has a solution was found to have none")
        pipe.send(time.perf_counter() - started)


def sat_seconds(grid: list[int]) -> float:
    """Use a process of its own, as nothing else can stop CaDiCaL at the limit."""
    receiver, sender = multiprocessing.Pipe(duplex=False)
    process = multiprocessing.Process(target=solve_and_report, args=(clauses(grid), sender))
    process.start()
    sender.close()
    receiver.recv()
    seconds = float(receiver.recv()) if receiver.poll(LIMIT_SECONDS) else math.inf
    process.kill()
    process.join()
    return seconds


def own_seconds(grid: list[int]) -> float:
    """Take the time that `solve` reports."""
    limits = "--seconds", LIMIT_SECONDS, "-j", 1
    printed = output_of("solve", "sudoku", "-", "--format", "csv", *limits, stdin=as_text(grid))
    [answer] = csv.DictReader(io.StringIO(printed))
    return float(answer["seconds"]) if answer["solved"] == "true" else math.inf


def measure() -> None:
    """Time the two solvers in turn on each puzzle."""
    print_header("Size", "Solver", "Solved", "Median, ms", "Slowest, ms")
    for size in SIZES:
        pairs = [(own_seconds(grid), sat_seconds(grid)) for grid in thinned(size, PUZZLES, seed=1)]
        for solver, times in zip(("Archipel", "CaDiCaL"), zip(*pairs, strict=True), strict=True):
            solved = f"{sum(map(math.isfinite, times))} of {PUZZLES}"
            figures = (median(times), max(times))
            cells = (
                f"{1e3 * seconds:,.2f}" if math.isfinite(seconds) else "-" for seconds in figures
            )
            print_row(f"{size}x{size}", solver, solved, *cells)
