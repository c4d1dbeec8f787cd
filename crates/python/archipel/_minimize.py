"""`minimize` and `maximize`: a study of one run, with SciPy's arguments."""

import functools
import json
import math
import os
from collections.abc import Callable, Mapping
from numbers import Real
from typing import TYPE_CHECKING, Any, TypedDict, Unpack

import numpy as np

from archipel import _folders
from archipel._calls import cores
from archipel._errors import StudyError, warn
from archipel._genomes import Genome, Objects, parameters_of
from archipel._host import Host, checked
from archipel._optimum import Result, open_results
from archipel._passes import NOTE, Passes
from archipel._progress import EvaluationProgress
from archipel._scipy import Bounds, Constrained, Constraint, WithArguments, genes_of, pairs_of
from archipel._search import Options, Search, Stop
from archipel._study import Choices, rows_text

if TYPE_CHECKING:
    from concurrent.futures import Executor

Function = Callable[..., Any]
# SciPy's names for the options of `method`.
SYNONYMS = {"maxfev": "evaluations", "maxfun": "evaluations", "disp": "progress", "rng": "seed"}
# The most islands that `auto` has.
AUTO_ISLANDS = 4


class Keywords(TypedDict, total=False):
    """The keywords of `minimize` and `maximize`."""

    constraints: Any
    integrality: Any
    evaluations: int | None
    seconds: float | None
    target: float | None
    seed: "int | np.random.Generator | None"
    algorithm: Mapping[str, Any] | None
    vectorized: bool
    executor: "Executor | None"
    workers: int | None
    callback: Function | None
    out: str | os.PathLike[str] | None
    allow_changed_program: bool
    progress: bool | None


def minimize(
    f: Function, bounds: Bounds, args: object = (), x0: object = None, **keywords: Unpack[Keywords]
) -> Result:
    """Finds the point within `bounds` at which `f(x, *args)` is lowest.

    Args:
        f: Takes an array, or a dict of variables, and returns a number. NaN ranks last.
        bounds: A (min, max) for each variable, SciPy's `Bounds`, or a dict of variables.
        args: Further arguments of `f`.
        x0: A point to start from, or several.
        constraints: SciPy's `LinearConstraint`, `NonlinearConstraint` or dict, or a list of them.
        integrality: For each variable, whether it is whole.
        evaluations: The most calls of `f`. Without this or `seconds`, the search stops by itself.
        seconds: No call starts after so long.
        target: Stop at the first feasible value that is at least as good.
        seed: Makes the search repeat.
        algorithm: An algorithm's table, as in a study. The default is {"preset": "auto"}.
        vectorized: `f` and the constraints take a matrix with a row for each point.
        executor: A `concurrent.futures.Executor` on which `f` is called.
        workers: How many calls to keep in flight. Without `executor`, so many processes, or with
            -1 one for each core.
        callback: Gets the best point after each generation, or a `Result` if its parameter is
            named `intermediate_result`. It may return True or raise `StopIteration` to stop.
        out: A results folder, in which an interrupted search goes on.
        allow_changed_program: Go on in that folder although `f` has changed.
        progress: Show a progress bar. The default is to do so in a terminal or a notebook.

    Raises:
        StudyError: An argument cannot work, or `f` returned something invalid. Any other
            exception, such as that of `f` or Ctrl-C, has the best so far as its `result`.
    """
    return optimize("minimize", f, bounds, args, x0, keywords)


def maximize(
    f: Function, bounds: Bounds, args: object = (), x0: object = None, **keywords: Unpack[Keywords]
) -> Result:
    """Like `minimize`, for the point at which `f` is highest."""
    return optimize("maximize", f, bounds, args, x0, keywords)


def method(
    fun: Function,
    x0: object,
    args: object = (),
    *,
    bounds: Bounds = None,
    **options: Any,  # noqa: ANN401
) -> Result:
    """`minimize` as the `method` of `scipy.optimize.minimize`, whose `options` are its keywords."""
    if bounds is None:
        raise StudyError("this method searches a box, and so needs `bounds`")
    options = {SYNONYMS.get(name, name): own for name, own in options.items() if own is not None}
    if unused := [name for name in options if name not in Keywords.__annotations__]:
        warn(f"this method does not use {', '.join(unused)}")
    keywords = {name: own for name, own in options.items() if name not in unused}
    start = np.clip(np.asarray(x0, np.float64), *pairs_of(bounds, x0).T)
    return minimize(fun, bounds, args, start, **keywords)


