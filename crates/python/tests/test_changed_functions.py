"""A folder never mixes two versions of a function."""

import subprocess
import sys

import pytest
from studies import bowl, study

import archipel
from archipel._fingerprint import fingerprint

# Each defines `f`, and means something else once 1 is replaced by 2.
VERSIONS = [
    "f = lambda x: x + 1",
    "def helper(x): return x + 1\ndef f(x): return [helper(v) for v in x]",
    "SHIFT = 1\ndef f(x): return x + SHIFT",
    "weights = {'a': [1]}\ndef f(x): return x * weights['a'][0]",
    "import numpy\ndata = numpy.zeros(5000); data[2500] = 1\ndef f(x): return data @ x",
    "import pandas\ndata = pandas.DataFrame({'a': [1], 'b': 'x'})\ndef f(x): return data.a @ x",
    "def make(shift): return lambda x: x + shift\nf = make(1)",
    "def f(x, shift=1): return x + shift",
    "import functools\nf = functools.partial(max, 1)",
    "import functools\n@functools.cache\ndef g(): return 1\ndef f(x): return g()",
    "class F:\n def __init__(s, a): s.a = a\n def __call__(s, x): return s.a\nf = F(1)",
    "class F:\n def g(s): return 1\n def f(s, x): return s.g()\nf = F().f",
    "class N:\n def __init__(s, to): s.to, s.near = to, {s}\nn = N(1)\n"
    "for _ in range(5000): n = N(n)\ndef f(x, n=n): return n",
    "def f(x): return f(x[:-1]) if x in {'a', 'b', 'c'} else 0",
]
# Each defines an `f` that keeps count of its calls.
COUNTERS = [
    "n = 0\ndef f(x):\n global n\n n += 1",
    "seen = []\ndef f(x): seen.append(x)",
    "tally = {'calls': 0}\ndef f(x): tally['calls'] += 1",
    "def make():\n n = 0\n def f(x):\n  nonlocal n\n  n += 1\n return f\nf = make()",
    "class F:\n n = 0\n def __call__(s, x): s.n += 1\nf = F()",
    "class F:\n def __init__(s): s.seen = []\n def __call__(s, x): s.seen.append(x)\nf = F()",
    "seen = []\ndef note(x): seen.append(x)\ndef f(x): note(x); return len(seen)",
]


def defined(source):
    names = {"__name__": "__main__"}
    exec(source, names)
    return names["f"]


@pytest.mark.parametrize("source", VERSIONS)
def test_a_fingerprint_follows_code_and_data_but_not_comments(source):
    original = fingerprint(defined(source))
    assert fingerprint(defined(f"# A comment\n\n{source}")) == original
    assert fingerprint(defined(source.replace("1", "2"))) != original


def test_a_fingerprint_is_the_same_in_another_process():
    program = "from archipel._fingerprint import fingerprint\n"
    program += "".join(f"{source}\nprint(fingerprint(f))\n" for source in VERSIONS)
    first, second = (subprocess.check_output([sys.executable, "-c", program]) for _ in range(2))
    assert first == second and len(set(first.split())) == len(VERSIONS)


@pytest.mark.parametrize("source", COUNTERS)
def test_what_a_function_changes_is_no_part_of_it(source):
    function = defined(source)
    before = fingerprint(function)
    function(0)
    assert fingerprint(function) == before


def test_a_changed_function_is_refused_unless_allowed(tmp_path):
    def run(replicates, fitness, mutation, **options):
        keys = study(replicates=replicates, algorithm={"mutation": "mine"})
        own = {"fitness": fitness, "mutations": {"mine": mutation}}
        return archipel.run(keys, out=tmp_path, **own, **options)

    run(1, bowl, lambda x, _: x)
    with pytest.raises(archipel.StudyError, match=r"(?s)`fitness`.*allow_changed_program=True"):
        run(2, lambda x: 1000 + bowl(x), lambda x, _: x)
    with pytest.raises(archipel.StudyError, match="the mutation `mine`"):
        run(2, bowl, lambda x, _: x / 2)
    assert len(archipel.load(tmp_path).runs) == 1
    assert len(run(2, bowl, lambda x, _: x / 2, allow_changed_program=True).runs) == 2
