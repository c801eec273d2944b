"""The states that a replay holds. A list of things is bytes, four to a thing."""

from typing import Annotated, Literal

import msgspec
import numpy as np

from botdojo.core.errors import UserError
from botdojo.games.ants.geometry import BORN, Grid, Torus
from botdojo.games.ants.settings import MAX_HILLS, MAX_SIDE

THING = np.dtype([("row", "u1"), ("col", "u1"), ("owner", "i1"), ("came", "u1")])
"""`came` is an ant's last move. Food has no owner (-1) until it is gathered."""

Side = Annotated[int, msgspec.Meta(ge=1, le=MAX_SIDE)]
Fate = Literal["survived", "eliminated", "timeout", "crashed", "invalid"]


class Board(msgspec.Struct):
    rows: Side
    cols: Side
    water: bytes
    """A bit for each cell, in reading order."""
    player_seed: int
    food: dict[str, int]
    """The food settings, as drawn."""
    ending: str
    fates: list[Fate]
    last_turns: list[int]
    """The last turn for which each player was sent a block."""
    bonus: list[int]

    @property
    def torus(self) -> Torus:
        return Torus(self.rows, self.cols)

    def water_grid(self) -> Grid:
        bits = np.unpackbits(np.frombuffer(self.water, np.uint8), count=self.rows * self.cols)
        return bits.astype(bool).reshape(self.rows, self.cols)


class State(msgspec.Struct, array_like=True):
    """The position after a turn. The last one leaves out the lone survivor's bonus."""

    ants: bytes
    dead: bytes
    food: bytes
    eaten: bytes
    hills: bytes
    scores: list[int]
    hives: list[int]


def pack_things(things: Grid) -> bytes:
    """From any records with a row, a column, an owner and perhaps a last move."""
    packed = np.zeros(len(things), THING)
    for name in THING.names or ():
        if name in (things.dtype.names or ()):
            packed[name] = things[name]
    return packed.tobytes()


def things(data: bytes) -> Grid:
    return np.frombuffer(data, THING)


def cells(data: bytes, torus: Torus) -> Grid:
    """The cell index of each thing."""
    return np.asarray(things(data)["row"].astype(np.int64) * torus.cols + things(data)["col"])


def check(state: State, board: Board, players: int) -> None:
    """Raise `UserError` unless the state is fit to index arrays with."""
    owned = (state.ants, state.dead, state.hills)
    lists = (*owned, state.food, state.eaten)
    most = THING.itemsize * board.rows * board.cols
    sound = (
        len(state.scores) == len(state.hives) == players
        and len(state.hills) <= THING.itemsize * MAX_HILLS
        and all(len(data) % THING.itemsize == 0 and len(data) <= most for data in lists)
    )
    if sound:
        every = things(b"".join(lists))
        sound = not (
            (every["row"] > board.rows - 1).any()
            or (every["col"] > board.cols - 1).any()
            or (every["owner"] >= players).any()
            or (every["came"] > BORN).any()
            or (things(b"".join(owned))["owner"] < 0).any()
        )
    if not sound:
        raise UserError("The replay is damaged: a state does not fit its board.")
