"""Compiled bitboards and their hashes against Python's own integers."""

from functools import reduce
from operator import xor

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from botdojo.core.jit import entry
from botdojo.search.bitboard import (
    SIZE,
    count,
    first,
    has,
    last,
    load,
    members,
    only,
    rest,
    store,
    table,
)
from botdojo.search.zobrist import is_new, key_of_cells, random_keys

ALL = (1 << SIZE) - 1
KEYS = random_keys("cells", SIZE)
cells = st.integers(0, SIZE - 1)
boards = st.sets(cells, min_size=1).map(lambda chosen: sum(1 << cell for cell in chosen))


@entry
def operate(given, cell, out):
    a, b = load(given[0]), load(given[1])
    store(out[0], a & ~b | b << cell)
    store(out[1], a >> cell ^ only(cell))
    store(out[2], rest(a))
    return count(a), first(a), last(a), has(a, cell), a == b, not a & b


@entry
def hash_of(given):
    return key_of_cells(KEYS, load(given[0]))


@given(boards, boards, cells)
def test_compiled_operations_agree_with_python(a, b, cell):
    out, listed = table([0, 0, 0]), [n for n in range(SIZE) if a >> n & 1]
    facts = operate(table([a, b]), cell, out)
    assert [load(row) for row in out] == [
        (a & ~b | b << cell) & ALL,
        a >> cell ^ 1 << cell,
        a - (1 << listed[0]),
    ]
    assert facts == (len(listed), listed[0], listed[-1], cell in listed, a == b, not a & b)
    assert list(members(a)) == listed


@given(boards, boards)
def test_a_hash_can_be_updated_by_what_changed(before, after):
    assert hash_of(table([after])) == reduce(xor, KEYS[list(members(after))])
    assert hash_of(table([after])) == hash_of(table([before])) ^ hash_of(table([before ^ after]))


def test_keys_are_distinct_and_the_same_everywhere():
    assert len({*random_keys("a", 50, 20).flat, *random_keys("b", 1000)}) == 2000
    assert random_keys("", 1)[0] == 0x138DA80B2BDDB946  # SHAKE256 of nothing begins 46 b9 dd 2b.


def test_a_new_key_is_never_refused_and_a_repeat_is():
    seen = np.zeros(64, np.uint64)
    for key in [np.uint64(0), np.uint64(1), *random_keys("states", 500)]:
        assert is_new(seen, key)
        assert not is_new(seen, key)
