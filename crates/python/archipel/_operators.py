"""Calls the user's mutations and crossovers for the engine."""

import reprlib
from collections.abc import Callable
from typing import Any

import numpy as np

from archipel._errors import StudyError
from archipel._genomes import Layout, Matrix, takes

# What an operator is also told, if it has a parameter of that name.
KEYWORDS = ("generation", "spent", "rows")


class Operator:
    """A function from one or two parents and a generator to a child."""

    def __init__(self, title: str, function: Callable[..., Any]) -> None:
        self.title = title
        self.function = function
        self.keywords = [keyword for keyword in KEYWORDS if takes(function, keyword)]

    def __call__(
        self, layout: Layout, parents: list[Matrix], seed: int, **context: object
    ) -> Matrix:
        """Makes a generation's children. Each matrix of `parents` has a row for each child."""
        generator = np.random.Generator(np.random.PCG64(seed))
        keywords = {keyword: context[keyword] for keyword in self.keywords}
        children = np.empty_like(parents[0])
        for place, own in enumerate(zip(*map(layout.each, parents), strict=True)):
            child = self.function(*own, generator, **keywords)
            try:
                children[place] = layout.numbers(child, children.shape[1])
            except (TypeError, ValueError) as cause:
                message = f"{self.title} returned an invalid child, {reprlib.repr(child)}: {cause}"
                raise StudyError(message) from None
        return children
