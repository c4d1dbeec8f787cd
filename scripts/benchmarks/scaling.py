"""Whether the speed holds on other settings, and as the work grows."""

import re
import subprocess
import tempfile
import time
from pathlib import Path
from statistics import median

from .binary import QUEENS, RASTRIGIN, ROUNDS, SUDOKU, cost_of, print_header, print_row, workload

EVALUATIONS = 4_000_000
FUTOSHIKI = 'problem={kind="futoshiki", instances=["../../configs/puzzles/futoshiki-6x6.txt"]}'
# That file has four puzzles.
QUARTER = f"stop.evaluations={EVALUATIONS // 4}"
PLUS = 'replacement={kind="plus", children="all"}'
CELLS = [SUDOKU, "encoding=cells"]

# Each has a title, the keys of its workload, the keys changed, and its genes over the workload's.
VARIANTS: list[tuple[str, list[str], list[str], float]] = [
    ("OneMax, 1,000 bits", [], ["problem.size=1000"], 1000 / 1024),
    ("OneMax, roulette", [], ["selection=roulette"], 1),
    ("OneMax, population 15", [], ["population=15"], 1),
    ("OneMax, population 10,000", [], ["population=10000"], 1),
    ("OneMax, `unique`", [], ["unique=true"], 1),
    ("OneMax, (μ+λ), `unique`", [PLUS], ["unique=true"], 1),
    ("100 queens", [QUEENS], ["problem.size=100"], 100 / 128),
    ("256 queens", [QUEENS], ["problem.size=256"], 2),
    ("257 queens", [QUEENS], ["problem.size=257"], 257 / 128),
    ("128 queens, `pairs`", [QUEENS], ["problem.fitness=pairs"], 1),
    ("Sudoku, `rows`", CELLS, ["encoding=rows"], 1),
    ("Sudoku, population 15", CELLS, ["population=15"], 1),
    ("Futoshiki 6x6, `rows`", CELLS, [FUTOSHIKI, "encoding=rows", QUARTER], 36 / 81),
    ("Rastrigin, 30 reals", [RASTRIGIN], ["problem.size=30"], 30 / 32),
]

# Each has a title, its keys, the key that grows, its first value, and how genes scored grow too.
GROWTH: list[tuple[str, list[str], str, int, int]] = [
    ("Population, OneMax", [], "population", 256, 1),
    ("Population, OneMax", [], "population", 2560, 1),
    ("Islands of 64, OneMax", [], "islands", 8, 1),
    ("Runs, OneMax", ["stop.evaluations=20000"], "replicates", 100, 10),
]


def time_ratio(base: list[object], other: list[object]) -> tuple[float, float]:
    """Return the other command's CPU seconds, and those over the base's."""
    pairs = [(cost_of([base]).cpu_seconds, cost_of([other]).cpu_seconds) for _ in range(ROUNDS)]
    return median(pair[1] for pair in pairs), median(second / first for first, second in pairs)


def peak_mebibytes(command: list[object]) -> float:
    """Return the process's high-water mark, which Linux alone reports without its parent's."""
    with tempfile.TemporaryDirectory() as scratch:
        quiet = subprocess.DEVNULL
        process = subprocess.Popen(list(map(str, command)), cwd=scratch, stdout=quiet, stderr=quiet)
        peak, status = 0, Path(f"/proc/{process.pid}/status")
        while process.poll() is None:
            peak = max([peak, *map(int, re.findall(r"VmHWM:\s*(\d+)", status.read_text()))])
            time.sleep(0.002)
    return peak / 1024


def measure_variants() -> None:
    """Set each variant against the workload that it comes from."""
    print_header("Variant", "M/s", "Time a gene, over the workload's")
    for title, keys, changed, genes in VARIANTS:
        commands = workload(EVALUATIONS, *keys), workload(EVALUATIONS, *keys, *changed)
        seconds, ratio = time_ratio(*commands)
        print_row(title, f"{EVALUATIONS / seconds / 1e6:.2f}", f"{ratio / genes:.2f}")


def measure_growth() -> None:
    """Make one thing ten times as large."""
    print_header("Ten times the", "From", "Time a gene", "Peak MiB")
    for title, keys, key, start, genes in GROWTH:
        commands = []
        for value in (start, 10 * start):
            members = [f"population={64 * value}"] if key == "islands" else []
            commands.append(workload(EVALUATIONS, *keys, f"{key}={value}", *members))
        memory = " to ".join(f"{peak_mebibytes(command):.0f}" for command in commands)
        print_row(title, f"{start:,}", f"{time_ratio(*commands)[1] / genes:.2f}", memory)
