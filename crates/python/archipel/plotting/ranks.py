"""Mean ranks over instances, and which of them differ.

Demšar, "Statistical comparisons of classifiers over multiple data sets", JMLR 7, 2006.
"""

import math
from collections.abc import Sequence

from matplotlib.ticker import MaxNLocator

from .choice import BestSettings, Request
from .folder import UnavailableError
from .style import COLOURS, InlineFigure, Plot, literal


def groups_within(ranks: Sequence[float], difference: float) -> list[tuple[int, int]]:
    """The first and last index of each largest group of sorted ranks that do not differ."""
    groups: list[tuple[int, int]] = []
    for first, rank in enumerate(ranks):
        last = sum(other - rank < difference for other in ranks) - 1
        if last > first and (not groups or last > groups[-1][1]):
            groups.append((first, last))
    return groups


def critical_difference(request: Request) -> list[Plot]:
    best = BestSettings(request, every_instance=True)
    found = best.folder.selection.mean_ranks(best.phase, best.algorithms, best.instances)
    if not found:
        raise UnavailableError(
            "it needs 3 algorithms and 6 instances; in `bbob`, a function in one size is one"
        )
    means, difference, units, unit = found
    count = len(means)
    ranked = sorted(zip(best.algorithms, means, strict=True), key=lambda pair: pair[1])
    ranks = sorted(means)
    groups = groups_within(ranks, difference)

    # From the top: the axis at height 0, a row for each bar, and then the names.
    left = math.ceil(count / 2)
    names = [literal(f"{name} ({rank:.2f})", 1.4) for name, rank in ranked]
    name_height = 0.5 + max(name.count("\n") + 1 for name in names)
    first_name = 0.6 * len(groups) + name_height
    depth = first_name + name_height * (left - 0.5)
    figure = InlineFigure(figsize=(6, 0.9 + 0.15 * depth), layout="constrained")
    panel = figure.add_subplot()
    for index, (name, rank) in enumerate(zip(names, ranks, strict=True)):
        on_left = index < left
        height = first_name + name_height * (index if on_left else count - 1 - index)
        edge = 1 if on_left else count
        panel.plot([rank, rank, edge], [0, height, height], color="black", lw=0.7, clip_on=False)
        offset, side = (-4, "right") if on_left else (4, "left")
        place = {"xytext": (offset, 0), "textcoords": "offset points", "ha": side, "va": "center"}
        panel.annotate(name, (edge, height), **place)  # type: ignore[arg-type]
    for row, (first, last) in enumerate(groups, start=1):
        overhang = 0.01 * count
        ends = [ranks[first] - overhang, ranks[last] + overhang]
        panel.plot(ends, [0.6 * row] * 2, color=COLOURS[1], linewidth=3, clip_on=False)
    panel.set(xlim=(1, count), ylim=(depth, 0), yticks=[])
    panel.spines[:].set_visible(False)
    panel.spines["top"].set_visible(True)
    panel.xaxis.tick_top()
    panel.xaxis.set_major_locator(MaxNLocator(integer=True))
    panel.set_title(f"Mean rank on {units} {unit}s; critical difference {difference:.2f}")
    caption = (
        "Rank 1 is the best. A bar joins algorithms that are closer than the critical difference, "
        f"so that Nemenyi's test at 5% cannot tell them apart. {best.source()}"
    )
    return [Plot("critical-difference", figure, caption, best.left_out)]
