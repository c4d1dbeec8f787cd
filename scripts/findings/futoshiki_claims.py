"""The Futoshiki system's four claims."""

from itertools import product

from archipel.plotting.style import add_legend, line_style, panels

from .results import Report, Results, draw_curves, markdown

ENCODINGS = ("rows", "cells")
SIZES = ("4x4", "5x5", "6x6")
ALGORITHMS = ("standard", "ring", "isolated", "restarts", "diverse")
CONTRASTS = (
    ("large", "small"),
    ("claimed-rates", "other-rates"),
    ("ring", "standard"),
    ("ring", "isolated"),
    ("ring", "restarts"),
    ("diverse", "restarts"),
)


def preset_parts(study: Results) -> str:
    rows = []
    for name, runs in study.table("runs").groupby("algorithm", sort=False):
        small, large = (runs[runs["instance"].str.contains(size)] for size in ("5x5", "6x6"))
        shares = (
            (small["solved"] & (small["evaluations"] <= 100_000)).mean(),
            large["solved"].mean(),
        )
        title = f"best of the grid: `{runs['label'].iloc[0]}`" if name == "grid" else name
        verdict = study.verdict(str(name), "preset")
        rows.append([title, *(f"{share:.0%}" for share in shares), verdict])
    return markdown(["Algorithm", "5x5 in 100,000", "6x6 in a million", "Verdict"], rows)


def report(studies: dict[str, Results]) -> Report:
    shares, verdicts = [], []
    for encoding in ENCODINGS:
        study = studies[encoding]
        history = study.table("history")
        early = history[(history["generation"] == 25) & history["instance"].str.contains("6x6")]
        for name, runs in study.table("runs").groupby("algorithm", sort=False):
            by_size = [runs[runs["instance"].str.contains(size)]["solved"].mean() for size in SIZES]
            setting = runs["population"].iloc[0], runs["mutation.rate"].iloc[0]
            diversity = early[early["algorithm"] == name]["diversity"].median()
            shares.append(
                [
                    encoding,
                    name,
                    *setting,
                    *(f"{share:.1%}" for share in by_size),
                    f"{diversity:.2f}",
                ]
            )
        for algorithm, baseline in CONTRASTS:
            if algorithm not in set(history["algorithm"]):
                continue
            found = (study.verdicts_on(algorithm, baseline, size) for size in SIZES)
            overall = study.verdict(algorithm, baseline)
            verdicts.append([encoding, f"{algorithm} against {baseline}", overall, *found])

    cases = list(product(ENCODINGS, SIZES))
    titles = [f"{size}, {encoding} encoding" for encoding, size in cases]
    figure, cells = panels(titles, ("Evaluations", "Share of runs solved"))
    for panel, (encoding, size) in zip(cells, cases, strict=True):
        ecdf = studies[encoding].table("ecdf")
        draw_curves(panel, ecdf[ecdf["instance"].str.contains(size)], "share_solved", ALGORITHMS)
        panel.set_ylim(-0.03, 1.03)
    add_legend(
        figure,
        [(name, line_style(index, len(ALGORITHMS))) for index, name in enumerate(ALGORITHMS)],
    )
    header = ["Encoding", "Algorithm", "Population", "Rate", *SIZES, "Diversity"]
    tables = {
        "preset": preset_parts(studies["diverse"]),
        "shares": markdown(header, shares),
        "verdicts": markdown(["Encoding", "Test", "Overall", *SIZES], verdicts),
    }
    return tables, {"plot": figure}
