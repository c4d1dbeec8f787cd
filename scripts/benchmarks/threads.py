"""What a second thread gives."""

from statistics import median

from .binary import QUEENS, ROUNDS, cost_of, print_header, print_row, workload

SMALL_ISLANDS = ["population=80", "islands=8", "elites=1", "migration.count=1"]
SMALL_EVALUATIONS = 3_600_000
CASES = [
    ("A sweep of 200 runs", 100_000, [QUEENS, "replicates=200"]),
    ("One run, 8 islands of 256", 20_000_000, [QUEENS, "population=2048", "islands=8"]),
    (
        "One run, 8 islands of 10, interval 1",
        SMALL_EVALUATIONS,
        [*SMALL_ISLANDS, "migration.interval=1"],
    ),
]


def measure() -> None:
    """Set two threads against one, and against two processes, which share nothing."""
    print_header("Work", "Two threads over one", "Share of two processes")
    for title, evaluations, keys in CASES:
        one, two = (workload(evaluations, *keys, threads=threads) for threads in (1, 2))
        speedups, shares = [], []
        for _ in range(ROUNDS):
            alone, threaded, paired = (
                cost_of(side).wall_seconds for side in ([one], [two], [one, one])
            )
            speedups.append(alone / threaded)
            shares.append(paired / 2 / threaded)
        print_row(title, f"{median(speedups):.2f}", f"{median(shares):.0%}")

    often, seldom = (
        workload(SMALL_EVALUATIONS, *SMALL_ISLANDS, f"migration.interval={interval}")
        for interval in (1, 1000)
    )
    extra = median(
        cost_of([often]).cpu_seconds - cost_of([seldom]).cpu_seconds for _ in range(ROUNDS)
    )
    epochs = SMALL_EVALUATIONS / (8 * 9)
    print(
        f"\nAn epoch of those 8 islands, with its migration, costs {extra / epochs * 1e6:.1f} µs."
    )
