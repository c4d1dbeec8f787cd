"""Between the engine's matrices of numbers and the genomes that a user's function sees."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Matrix: TypeAlias = NDArray[np.float64]
Choice: TypeAlias = str | int | float | bool
# An array of genes, or a dict of named variables.
Genome: TypeAlias = Any


@dataclass(frozen=True)
class Variable:
    """A named variable. The engine holds a choice as its place in the list."""

    name: str
    is_whole: bool
    choices: list[Choice]

    def column(self, numbers: Matrix) -> NDArray[Any]:
        if not self.choices:
            return numbers.astype(np.int64) if self.is_whole else numbers
        # NumPy would turn [1, "auto"] into texts, and [1, 2.5] into reals.
        is_mixed = len({type(choice) for choice in self.choices}) > 1
        return np.array(self.choices, dtype=object if is_mixed else None)[numbers.astype(np.intp)]

    def number(self, value: Choice) -> float:
        if not self.choices:
            return float(value)
        for place, choice in enumerate(self.choices):
            if choice == value and isinstance(choice, bool) == isinstance(value, bool | np.bool_):
                return place
        raise ValueError(f"`{self.name}` cannot be {value!r}; it is one of {self.choices}")


class Layout:
    """What a row of numbers stands for: reals, whole numbers, or named variables."""

    def __init__(self, is_whole: bool, variables: list[tuple[str, bool, list[Choice]]]) -> None:
        self.is_whole = is_whole
        self.variables = [Variable(*variable) for variable in variables]

    def together(self, matrix: Matrix) -> NDArray[Any]:
        """All the genomes as one array. Named variables are its fields."""
        if not self.variables:
            return matrix.astype(np.int64) if self.is_whole else matrix
        columns = {v.name: v.column(matrix[:, place]) for place, v in enumerate(self.variables)}
        table = np.empty(len(matrix), [(name, column.dtype) for name, column in columns.items()])
        for name, column in columns.items():
            table[name] = column
        return table

    def each(self, matrix: Matrix) -> list[Genome]:
        """Each genome by itself."""
        genomes = self.together(matrix)
        if not self.variables:
            return list(genomes)
        names = [variable.name for variable in self.variables]
        return [dict(zip(names, row, strict=True)) for row in genomes.tolist()]

    def numbers(self, genome: Genome, length: int) -> Matrix:
        """The row for a genome that the user made. The engine checks its range."""
        if self.variables:
            names = [variable.name for variable in self.variables]
            if not isinstance(genome, Mapping) or set(genome) != set(names):
                raise ValueError(f"it must be a dict of {', '.join(names)}")
            genome = [variable.number(genome[variable.name]) for variable in self.variables]
        row = np.asarray(genome)
        if row.shape != (length,) or row.dtype.kind not in "biuf":
            raise ValueError(f"it must be one child, as an array of {length} numbers")
        return row.astype(np.float64)


def takes(function: Callable[..., object], keyword: str) -> bool:
    """Whether a function can be given this keyword."""
    try:
        parameters = inspect.signature(function).parameters
    except ValueError:  # some built-in functions have no signature
        return False
    kinds = [parameter.kind for parameter in parameters.values()]
    return keyword in parameters or inspect.Parameter.VAR_KEYWORD in kinds
