#!/usr/bin/env python3
# /// script
# requires-python = ">=3.11"
# dependencies = ["python-sat>=1.8"]
# ///
"""Prints the manual's tables of speed: `uv run scripts/benchmark.py peers`.

Only `sat` needs python-sat. Set ARCHIPEL to time another binary than this checkout's.
"""

import argparse

from benchmarks import external, peers, sat, scaling, threads

TABLES = {
    "peers": peers.measure,
    "variants": scaling.measure_variants,
    "scaling": scaling.measure_growth,
    "threads": threads.measure,
    "external": external.measure,
    "sat": sat.measure,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="+", choices=TABLES)
    for name in parser.parse_args().tables:
        TABLES[name]()
