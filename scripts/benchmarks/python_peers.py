"""The Python package beside pymoo's and DEAP's GA, on one NumPy function.

Each library gets a whole generation in one call, and the settings that make it fastest.
"""

# mypy: disable-error-code="import-not-found, import-untyped"

import random
import time
from collections.abc import Callable
from functools import partial
from statistics import median
from typing import Any

import numpy as np
import numpy.typing as npt

from .binary import print_header, print_row

Reals = npt.NDArray[np.float64]
Fitness = Callable[[Reals], Reals]

LENGTH, BOUND, MEMBERS, ELITES = 32, 5.12, 256, 2
CROSSOVER_RATE, ETA = 0.9, 20
EVALUATIONS = 50_000
ROUNDS = 5


class Rastrigin:
    """The function, which keeps count of its evaluations, their time and the best of them."""

    def __init__(self) -> None:
        self.evaluations, self.seconds, self.best = 0, 0.0, np.inf

    def score(self, genomes: Reals) -> Reals:
        started = time.process_time()
        values: Reals = (genomes**2 - 10 * np.cos(2 * np.pi * genomes) + 10).sum(axis=1)
        self.evaluations += len(genomes)
        self.best = min(self.best, values.min())
        self.seconds += time.process_time() - started
        return values


def with_archipel(fitness: Fitness, seed: int, **keys: object) -> None:
    import archipel

    genome = {"kind": "reals", "length": LENGTH, "min": -BOUND, "max": BOUND}
    study = {
        "seed": seed,
        "replicates": 1,
        "problem": {"genome": genome, "goal": "minimize"},
        "stop": {"evaluations": EVALUATIONS},
        "defaults": {"population": MEMBERS, **keys},
    }
    archipel.run(study, fitness=fitness, vectorized=True, threads=1, progress=False)


def with_pymoo(fitness: Fitness, seed: int) -> None:
    from pymoo.algorithms.soo.nonconvex.ga import GA
    from pymoo.core.problem import Problem
    from pymoo.operators.crossover.sbx import SBX
    from pymoo.operators.mutation.pm import PM
    from pymoo.optimize import minimize

    def evaluate(genomes: Reals, out: dict[str, Reals], **_: object) -> None:
        out["F"] = fitness(genomes)

    problem = Problem(n_var=LENGTH, xl=-BOUND, xu=BOUND)
    problem._evaluate = evaluate
    crossover, mutation = SBX(prob=CROSSOVER_RATE, eta=ETA), PM(prob=1, eta=ETA)
    algorithm = GA(MEMBERS, crossover=crossover, mutation=mutation, eliminate_duplicates=False)
    minimize(problem, algorithm, ("n_eval", EVALUATIONS), seed=seed)


def with_deap(fitness: Fitness, seed: int) -> None:
    from deap import base, creator, tools

    if not hasattr(creator, "Member"):
        creator.create("Cost", base.Fitness, weights=(-1.0,))
        creator.create("Member", list, fitness=creator.Cost)

    def scored(members: list[Any]) -> list[Any]:
        for member, value in zip(members, fitness(np.array(members)).tolist(), strict=True):
            member.fitness.values = (value,)
        return members

    random.seed(seed)
    genomes = np.random.default_rng(seed).uniform(-BOUND, BOUND, (MEMBERS, LENGTH))
    members = scored([creator.Member(genes) for genes in genomes.tolist()])
    for _ in range((EVALUATIONS - MEMBERS) // (MEMBERS - ELITES)):
        # A plain copy is much faster than the deep copy in DEAP's own loops.
        parents = tools.selTournament(members, MEMBERS - ELITES, 3)
        children = [creator.Member(parent) for parent in parents]
        for first, second in zip(children[::2], children[1::2], strict=True):
            if random.random() < CROSSOVER_RATE:
                tools.cxSimulatedBinaryBounded(first, second, ETA, -BOUND, BOUND)
        for child in children:
            tools.mutPolynomialBounded(child, ETA, -BOUND, BOUND, 1 / LENGTH)
        members = tools.selBest(members, ELITES) + scored(children)


LIBRARIES: dict[str, Callable[[Fitness, int], None]] = {
    "Archipel": partial(with_archipel, elites=ELITES),
    "Archipel, (μ+λ)": partial(with_archipel, replacement={"kind": "plus", "children": "all"}),
    "pymoo": with_pymoo,
    "DEAP": with_deap,
}


def measure() -> None:
    """Time the libraries in turn. The first round, which imports them, does not count."""
    totals: dict[str, list[tuple[float, Rastrigin]]] = {name: [] for name in LIBRARIES}
    for seed in range(ROUNDS + 1):
        for name, optimise in LIBRARIES.items():
            function, started = Rastrigin(), time.process_time()
            optimise(function.score, seed)
            if seed > 0:
                totals[name].append((time.process_time() - started, function))
    costs = {
        name: median(seconds / function.evaluations for seconds, function in runs)
        for name, runs in totals.items()
    }
    print_header(
        "Library", "µs an evaluation", "Times ours", "Share in the function", "Median best"
    )
    for name, runs in totals.items():
        print_row(
            name,
            f"{1e6 * costs[name]:.2f}",
            f"{costs[name] / costs['Archipel']:.1f}",
            f"{median(function.seconds / seconds for seconds, function in runs):.0%}",
            f"{median(function.best for _, function in runs):.3g}",
        )
