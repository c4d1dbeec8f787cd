"""What each part of the memetic preset is worth."""

from archipel.plotting.style import make_room, panels

from .results import Report, Results, draw_curves, markdown, per_success, rounded, solved


def report(studies: dict[str, Results]) -> Report:
    tables = {}
    figure, cells = panels(list(studies), ("Evaluations", ""))
    for panel, (problem, study) in zip(cells, studies.items(), strict=True):
        timed, rows = study.timed_runs(), []
        has_target = timed["solved"].notna().all()
        for name, runs in timed.groupby("algorithm", sort=False):
            if has_target:
                costs = per_success(runs, "evaluations"), 1e3 * per_success(runs, "seconds")
                figures = [solved(runs), *map(rounded, costs)]
            else:
                shortest = runs["instance"].map(timed.groupby("instance")["best"].min())
                figures = [
                    f"{(runs['best'] / shortest).mean() - 1:.2%}",
                    rounded(runs["seconds"].mean()),
                ]
            title = f"best of the grid: `{runs['label'].iloc[0]}`" if name == "grid" else name
            rows.append([title, *figures, study.verdict(str(name), "preset")])
        header = (
            ["Solved", "ERT", "ms a solution"]
            if has_target
            else ["Over the shortest found", "Seconds"]
        )
        tables[problem] = markdown(["Algorithm", *header, "Verdict"], rows)

        table, column = ("ecdf", "share_solved") if has_target else ("curves", "median")
        draw_curves(panel, study.table(table), column, list(timed["algorithm"].unique()))
        panel.set(
            ylabel="Share solved" if has_target else "Tour length",
            yscale="linear" if has_target else "log",
        )
        panel.legend(fontsize=6, loc="upper center", bbox_to_anchor=(0.5, -0.25), ncols=2)
    make_room(figure, 16)
    return tables, {"plot": figure}
