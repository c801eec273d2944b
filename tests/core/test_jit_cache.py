"""Compiled code is never stale: each test runs real programs over one cache."""

import os
import subprocess
import sys
import textwrap

import numpy as np
import pytest

from botdojo.core.jit_digest import Dependencies

HEADER = """
import enum, typing
import numba, numpy as np
from numba.extending import overload, overload_method, register_jitable
from botdojo.core.jit import allocating, entry, generic, kernel
"""


@pytest.fixture
def run(tmp_path):
    def run(source, *arguments, cache=tmp_path / "cache"):
        (tmp_path / "main.py").write_text(HEADER + textwrap.dedent(source))
        done = subprocess.run(
            [sys.executable, "-B", "main.py", *arguments],
            cwd=tmp_path,
            env=os.environ | {"BOTDOJO_CACHE": str(cache)},
            capture_output=True,
            text=True,
            timeout=300,
        )
        return done.stdout.strip() if done.returncode == 0 else done.stderr

    return run


CHANGES = {
    "number": "W = {0}\ndef f(): return W",
    "array": "W = np.array([{0}])\ndef f(): return W[0]",
    "record": "W = np.array([({0}, 1)], [('a', 'i1'), ('b', 'i8')])[0]\ndef f(): return W['a']",
    "nested tuple": "W = ((np.array([{0}]),),)\ndef f(): return W[0][0][0]",
    "dtype": "W = np.dtype([('a', 'i8', {0})])\ndef f(): return np.zeros(1, W)",
    "callee": "@kernel\ndef g(): return {0}\ndef f(): return g()",
    "plain njit": "W = {0}\n@numba.njit\ndef g(): return W\ndef f(): return g()",
    "callee's options": "@numba.njit(boundscheck={0} > 1)\ndef g(): return 1\ndef f(): return g()",
    "default": "@kernel\ndef g(x={0}): return x\ndef f(): return g()",
    "closure": "def make(w):\n  return kernel(lambda: w)\ng = make({0})\ndef f(): return g()",
    "inner function": "W = {0}\ndef f():\n  def g(): return W\n  return g()",
    "module": "m = type(np)('m'); m.n = type(np)('n'); m.n.W = {0}\ndef f(): return m.n.W",
    "module as an argument": "m = type(np)('m'); m.W = {0}\n"
    "@generic\ndef g(rules): return rules.W\ndef f(): return g(m)",
    "enum": "class E(enum.IntEnum):\n  A = {0}\ndef f(): return E.A",
    "named tuple": "class T(typing.NamedTuple):\n  a{0}: int\ndef f(): return T(1)",
    "jitable": "@register_jitable\ndef g(): return {0}\ndef f(): return g()",
    "overload": "def g(): pass\noverload(g)(lambda: lambda: {0})\ndef f(): return g()",
    "ufunc": "@numba.vectorize\ndef g(x): return x + {0}\ndef f(): return g(1)",
    "jitclass": "@numba.experimental.jitclass([])\nclass C:\n  def __init__(self): pass\n"
    "  def g(self): return {0}\ndef f(): return C().g()",
}


def digest(source):
    scope = {"__name__": "bot"}
    exec(HEADER + source, scope)
    return Dependencies(scope["f"]).digest


@pytest.mark.parametrize("source", CHANGES.values(), ids=CHANGES)
def test_the_digest_follows_all_that_is_compiled_in_and_nothing_else(source):
    assert digest(source.format(1)) != digest(source.format(2))
    assert digest(source.format(1)) == digest(f"# A note.\nOTHER = 5\n{source.format(1)}")


def test_a_global_beyond_the_first_256_names_is_seen():
    names = [f"W{index}" for index in range(300)]
    source = f"{'='.join(names)} = 0\nW299 = {{0}}\ndef f(): return {'+'.join(names)}"
    assert digest(source.format(1)) != digest(source.format(2))


