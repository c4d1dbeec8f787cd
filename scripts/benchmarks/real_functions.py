"""Test functions on reals. As an external program, this scores the ellipsoid."""

import json
import math
import sys
from itertools import pairwise

GENES = 10
BOUNDS = {"sphere": 5.12, "rosenbrock": 2.048, "ellipsoid": 5.0, "rastrigin": 5.12}
AXIS_WEIGHTS = [1e6 ** (axis / (GENES - 1)) for axis in range(GENES)]


def sphere(genes: list[float]) -> float:
    """Return the sum of squares."""
    return sum(x * x for x in genes)


def rosenbrock(genes: list[float]) -> float:
    """Return the height in a narrow curved valley."""
    return sum(100 * (after - x * x) ** 2 + (1 - x) ** 2 for x, after in pairwise(genes))


def ellipsoid(genes: list[float]) -> float:
    """Return a bowl of condition 10⁶, turned by a reflection so that no axis is a gene."""
    shift = 2 * (sum(genes) - GENES) / GENES
    return sum(weight * (x - 1 - shift) ** 2 for weight, x in zip(AXIS_WEIGHTS, genes, strict=True))


def rastrigin(genes: list[float]) -> float:
    """Return a bowl with a lattice of local optima."""
    return sum(x * x + 20 * math.sin(math.pi * x) ** 2 for x in genes)


FUNCTIONS = {function.__name__: function for function in (sphere, rosenbrock, ellipsoid, rastrigin)}

if __name__ == "__main__":
    for line in sys.stdin:
        print(ellipsoid(json.loads(line)), flush=True)
