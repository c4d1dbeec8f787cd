"""Studies from dicts and files, and the folder that they leave."""

import gc
import json
import pickle
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from studies import QUEENS, bowl, command, study, tables

import archipel

CONFIGS = Path(__file__).parents[3] / "configs"
QUEENS_FILE = """
replicates = 4
problem = { kind = "queens", size = 12 }
stop.evaluations = 2000
[algorithm.standard]
[algorithm.ring]
islands = 4
"""


def test_python_and_the_command_write_the_same_folder(tmp_path):
    path = tmp_path / "study.toml"
    path.write_text(QUEENS_FILE)
    command("run", path, "-o", tmp_path / "command")
    expected = tables(archipel.load(tmp_path / "command"))
    assert tables(archipel.run(QUEENS)) == expected
    results = archipel.run(path, out=tmp_path / "python", threads=3)
    assert tables(results) == expected
    assert (results.folder / "report.html").exists()
    command("verify", results.folder)


def test_results_are_frames_a_verdict_and_a_report():
    names = {"None": {}, "<b>007": {"islands": np.int64(4), "population": range(40, 41)}}
    results = archipel.run(QUEENS | {"algorithm": names})
    assert list(results.runs.algorithm) == 4 * ["None"] + 4 * ["<b>007"]
    assert list(results.compare().algorithm) == ["<b>007"]
    assert list(results.compare(baseline="<b>007").algorithm) == ["None"]
    assert "<b>007" in results.verdict and "<b>007" in str(results)
    assert "&lt;svg" in results._repr_html_() and "&lt;b&gt;007" not in results._repr_html_()
    assert sorted(results.best) == list(range(12))
    best = results.runs[results.runs.best == results.runs.best.min()]
    assert results.best.tolist() in [json.loads(cell) for cell in best.solution]
    assert results.plot("convergence").axes
    with pytest.raises(AttributeError, match=r"no migrations\.csv"):
        _ = results.migrations


def test_a_temporary_folder_lasts_as_long_as_its_results():
    results = archipel.run(QUEENS)
    folder = results.folder
    assert (folder / "runs.csv").exists()
    del results
    gc.collect()
    assert not folder.exists()


def test_a_folder_resumes_and_extends(tmp_path):
    calls = []

    def counted(x):
        calls.append(1)
        return bowl(x)

    for replicates, total in [(2, 600), (2, 600), (3, 900)]:
        results = archipel.run(study(replicates=replicates), fitness=counted, out=tmp_path)
        assert total <= len(calls) <= total + 12, "the runs, and a few probes"
    assert tables(results) == tables(archipel.run(study(replicates=3), fitness=bowl))


def test_the_command_compares_and_exports_what_only_python_can_add_to(tmp_path):
    mine = study(algorithm={"mutation": "keep"})
    archipel.run(mine, fitness=bowl, mutations={"keep": lambda x, _: x}, out=tmp_path / "out")
    command("compare", tmp_path / "out")
    command("export", tmp_path / "out", "--ioh", tmp_path / "ioh")
    assert "Python" in command("verify", tmp_path / "out", status=1)


def test_bad_input_is_a_study_error(tmp_path):
    path = tmp_path / "study.toml"
    path.write_text("[problem]\nkind = 'queens'\nsize = 8\n[defaults]\npopluation = 5\n")
    for call, cause in [
        (lambda: archipel.run(path), r"(?s)did you mean `population`.*study\.toml:5"),
        (lambda: archipel.run(tmp_path / "absent.toml"), r"absent\.toml"),
        (lambda: archipel.run(QUEENS | {"seed": None}), r"study\['seed'\]"),
        (lambda: archipel.run(QUEENS, fitness=bowl), "`kind`"),
        (lambda: archipel.run(study()), "`kind`"),
        (lambda: archipel.run(QUEENS, vectorized=True), "`fitness`"),
        (lambda: archipel.run(QUEENS, threads=0), "`threads`"),
        (lambda: archipel.run(study(), fitness=3), "callable"),
        (lambda: archipel.run(study(timeout=1), fitness=bowl), "processes=True"),
        (lambda: archipel.load(tmp_path), "results"),
    ]:
        with pytest.raises(archipel.StudyError, match=cause):
            call()


