"""Calls the user's fitness function for the engine."""

import itertools
import reprlib
from collections import deque
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from archipel._answers import Form
from archipel._calls import SKIPPED, Calls, IsLast, Question, Raised
from archipel._errors import FitnessTimeoutError, RunError, StoppedError, StudyError, warn
from archipel._genomes import Genes, Layout, Matrix, Objects, takes
from archipel._progress import Progress
from archipel._standing import Standard

FAILED = "`fitness` failed with"


class Failure(NamedTuple):
    timed_out: bool
    cause: str


@dataclass
class Problem:
    """What the engine says about an instance."""

    genes: Genes
    length: int
    conditional: bool
    # How many numbers an answer has, and what they are in words.
    count: int
    wanted: str
    # How answers are ordered. None with several objectives.
    standard: tuple[bool, list[str], float] | None
    noisy: bool
    # Whether a run can go on after a failure, by `retries` or `on_failure`.
    survives: bool
    timeout: float | None
    instance: Path | None


Seeds: TypeAlias = NDArray[np.int64] | None
# One genome's fitness or failure, the scores of some genomes in a row, or what ends the run.
Answer: TypeAlias = float | Failure | Matrix | BaseException
# Each answer comes with the place of its first genome. The engine may close this early.
Answers: TypeAlias = Generator[tuple[int, Answer], None, None]


class Fitness:
    """The user's function, for the length of one call of the engine."""

    def __init__(
        self,
        function: Callable[..., Any],
        vectorized: bool,
        calls: Calls,
        objects: Objects,
        progress: Progress,
    ) -> None:
        self.function = function
        self.vectorized = vectorized
        self.calls = calls
        self.objects = objects
        self.progress = progress
        # Whether the function gets an array, although the study has named variables.
        self.as_array = False
        self.new_scorer: Callable[[Fitness, Problem], Scorer] = Scorer
        # Under `minimize`, the engine lends this to read the points and scores that a folder holds.
        self.stored: Callable[[], tuple[Matrix, Matrix]] | None = None
        # The latest exceptions that the engine was told of, in case it gives up over one.
        self.survived: deque[tuple[str, BaseException]] = deque(maxlen=256)

    def scorer(self, **problem: Any) -> "Scorer":  # noqa: ANN401
        """The engine calls this for each instance."""
        return self.new_scorer(self, Problem(**problem))

    def exception_behind(self, failure: BaseException) -> BaseException | None:
        """The user's exception that made the engine fail, if there is one."""
        message = str(failure) if isinstance(failure, RunError) else ""
        if FAILED not in message or not self.survived:
            return None
        latest = reversed(self.survived)
        return next((error for cause, error in latest if cause in message), self.survived[-1][1])

    def close(self) -> None:
        self.calls.close()


