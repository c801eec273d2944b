"""Random numbers for kernels, which are the same on every machine and in exported C++.

The generator is Knuth's 64-bit linear congruential one, of which only the high bits are used. It
is one multiplication a number, good enough for dice and playouts, and no good for secrets.
"""

from typing import Any

import numpy as np

from botdojo.core.jit import Record, inlined
from botdojo.core.records import record

RNG = record(word="u8")

_MULTIPLIER = np.uint64(6364136223846793005)
_INCREMENT = np.uint64(1442695040888963407)
_MIX_1, _MIX_2 = np.uint64(0xBF58476D1CE4E5B9), np.uint64(0x94D049BB133111EB)
_BITS = 31
_DROPPED = np.uint64(64 - _BITS)


def new_rng(seed: int) -> Record:
    """A generator for any integer. Neighbouring seeds give unrelated numbers."""
    with np.errstate(over="ignore"):
        word = getattr(mix, "py_func", mix)(np.uint64(seed % 2**64) + _INCREMENT)
    return np.array([(word,)], RNG)[0]


@inlined
def mix(word: Any) -> Any:
    """Scramble an unsigned word, so that each bit depends on all (SplitMix64's last step)."""
    word = (word ^ word >> np.uint64(30)) * _MIX_1
    word = (word ^ word >> np.uint64(27)) * _MIX_2
    return word ^ word >> np.uint64(31)


@inlined
def below(rng: Record, bound: int) -> int:
    """A whole number from 0 up to but not including `bound`, which is at most 2**31."""
    word = rng["word"] * _MULTIPLIER + _INCREMENT
    rng["word"] = word
    return int(np.int64(word >> _DROPPED) * bound >> _BITS)


@inlined
def uniform(rng: Record) -> float:
    """A number from 0 up to but not including 1."""
    return below(rng, 1 << _BITS) / (1 << _BITS)
