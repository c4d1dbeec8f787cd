"""Calls the user's fitness function for the engine, and checks what it returns."""

import reprlib
import traceback
import warnings
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from numbers import Real
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from archipel._errors import FitnessTimeoutError, RunError, StudyError, StudyWarning
from archipel._genomes import Genome, Layout, Matrix, takes

if TYPE_CHECKING:
    from archipel._workers import Workers

Seeds: TypeAlias = NDArray[np.int64] | None
# A genome's place in its batch, whether it timed out, and the cause in words.
Failure: TypeAlias = tuple[int, bool, str]

FAILED = "`fitness` failed with"


class Fitness:
    """The user's function, for the length of one call of `run`."""

    def __init__(self, function: Callable[..., Any], vectorized: bool, processes: bool) -> None:
        self.function = function
        self.vectorized = vectorized
        self.workers: Workers | None = None
        if processes:
            from archipel import _workers

            self.workers = _workers.Workers(function)
        # The latest exceptions that the engine was told of, in case it gives up over one.
        self.survived: deque[tuple[str, Exception]] = deque(maxlen=256)

    @property
    def in_processes(self) -> bool:
        return self.workers is not None

    def scorer(self, *, noisy: bool, **problem: Any) -> "Scorer":  # noqa: ANN401
        """The engine calls this for each instance, with the fields of a `Scorer`."""
        scorer = Scorer(self, seeded=noisy and takes(self.function, "seed"), **problem)
        if scorer.instance and not takes(self.function, "instance"):
            raise StudyError("with `instances`, `fitness` needs a parameter named `instance`")
        if scorer.timeout and not self.workers:
            raise StudyError("`timeout` needs processes=True, as only a process can be ended")
        if noisy and not scorer.seeded:
            message = "`fitness` has no parameter named `seed`, so its noise will not repeat"
            warnings.warn(message, StudyWarning, stacklevel=3)
        return scorer

    def exception_behind(self, failure: BaseException) -> Exception | None:
        """The user's exception that made the engine fail, if there is one."""
        message = str(failure) if isinstance(failure, RunError) else ""
        if FAILED not in message:
            return None
        latest = reversed(self.survived)
        return next((error for cause, error in latest if cause in message), self.survived[-1][1])

    def close(self) -> None:
        """Ends any worker processes."""
        if self.workers:
            self.workers.close()


@dataclass
class Scorer:
    """Scores the batches of one instance."""

    fitness: Fitness
    layout: Layout
    seeded: bool
    # How many numbers an answer has, and what they are in words.
    count: int
    wanted: str
    # Whether a run can go on after a failure, by `retries` or `on_failure`.
    survives: bool
    timeout: float | None
    instance: Path | None

    def __call__(self, genomes: Matrix, seeds: Seeds) -> tuple[Matrix, list[Failure]]:
        """A row of numbers for each genome, and the genomes that failed."""
        if self.fitness.vectorized:
            try:
                # The function may edit its argument, which is needed again if it fails.
                matrix = self.layout.together(genomes.copy() if self.survives else genomes)
                answers = self.call(matrix, seeds)
            except Exception as error:  # noqa: BLE001 (`survive` raises what it must)
                cause = self.survive(error)
                if len(genomes) == 1:
                    return np.zeros((1, self.count)), [
                        (0, isinstance(error, FitnessTimeoutError), cause)
                    ]
            else:
                return self.matrix(answers, len(genomes)), []
        return self.one_by_one(genomes, seeds)

    def one_by_one(self, genomes: Matrix, seeds: Seeds) -> tuple[Matrix, list[Failure]]:
        """Also finds the rows at fault when a vectorised function has failed."""
        scores, failures = np.zeros((len(genomes), self.count)), []
        vectorized = self.fitness.vectorized
        each = self.layout.together(genomes)[:, None] if vectorized else self.layout.each(genomes)
        for place, genome in enumerate(each):
            seed = None
            if seeds is not None:
                seed = seeds[place : place + 1] if vectorized else seeds[place].item()
            try:
                answer = self.call(genome, seed)
            except Exception as error:  # noqa: BLE001 (`survive` raises what it must)
                failures.append(
                    (place, isinstance(error, FitnessTimeoutError), self.survive(error))
                )
            else:
                scores[place] = self.matrix(answer, 1)[0] if vectorized else self.row(answer)
        return scores, failures

    def call(self, genome: Genome, seed: object) -> object:
        keywords: dict[str, object] = {"seed": seed} if self.seeded else {}
        if self.instance:
            keywords["instance"] = self.instance
        if self.fitness.workers:
            return self.fitness.workers.call(genome, keywords, self.timeout)
        return self.fitness.function(genome, **keywords)

    def survive(self, error: Exception) -> str:
        """The cause of a failure in words. Raises the error again if it ends the run."""
        if not self.survives or isinstance(error, StudyError):
            raise error
        cause = f"{FAILED} {traceback.format_exception_only(error)[0].strip()}"
        traceback.clear_frames(error.__traceback__)  # or each would keep its local data alive
        self.fitness.survived.append((cause, error))
        return cause

    def row(self, answer: object) -> Matrix | float:
        if self.count == 1 and isinstance(answer, float):
            return answer
        numbers = as_numbers(answer)
        if numbers is not None and numbers.size == self.count:
            return numbers.ravel()
        if numbers is not None and numbers.size == 1 and not np.isfinite(numbers).any():
            return np.nan  # a failure needs no number for each objective
        raise StudyError(f"`fitness` must return {self.wanted}, not {reprlib.repr(answer)}")

    def matrix(self, answers: object, rows: int) -> Matrix:
        given = numbers = as_numbers(answers)
        if numbers is not None and isinstance(answers, tuple) and self.count > 1:
            numbers = numbers.T  # a tuple of columns
        shape = (rows,) if self.count == 1 else (rows, self.count)
        if numbers is None or numbers.shape not in (shape, (rows, self.count)):
            found = reprlib.repr(answers) if given is None else f"one of shape {given.shape}"
            columns = f" or a tuple of {self.count} of shape ({rows},)" if self.count > 1 else ""
            raise StudyError(
                f"a vectorised `fitness` must return {self.wanted} for each of its {rows} rows: "
                f"an array of shape {shape}{columns}, not {found}"
            )
        return np.ascontiguousarray(numbers.reshape(rows, self.count))


def as_numbers(value: object) -> Matrix | None:
    """An array of reals, or None for what is not numbers. A masked number becomes NaN."""
    try:
        array = np.asarray(value)
    except ValueError:  # rows of unequal lengths
        return None
    # NumPy alone would take None for NaN.
    is_real = array.dtype.kind in "biuf" or (
        array.dtype.hasobject and all(isinstance(item, Real) for item in array.flat)
    )
    if not is_real:
        return None
    numbers = array.astype(np.float64, copy=False)
    parts: Sequence[Any] = value if isinstance(value, tuple | list) else [value]
    if any(isinstance(part, np.ma.MaskedArray) for part in parts):
        masks = np.reshape([np.ma.getmaskarray(part) for part in parts], numbers.shape)
        return np.where(masks, np.nan, numbers)
    return numbers
