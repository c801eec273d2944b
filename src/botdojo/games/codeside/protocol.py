"""The bot's end of a CodeSide connection, and the names that a bot needs."""

from typing import BinaryIO

from msgspec import structs

from botdojo.core.bot import Client
from botdojo.core.errors import ProtocolError
from botdojo.games.codeside.messages import encode_action, encode_token
from botdojo.games.codeside.view import (
    Action,
    Bullet,
    Item,
    Jump,
    Loot,
    Mine,
    MineState,
    Observation,
    Tile,
    Unit,
    UnitAction,
    Weapon,
)
from botdojo.games.codeside.wire import Reader, read_arena, read_lists

__all__ = [
    "Action",
    "Bullet",
    "CodeSideClient",
    "Item",
    "Jump",
    "Loot",
    "Mine",
    "MineState",
    "Observation",
    "Tile",
    "Unit",
    "UnitAction",
    "Weapon",
    "read_observation",
]

TICK_SECONDS = 1.0
"""The most that one reply may take."""
FAIR_TICK_SECONDS = 0.02
"""What a Python bot's `Budget` is cut from, so that using all of it never breaks the CPU limit."""
DEFAULT_TOKEN = "0" * 16


def cpu_seconds(ticks: int) -> float:
    """What a bot has for a whole game: the contest's 92 s, and more if the game is longer."""
    return 20 + FAIR_TICK_SECONDS * max(ticks, 3600)


def read_observation(stream: BinaryIO) -> Observation | None:
    """The server's next message; None when the game is over."""
    reader = Reader(stream)
    if not reader.flag():
        return None
    me, tick = reader.integer(), reader.integer()
    arena = read_arena(reader)
    state = read_lists(reader, tick)
    if me not in state.scores:
        raise ProtocolError(f"player {me} is not in the game")
    return Observation(*structs.astuple(state), me, arena)  # type: ignore[call-arg]


class CodeSideClient(Client):
    def greeting(self) -> bytes:
        return encode_token(self.token or DEFAULT_TOKEN)

    def answer(self, stream: BinaryIO) -> bytes | None:
        observation = read_observation(stream)
        if observation is None:
            return None
        return encode_action(self.mind.act(observation, FAIR_TICK_SECONDS))
