"""Reads the variables of one solution a line, as JSON, and answers each with its fitness."""

import json
import math
import sys


def fitness(width: float, layers: int, rate: float, shape: str) -> float:
    """Is 0 for a width of 1, 7 layers, a rate of 0.001 and a square shape."""
    misfit = (width - 1) ** 2 + abs(layers - 7) + (math.log10(rate) + 3) ** 2
    return misfit if shape == "square" else misfit + 1


for line in sys.stdin:
    print(fitness(**json.loads(line)), flush=True)  # without the flush, no answer arrives
