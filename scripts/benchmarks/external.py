"""What an evaluation by the user's program costs beyond the fitness itself."""

import json
import sys
from statistics import median

from .binary import PROJECT, ROUNDS, cost_of, print_header, print_row, workload

EVALUATIONS = 50_000
# Those that configs/fitness.py reads.
VARIABLES = (
    "{width={min=-5, max=5}, layers={min=1, max=20, integer=true},"
    ' rate={min=1e-6, max=1, scale="log"}, shape=["round", "square", "flat"]}'
)
PROGRAMS = [
    ("`configs/fitness.py`", [sys.executable, str(PROJECT / "configs" / "fitness.py")]),
    (
        "Python, answering 1 unread",
        [sys.executable, "-uc", "import sys\nfor _ in sys.stdin: print(1)"],
    ),
]


def measure() -> None:
    """Time whole runs, with many children a generation and with one."""
    print_header("Program", "µs an evaluation, in batches of 254", "One at a time")
    for title, command in PROGRAMS:
        problem = f'problem={{kind="external", goal="minimize", variables={VARIABLES}}}'
        keys = problem, f"problem.command={json.dumps(command)}"
        cells = []
        for replacement in ("generational", "worst"):
            run = workload(EVALUATIONS, *keys, f"replacement={replacement}")
            cells.append(median(cost_of([run]).wall_seconds for _ in range(ROUNDS)) / EVALUATIONS)
        print_row(title, *(f"{seconds * 1e6:.0f}" for seconds in cells))
