"""A sphere whose evaluations take a millisecond, and one in twenty of them forty."""

import json
import random
import sys
import time

for line in sys.stdin:
    time.sleep(0.04 if random.random() < 0.05 else 0.001)
    print(sum(gene * gene for gene in json.loads(line)), flush=True)
