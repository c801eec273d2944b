"""What a network sees of a game whose rules file names no features.

    every bit of the state | small fields' values, one-hot | the player's legal moves | the player

Where a field has an element for each player, the one who is looking swaps places with player 0.
So what the network learns in one seat serves in the others.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from botdojo.core.jit import Array, Record, bytes_of, inlined, kernel, local, lowest_bit
from botdojo.core.records import wide
from botdojo.rules.wire import fields_of

if TYPE_CHECKING:
    from botdojo.rules.contract import Rules

_VALUES = 16
"""A number is one-hot in its lowest four bits, which tell apart the rows of most boards."""
_MOST_ONE_HOT = 32


def default_features(rules: Rules) -> tuple[int, Callable[[Record, int, Array], int]]:
    """`FEATURES` and `features`."""
    size, small = rules.STATE.itemsize, _small_numbers(rules.STATE)
    sources = np.array([_seen_by(rules, player) for player in range(rules.MAX_PLAYERS)])
    first_value = 8 * size
    first_move = first_value + _VALUES * len(small)
    first_player = first_move + rules.UNITS * rules.MOVES

    @inlined
    def of_state(state: Record, player: int, active: Array) -> int:
        data, count = bytes_of(state), 0
        for byte in range(size):
            bits = wide(data[sources[player, byte]])
            while bits:
                active[count], count = 8 * byte + lowest_bit(bits), count + 1
                bits &= bits - 1
        for index in range(len(small)):
            value = data[sources[player, small[index]]] % _VALUES
            active[count + index] = first_value + _VALUES * index + value
        return count + len(small)

    @kernel
    def features(state: Record, player: int, active: Array) -> int:
        count, moves = of_state(state, player, active), local(rules.MOVE_LIST)["moves"]
        for own in range(rules.UNITS):
            for index in range(rules.moves_of(state, player * rules.UNITS + own, moves)):
                active[count], count = first_move + own * rules.MOVES + moves[index], count + 1
        active[count] = first_player + player
        return count + 1

    return first_player + rules.MAX_PLAYERS, features


def _small_numbers(state: np.dtype[np.void]) -> Array:
    """The lowest byte of each number in the shortest fields, such as places and stocks."""
    found: list[int] = []
    for _, offset, kind, count in sorted(fields_of(state), key=lambda field: field[3]):
        if kind != np.uint64 and len(found) + count <= _MOST_ONE_HOT:  # That would be a bitboard.
            found += range(offset, offset + count * kind.itemsize, kind.itemsize)
    return np.array(found, np.int64)


def _seen_by(rules: Rules, player: int) -> Array:
    """For each byte of the state as a player sees it, which byte of the real one it is."""
    sources = np.arange(rules.STATE.itemsize)

    def swap(kind: Any, start: int) -> None:
        if kind.shape[:1] == (rules.MAX_PLAYERS,):
            by_player = sources[start : start + kind.itemsize].reshape(rules.MAX_PLAYERS, -1)
            by_player[[0, player]] = by_player[[player, 0]]
        for field, offset, *_ in (kind.fields or {}).values():
            swap(field, start + offset)

    swap(rules.STATE, 0)
    return sources
