"""Mutations and crossovers in Python."""

import numpy as np
import pytest
from studies import QUEENS, bowl, study, tables

import archipel


def nudge(x, rng):
    return np.clip(x + rng.normal(0, 0.2, len(x)), -5, 5)


def blend(first, second, rng):
    return first + rng.random() * (second - first)


def test_operators_search_and_repeat_at_any_thread_count():
    keys = study(2000, algorithm={"islands": 2, "mutation": "nudge", "crossover": "blend"})
    own = {"fitness": bowl, "mutations": {"nudge": nudge}, "crossovers": {"blend": blend}}
    results = archipel.run(keys, threads=1, **own)
    assert results.runs.best.max() < 0.05 and results.runs.best.nunique() == 2
    assert set(results.runs["mutation.kind"]) == {"nudge"}
    assert tables(archipel.run(keys, threads=3, **own)) == tables(results)


def test_an_operator_sees_what_the_fitness_sees():
    def run(child, **problem):
        keys = study(algorithm={"mutation": "fixed"}, **problem)
        mutations = {"fixed": lambda *_: child}
        return archipel.run(
            keys, fitness=lambda x: float(str(x) != str(child)), mutations=mutations
        )

    genome = {"kind": "integers", "length": 2, "min": -900, "max": 900}
    assert run(np.array([-900, 7]), genome=genome).best.tolist() == [-900, 7]
    variables = {"a": [1, True, "x"], "b": {"min": 0, "max": 1}}
    best = run({"a": True, "b": 0.25}, variables=variables).best
    assert best["a"] is True and best["b"] == 0.25


def test_an_operator_can_ask_for_the_generation_the_budget_and_the_rows():
    seen = set()

    def noted(x, _, generation, spent, rows):
        seen.add((generation, spent, *(len(x[row]) for row in rows)))
        return x

    keys = {
        "replicates": 1,
        "problem": {"kind": "sudoku", "puzzles": ["1.....2..3.....4"]},
        "stop": {"evaluations": 40, "target": "none"},
        "defaults": {"population": 20, "elites": 10, "mutation": "noted"},
    }
    archipel.run(keys, mutations={"noted": noted})
    assert seen == {(1, 0.5, 3, 3, 3, 3), (2, 0.75, 3, 3, 3, 3)}


@pytest.mark.parametrize(
    "child", [None, [0] * 12, range(11), range(1, 13), np.arange(12) + 0.5, np.full(12, np.nan)]
)
@pytest.mark.parametrize("family", ["mutation", "crossover"])
def test_an_invalid_child_is_an_error(family, child):
    keys = QUEENS | {"defaults": {family: "broken"}}
    with pytest.raises(
        archipel.StudyError, match=f"the {family} `broken` returned an invalid child"
    ):
        archipel.run(keys, **{f"{family}s": {"broken": lambda *_: child}})


def test_a_real_outside_its_bounds_is_an_error():
    keys = study(algorithm={"mutation": "far"})
    with pytest.raises(archipel.StudyError, match="gene 0 cannot be"):
        archipel.run(keys, fitness=bowl, mutations={"far": lambda x, _: x + 11})
