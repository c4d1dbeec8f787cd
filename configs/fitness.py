"""Reads one genome a line, as a JSON array, and answers each with its fitness."""

import json
import sys


def fitness(genes: list[float]) -> float:
    return sum((gene - 1) ** 2 for gene in genes)


for line in sys.stdin:
    print(fitness(json.loads(line)), flush=True)  # without the flush, no answer arrives
