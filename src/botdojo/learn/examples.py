"""What a network learns from: a position as a player saw it, what to play there, and its value."""

import functools
from collections.abc import Callable

import numpy as np

from botdojo.core.jit import Array, Record, kernel, local
from botdojo.core.records import record
from botdojo.rules.contract import Rules

SHARES = 254
"""A candidate move's `policy` is 1 and its part of this. Any other move's is 0."""

_WINDOW_BYTES, _WINDOW_MOST = 1 << 29, 2_000_000


def example_type(rules: Rules) -> np.dtype[np.void]:
    return record(
        value="f4",
        hint="f4",  # the game's own evaluation
        features=("u1", (-(-rules.FEATURES // 8),)),  # a bit each, the lowest first
        policy=("u1", (rules.UNITS, rules.MOVES)),
    )


@functools.cache
def describing(rules: Rules) -> Callable[[Record, Record, int], None]:
    listing = record(active=("i8", (rules.FEATURES,)))

    @kernel
    def describe(example: Record, state: Record, player: int) -> None:
        """Fill in a zeroed example's `features` and `hint`."""
        active = local(listing)["active"]
        for index in range(rules.features(state, player, active)):
            example["features"][active[index] >> 3] |= 1 << (active[index] & 7)
        example["hint"] = rules.evaluate(state, player)

    return describe


class Window:
    """The latest examples, within fixed limits of memory."""

    def __init__(self, rules: Rules) -> None:
        kind = example_type(rules)
        self._ring = np.zeros(min(_WINDOW_MOST, _WINDOW_BYTES // kind.itemsize), kind)
        self._added = 0

    @property
    def capacity(self) -> int:
        return len(self._ring)

    def add(self, examples: Array) -> None:
        self._ring[(self._added + np.arange(len(examples))) % self.capacity] = examples
        self._added += len(examples)

    def sample(self, rng: np.random.Generator, count: int, latest: int) -> Array:
        size = min(self._added, self.capacity, latest)
        return self._ring.take(self._added - 1 - rng.integers(size, size=count), mode="wrap")
