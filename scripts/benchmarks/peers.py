"""Evaluations for each CPU second, beside the fastest other crates."""

import subprocess
from statistics import median

from .binary import (
    PROJECT,
    QUEENS,
    RASTRIGIN,
    ROUNDS,
    SUDOKU,
    cost_of,
    print_header,
    print_row,
    workload,
)

EVALUATIONS = 20_000_000
PEER_GENERATIONS = "4000"
WORKLOADS = [
    ("OneMax, 1,024 bits", "onemax", "genetic_algorithm", []),
    ("128 queens", "queens", "genetic_algorithm", [QUEENS]),
    ("Sudoku, `cells`", "sudoku", "genetic_algorithm", [SUDOKU, "encoding=cells"]),
    ("Rastrigin, 32 reals", "rastrigin", "radiate", [RASTRIGIN]),
]


def measure() -> None:
    """Time each side in turn, so that a busy moment slows both."""
    folder = PROJECT / "scripts" / "peers"
    subprocess.run(["cargo", "build", "--release", "--target-dir=target"], cwd=folder, check=True)
    print_header("Workload", "Peer", "Peer, M/s", "Archipel, M/s", "Ratio", "Range")
    for title, name, peer, keys in WORKLOADS:
        command = [str(folder / "target" / "release" / "peers"), name, PEER_GENERATIONS]
        peer_evaluations = int(subprocess.check_output(command))
        theirs, ours = [], []
        for _ in range(ROUNDS):
            theirs.append(peer_evaluations / cost_of([command]).cpu_seconds / 1e6)
            ours.append(EVALUATIONS / cost_of([workload(EVALUATIONS, *keys)]).cpu_seconds / 1e6)
        ratios = sorted(own / other for own, other in zip(ours, theirs, strict=True))
        rates = f"{median(theirs):.2f}", f"{median(ours):.1f}"
        spread = f"{ratios[0]:.1f} to {ratios[-1]:.1f}"
        print_row(title, f"`{peer}`", *rates, f"{median(ratios):.1f}", spread)
