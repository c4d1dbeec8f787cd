"""Islands that wait for each other, against islands that don't."""

from plotting.style import line_style, panels

from .results import Report, Results, markdown, rounded


def report(studies: dict[str, Results]) -> Report:
    figure, [panel] = panels(["Each run of 2,000 evaluations"], ("Seconds", "Best fitness"))
    rows = []
    for index, (name, runs) in enumerate(
        studies["uneven"].timed_runs().groupby("algorithm", sort=False)
    ):
        [points] = panel.plot(runs["seconds"], runs["best"], label=name, **line_style(index, 2))
        points.set(linestyle="none", markevery=None)
        medians = (rounded(runs[column].median()) for column in ("seconds", "best"))
        rows.append([name, *medians, studies["uneven"].verdicts(str(name), "sync")])
    panel.set(yscale="log", xlim=(0, None))
    panel.legend()
    header = ["Mode", "Median seconds", "Median best", "Verdict on fitness"]
    return {"modes": markdown(header, rows)}, figure