class Scorer:
    """Scores the batches of one instance."""

    ADVICE = '. To go on after a failure, set on_failure = "worst" in [problem]'

    def __init__(self, fitness: Fitness, problem: Problem) -> None:
        self.fitness = fitness
        self.problem = problem
        genes = (False, []) if fitness.as_array else problem.genes
        self.layout = Layout(genes, fitness.objects, problem.conditional)
        self.form = Form(problem.length, problem.count, problem.wanted)
        self.standard = Standard(*problem.standard) if problem.standard else None
        self.is_seeded = problem.noisy and takes(fitness.function, "seed")
        self.keywords: dict[str, object] = {}
        if problem.instance:
            self.keywords["instance"] = problem.instance
            if not takes(fitness.function, "instance"):
                raise StudyError("with `instances`, `fitness` needs a parameter named `instance`")
        if problem.timeout and not fitness.calls.has_timeout:
            raise StudyError("`timeout` needs processes=True, as only our own process can be ended")
        if problem.noisy and not self.is_seeded:
            warn("`fitness` has no parameter named `seed`, so its noise will not repeat")

    def __call__(self, genomes: Matrix, seeds: Seeds, _is_probe: bool) -> Answers:
        if not self.fitness.progress.wanted:
            return self.answers(genomes, seeds, self.is_last)
        return self.shown(self.answers(genomes, seeds, self.is_last))

    def shown(self, answers: Answers) -> Answers:
        # The best of one instance says nothing about another's.
        standard = None if self.problem.instance else self.standard
        with closing(answers):
            for place, answer in answers:
                if not isinstance(answer, BaseException):
                    self.fitness.progress.count(scores_of(answer, self.problem.count), standard)
                yield place, answer

    def answers(self, genomes: Matrix, seeds: Seeds, is_last: IsLast) -> Answers:
        if not self.fitness.vectorized:
            keywords = [self.keywords] * len(genomes)
            if seeds is not None and self.is_seeded:
                keywords = [self.keywords | {"seed": seed} for seed in seeds.tolist()]
            questions = list(zip(self.layout.each(genomes), keywords, strict=True))
            return self.one_by_one(genomes, questions, is_last)
        rows, pieces = len(genomes), min(len(genomes), self.fitness.calls.workers or 1)
        ends = [rows * piece // pieces for piece in range(pieces + 1)]
        parts = [own for part in itertools.pairwise(ends) for own in self.form.parts(range(*part))]
        return self.together(genomes, seeds, parts, is_last)

    def one_by_one(
        self, genomes: Matrix, questions: Sequence[Question], is_last: IsLast
    ) -> Answers:
        outcomes = self.fitness.calls.outcomes(questions, self.problem.timeout, is_last)
        with closing(outcomes):
            for place, outcome in enumerate(outcomes):
                if isinstance(outcome, Raised):
                    yield place, self.failure(outcome.error, genomes[place : place + 1])
                elif outcome is not SKIPPED:
                    yield place, self.form.one(outcome)

    def together(
        self, genomes: Matrix, seeds: Seeds, parts: list[range], is_last: IsLast
    ) -> Answers:
        """Calls a vectorised function for each part, and after a failure for each row alone."""

        def question(part: range) -> Question:
            rows = slice(part.start, part.stop)
            seed = {"seed": seeds[rows].copy()} if seeds is not None and self.is_seeded else {}
            return self.layout.together(genomes[rows]), self.keywords | seed

        doubtful = []
        calls = self.fitness.calls
        with closing(calls.outcomes(map(question, parts), self.problem.timeout, is_last)) as own:
            for outcome, part in zip(own, parts, strict=False):
                if outcome is SKIPPED:
                    continue
                if not isinstance(outcome, Raised):
                    yield part.start, self.form.many(outcome, len(part))
                elif len(part) == 1 or self.is_fatal(outcome.error):
                    yield part.start, self.failure(outcome.error, genomes[part.start : part.stop])
                else:
                    doubtful += [range(row, row + 1) for row in part]
        if doubtful:
            yield from self.together(genomes, seeds, doubtful, is_last)

    def is_last(self, outcome: object) -> bool:
        return isinstance(outcome, Raised) and self.is_fatal(outcome.error)

    def is_fatal(self, error: BaseException) -> bool:
        is_failure = isinstance(error, Exception) and not isinstance(
            error, StudyError | StoppedError
        )
        return not (is_failure and self.problem.survives)

    def failure(self, error: BaseException, genomes: Matrix) -> Failure | BaseException:
        """A failure for the engine to count, or the exception itself if it ends the run."""
        asked = f"for {self.in_words(genomes)}" if len(genomes) == 1 else f"for {len(genomes)} rows"
        if not self.is_fatal(error):
            kind = type(error).__name__
            cause = f"{FAILED} {kind}: {str(error) or 'no message'}, {asked}"
            import traceback

            # Or each would keep its local data alive. The first frame is ours, and still at work.
            traceback.clear_frames(error.__traceback__ and error.__traceback__.tb_next)
            self.fitness.survived.append((cause, error))
            return Failure(isinstance(error, FitnessTimeoutError), cause)
        if isinstance(error, Exception) and not isinstance(error, StudyError | StoppedError):
            error.add_note(f"The function failed {asked}{self.ADVICE}.")
        return error

    def in_words(self, genomes: Matrix) -> str:
        [genome] = self.layout.each(genomes)
        if isinstance(genome, dict):
            return ", ".join(f"{name} = {reprlib.repr(value)}" for name, value in genome.items())
        return str(genome.tolist()) if len(genome) <= 100 else f"{genome[:100].tolist()} and more"


def scores_of(answer: float | Failure | Matrix, count: int) -> list[list[float]]:
    """An answer as a score for each of its genomes. That of a failure is NaN."""
    if isinstance(answer, float):
        return [[answer]]
    return [[np.nan] * count] if isinstance(answer, Failure) else answer.tolist()
