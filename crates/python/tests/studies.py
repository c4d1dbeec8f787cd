"""Small studies that the tests share."""

import subprocess
import sys

REALS = {"kind": "reals", "length": 3, "min": -5, "max": 5}
QUEENS = {
    "replicates": 4,
    "problem": {"kind": "queens", "size": 12},
    "stop": {"evaluations": 2000},
    "algorithm": {"standard": {}, "ring": {"islands": 4}},
}


def study(evaluations=300, replicates=2, algorithm=None, **problem):
    """A study for a Python function: three reals to minimise, unless the keys say otherwise."""
    genome = {} if "variables" in problem else {"genome": REALS}
    return {
        "replicates": replicates,
        "problem": genome | {"goal": "minimize"} | problem,
        "stop": {"evaluations": evaluations},
        "algorithm": {"a": {"population": 20} | (algorithm or {})},
    }


def bowl(x):
    """The same for one genome and for a matrix of them."""
    return (x**2).sum(axis=-1)


def tables(results):
    """The bytes of each CSV file that must repeat."""
    paths = [path for path in results.folder.glob("*.csv") if path.name != "timing.csv"]
    assert paths
    return {path.name: path.read_bytes() for path in paths}


def command(*arguments, status=0):
    """Runs the `archipel` command, and returns all that it printed."""
    words = [sys.executable, "-m", "archipel", *map(str, arguments)]
    done = subprocess.run(words, capture_output=True, text=True, check=False)
    assert done.returncode == status, done.stderr
    return done.stdout + done.stderr
