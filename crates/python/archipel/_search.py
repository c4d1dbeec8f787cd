"""The one run behind `minimize`: it asks about each point once, keeps the best, and stops."""

import itertools
import math
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from enum import Enum

import numpy as np

from archipel._calls import Raised
from archipel._errors import LostWorkerError, StudyError
from archipel._fitness import Answer, Answers, Failure, Fitness, Problem, Scorer, Seeds, scores_of
from archipel._genomes import Matrix
from archipel._standing import WORST, Standard, Standing
from archipel._trials import Trials

# The points that are remembered, at some 200 bytes each. Then the older half is forgotten.
MOST_POINTS = 1 << 21
# A point of more variables is remembered by a digest.
LONGEST_KEY = 16


class Stop(Enum):
    TARGET = "The target is reached."
    EVALUATIONS = "The evaluations are spent."
    SECONDS = "The time is up."
    CALLBACK = "The callback stopped the search."
    CONVERGED = "The best value has stopped improving."
    EXHAUSTED = "The search finds no point that it has not tried."
    LIMIT = "The calls reached their default limit; give `evaluations` for more."
    FRUITLESS = "The search gave up."
    UNFINISHED = "The search was interrupted."


@dataclass
class Options:
    evaluations: int | None
    seconds: float | None
    target: float | None
    # Whether the function gets an array, although the study has named variables.
    as_array: bool
    # Hears of the search after each generation, and returns whether to stop.
    watch: Callable[["Search"], bool] | None


