"""Sudokus with a random share of their cells given. Near 45%, large ones are at their hardest."""

import csv
import io
import json
import math
import random

from .binary import output_of

GIVEN = 0.45


def thinned(size: int, count: int, seed: int) -> list[list[int]]:
    """Return grids, row by row with 0 for a blank, that have at least one solution."""
    puzzles = output_of("generate", "sudoku", "--size", size, "--count", count, "--seed", seed)
    answers = output_of("solve", "sudoku", "-", "--format", "csv", stdin=puzzles)
    chance = random.Random(seed)
    return [
        [digit if chance.random() < GIVEN else 0 for digit in json.loads(answer["solution"])]
        for answer in csv.DictReader(io.StringIO(answers))
    ]


def as_text(grid: list[int]) -> str:
    """Return the grid as archipel reads it."""
    size = math.isqrt(len(grid))
    rows = (grid[start : start + size] for start in range(0, len(grid), size))
    return "".join(" ".join(map(str, row)) + "\n" for row in rows)