def test_padding_between_fields_is_no_change():
    kind = np.dtype([("a", "i1"), ("b", "i8")], align=True)
    clean, dirty = np.zeros(2, kind), np.full(32, 255, np.uint8).view(kind)
    dirty["a"] = dirty["b"] = 0

    def reading(table):
        return Dependencies(lambda: table).digest

    assert reading(clean) == reading(dirty)


def test_a_change_recompiles_and_no_change_loads(run, tmp_path):
    program = """
        import sys, helper
        try:
            from .absent import nothing
        except ImportError:
            pass
        overload_method(numba.types.Integer, "more")(lambda x: lambda x: x + MORE)
        MORE = int(sys.argv[1])
        @entry
        def f(x):
            return helper.g(x.more())
        print(f(1), sum(f.stats.cache_hits.values()))
    """
    helper = tmp_path / "helper.py"
    helper.write_text(HEADER + "@kernel\ndef g(x): return 10 * x")
    assert [run(program, more) for more in "112"] == ["20 0", "20 1", "30 0"]
    helper.write_text(HEADER + "@kernel\ndef g(x): return 11 * x")
    assert run(program, "2") == "33 0"


def test_the_order_of_a_named_tuples_fields_is_part_of_a_signature(run):
    program = """
        import collections, sys
        Pair = collections.namedtuple("Pair", sys.argv[1])
        @entry
        def f(pair):
            return pair.a
        print(f(Pair(a=1, b=2)))
    """
    assert (run(program, "a b"), run(program, "b a")) == ("1", "1")


def test_closures_cached_by_two_processes_keep_their_own_code(run):
    program = """
        import sys
        def make(n):
            @kernel
            def count(x):
                return n if x == 0 else 2 * count_again(x) + n
            @entry
            def f(x):
                return count(x)
            return f
        count_again = kernel(lambda x: x)
        print(*(make(int(n))(1) for n in sys.argv[1:]))
    """
    assert [run(program, "1"), run(program, "5"), run(program, "1", "5")] == ["3", "7", "3 7"]


def test_a_global_set_after_compiling_reaches_the_next_entry_and_the_next_bot(run):
    program = """
        from botdojo import Bot
        W = 1
        @kernel
        def g(): return W
        @entry
        def first(): return g()
        @entry
        def second(): return g() + 0
        class Setter(Bot):
            def act(self, observation, budget): pass
        before = first()
        W = 2
        Setter.create()
        after = first()
        W = 3
        print(before, after, second())
    """
    assert run(program) == run(program) == "1 2 3"


def test_recursion_compiles_and_runs_again_from_the_cache(run):
    program = """
        @entry
        def minimax(depth, maximizing):
            if depth == 0:
                return 1
            if maximizing:
                return 2 * minimax(depth - 1, False)
            return 1 + minimax(depth - 1, True)
        @entry
        def fibonacci(n):
            return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)
        print(minimax(3, True), fibonacci(10))
    """
    assert run(program) == run(program) == "6 55"


def test_an_allocating_entry_may_create_and_sort_arrays(run):
    program = """
        @allocating
        def f(n):
            made = np.empty(n, np.int64)
            made[:] = np.arange(n)[::-1]
            return np.sort(made)
        print(f(3))
    """
    assert run(program) == run(program) == "[0 1 2]"


def test_a_damaged_file_is_compiled_again_and_an_unwritable_cache_says_what_to_do(run, tmp_path):
    program = "print(entry(lambda: 7)())"
    assert run(program) == "7"
    for file in (tmp_path / "cache").rglob("*.compiled"):
        file.write_bytes(file.read_bytes()[:100])
    assert run(program) == "7"
    assert "Set BOTDOJO_CACHE" in run(program, cache=tmp_path / "main.py" / "cache")


def test_compiling_changes_no_digest(run):
    program = """
        from botdojo.core.jit_digest import Dependencies
        from botdojo.search import bitboard
        @entry
        def f(cell):
            return bitboard.has(~bitboard.only(cell), 3)
        before = Dependencies(f).digest
        print(f(4), before == Dependencies(f).digest)
    """
    assert run(program) == "True True"
