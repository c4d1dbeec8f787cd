"""Runs a study."""

import os
import shutil
import tempfile
import weakref
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from archipel import _engine
from archipel._errors import StudyError
from archipel._fingerprint import fingerprint, is_code
from archipel._fitness import Fitness
from archipel._operators import Operator
from archipel._progress import Progress
from archipel._results import Results

# The title of a function, and the name of one of its parts.
PartKey = tuple[str, str]


def run(
    study: str | os.PathLike[str] | Mapping[str, Any],
    *,
    fitness: Callable[..., Any] | None = None,
    vectorized: bool = False,
    processes: bool = False,
    mutations: Mapping[str, Callable[..., Any]] | None = None,
    crossovers: Mapping[str, Callable[..., Any]] | None = None,
    out: str | os.PathLike[str] | None = None,
    threads: int | None = None,
    allow_changed_program: bool = False,
    progress: bool | None = None,
) -> Results:
    """Does the runs of a study that its results folder lacks.

    Args:
        study: A study's TOML file, or a dict with the same keys.
        fitness: Takes a genome, as an array or a dict of variables, and returns its fitness.
            `[problem]` then has the keys of an external problem, without `kind` and `command`.
        vectorized: `fitness` takes a matrix with a row for each genome, and answers for each.
        processes: `fitness` is called in worker processes, so that it uses every core.
        mutations: Functions `(genome, rng) -> child`, by the `kind` that the study calls them.
        crossovers: Functions `(first, second, rng) -> child`, likewise.
        out: The results folder. The default is a temporary one, which lasts as long as the
            results do.
        threads: How many threads, or worker processes, to use. The default is one for each core,
            or a single one for a `fitness` without `processes`.
        allow_changed_program: Go on in a folder although a function or a program has changed.
        progress: Show a progress bar. The default is to do so in a terminal or a notebook.

    Raises:
        StudyError: The study cannot work, or a function returned something invalid.
        RunError: A run failed. An exception in a function of yours comes back as itself.
    """
    if fitness is None and (vectorized or processes):
        raise StudyError("`vectorized` and `processes` say how to call `fitness`, which is missing")
    if threads is not None and not 1 <= threads <= _engine.MOST_THREADS:
        raise StudyError(f"`threads` must be from 1 to {_engine.MOST_THREADS}, not {threads}")
    mutation_kinds = operators("mutation", mutations or {})
    crossover_kinds = operators("crossover", crossovers or {})
    all_kinds = [*mutation_kinds.values(), *crossover_kinds.values()]
    functions = {operator.title: operator.function for operator in all_kinds}
    if fitness is not None:
        functions["the function `fitness`"] = checked("`fitness`", fitness)
        # Its calls are made one at a time, so further threads would only wait for each other.
        threads = threads or (None if processes else 1)
    before = fingerprints(functions)

    folder = Path(tempfile.mkdtemp(prefix="archipel-") if out is None else out)
    folder = folder.expanduser().absolute()
    scoring = None if fitness is None else Fitness(fitness, vectorized, processes)
    bar = Progress(progress)
    try:
        _engine.run(
            study,
            out=folder,
            threads=threads,
            fitness=scoring,
            mutations=mutation_kinds,
            crossovers=crossover_kinds,
            fingerprints={described(*part): digest for part, digest in before.items()},
            allow_changed_program=allow_changed_program,
            progress=bar,
        )
    except BaseException as error:
        if isinstance(error, KeyboardInterrupt):
            error.add_note(f"Finished runs are kept. Run again with out={str(folder)!r} to go on.")
        elif out is None:
            shutil.rmtree(folder, ignore_errors=True)
        own = scoring.exception_behind(error) if scoring else None
        if own is not None:
            own.add_note(str(error))
            raise own from own.__cause__
        raise
    finally:
        bar.close()
        if scoring:
            scoring.close()
        _engine.note_written_parts(folder, written_parts(functions, before))
    results = Results(folder)
    if out is None:
        weakref.finalize(results, shutil.rmtree, folder, ignore_errors=True)
    return results


def fingerprints(functions: Mapping[str, object]) -> dict[PartKey, str]:
    """The digest of each part of each function."""
    return {
        (title, name): digest
        for title, function in functions.items()
        for name, digest in fingerprint(function).items()
    }


def written_parts(functions: Mapping[str, object], before: Mapping[PartKey, str]) -> set[str]:
    """What the functions have changed themselves, such as a counter: no part of their meaning."""
    return {
        described(title, name)
        for (title, name), digest in fingerprints(functions).items()
        if digest != before.get((title, name)) and not is_code(name)
    }


def described(title: str, name: str) -> str:
    """A part as messages and the results folder name it."""
    if name == "":
        return title
    owner = name.removesuffix(".*")
    if owner == name:
        return f"`{name}` in {title}"
    return f"the content of {described(title, owner)}"


def operators(family: str, functions: Mapping[str, Callable[..., Any]]) -> dict[str, Operator]:
    if not isinstance(functions, Mapping):
        raise StudyError(
            f'`{family}s` must be a dict of names and functions, such as {{"mine": f}}'
        )
    if "none" in functions:
        raise StudyError(f'a {family} cannot be named "none", which turns {family} off')
    titles = {name: f"the {family} `{name}`" for name in functions}
    return {
        name: Operator(title, checked(title, functions[name])) for name, title in titles.items()
    }


def checked(title: str, function: Callable[..., Any]) -> Callable[..., Any]:
    if not callable(function):
        raise StudyError(f"{title} must be callable, not {function!r}")
    return function
