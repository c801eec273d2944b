"""A stranger's first kernels: each mistake gets a few lines, at its own line."""

from pathlib import Path

import pytest

from botdojo import UserError
from botdojo.rules import load_rules
from tests.rules.files import write_nim

STEP = '    state["stones"] -= move + 1\n'
HELPERS = """
import random
import numpy as np
from botdojo.rules import local, read_int, write_int
LIST, ARRAY, SMALL = [1, 2, 3], np.arange(3), record(byte="i1", row=("i1", (2, 3)))
def plain(state): pass
"""


def assert_reported(path, line, words):
    with pytest.raises(UserError) as caught:
        load_rules(path)
    lines = Path(path).read_text().splitlines()
    number = next(n for n, text in enumerate(lines, 1) if line in text)
    assert str(caught.value).startswith(f"nim.py, line {number}: ")
    assert words in str(caught.value) and str(caught.value).count("\n") == 1


@pytest.mark.parametrize(
    ("statement", "words"),
    [
        ('state["stone"] = 1', "no field 'stone'"),
        ("x = np.zeros(3)", "cannot make a list or an array"),
        ("x = plain(state)", "plain needs @kernel"),
        ("x = LIST[move]", "make LIST a tuple"),
        ("x = nothing", "'nothing' is not defined"),
        ("x = ARRAY[move / 2]", "float64"),
        ("x = below(state)", "wrong arguments"),
        ("x = ARRAY[move + 1]", "the index [3] is out of range"),
        ('assert not local(SMALL)["row"][move, 0]', "[2, 0] is out of range for an array of"),
        ('local(SMALL)["byte"] = 126 + move', "128 does not fit"),
        ("x = 1 // (move - 1)", "division by zero"),
        ("while move == 1: pass", "this loop does not end"),
        ("x = = 1", "invalid syntax"),
    ],
)
def test_a_bad_statement(tmp_path, statement, words):
    path = write_nim(tmp_path, STEP, f"{STEP}    {statement}\n", HELPERS)
    assert_reported(path, statement, words)


@pytest.mark.parametrize(
    ("old", "new", "function", "words"),
    [
        ("    return count\n", "", "legal_moves", "return a whole number, not None"),
        ("moves[move] = move", "moves[move] = 0", "legal_moves", "different numbers from 0 to 2"),
        ("== 0\n", "== -1\n", "legal_moves", "nobody has a move"),
        (STEP, "", "is_over", "had not ended after 1,000 steps"),
        ("below(rng, 10)", "random.randrange(99)", "start", "one seed gave two different games"),
    ],
)
def test_a_bad_kernel(tmp_path, old, new, function, words):
    assert_reported(write_nim(tmp_path, old, new, HELPERS), f"def {function}(", words)


@pytest.mark.parametrize(
    ("more", "function", "words"),
    [
        ("@kernel\ndef evaluate(state, player): return 7", "evaluate", "from -1 to 1, not 7"),
        ("@kernel\ndef prior(state, unit, move): return 0", "prior", "a positive number"),
        ("@kernel\ndef candidate_moves(s, u, m): return 0", "candidate_moves", "one or more"),
        ("@kernel\ndef write_move(t, s, u, m): write_int(t, 1)", "write_move", "words of its own"),
        ("SIZE = 1, 1\ndef picture(state): return [1]", "picture", "a list of shapes"),
        ("SIZE = 1, 1\ndef picture(state): return [][0]", "picture", "IndexError"),
        (
            "def input_text(s, p, legal, first): return '1\\n'\n"
            "@kernel\ndef read_input(text, s, p): s['stones'] = read_int(text); return 0",
            "read_input",
            "other moves",
        ),
        (
            "def input_text(s, p, legal, first): return '1\\n'\n"
            "@kernel\ndef read_input(text, s, p): return read_int(text) + read_int(text)",
            "read_input",
            "past the end",
        ),
    ],
)
def test_a_bad_option(tmp_path, more, function, words):
    assert_reported(write_nim(tmp_path, more=HELPERS + more), f"def {function}(", words)


def test_the_line_follows_an_edit_that_only_moves_code(tmp_path):
    for comment in ("", "    # A comment.\n"):
        path = write_nim(tmp_path, STEP, f"{STEP}{comment}    x = ARRAY[move + 1]\n", HELPERS)
        assert_reported(path, "x = ARRAY", "out of range")


def test_a_file_as_windows_saves_it(tmp_path):
    path = Path(write_nim(tmp_path))
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    assert load_rules(path).MOVES == 3
