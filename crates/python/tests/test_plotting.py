"""What the plots show, on small folders whose right values can be worked out by hand."""

import shutil
from pathlib import Path
from types import SimpleNamespace

import matplotlib as mpl
import numpy as np
import pandas as pd
import pytest

import archipel
from archipel.plotting import PLOTS, figure
from archipel.plotting.command import main
from archipel.plotting.folder import Folder
from archipel.plotting.ranks import groups_within

PROJECT = Path(__file__).resolve().parents[3]
RELEASED = PROJECT / "tests" / "format-1"
KEY = {"phase": "search", "algorithm": "a", "setting": "s1", "label": "", "instance": "one"}
SUMMARY = {"population": 2, "islands": 1, "runs": 1, "ert": None, "success_rate": None}
DEFAULTS = {
    "summary": {**KEY, **SUMMARY, "median_best": 1},
    "curves": KEY,
    "ecdf": KEY,
}
GRID = 'maximise = false\n[[algorithms]]\nname = "a"\naxes = ["x", "y"]\n'


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Writes a folder from the cells that matter to a test. The engine could not read it."""
    selection = SimpleNamespace(phase="search", unfinished=False, best_settings={"a": "s1"})
    monkeypatch.setattr(Folder, "selection", selection)

    def write_folder(manifest="maximise = false", **tables):
        (tmp_path / "manifest.toml").write_text(manifest)
        for name, rows in tables.items():
            table = pd.DataFrame([{**DEFAULTS.get(name, {}), **row} for row in rows])
            table.to_csv(tmp_path / f"{name}.csv", index=False)
        return tmp_path

    return write_folder


def curve(*medians, **key):
    return [
        {**key, "evaluations": 10**power, "q25": median, "median": median, "q75": median}
        for power, median in enumerate(medians)
    ]


def shares(points, **key):
    return [{**key, "evaluations": at, "share_solved": share} for at, share in points.items()]


def heights(drawn):
    return [list(line.get_ydata()) for line in drawn.axes[0].lines]


def texts(drawn):
    return [text.get_text() for text in drawn.axes[0].texts]


def caption(drawn):
    return " ".join(drawn.get_supxlabel().split())


@pytest.mark.parametrize("name", ["convergence", "gap", "ecdf", "diversity", "islands"])
def test_a_released_folder_is_drawn(name):
    assert figure(RELEASED, name).axes[0].lines


def test_drawing_leaves_the_callers_style_alone():
    with mpl.rc_context({"font.size": 20}):
        drawn = figure(RELEASED, "convergence")
        assert mpl.rcParams["font.size"] == 20
        assert drawn._repr_png_().startswith(b"\x89PNG")
        assert {tick.get_fontsize() for tick in drawn.axes[0].get_xticklabels()} == {8}


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("convergance", {}, ", ".join(PLOTS)),
        ("ecdf", {"algorithms": "rign"}, "no algorithm 'rign'; nearest: 'ring'"),
        ("heatmap", {"measure": "speed"}, "no measure 'speed'"),
        ("fronts", {}, "cannot draw fronts: the study has one objective"),
        ("critical-difference", {}, "3 algorithms and 6 instances"),
    ],
)
def test_a_wrong_request_names_its_cause(name, options, message):
    with pytest.raises(ValueError, match=message):
        figure(RELEASED, name, **options)


def run(problem, replicates=3, **algorithms):
    stop = {"evaluations": 300}
    return archipel.run(
        {"replicates": replicates, "problem": problem, "stop": stop, "algorithm": algorithms}
    )


def test_the_setting_that_compare_chooses_is_drawn():
    results = run({"kind": "onemax", "size": 200}, a={"population": [290, 10, 280]})
    [line] = heights(results.plot("convergence"))
    assert line[-1] == results.summary.set_index("population").median_best[10]
    assert line[-1] == results.summary.median_best.max()


def test_the_gap_counts_towards_the_target_and_stops_at_zero(write):
    manifest = 'maximise = true\n[[instances]]\nphase = "search"\nname = "one"\ntarget = 50.0'
    folder = write(manifest, summary=[{}], curves=curve(10, 47, 52))
    assert heights(figure(folder, "gap")) == [[40, 3, 0]]


def test_the_share_axis_fits_the_curves(write):
    folder = write(summary=[{}], ecdf=shares({10: 0.1, 100: 0.2}))
    assert 0.2 < figure(folder, "ecdf").axes[0].get_ylim()[1] < 0.25


def test_the_pooled_share_is_the_mean_over_instances_on_unlike_grids(write):
    folder = write(
        summary=[{}, {"instance": "two"}],
        ecdf=shares({10: 0.5, 100: 1}) + shares({20: 0.25, 50: 0.5}, instance="two"),
    )
    assert heights(figure(folder, "pooled-ecdf")) == [[0.25, 0.375, 0.5, 0.75]]


@pytest.mark.parametrize("nothing", [None, float("inf")])
def test_a_line_begins_with_the_first_feasible_median(write, nothing):
    drawn = figure(write(summary=[{}], curves=curve(nothing, 7, 3)), "convergence")
    assert heights(drawn) == [[7, 3]]
    assert "feasible" in caption(drawn)


def test_a_study_with_nothing_feasible_says_that_it_has_no_data(write):
    folder = write(summary=[{"median_best": None}], curves=curve(None, None))
    assert texts(figure(folder, "convergence")) == ["no data"]


def test_a_heat_map_tells_solved_unsolved_infeasible_and_unrun_cells_apart(write):
    unsolved = {"ert": float("inf"), "success_rate": 0}
    summary = [
        {"x": 1, "y": 1, "ert": 1500, "success_rate": 0.5, "runs": 9},
        {"x": 2, "y": 1, **unsolved, "median_best": 4},
        {"x": 1, "y": 2, **unsolved, "median_best": None},
    ]
    drawn = figure(write(GRID, summary=summary), "heatmap")
    assert texts(drawn) == ["1.5k", "(4)"]
    assert [patch.get_xy() for patch in drawn.axes[0].patches] == [(0, 1)]
    assert "White: not run" in caption(drawn)
    assert "1 to 9" in caption(drawn)


def test_only_the_largest_groups_get_a_bar():
    assert groups_within([1.0, 1.5, 1.9, 2.6, 5.0], 1.0) == [(0, 2), (2, 3)]


def test_mean_ranks_are_those_of_the_algorithms_shown():
    sizes = {"large": 290, "small": 6, "medium": 40, "unshown": 20}
    algorithms = {name: {"population": size} for name, size in sizes.items()}
    results = run({"kind": "onemax", "size": list(range(300, 306))}, 9, **algorithms)
    drawn = results.plot("critical-difference", algorithms=["large", "small", "medium"])
    assert texts(drawn) == ["small (1.00)", "medium (2.00)", "large (3.00)"]
    # Demšar's table has 2.343 for three algorithms, and the root of 3 * 4 / (6 * 6) is 0.577.
    assert drawn.axes[0].get_title().endswith("6 instances; critical difference 1.35")


def test_the_numbers_of_a_bbob_function_are_one_unit_as_in_the_report():
    sizes = {"large": 290, "small": 6, "medium": 40}
    problem = {"kind": "bbob", "function": [1, 2, 3, 4, 5, 6], "size": 2, "number": [1, 2]}
    results = run(problem, **{name: {"population": size} for name, size in sizes.items()})
    drawn = results.plot("critical-difference")
    # Twelve units would give 0.96.
    assert drawn.axes[0].get_title() == "Mean rank on 6 functions; critical difference 1.35"
    report = " ".join(str(results).split())
    assert "The critical difference is 1.35." in report
    assert all(text.replace("(", "").replace(")", "") in report for text in texts(drawn))
    two_functions_less = list(results.summary.instance.unique()[4:])
    with pytest.raises(ValueError, match="3 algorithms and 6 instances"):
        results.plot("critical-difference", instances=two_functions_less)


def test_the_front_is_that_of_all_runs_or_of_the_one_asked_for():
    results = run({"kind": "zdt1", "size": 3}, a={"population": 20})
    [line] = heights(results.plot("fronts"))
    assert line == pytest.approx(list(results.front.objective_2))
    first = results.runs.run_id[0]
    [line] = heights(results.plot("fronts", run=first))
    assert line == pytest.approx(list(results.fronts.set_index("run_id").objective_2[[first]]))


def test_on_bbob_the_ecdf_counts_the_targets_of_coco():
    results = run({"kind": "bbob", "function": [1, 8], "size": 2}, a={"optimizer": "cmaes"})
    targets = 10 ** (2 - np.arange(51) / 5)
    expected = (results.runs.best.to_numpy()[:, None] <= targets).mean()
    [line] = heights(results.plot("pooled-ecdf"))
    assert 0.2 < expected < 0.9 and line[-1] == pytest.approx(expected)


def test_the_island_pictures_need_no_log_and_show_any_run():
    apart = {"population": 30, "islands": 3, "migration": "none"}
    ring = {**apart, "migration": {"interval": 2, "count": 1}}
    results = run({"kind": "onemax", "size": 100}, ring=ring, apart=apart, one={})
    joined, separate = results.plot("origins").axes
    assert [set(row) for row in separate.collections[0].get_array()] == [{0}, {1}, {2}]
    assert len(set(joined.collections[0].get_array()[:, -1])) < 3
    assert [len(panel.texts) - 3 for panel in results.plot("topology").axes] == [3, 0]
    assert max(heights(results.plot("distance"))[-1]) < 1
    assert len(results.plot("shares").axes[0].collections) == 3
    second = results.runs.iloc[1]
    assert heights(results.plot("route", run=second.run_id))[-1] == [second.best]


@pytest.mark.parametrize("form", ["png", "svg", "pdf"])
def test_the_command_repeats_its_bytes(tmp_path, form):
    folder = str(shutil.copytree(RELEASED, tmp_path / "results"))
    outputs = [tmp_path / "first", tmp_path / "second"]
    for output in outputs:
        assert main([folder, "--format", form, "--plots", "gap", "-o", str(output)]) == 0
    assert len({(output / f"gap.{form}").read_bytes() for output in outputs}) == 1
    assert main([folder, "--plots", "fronts"]) == 2
