"""Zobrist hashing, and a table that recognises repeated states.

Give each feature that a state can have, such as "a box on cell 17", a random 64-bit key. A state's
hash is the XOR of its features' keys, so a move updates it by toggling only what it changes:

    BOX_KEYS = random_keys("boxes", CELLS)
    child["key"] = parent["key"] ^ BOX_KEYS[opened]
"""

import hashlib
import math
from typing import Any

import numpy as np

from botdojo.core.jit import Array, inlined
from botdojo.search.bitboard import Bits, first, rest

Key = Any
"""An unsigned 64-bit integer. Mixing one with a signed integer makes Numba yield a float."""


def random_keys(feature: str, *shape: int) -> Array:
    """A table of keys, which is the same for the same name on every machine."""
    data = hashlib.shake_256(feature.encode()).digest(8 * math.prod(shape))
    return np.frombuffer(data, "<u8").reshape(shape).copy()


@inlined
def key_of_cells(keys: Array, cells: Bits) -> Key:
    """The hash of a bitboard. That of the XOR of two turns one's hash into the other's."""
    key = np.uint64(0)
    while cells:
        key ^= keys[first(cells)]
        cells = rest(cells)
    return key


def table_size(entries: int) -> int:
    """The power of two that `slot_of` needs for so many entries to collide seldom."""
    return 1 << (4 * entries).bit_length()


@inlined
def slot_of(table: Array, key: Key) -> int:
    """Where a key belongs in a table whose length is a power of two."""
    return int(np.int64(key & np.uint64(len(table) - 1)))


@inlined
def is_new(seen: Array, key: Key) -> bool:
    """Note a key in a zeroed `uint64` table, and say whether it was missing.

    A key evicts the one in its slot, so a few repeats pass for new. A new key never is refused.
    """
    slot = slot_of(seen, key)
    mark = key | np.uint64(1)  # The slot stands for the lowest bit, and no mark is 0.
    new: bool = seen[slot] != mark
    seen[slot] = mark
    return new
