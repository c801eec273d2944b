"""A rules file, loaded: its constants and kernels, with defaults for what it leaves out.

    rules = rules_of(module)

    @entry
    def play_out(state, rng):
        rules.playout(state, rng)

Making a `Rules` compiles nothing. docs/rules.md is the contract.
"""

import functools
import inspect
from collections.abc import Callable, Sequence
from types import ModuleType
from typing import Any

import numpy as np

from botdojo.core.errors import UserError
from botdojo.core.jit import Array, Record, is_kernel
from botdojo.core.records import record
from botdojo.core.shapes import Point, Shape
from botdojo.rules import defaults, wire
from botdojo.rules.features import default_features
from botdojo.search.model import Model

MOST_PLAYERS, MOST_UNITS, MOST_MOVES, MOST_STATE_BYTES = 4, 16, 4096, 1 << 14

KERNELS = {
    "start": "state, rng",
    "legal_moves": "state, unit, moves",
    "step": "state, move",
    "is_over": "state",
    "score": "state, player",
    "to_move": "state",
    "evaluate": "state, player",
    "candidate_moves": "state, unit, moves",
    "prior": "state, unit, move",
    "playout": "state, rng",
    "key": "state",
    "features": "state, player, active",
    "read_input": "text, state, player",
    "write_move": "text, state, unit, move",
}
"""The kernels that a file may have, and their arguments. `step` may take `rng` as well."""
RESULTS: dict[str, type] = {
    **dict.fromkeys(("legal_moves", "candidate_moves", "features", "to_move", "read_input"), int),
    **{"is_over": int, "key": int, "score": float, "evaluate": float, "prior": float},
}
"""The kind of number that each kernel returns, if any."""
_REQUIRED = ("PLAYERS", "MOVES", "STATE", "start", "legal_moves", "step", "is_over", "score")
_TOGETHER = (("FEATURES", "features"), ("input_text", "read_input"), ("SIZE", "picture"))
_OPTIONAL_VALUES: dict[str, Any] = {
    "UNITS": 1,
    "MAX_TURNS": 1000,
    "TURN_SECONDS": 0.1,
    "FIRST_TURN_SECONDS": 1.0,
    "SYMMETRIES": (),
    "SIZE": (1, 1),
    "POINTER": "x {x}, y {y}",
    "picture": lambda state: [],
    "place_of": None,
    "prior": None,
}


class Rules(Model):
    """Beside the names of `Model`, every name of the contract, and a few that follow from them."""

    MAX_TURNS: int
    TURN_SECONDS: float
    FIRST_TURN_SECONDS: float
    SYMMETRIES: Sequence[tuple[Sequence[int], Sequence[int]]]
    SIZE: tuple[float, float]
    POINTER: str
    TURN: np.dtype[np.void]
    """What a bot knows and decides: see `rules.wire`."""

    start: Callable[[Record, Record], None]
    legal_moves: Callable[[Record, int, Array], int]
    score: Callable[[Record, int], float]
    prior: Callable[[Record, int, int], float] | None
    playout: Callable[[Record, Record], None]
    picture: Callable[[Record], list[Shape]]
    place_of: Callable[[Record, int, int], Point] | None
    input_text: Callable[[Record, int, list[list[int]], bool], str]
    read_input: Callable[[Record, Record, int], int]
    write_move: Callable[[Record, Record, int, int], None]

    new_game: Callable[[Record, int, Record], None]
    """`(state, players, rng)`: zero a state and start it."""
    moves_of: Callable[[Record, int, Array], int]
    """`legal_moves` for any unit: 0 if the game is over, or the unit is absent or not to move."""
    advance: Callable[[Record, Array, Record], None]
    """`step` for any game: `(state, moves, rng)`, with a move or `NO_MOVE` for each unit."""
    value: Callable[[Record, int], float]
    """`result` if the game is over, or else `evaluate`."""
    list_moves: Callable[[Record, int, Array], int]
    """`moves_of` as an entry, for Python to call."""
    read_turn: Callable[[Record, Record], None]
    write_turn: Callable[[Record, Record], None]

    def __init__(self, file: ModuleType) -> None:
        """Raises `UserError` for a name that is missing, or not of its kind."""
        super().__init__(file.__name__, file.__doc__)
        _check(file)
        self.file = file
        self.given = frozenset(vars(file))
        """The names that the file defines itself."""
        self._take_constants(file)
        self.FEATURES, self.features = default_features(self)
        for name, default in (defaults.kernels(self) | wire.kernels(self)).items():
            setattr(self, name, default)
        for name in KERNELS.keys() & self.given | {"input_text", "FEATURES"} & self.given:
            setattr(self, name, getattr(file, name))
        if not self.CHANCE:
            self.step = defaults.without_dice(file.step)

    def _take_constants(self, file: ModuleType) -> None:
        for name, default in _OPTIONAL_VALUES.items():
            setattr(self, name, getattr(file, name, default))
        self.STATE, self.MOVES = file.STATE, int(file.MOVES)
        self.MIN_PLAYERS, self.MAX_PLAYERS = _player_counts(file)
        self.ALL_UNITS = self.MAX_PLAYERS * self.UNITS
        self.SIMULTANEOUS = "to_move" not in self.given and self.ALL_UNITS > 1
        self.CHANCE = _arity(file.step) == 3
        self.MOVE_LIST = record(moves=("i8", (self.MOVES,)), chosen=("i8", (self.ALL_UNITS,)))
        self.TURN = wire.turn_type(self)

    def player_count(self, wanted: int | None) -> int:
        """A number of players, checked; by default the fewest."""
        count = self.MIN_PLAYERS if wanted is None else wanted
        _check_range("players", count, self.MIN_PLAYERS, self.MAX_PLAYERS)
        return count

    def units_of(self, player: int) -> range:
        return range(player * self.UNITS, (player + 1) * self.UNITS)

    def field_names(self) -> list[str]:
        """Those of the state, as the default protocol gives each a line."""
        return [name for name, *_ in wire.fields_of(self.STATE)]

    def legal(self, state: Record, unit: int) -> list[int]:
        """`moves_of` as a list."""
        moves = np.empty(self.MOVES, np.int64)
        return list(moves[: self.list_moves(state, unit, moves)].tolist())

    def legal_by_unit(self, state: Record, player: int) -> list[list[int]]:
        return [self.legal(state, unit) for unit in self.units_of(player)]


