"""The Sudoku lottery and the memetic queens, one part at a time."""

from archipel.plotting.style import make_room, panels

from .results import Report, Results, draw_curves, markdown, per_success, rounded, solved

DRAWN = {
    "lottery": ["lottery", "uniform selection", "rank selection", "window roulette", "ratchet"],
    "queens": ["memetic", "no local search", "a swap for local search", "min-conflicts"],
}


def report(studies: dict[str, Results]) -> Report:
    lottery, queens = studies["lottery"], studies["queens"]
    scores = [
        [
            name,
            f"{runs['best'].median():g}",
            f"{runs['best'].min()} to {runs['best'].max()}",
            lottery.verdict(str(name), "lottery"),
        ]
        for name, runs in lottery.table("runs").groupby("algorithm", sort=False)
    ]
    costs = [
        [
            name,
            solved(runs),
            rounded(runs["generations"].median()),
            rounded(per_success(runs, "evaluations")),
            rounded(1e3 * per_success(runs, "seconds")),
            queens.verdict(str(name), "memetic"),
        ]
        for name, runs in queens.timed_runs().groupby("algorithm", sort=False)
    ]

    figure, cells = panels(
        ["Sudoku: score", "100 queens: attacking pairs"], ("Evaluations", "Median best")
    )
    for panel, (study, algorithms) in zip(cells, DRAWN.items(), strict=True):
        draw_curves(panel, studies[study].table("curves"), "median", algorithms)
        panel.legend(loc="upper center", bbox_to_anchor=(0.5, -0.2), ncols=2)
    make_room(figure, 5)
    header = ["Algorithm", "Solved", "Median generations", "ERT", "ms a solution", "Verdict"]
    tables = {
        "lottery": markdown(["Algorithm", "Median best", "Range", "Verdict"], scores),
        "queens": markdown(header, costs),
    }
    return tables, {"plot": figure}