class Search(Scorer):
    """A scorer that follows its run."""

    ADVICE = ". To go on after a failure, have it return NaN"
    standard: Standard

    def __init__(self, fitness: Fitness, problem: Problem, options: Options) -> None:
        super().__init__(fitness, problem)
        self.trials = Trials(problem.genes, fitness.objects, self.standard, problem.length)
        self.options = options
        self.has_recalled = False
        self.deadline = time.monotonic() + (options.seconds or math.inf)
        self.known: dict[bytes, Answer] = {}
        self.calls = 0
        # How many of the calls an earlier search made.
        self.recalled = 0
        # The places in a score whose value has made an answer useless.
        self.spoilers: set[int] = set()
        self.stop: Stop | None = None
        # The best point, its score, and its standing.
        self.genome: Matrix | None = None
        self.score = [math.nan] * problem.count
        self.best = WORST
        self.best_key = b""

    def __call__(self, genomes: Matrix, _seeds: Seeds, is_probe: bool) -> Answers:
        return self.probes(genomes) if is_probe else self.generation(genomes)

    def probes(self, genomes: Matrix) -> Answers:
        """Only the points of an earlier call are not known yet, and so are truly asked again."""
        keys = keys_of(genomes)
        if all(key in self.known for key in keys):
            yield from enumerate(self.known[key] for key in keys)
        else:
            yield from self.answers(genomes, None, self.is_last)

    def generation(self, genomes: Matrix) -> Answers:
        """Answers what is known, and asks about the rest. Leaving any unanswered ends the run."""
        self.recall()
        keys = keys_of(genomes)
        places: dict[bytes, list[int]] = {}
        known = []
        for place, key in enumerate(keys):
            if key in self.known:
                known.append((place, self.known[key]))
            else:
                places.setdefault(key, []).append(place)
        yield from known
        if self.calls and time.monotonic() >= self.deadline:
            self.stop = self.stop or Stop.SECONDS
        if self.stop:
            return
        left = self.options.evaluations and self.options.evaluations - self.calls
        new = list(places.values())[:left]
        if new:
            yield from self.ask(genomes[[own[0] for own in new]], new, keys)
        if not self.stop and new and self.options.watch and self.options.watch(self):
            self.stop = Stop.CALLBACK

    def ask(self, genomes: Matrix, places: list[list[int]], keys: list[bytes]) -> Answers:
        """Takes every answer, also those of the calls that are in flight when the search stops."""
        progress = self.fitness.progress
        replies: list[tuple[int, Answer]] = []
        with closing(self.answers(genomes, None, self.ends_search)) as answers:
            for first, answer in answers:
                if isinstance(answer, BaseException):
                    yield 0, answer
                    yield from replies  # they are stored even so
                    replies.clear()
                    continue
                scores = scores_of(answer, self.problem.count)
                if progress.wanted:
                    progress.count(scores, self.standard)
                for row, score in enumerate(scores, first):
                    reply = answer if len(scores) == 1 else as_answer(score)
                    self.add(keys[places[row][0]], genomes[row], score, reply)
                    replies += [(place, reply) for place in places[row]]
                if self.stop is not Stop.TARGET:
                    yield from replies
                    replies.clear()
        # The engine takes no more once it has the target, so it gets that last.
        yield from reversed(replies)

    def ends_search(self, outcome: object) -> bool:
        if self.stop or self.is_last(outcome):
            return True
        # Without workers, `add` has seen this outcome already.
        if not self.fitness.calls.workers:
            return False
        if time.monotonic() >= self.deadline:
            return True
        # The parts of a vectorised call all start at once.
        if self.options.target is None or self.fitness.vectorized or isinstance(outcome, Raised):
            return False
        try:
            [score] = scores_of(self.form.one(outcome), self.problem.count)
        except StudyError:  # it is raised again in its turn
            return True
        return self.reaches_target(self.standard.standing(score))

    def reaches_target(self, standing: Standing) -> bool:
        target = self.options.target
        return target is not None and standing <= (0.0, self.standard.oriented(target))

    def add(self, key: bytes, genome: Matrix, score: list[float], answer: Answer) -> None:
        """Counts a call, and applies the limits that stop at the next one."""
        if len(self.known) >= MOST_POINTS:
            self.known = dict(itertools.islice(self.known.items(), MOST_POINTS // 2, None))
        self.known[key] = answer
        self.calls += 1
        self.trials.add(genome, score)
        standing = self.standard.standing(score)
        if standing is WORST and not isinstance(answer, Failure):
            self.spoilers.update(place for place, own in enumerate(score) if not math.isfinite(own))
        # The key breaks a tie, as a folder gives its answers back in another order.
        if (standing, key) < (self.best, self.best_key) or self.genome is None:
            self.best_key = key
            self.genome, self.score, self.best = genome.copy(), score, standing
            if self.reaches_target(standing):
                self.stop = Stop.TARGET
        if self.calls == self.options.evaluations:
            self.stop = self.stop or Stop.EVALUATIONS
        elif time.monotonic() >= self.deadline:
            self.stop = self.stop or Stop.SECONDS

    def recall(self) -> None:
        """Takes in an earlier call's answers, once the engine has found the function unchanged."""
        if self.has_recalled or self.fitness.stored is None:
            return
        self.has_recalled = True
        genomes, scores = self.fitness.stored()
        for key, genome, score in zip(keys_of(genomes), genomes, scores.tolist(), strict=True):
            if key not in self.known and self.calls != self.options.evaluations:
                self.add(key, genome, score, as_answer(score))
        self.fitness.progress.evaluations = self.recalled = self.calls

    def is_fatal(self, error: BaseException) -> bool:
        """As in SciPy, the user's exception ends the search."""
        return not isinstance(error, LostWorkerError)


def keys_of(genomes: Matrix) -> list[bytes]:
    rows = (genomes + 0.0).view(f"V{genomes.itemsize * genomes.shape[1]}")  # -0 becomes 0
    keys: list[bytes] = rows.ravel().tolist()
    if genomes.shape[1] > LONGEST_KEY:
        import hashlib

        return [hashlib.sha256(key).digest() for key in keys]
    return keys


def as_answer(score: list[float]) -> Answer:
    return score[0] if len(score) == 1 else np.array([score])
