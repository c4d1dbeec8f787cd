"""Runs a study."""

import os
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from archipel import _engine, _folders
from archipel._host import Functions, Host, Named
from archipel._progress import Progress
from archipel._results import Results
from archipel._study import Choices, Study, with_initial_files

if TYPE_CHECKING:
    from concurrent.futures import Executor


def run(
    study: Study,
    *,
    fitness: Callable[..., Any] | None = None,
    vectorized: bool = False,
    processes: bool = False,
    executor: "Executor | None" = None,
    workers: int | None = None,
    mutations: Named | None = None,
    crossovers: Named | None = None,
    topologies: Named | None = None,
    emigrants: Named | None = None,
    replacements: Named | None = None,
    optimizers: Named | None = None,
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
        executor: `fitness` is called through this `concurrent.futures.Executor`.
        workers: How many calls to keep in flight. The default is the executor's own number, or
            one for each core. Without `executor`, it asks for so many processes.
        mutations: Functions `(genome, rng) -> child`, by the `kind` that the study calls them.
        crossovers: Functions `(first, second, rng) -> child`, likewise.
        topologies: Functions `(island, islands, migration, rng) -> receivers`.
        emigrants: Functions `(genomes, fitness, count, rng) -> rows`, for `migration.send`.
        replacements: Functions `(genomes, fitness, arrivals, arrival_fitness, rng)`, which give a
            row or None for each arrival, for `migration.replace`.
        optimizers: Factories `(bounds, population, rng)` of objects with `ask()`,
            `tell(genomes, fitness)` and perhaps `inject(genomes, fitness)`.
        out: The results folder. The default is a temporary one, which lasts as long as the
            results do.
        threads: How many threads the engine uses. The default is one for each core; with a
            `fitness`, one for each worker, or a single one.
        allow_changed_program: Go on in a folder although a function or a program has changed.
        progress: Show a progress bar. The default is to do so in a terminal or a notebook.

    Raises:
        StudyError: The study cannot work, or a function returned something invalid.
        RunError: A run failed. An exception in a function of yours comes back as itself.
    """
    functions = Functions(
        fitness=fitness,
        vectorized=vectorized,
        processes=processes,
        mutations=mutations,
        crossovers=crossovers,
        topologies=topologies,
        emigrants=emigrants,
        replacements=replacements,
        optimizers=optimizers,
    )
    choices = Choices()
    study, files = with_initial_files(choices.label_all(study), choices)
    host = Host(
        {**functions, "executor": executor, "workers": workers},
        choices.objects,
        Progress(progress),
        threads,
    )
    folder = _folders.folder_for(out)
    try:
        with host.at_work():
            host.identify(folder, is_lasting=out is not None)
            _engine.run(study, files, host, folder, allow_changed_program)
    except BaseException as error:
        if _folders.has_work(folder) and (out is None or isinstance(error, KeyboardInterrupt)):
            error.add_note(f"The work so far is kept. Run again with out={str(folder)!r} to go on.")
        elif out is None:
            _folders.remove(folder)
        raise
    return Results(folder, out is None, choices.objects, functions)
