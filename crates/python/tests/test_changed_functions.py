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
    "class F:\n def fit(s, k): s.k = k; return s\n def __call__(s, x): return s.k\nf = F().fit(1)",
    "class T:\n def __getitem__(s, k): return 1\nt = T()\ndef f(x): return t[x]",
    "import functools\nclass F:\n @functools.cached_property\n def k(s): return 1\n"
    " def __call__(s, x): return s.k\nf = F()",
    "import argparse\nargs = argparse.Namespace(k=1)\ndef f(x): return args.k",
    "import collections\nqueue = collections.deque([1])\ndef f(x): return queue[0]",
    "import fractions\nshare = fractions.Fraction(1, 3)\ndef f(x): return share",
    "import pandas\ndata = pandas.DataFrame({'a1': [0]})\ndef f(x): return data",
    "import threading\nclass F:\n def __init__(s): s.lock, s.k = threading.Lock(), 1\n"
    " def __call__(s, x): return s.k\nf = F()",
    "table = {(i, i): [1] for i in range(99)}\ndef f(x): return table[x]",
    "fs = [lambda: 0, lambda: 1]\ndef f(x): return fs[x]()",
    "import numpy\nf = numpy.array([1.0]).dot",
    "get = {'k': 1}.get\ndef f(x): return get('k')",
    "import typing\nclass P(typing.NamedTuple):\n a: int\n def g(s): return 1\n"
    "ps = [P(0)] * 99\ndef f(x): return ps[x].g()",
    "class D(dict):\n def g(s): return 1\nd = D()\ndef f(x): return d.g()",
    "import collections\nd = collections.defaultdict(lambda: 1)\ndef f(x): return d[x]",
    "import functools\nclass F:\n def __init__(s): functools.update_wrapper(s, sum)\n"
    " def __call__(s, x): return 1\nf = F()",
    "def f(x): return f.k\nf.k = 1",
    "import dataclasses\n@dataclasses.dataclass(frozen=True)\nclass I:\n w: int\n"
    "items = {I(1), I(5)}\ndef f(x): return items",
    "class C:\n def __getattr__(s, k): return s.__dict__['d'][k]\nc = C(); c.d = {'k': 1}\n"
    "def f(x): return c.k",
    "rows = [(i, {'k': 0.5}) for i in range(99)] + [1]\ndef f(x): return rows[x]",
]
# Each defines an `f` that has state of its own, and adds 7 to a sum.
COUNTERS = [
    "n, k = 0, 7\ndef f(x):\n global n\n n += 1\n return x.sum() + k",
    "seen = []\ndef note(to, x): to.append(x)\ndef f(x): note(seen, x); return x.sum() + 7",
    "config = {'k': 7}\ndef f(x): config['x'] = x; return x.sum() + config['k']",
    "memo = {}\ndef f(x): return memo.setdefault(tuple(x), x.sum() + 7)",
    "def make(k):\n n = 0\n def f(x):\n  nonlocal n\n  n += 1\n  return x.sum() + k\n return f\n"
    "f = make(7)",
    "class F:\n n, k = 0, 7\n def __call__(s, x): s.n += 1; return x.sum() + s.k\nf = F()",
    "class F:\n def __call__(s, x): s.last = x; return x.sum() + s.k\nf = F(); f.k = 7",
    "import functools\ndef g(x, log, k): log.append(x); return x.sum() + k\n"
    "f = functools.partial(g, log=[], k=7)",
    "import functools\nclass M:\n def loss(s, x, p): s.n += p; return x.sum() + s.k\n"
    "m = M(); m.n, m.k = 0, 7\nf = functools.partial(m.loss, p=1)",
    "import dataclasses\n@dataclasses.dataclass(slots=True)\nclass F:\n k: int\n n: int = 0\n"
    " def __call__(s, x): s.n += 1; return x.sum() + s.k\nf = F(7)",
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
    assert first == second and len(set(first.splitlines())) == len(VERSIONS)


@pytest.mark.parametrize("source", COUNTERS)
def test_what_a_function_changes_is_no_part_of_it_and_the_rest_is(source, tmp_path):
    function = defined(source)
    for replicates in (1, 2):
        archipel.run(study(replicates=replicates), fitness=function, out=tmp_path)
    archipel.run(study(replicates=3), fitness=defined(source), out=tmp_path)
    with pytest.raises(archipel.StudyError, match="changed since"):
        archipel.run(study(replicates=4), fitness=defined(source.replace("7", "8")), out=tmp_path)


@pytest.mark.parametrize(
    "source",
    [
        "import mine.model\nf = lambda x: mine.model.cost(x)",
        "def f(x):\n from mine.model import cost\n return cost(x)",
        "def f(x):\n from mine import model\n return model.cost(x)",
        "def main():\n import mine.model as model\n return lambda x: model.cost(x)\nf = main()",
        "from mine.model import cost as f",
        "from mine.model import model\nf = lambda x: model.cost(x)",
    ],
)
def test_the_users_own_modules_are_followed(source, tmp_path):
    (tmp_path / "mine").mkdir()
    program = f"from archipel._fingerprint import fingerprint\n{source}\nprint(fingerprint(f))"

    def printed(cost):
        model = f"k = {cost}\ndef cost(x): return k\nclass M:\n def cost(s, x): return k * s.k\n"
        (tmp_path / "mine/model.py").write_text(f"{model}model = M(); model.k = 5")
        return subprocess.check_output([sys.executable, "-B", "-c", program], cwd=tmp_path)

    assert printed(1) == printed(1) != printed(2)


def test_a_cached_property_counts_the_same_before_and_after_its_first_use():
    function = defined(next(source for source in VERSIONS if "cached_property" in source))
    before = fingerprint(function)
    assert function(0) == 1 and fingerprint(function) == before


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
