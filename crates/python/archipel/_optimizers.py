"""Drives the user's ask-and-tell objects for the engine."""

import reprlib
from collections.abc import Sequence
from typing import Any

import numpy as np

from archipel._answers import as_numbers
from archipel._changes import Probed
from archipel._errors import StudyError
from archipel._genomes import Matrix

# How often a probe asks, and how many numbers of each answer it keeps.
PROBED_ASKS = 4
PROBED_NUMBERS = 256


class Optimizer(Probed):
    """A factory `(bounds, population, rng)`."""

    def __call__(self, **arguments: Any) -> "Search":  # noqa: ANN401
        # The probe is an object of its own: in a run, migrants and other islands get in between.
        if self.probes and self.probes.wants_first(self.title):
            self.note(arguments, self.answer(**arguments))
        return Search(self.title, self.function, **arguments)

    def answer(self, **arguments: Any) -> list[Matrix]:  # noqa: ANN401
        """Its first genomes, if it is told that those asked for first are the best."""
        search, asked = Search(self.title, self.function, **arguments), []
        for _ in range(PROBED_ASKS):
            genomes = search.ask()
            asked.append(genomes.ravel()[:PROBED_NUMBERS])
            search.tell(np.arange(len(genomes), dtype=np.float64) - len(asked))
        return asked


class Search:
    """One island's object."""

    def __init__(
        self,
        title: str,
        factory: Any,  # noqa: ANN401
        genes: Sequence[tuple[float, float, bool]],
        population: int,
        seed: int,
    ) -> None:
        self.title = title
        self.low, self.high, self.is_whole = (np.array(own) for own in zip(*genes, strict=True))
        bounds = [(int(low), int(high)) if whole else (low, high) for low, high, whole in genes]
        self.rival = factory(bounds, population, np.random.default_rng(seed))
        if not (hasattr(self.rival, "ask") and hasattr(self.rival, "tell")):
            raise StudyError(
                f"{title} must return an object with `ask` and `tell`, not {self.rival!r}"
            )
        self.takes_migrants = hasattr(self.rival, "inject")
        self.asked: object = None

    def ask(self) -> Matrix:
        self.asked = self.rival.ask()
        numbers = as_numbers(self.asked)
        genomes = np.empty(0) if numbers is None else np.atleast_2d(numbers)
        if genomes.shape[1:] != self.low.shape or not len(genomes):
            raise StudyError(
                f"`ask` of {self.title} must return one or more genomes of {len(self.low)} "
                f"numbers, not {reprlib.repr(self.asked)}"
            )
        genomes = np.where(self.is_whole, genomes.round(), genomes)
        if (outside := np.argwhere(~((self.low <= genomes) & (genomes <= self.high)))).size:
            row, gene = outside[0]
            raise StudyError(
                f"{self.title} asked for a genome outside its bounds: gene {gene} is "
                f"{genomes[row, gene]}, not from {self.low[gene]} to {self.high[gene]}"
            )
        return np.ascontiguousarray(genomes)

    def tell(self, costs: Matrix) -> None:
        self.rival.tell(self.asked, costs)

    def inject(self, genomes: Matrix, costs: Matrix) -> None:
        if self.takes_migrants:
            self.rival.inject(genomes.astype(np.int64) if self.is_whole.all() else genomes, costs)

    def pickled(self) -> bytes:
        import cloudpickle

        return bytes(cloudpickle.dumps(self))
