"""The original server's random numbers, so that a seed gives the game that it gave there.

They are the ChaCha20 stream (Bernstein, 2008) under a key that PCG32 spreads from the seed.
"""

from collections.abc import Iterator
from itertools import count

import numpy as np
from numpy.typing import NDArray

_PCG_MULTIPLIER = 6364136223846793005
_PCG_INCREMENT = 11634580027462260723
_BLOCKS_AT_ONCE = 128


class Random:
    def __init__(self, seed: int) -> None:
        self._words = chacha20(_key(seed))
        self.words_used = 0

    def bits(self, width: int) -> int:
        """A draw of 32 or 64 bits."""
        self.words_used += width // 32
        low = next(self._words)
        return low if width == 32 else low | next(self._words) << 32

    def coin(self) -> bool:
        return self.bits(32) >> 31 == 1

    def between(self, low: int, high: int, *, width: int) -> int:
        """From `low` up to, but without, `high`. The original mixed both widths of draw."""
        span = high - low
        accepted = (span << (width - span.bit_length())) - 1
        while True:
            whole, rest = divmod(self.bits(width) * span, 1 << width)
            if rest <= accepted:
                return low + whole

    def fraction(self) -> float:
        """From 0 up to 1."""
        return (self.bits(64) >> 12) * 2.0**-52


def _key(seed: int) -> list[int]:
    key = []
    for _ in range(8):
        seed = (seed * _PCG_MULTIPLIER + _PCG_INCREMENT) % 2**64
        word, turn = (((seed >> 18) ^ seed) >> 27) % 2**32, seed >> 59
        key.append((word >> turn | word << (32 - turn)) % 2**32)
    return key


def chacha20(key: list[int]) -> Iterator[int]:
    """The stream's 32-bit words for a zero nonce."""
    for first in count(0, _BLOCKS_AT_ONCE):
        start = np.zeros((16, _BLOCKS_AT_ONCE), np.uint32)
        start[:4] = np.frombuffer(b"expand 32-byte k", "<u4")[:, None]
        start[4:12] = np.array(key)[:, None]
        start[12] = range(first, first + _BLOCKS_AT_ONCE)
        rows = list(start.reshape(4, 4, -1).copy())
        for direction in (-1, 1) * 10:  # Shifting the rows turns diagonals into columns, and back.
            _quarter_rounds(*rows)
            rows = [np.roll(row, direction * shift, axis=0) for shift, row in enumerate(rows)]
        yield from (np.concatenate(rows) + start).T.ravel().tolist()


def _quarter_rounds(*rows: NDArray[np.uint32]) -> None:
    a, b, c, d = rows
    for total, added, mixed, turn in ((a, b, d, 16), (c, d, b, 12), (a, b, d, 8), (c, d, b, 7)):
        total += added
        mixed ^= total
        mixed[:] = mixed << turn | mixed >> (32 - turn)