def optimize(
    goal: str, f: Function, bounds: Bounds, args: object, x0: object, keywords: Keywords
) -> Result:
    if unknown := set(keywords) - set(Keywords.__annotations__):
        known = ", ".join(Keywords.__annotations__)
        raise TypeError(f"{goal}() has no keyword {min(unknown)!r}; it has {known}")
    out, vectorized = keywords.get("out"), keywords.get("vectorized", False)
    problem = {"goal": goal, "on_failure": "worst"} | genes_of(
        bounds, keywords.get("integrality"), x0
    )
    as_array = "variables" in problem and not isinstance(bounds, Mapping)
    arguments = args if isinstance(args, tuple) else (args,)
    fitness = WithArguments(checked("`f`", f), arguments) if arguments else checked("`f`", f)
    constraints = constraints_of(keywords.get("constraints"), problem, as_array, vectorized)
    names = [name for constraint in constraints for name in constraint.names]
    if names:
        problem["constraints"] = [each for own in constraints for each in own.relations]
        fitness = Constrained(fitness, constraints, vectorized)

    choices = Choices()
    algorithm = keywords.get("algorithm")
    if not isinstance(algorithm, Mapping | None):
        raise StudyError(
            f'`algorithm` must be a dict such as {{"optimizer": "de"}}, not {algorithm!r}'
        )
    table = {"preset": "auto"} if algorithm is None else dict(algorithm)
    study = {
        "seed": seed_of(keywords.get("seed"), out),
        "replicates": 1,
        "problem": choices.problem(problem),
        "algorithm": {"auto" if algorithm is None else "search": table},
    }
    files = {}
    start = table.get("initial") if x0 is None else x0
    if not isinstance(start, str | os.PathLike | None):
        table["initial"] = "x0"
        rows = rows_text(named(start, problem) if as_array else start, choices).splitlines(True)
        # Starts are dealt in turn. Whichever island is first on the clock must begin with `x0`.
        copies = AUTO_ISLANDS - 1 if table.get("preset") == "auto" else 0
        files["x0"] = "".join(rows[:1] * copies + rows)

    options = Options(
        evaluations=count_of(keywords.get("evaluations")),
        seconds=number_of("seconds", keywords.get("seconds"), above=0),
        target=number_of("target", keywords.get("target")),
        as_array=as_array,
        watch=watcher(keywords.get("callback"), names),
    )
    workers = keywords.get("workers")
    host = Host(
        {
            "fitness": fitness,
            "vectorized": vectorized,
            "executor": keywords.get("executor"),
            "workers": cores() if workers == -1 else workers,
        },
        choices.objects,
        EvaluationProgress(keywords.get("progress"), options.evaluations),
        threads=1,
    )
    if out is not None:
        from archipel._changes import code_digests

        host.digests = code_digests("`f`", f)
        for constraint in constraints:
            host.digests |= code_digests(constraint.title, constraint.given)
    folder = _folders.folder_for(out)
    allowed = keywords.get("allow_changed_program", False)
    passes = Passes(study, files, host, options, folder, out is not None, allowed)
    return finish(passes, choices.objects, names)


def finish(passes: Passes, objects: Objects, names: list[str]) -> Result:
    """Does the search. Without `out`, its folder is then kept in memory."""

    def result(search: Search) -> Result:
        found = result_of(search, names)
        folder = passes.folder
        note = {"as_array": passes.options.as_array, "has_constraints": bool(names)}
        try:
            (folder / NOTE).write_text(json.dumps(note), encoding="utf-8")
            if passes.is_lasting:
                search.trials.write(folder / "trials.csv")
        except OSError as error:  # the result matters more
            warn(f"{folder} is incomplete: {error}")
        kept = folder if passes.is_lasting else _folders.pack(folder)
        found._open = functools.partial(open_results, kept, objects, search.trials)
        return found

    try:
        return result(passes.complete())
    except BaseException as error:
        if passes.search and passes.search.genome is not None and not isinstance(error, StudyError):
            passes.search.stop = Stop.UNFINISHED
            vars(error)["result"] = found = result(passes.search)
            error.add_note(f"The best of {found.nfev} calls is {found.fun} at {found.x}.")
        raise
    finally:
        if not passes.is_lasting:
            _folders.remove(passes.folder)


