"""Between the engine's matrices of numbers and the genomes that a user's function sees."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Matrix: TypeAlias = NDArray[np.float64]
# A choice as a study holds it.
Option: TypeAlias = str | int | float | bool
# For each variable's name, the Python objects that some of its options stand for.
Objects: TypeAlias = Mapping[str, Mapping[Option, object]]
# An array of genes, or a dict of named variables.
Genome: TypeAlias = Any
# From the engine: whether genes are whole, and each variable's name, wholeness and options.
Genes: TypeAlias = tuple[bool, Sequence[tuple[str, bool, Sequence[Option]]]]


class Variable:
    """A named variable. The engine holds a choice as its place in the list."""

    def __init__(self, name: str, is_whole: bool, choices: list[Any]) -> None:
        self.name = name
        self.is_whole = is_whole
        self.choices = choices

    @cached_property
    def choice_array(self) -> NDArray[Any]:
        # NumPy would turn [1, "auto"] into texts, [1, 2.5] into reals, and tuples into rows.
        if {type(choice) for choice in self.choices} in ({str}, {int}, {float}, {bool}):
            return np.array(self.choices)
        return np.fromiter(self.choices, object)

    def column(self, numbers: Matrix) -> NDArray[Any]:
        if self.choices:
            return self.choice_array[numbers.astype(np.intp)]
        return numbers.astype(np.int64) if self.is_whole else numbers

    def value(self, number: float) -> object:
        if self.choices:
            return self.choices[int(number)]
        return int(number) if self.is_whole else number

    def number(self, value: Any) -> float:  # noqa: ANN401
        if not self.choices:
            return float(value)
        place = place_among(self.choices, value)
        if place is None:
            raise ValueError(f"`{self.name}` cannot be {value!r}; it is one of {self.choices}")
        return place


class Layout:
    """What a row of numbers stands for: reals, whole numbers, or named variables.

    If it is conditional, NaN stands for a variable that does not apply.
    """

    def __init__(self, genes: Genes, objects: Objects, is_conditional: bool = False) -> None:
        self.is_conditional = is_conditional
        self.is_whole, variables = genes
        self.variables = [
            Variable(name, is_whole, [objects.get(name, {}).get(own, own) for own in options])
            for name, is_whole, options in variables
        ]

    def together(self, matrix: Matrix) -> NDArray[Any]:
        """A copy of all the genomes as one array. Named variables are its fields."""
        if not self.variables:
            return matrix.astype(np.int64 if self.is_whole else np.float64)
        absent, numbers = np.isnan(matrix), np.nan_to_num(matrix)
        columns = {v.name: v.column(numbers[:, place]) for place, v in enumerate(self.variables)}
        table = np.empty(len(matrix), [(name, column.dtype) for name, column in columns.items()])
        for name, column in columns.items():
            table[name] = column
        return np.ma.array(table, mask=list(map(tuple, absent))) if self.is_conditional else table

    def each(self, matrix: Matrix) -> list[Genome]:
        """A copy of each genome by itself."""
        if not self.variables:
            return list(self.together(matrix))
        return [
            {
                variable.name: variable.value(number)
                for variable, number in zip(self.variables, row, strict=True)
                if number == number
            }
            for row in matrix.tolist()
        ]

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


def place_among(choices: Sequence[object], value: object) -> int | None:
    """Where a value is among the choices: the object itself, or else one that equals it."""

    def equals(choice: object) -> bool:
        same = choice == value
        is_alike = isinstance(choice, bool | np.bool_) == isinstance(value, bool | np.bool_)
        return isinstance(same, bool | np.bool_) and bool(same) and is_alike

    places = [place for place, choice in enumerate(choices) if choice is value]
    places = places or [place for place, choice in enumerate(choices) if equals(choice)]
    return places[0] if places else None


def parameters_of(function: Callable[..., object]) -> Mapping[str, inspect.Parameter]:
    try:
        return inspect.signature(function).parameters
    except ValueError:  # some built-in functions have no signature
        return {}


def takes(function: Callable[..., object], keyword: str) -> bool:
    """Whether a function can be given this keyword."""
    parameters = parameters_of(function)
    return keyword in parameters or any(own.kind is own.VAR_KEYWORD for own in parameters.values())
