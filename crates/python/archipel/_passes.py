"""Decides how long the run of `minimize` lasts.

A run is the beginning of the same run under a larger budget. So the search is given one budget
after another in one folder, and is judged between them. Unlike the order of the calls, the best
within a budget is the same on an executor, in a vectorised call, and after an interrupt.
"""

import math
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from archipel import _engine
from archipel._errors import FruitlessError
from archipel._fitness import Fitness, Problem
from archipel._host import Host
from archipel._search import Options, Search, Stop
from archipel._standing import WORST, Standing

# With no budget, the evaluations for each variable after which the search is judged. It stops
# at the first of them that has brought no gain.
BUDGETS = (4000, 8000, 16_000, 32_000, 64_000)
# The least gain, as a share of the best value, or of 1 if that is more.
LEAST_GAIN = 1e-8
# So many evaluations of points that were all asked before mean that there is no other to find.
MOST_REPEATS = 20_000
# What `verify` must know about a search, which its study does not say.
NOTE = "store/search.json"


@dataclass
class Passes:
    study: dict[str, Any]
    files: dict[str, str]
    host: Host
    options: Options
    folder: Path
    # Whether the folder is the user's.
    is_lasting: bool
    allow_changed_program: bool
    # It is made when the engine first reads the study.
    search: Search | None = None
    # Those of the latest pass, which covers the earlier ones.
    warnings: list[str] = field(default_factory=list)
    # The calls after the latest pass that made any, and its budget.
    calls: int = 0
    gained_at: int = 0

    @property
    def variables(self) -> int:
        problem = self.study["problem"]
        return len(problem["variables"]) if "variables" in problem else problem["genome"]["length"]

    def complete(self) -> Search:
        assert self.host.fitness
        self.host.fitness.new_scorer = self.scorer
        self.host.fitness.as_array = self.options.as_array
        has_budget = self.options.evaluations or self.options.seconds
        try:
            with self.host.at_work():
                search = self.spend() if has_budget else self.converge()
        except FruitlessError:
            # The engine takes it for an error that every answer is a failure. Here it is a result.
            if not (self.search and self.search.best is WORST):
                raise
            self.search.stop = self.search.stop or Stop.FRUITLESS
            return self.search
        finally:
            self.host.fitness.stored = None  # it holds the study, which holds the fitness
        for warning in self.warnings:
            self.host.progress.warn(warning)
        if self.is_lasting:
            _engine.write_report(self.folder)
        return search

    def scorer(self, fitness: Fitness, problem: Problem) -> Search:
        self.search = self.search or Search(fitness, problem, self.options)
        return self.search

    def run(self, budget: int) -> tuple[Search, Standing]:
        """Takes the run to this budget, unless it is stopped, and gives its best within that."""
        target = {} if self.options.target is None else {"target": self.options.target}
        study = self.study | {"stop": {"evaluations": budget} | target}
        violation, fitness, self.warnings = _engine.search(
            study, self.files, self.host, self.folder, self.is_lasting, self.allow_changed_program
        )
        assert self.search
        self.search.recall()
        if self.search.calls > self.calls:
            # An earlier search's points may last for several passes, with their repeats.
            self.calls, self.gained_at = self.search.calls, max(budget, 4 * self.search.recalled)
        elif budget - self.gained_at >= MOST_REPEATS:
            self.search.stop = self.search.stop or Stop.EXHAUSTED
        cost = math.inf if fitness is None else self.search.standard.oriented(fitness)
        return self.search, (violation, cost)

    def spend(self) -> Search:
        """Goes on to the last call or second. The engine also charges for a repeated point."""
        wanted = self.options.evaluations
        budget = wanted or BUDGETS[0] * self.variables
        passes = 0
        while True:
            search, _ = self.run(budget)
            if search.stop:
                return search
            # At first it adds what cannot be too much, so that the run ends on its budget.
            budget += budget if wanted is None else (wanted - self.calls) * 4 ** max(0, passes - 2)
            passes += 1

    def converge(self) -> Search:
        before = WORST
        for each in BUDGETS:
            search, best = self.run(each * self.variables)
            if not search.stop and self.options.target is None and not is_gain(before, best):
                search.stop = Stop.CONVERGED
            if search.stop:
                return search
            before = best
        search.stop = Stop.LIMIT
        return search


def is_gain(before: Standing, best: Standing) -> bool:
    if before[0]:
        return best[0] < 0.99 * before[0]
    return best[1] < before[1] - LEAST_GAIN * max(abs(best[1]), 1)