def result_of(search: Search, names: list[str]) -> Result:
    standard, score, stop = search.standard, search.score, search.stop
    violation, cost = search.best
    message = stop.value if stop else "The search goes on."
    success = not violation and stop not in (Stop.CALLBACK, Stop.LIMIT, Stop.UNFINISHED)
    if violation == cost == math.inf:
        message += " No call gave a finite value"
        spoilers = dict.fromkeys(names[place - 1] for place in sorted(search.spoilers) if place)
        also = "the function and " if 0 in search.spoilers else ""
        message += f" for {also}{some_of(list(spoilers))}." if spoilers else "."
    elif violation:
        excesses = zip(names, standard.excesses(score), strict=True)
        unmet = [f"{name} is off by {excess:.3g}" for name, excess in excesses if excess]
        message += f" No point met the constraints: at the nearest, {some_of(unmet)}."
    elif search.options.target is not None and stop is not Stop.TARGET:
        message, success = f"{message} The target is not reached.", False
    return Result(
        x=None if search.genome is None else search.layout.each(search.genome[None])[0],
        fun=score[0],
        nfev=search.calls,
        success=success,
        message=message,
        maxcv=max(standard.violations(score), default=0.0),
    )


def some_of(parts: list[str]) -> str:
    return ", ".join(parts[:5]) + (f", and {len(parts) - 5} more" if len(parts) > 5 else "")


def watcher(callback: Function | None, names: list[str]) -> Callable[[Search], bool] | None:
    if callback is None:
        return None
    wants_result = "intermediate_result" in parameters_of(checked("`callback`", callback))

    def watch(search: Search) -> bool:
        result = result_of(search, names)
        try:
            reply = callback(intermediate_result=result) if wants_result else callback(result.x)
        except StopIteration:
            return True
        return reply is True or reply is np.True_

    return watch


def constraints_of(
    given: object, problem: dict[str, Any], as_array: bool, vectorized: bool
) -> list[Constraint]:
    each = [] if given is None else given if isinstance(given, list | tuple) else [given]
    if not each:
        return []
    example = example_of(problem, as_array, vectorized)
    return [
        Constraint(f"constraint {place}", own, example, vectorized)
        for place, own in enumerate(each)
    ]


def example_of(problem: dict[str, Any], as_array: bool, vectorized: bool) -> Genome:
    """A random point, in the form that the function gets."""
    from archipel._run import run

    points = []

    def note(x: Genome) -> object:
        points.append(x)
        return [0.0] if vectorized else 0.0

    study = {"seed": 271828, "replicates": 1, "problem": problem, "stop": {"evaluations": 1}}
    run(study, fitness=note, vectorized=vectorized, progress=False)
    if not as_array:
        return points[0]
    return np.array(points[0].tolist() if vectorized else list(points[0].values()), np.float64)


def named(start: object, problem: dict[str, Any]) -> list[dict[str, float]]:
    """Starting points by the names that `integrality` gave the variables."""
    variables, rows = problem["variables"], np.atleast_2d(np.asarray(start, np.float64)).tolist()
    if len(rows[0]) != len(variables):
        raise StudyError(f"`x0` has {len(rows[0])} numbers, but `bounds` has {len(variables)}")
    return [
        {
            name: round(number) if "integer" in keys else number
            for (name, keys), number in zip(variables.items(), row, strict=True)
        }
        for row in rows
    ]


def seed_of(seed: "int | np.random.Generator | None", out: object) -> int:
    # `np.random` is slow to import.
    if not isinstance(seed, int | None) and isinstance(seed, np.random.Generator):
        return int(seed.integers(2**31))
    if seed is None:
        # A second call must find the search that the folder holds.
        return int.from_bytes(os.urandom(4)) >> 1 if out is None else 1
    return seed


def number_of(name: str, value: object, above: float = -math.inf) -> float | None:
    if value is None:
        return None
    if not isinstance(value, Real) or not above < float(value) < math.inf:
        bound = f" above {above}" if math.isfinite(above) else ""
        raise StudyError(f"`{name}` must be a finite number{bound}, not {value!r}")
    return float(value)


def count_of(evaluations: object) -> int | None:
    number = number_of("evaluations", evaluations, above=0)
    if number is not None and not number.is_integer():
        raise StudyError(f"`evaluations` must be whole, not {evaluations!r}")
    return None if number is None else int(number)
