"""How `minimize` ends: on workers, with nothing left to try, and without a usable answer."""

import itertools
import time
import warnings
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from studies import bowl

import archipel

BOX = [(-5, 5)] * 3
WIDE = {"optimizer": "de", "population": 40}


class Slow:
    def __init__(self):
        self.values = {}

    def __call__(self, x):
        time.sleep(0.2)
        self.values |= {tuple(row): bowl(row) for row in np.atleast_2d(x)}
        return bowl(x)


@pytest.mark.parametrize("vectorized", [False, True])
@pytest.mark.parametrize("limit", [{"seconds": 0.1}, {"target": 70}])
def test_the_answers_in_flight_count(limit, vectorized):
    f = Slow()
    with ThreadPoolExecutor(8) as pool:
        result = archipel.minimize(f, BOX, executor=pool, vectorized=vectorized, seed=2, **limit)
    assert result.nfev == len(f.values) > 1 and result.fun == min(f.values.values())
    assert sorted(result.results.evaluations.fitness) == sorted(f.values.values())


@pytest.mark.parametrize("limit", [{"seconds": 0.1}, {"target": 70}])
def test_the_answers_in_flight_stay_in_the_folder(limit, tmp_path):
    first, second = Slow(), Slow()
    with ThreadPoolExecutor(8) as pool:
        keywords = {"executor": pool, "out": tmp_path, "algorithm": WIDE} | limit
        before = archipel.minimize(first, BOX, **keywords)
        after = archipel.minimize(second, BOX, **keywords)
    assert (after.fun, after.nfev) == (before.fun, before.nfev)


@pytest.mark.parametrize("limit", [{"seconds": 0.3}, {"target": -1}])
def test_a_slow_call_does_not_hide_the_stop(limit):
    numbers = itertools.count()

    def uneven(x):
        number = next(numbers)
        time.sleep(1.5 if number == 0 else 0.11)
        return -1.0 if number == 3 else bowl(x)

    with ThreadPoolExecutor(2) as pool:
        result = archipel.minimize(uneven, BOX, executor=pool, algorithm=WIDE, **limit)
    assert result.nfev == next(numbers) <= 4
    assert "seconds" in limit or (result.nfev, result.fun) == (4, -1)


def test_no_call_starts_after_a_callback_has_used_up_the_time():
    result = archipel.minimize(
        bowl, BOX, seconds=0.5, algorithm=WIDE, callback=lambda _: time.sleep(0.5)
    )
    assert result.nfev == 40 and "time" in result.message


def test_a_space_that_is_used_up_asks_for_no_more_evaluations():
    result = archipel.minimize(bowl, [(0, 2)] * 2, integrality=True, target=-1, seed=1)
    assert (result.nfev, result.fun, result.success) == (9, 0, False)
    assert result.message == (
        "The search finds no point that it has not tried. The target is not reached."
    )


def test_a_long_search_that_goes_on_is_not_taken_for_used_up(tmp_path):
    def call():
        return archipel.minimize(bowl, BOX[:1], target=-1, vectorized=True, out=tmp_path)

    first, second = call(), call()
    assert "default limit" in first.message and second.message == first.message


@pytest.mark.parametrize("value", [np.nan, np.inf])
@pytest.mark.parametrize("evaluations", [50, None])
def test_a_function_without_a_finite_value_is_no_success(value, evaluations, tmp_path):
    for out in (None, tmp_path, tmp_path):
        with warnings.catch_warnings(record=True, action="always") as caught:
            result = archipel.minimize(lambda _: value, BOX[:1], evaluations=evaluations, out=out)
        assert not result.success and result.message.endswith(". No call gave a finite value.")
        assert len(result.results.evaluations) == result.nfev and evaluations in (None, result.nfev)
        assert not any("on_failure" in str(warning.message) for warning in caught)


def test_a_long_search_without_a_finite_value_gives_up():
    def nothing(x):
        return np.full(len(x), np.nan)

    with warnings.catch_warnings(action="ignore"):
        result = archipel.minimize(nothing, BOX, evaluations=150_000, vectorized=True)
    assert result.message == "The search gave up. No call gave a finite value."
    assert result.nfev < 150_000


def test_no_other_error_is_taken_for_giving_up():
    def broken(_):
        raise archipel.RunError("a study within the function lacks `on_failure`")

    with pytest.raises(archipel.RunError, match="within the function"):
        archipel.minimize(broken, BOX, evaluations=50)


def test_the_constraint_that_is_nan_is_named():
    constraints = [{"type": "ineq", "fun": bowl}, {"type": "eq", "fun": lambda _: np.nan}]
    result = archipel.minimize(bowl, BOX, constraints=constraints, evaluations=50)
    assert not result.success
    assert result.message.endswith("No call gave a finite value for constraint 1.")


def test_a_warning_of_failures_names_no_key_of_a_study():
    with pytest.warns(archipel.StudyWarning, match="evaluations failed, in 1 run, and rank last:"):
        archipel.minimize(lambda x: bowl(x) if x[0] > 0 else np.nan, BOX, evaluations=200, seed=1)


@pytest.mark.parametrize("vectorized", [False, True])
@pytest.mark.parametrize(("infinity", "optimum"), [(np.inf, 0), (-np.inf, 1)])
def test_a_constraint_may_be_infinite(infinity, optimum, vectorized):
    constraint = {"type": "ineq", "fun": lambda x: np.where(x[..., 0] < 1, infinity, 2 - x[..., 0])}
    result = archipel.minimize(
        bowl, BOX, constraints=constraint, vectorized=vectorized, evaluations=5000, seed=1
    )
    assert result.success and result.maxcv == 0 and result.fun == pytest.approx(optimum, abs=1e-3)


@pytest.mark.parametrize("integrality", [None, [1, 0, 0], True])
def test_the_first_call_is_x0(integrality):
    result = archipel.minimize(
        lambda x: x @ x, [(-5, 5)] * 3, x0=[1, 2, 3], integrality=integrality, evaluations=1
    )
    assert (result.fun, result.nfev) == (14, 1)