@functools.cache
def rules_of(file: ModuleType) -> Rules:
    """The one `Rules` of a module, so that nothing is compiled twice."""
    return Rules(file)


def _arity(function: Any) -> int:
    return len(inspect.signature(getattr(function, "py_func", function)).parameters)


def _player_counts(file: ModuleType) -> tuple[int, int]:
    fewest, most = file.PLAYERS if isinstance(file.PLAYERS, tuple) else (file.PLAYERS,) * 2
    return fewest, most


def _check(file: ModuleType) -> None:
    if missing := [name for name in _REQUIRED if not hasattr(file, name)]:
        raise UserError(f"The rules file has no {', '.join(missing)}. See docs/rules.md.")
    for one, other in _TOGETHER:
        if hasattr(file, one) != hasattr(file, other):
            raise UserError(f"A rules file needs both {one} and {other}, or neither.")
    for name, arguments in KERNELS.items():
        if hasattr(file, name):
            _check_kernel(name, getattr(file, name), arguments)
    if isinstance(file.PLAYERS, tuple) and len(file.PLAYERS) != 2:
        raise UserError("PLAYERS must be a number, or (fewest, most).")
    fewest, most = _player_counts(file)
    _check_range("PLAYERS", fewest, 1, MOST_PLAYERS)
    _check_range("PLAYERS", most, fewest, MOST_PLAYERS)
    _check_range("MOVES", file.MOVES, 1, MOST_MOVES)
    _check_range("UNITS", getattr(file, "UNITS", 1), 1, MOST_UNITS)
    if not (isinstance(file.STATE, np.dtype) and file.STATE.names):
        raise UserError("STATE must be made by record(...), with at least one field.")
    _check_range("The bytes of STATE", file.STATE.itemsize, 1, MOST_STATE_BYTES)
    if fewest < most and "players" not in file.STATE.names:
        raise UserError("STATE needs a field `players`, since their number varies.")
    if hasattr(file, "to_move") and getattr(file, "UNITS", 1) > 1:
        raise UserError(
            "UNITS is for simultaneous moves. In a game of turns, let to_move name the same "
            "player again for each further unit."
        )


def _check_kernel(name: str, function: Any, arguments: str) -> None:
    if not is_kernel(function):
        raise UserError(f"{name} must be a function with @kernel above it.")
    wanted = arguments.count(",") + 1
    if _arity(function) not in (wanted, wanted + (name == "step")):
        raise UserError(f"{name} must take ({arguments}).")


def _check_range(name: str, value: object, low: int, high: int) -> None:
    if not (isinstance(value, int | np.integer) and low <= value <= high):
        raise UserError(f"{name} must be a whole number from {low} to {high:,}, not {value!r}.")
