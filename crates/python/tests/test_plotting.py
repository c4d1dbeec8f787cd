"""What the plots show, on small folders whose right values can be worked out by hand."""

import shutil
import subprocess
import sys
from pathlib import Path

import matplotlib as mpl
import pandas as pd
import pytest

from archipel.plotting import PLOTS, figure
from archipel.plotting.folder import Folder
from archipel.plotting.ranks import groups_within, nemenyi_difference

PROJECT = Path(__file__).resolve().parents[3]
RELEASED = PROJECT / "tests" / "format-1"
KEY = {"phase": "search", "algorithm": "a", "setting": "s1", "label": "", "instance": "one"}
SUMMARY = {"population": 2, "islands": 1, "runs": 1, "ert": None, "success_rate": None}
DEFAULTS = {
    "summary": {**KEY, **SUMMARY, "median_best": 1},
    "runs": {**KEY, "run_id": "r", "solved": "", "best": None, "evaluations": 100},
    "curves": KEY,
    "ecdf": KEY,
}
GRID = 'maximise = false\n[[algorithms]]\nname = "a"\naxes = ["x", "y"]\n'


@pytest.fixture
def write(tmp_path):
    """Writes a folder from the cells that matter to a test."""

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


def two_settings(write, median_of_second, **more):
    return write(
        summary=[{}, {"setting": "s2", "median_best": median_of_second}],
        curves=curve(5, 1) + curve(6, 2, setting="s2"),
        **more,
    )


def test_the_recorded_choice_is_drawn(write):
    folder = two_settings(write, 2, chosen=[{"algorithm": "a", "setting": "s2", "label": ""}])
    assert heights(figure(folder, "convergence")) == [[6, 2]]


def test_without_a_record_the_choice_is_worked_out(write):
    assert heights(figure(two_settings(write, 2), "convergence")) == [[5, 1]]


def test_a_tie_goes_to_the_setting_with_the_better_runs(write):
    runs = [{"best": best} for best in (1, 1, 9)]
    runs += [{"setting": "s2", "best": best} for best in (0, 1, 1)]
    assert heights(figure(two_settings(write, 1, runs=runs), "convergence")) == [[6, 2]]


def test_runs_are_ranked_by_evaluations_then_fitness_then_violation(write):
    runs = [
        {"solved": "false", "violation": 2},
        {"solved": "false", "violation": 1},
        {"solved": "false", "violation": 0, "best": 3},
        {"solved": "false", "violation": 0, "best": 4},
        {"solved": "true", "violation": 0, "best": 9, "evaluations": 90},
        {"solved": "true", "violation": 0, "best": 8, "evaluations": 90},
        {"solved": "true", "violation": 0, "best": 8, "evaluations": 20},
    ]
    folder = Folder(write("maximise = true", summary=[{}], runs=runs))
    assert list(folder.runs(None)["rank"]) == [7, 6, 5, 4, 2.5, 2.5, 1]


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


@pytest.mark.parametrize(("algorithms", "q"), [(2, 1.960), (3, 2.343), (5, 2.728), (10, 3.164)])
def test_the_critical_difference_agrees_with_demsars_table(algorithms, q):
    expected = q * (algorithms * (algorithms + 1) / (6 * 14)) ** 0.5
    assert nemenyi_difference(algorithms, 14) == pytest.approx(expected, rel=5e-4)


def test_only_the_largest_groups_get_a_bar():
    assert groups_within([1.0, 1.5, 1.9, 2.6, 5.0], 1.0) == [(0, 2), (2, 3)]


def test_mean_ranks_take_the_instance_as_the_unit(write):
    bests = {"a": [1, 1, 1, 1, 1, 900], "b": [2] * 6, "c": [3] * 6}
    runs = [
        {"algorithm": name, "instance": f"i{index}", "best": best}
        for name, own in bests.items()
        for index, best in enumerate(own)
    ]
    drawn = figure(write(summary=runs, runs=runs), "critical-difference")
    assert texts(drawn) == ["a (1.33)", "b (1.83)", "c (2.83)"]


@pytest.mark.parametrize("objectives", [2, 3, 4])
def test_the_front_is_that_of_the_median_run(write, objectives):
    runs = [{"run_id": f"r{best}", "best": best} for best in (3, 1, 2)]
    members = [
        {"run_id": run["run_id"], **{f"objective_{n + 1}": run["best"] for n in range(objectives)}}
        for run in runs
    ]
    folder = write("maximise = true", summary=[{}], runs=runs, fronts=members)
    [line] = figure(folder, "fronts").axes[0].lines
    assert set(line.get_data_3d()[2] if objectives == 3 else line.get_ydata()) == {2}


def test_the_script_runs_from_a_checkout_and_repeats_its_bytes(tmp_path):
    folder = shutil.copytree(RELEASED, tmp_path / "results")
    script = [sys.executable, PROJECT / "scripts" / "plot.py", folder, "--format", "svg"]
    for output in ("first", "second"):
        subprocess.run([*script, "--plots", "gap", "-o", tmp_path / output], check=True)
    assert (tmp_path / "first/gap.svg").read_bytes() == (tmp_path / "second/gap.svg").read_bytes()
    refused = subprocess.run([*script, "--plots", "fronts"], capture_output=True, check=False)
    assert refused.returncode == 2
