"""The two-bar truss, as in Deb (2001).

A load of 100 kN hangs from two bars, whose supports are 4 m and 1 m to either side of it.
"""

import json
import math
import sys

MOST_STRESS = 100  # MPa


def truss(long_area: float, short_area: float, height: float) -> tuple[float, float, float]:
    """The bars' volume, their greatest stress, and by how much that is over the limit."""
    long, short = math.hypot(4, height), math.hypot(1, height)
    # The long bar carries a fifth of the weight. Forces are in MN.
    stress = max(0.02 * long / height / long_area, 0.08 * short / height / short_area)
    return long_area * long + short_area * short, stress, max(0, stress - MOST_STRESS)


for line in sys.stdin:
    print(*truss(**json.loads(line)), flush=True)