def test_the_shipped_programs_solve_their_studies(tmp_path):
    def run(path):
        out = tmp_path / path.stem
        command("run", path, "-o", out, "--set", "replicates=3")
        return archipel.load(out)

    vessel = run(CONFIGS / "vessel.toml")
    assert (vessel.runs.violation == 0).all() and 6059.71 < vessel.runs.best.min() < 7000
    assert set(vessel.best) == {"shell", "head", "radius", "length"}
    front = run(CONFIGS / "truss.toml").best
    # The lightest truss that is strong enough has a volume of 0.004.
    assert 0.004 <= front.objective_1.min() < 0.005 and front.objective_2.max() <= 100
    command("init", "--external", tmp_path / "mine")
    best = run(tmp_path / "mine.toml").best
    assert (best["layers"], best["shape"]) == (7, "square")


def test_pickled_results_outlive_their_temporary_folder():
    results = archipel.run(study(), fitness=lambda x: x @ x)
    saved, expected = pickle.dumps(results), tables(results)
    del results
    gc.collect()
    assert tables(pickle.loads(saved)) == expected


def test_a_name_that_looks_like_a_number_stays_a_name():
    keys = study(algorithm={"mutation": "007"})
    runs = archipel.run(keys, fitness=bowl, mutations={"007": lambda x, _: x}).runs
    assert set(runs["mutation.kind"]) == {"007"}


def test_verify_and_replay_call_the_function():
    scale = [1]
    results = archipel.run(study(algorithm={"islands": 2}), fitness=lambda x: scale[0] * bowl(x))
    assert results.verify().startswith("2 solutions rescored")
    assert archipel.load(results.folder).verify(fitness=bowl, vectorized=True) == results.verify()
    logs = results.replay(results.runs.run_id[1])
    assert list(logs.runs.best) == [results.runs.best[1]] and set(logs.islands.island) == {0, 1}
    scale[0] = 2
    with pytest.raises(archipel.RunError, match="not verified"):
        results.verify()
    with pytest.raises(archipel.RunError):
        results.replay(results.runs.run_id[1])


def test_results_can_be_read_on_several_threads():
    results = archipel.run(QUEENS)
    with ThreadPoolExecutor(4) as pool:
        read = set(pool.map(lambda _: (str(results), results.verdict), range(40)))
    assert len(read) == 1


def test_a_run_starts_from_an_array_or_a_frame():
    def first_points(initial, **problem):
        seen = []
        keys = study(2, 1, {"initial": initial}, **problem)
        results = archipel.run(keys, fitness=lambda x: seen.append(x) or 0.0)
        assert "/" not in results.runs.initial[0]
        return seen

    members = np.array([[0.0, 1.0, 2.0], [0.1 + 0.2, -5, 4]])
    for initial in (members, members.tolist(), pd.DataFrame(members)):
        assert np.array_equal(first_points(initial), members)
    assert np.array_equal(first_points(members[1])[0], members[1])
    variables = {"size": {"min": 0, "max": 9, "step": 3}, "act": [None, np.tanh]}
    rows = [{"act": np.tanh, "size": 6}, {"act": None, "size": 3}]
    for initial in (rows, pd.DataFrame(rows)):
        assert first_points(initial, variables=variables) == rows


def test_explain_measures_the_fronts_as_the_verdict_does():
    ring = {"population": 40, "islands": 4, "migration": {"interval": 2, "count": 2}}
    genome = {"kind": "reals", "length": 6, "min": 0, "max": 1}
    keys = {
        "replicates": 9,
        "problem": {"genome": genome, "goal": ["minimize", "minimize"]},  # with no `reference`
        "stop": {"evaluations": 600},
        "algorithm": {"apart": {**ring, "migration": "none"}, "ring": ring},
    }
    results = archipel.run(keys, fitness=lambda x: [x[0], 1 - x[0] + x[1:].sum()])
    [row] = results.compare().itertuples()
    medians = f"{row.median_best:.4g} against {row.baseline_median_best:.4g}"
    assert f"its median best is {medians}." in results.verdict
    told = " ".join(command("explain", results.folder).split())
    assert "Migration helped" in told and f"the median hypervolume is {medians}." in told
