"""Islands that wait for each other, against islands that don't."""

from archipel.plotting.style import line_style, panels

from .results import Report, Results, markdown, rounded, solved


def report(studies: dict[str, Results]) -> Report:
    figure, [panel] = panels(["What each run took to the target"], ("Seconds", "Evaluations"))
    rows = []
    for index, (name, runs) in enumerate(
        studies["uneven"].timed_runs().groupby("algorithm", sort=False)
    ):
        [points] = panel.plot(
            runs["seconds"], runs["evaluations"], label=name, **line_style(index, 2)
        )
        points.set(linestyle="none", markevery=None)
        medians = (rounded(runs[column].median()) for column in ("seconds", "evaluations"))
        rows.append([name, solved(runs), *medians, studies["uneven"].verdict(str(name), "sync")])
    panel.set(xlim=(0, None), ylim=(0, None))
    panel.legend()
    header = ["Mode", "Solved", "Median seconds", "Median evaluations", "Verdict on evaluations"]
    return {"modes": markdown(header, rows)}, {"plot": figure}
