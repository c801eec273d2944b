"""What the searches ask of a game. `botdojo.rules.contract.Rules` makes one from a rules file.

A search is built for one model, as closures that call `model.step(...)` and the like. Numba reads
a module's attributes while it compiles, so a model is a module, and those calls cost nothing.
"""

from collections.abc import Callable
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np

from botdojo.core.jit import Array, Record
from botdojo.core.records import wide

NO_MOVE = wide(-1)


class Model(ModuleType):
    """A game's constants and kernels. docs/rules.md describes them."""

    STATE: np.dtype[np.void]
    MOVES: int
    FEATURES: int
    MIN_PLAYERS: int
    MAX_PLAYERS: int
    UNITS: int
    """For each player. Unit `u` is player `u // UNITS`'s."""
    ALL_UNITS: int
    SIMULTANEOUS: bool
    CHANCE: bool
    MOVE_LIST: np.dtype[np.void]
    """Working space: `moves` has room for a unit's moves, and `chosen` for a move of each unit."""

    players: Callable[[Record], int]
    to_move: Callable[[Record], int]
    is_over: Callable[[Record], bool]
    candidate_moves: Callable[[Record, int, Array], int]
    step: Callable[[Record, Any, Record], None]
    """`(state, move, rng)`, or `(state, moves, rng)` if the game is simultaneous."""
    result: Callable[[Record, int], float]
    """Of a finished game: from -1 (last) to 1 (first), or the score of a player who is alone."""
    key: Callable[[Record], Any]
    evaluate: Callable[[Record, int], float]
    features: Callable[[Record, int, Array], int]


def two_take_turns(model: Model) -> bool:
    """Then one player's value is minus the other's, so only the player to move is evaluated."""
    return model.MAX_PLAYERS == 2 and not model.SIMULTANEOUS


class Evaluator(NamedTuple):
    """What guides a search: playouts, a rules file's own judgement, or a network.

    `context` is whatever the search's caller passes along, such as weights and working space.
    """

    values: Callable[[Any, Record, Record, Array], None]
    """`(context, state, rng, values)` writes the result that each player can expect from a state
    that is not over. It may change the state, as a playout does."""
    priors: Callable[[Any, Record, int, Array, int, Array], None] | None = None
    """`(context, state, unit, moves, count, priors)` writes a positive weight for each of the
    first `count` moves: the higher, the likelier to be best. It leaves the state as it is."""
    is_learnt: bool = False
    """Whether a single value is a good estimate, as a network's is and a playout's is not."""
