"""The record of a game: what happened, rather than a seed to simulate again.

A file is the line `BOTDOJO REPLAY <format>`, then the zlib stream of a `Replay` in MessagePack.
"""

import re
import zlib
from pathlib import Path
from typing import Any

import msgspec

from botdojo.core.engine import Fault
from botdojo.core.errors import UserError
from botdojo.core.game import load
from botdojo.core.params import Value
from botdojo.core.result import Result

FORMAT = 1
SUFFIX = ".replay"
MAGIC = b"BOTDOJO REPLAY "
MAX_BYTES = 256 << 20
"""The largest replay that is opened, before and after decompression."""

_HEADER = re.compile(MAGIC + rb"(\d{1,9})\n")
_COMPRESSION_LEVEL = 3  # Every game is compressed, so speed counts for more than size.


class Move(msgspec.Struct, array_like=True, gc=False):
    """One bot's part in one exchange."""

    seat: int
    reply: bytes | None
    """None if the bot failed to give one."""
    seconds: float = 0.0
    log: bytes = b""
    """Its stderr, without the overlay lines."""
    overlay: bytes = b""
    nodes: tuple[int, ...] = ()
    """What each of a Python bot's searches spent."""
    input: bytes | None = None
    """What the bot was sent. Kept only under an outside referee, where nothing can derive it."""


class Frame(msgspec.Struct, array_like=True):
    """A state, and the exchange that the bots had about it. The last frame has no moves."""

    turn: int
    state: msgspec.Raw
    """The engine's `snapshot()`, as `pack` left it."""
    moves: list[Move] = []

    def move(self, seat: int) -> Move | None:
        return next((move for move in self.moves if move.seat == seat), None)


class Seat(msgspec.Struct, kw_only=True):
    """What it takes to make a seat's bot think the same thoughts again."""

    seed: int = 0
    params: dict[str, Value] = {}
    dialect: dict[str, Value] = {}
    fault: Fault | None = None


class EngineReplay(msgspec.Struct):
    """The file in which an outside engine recorded the game for its own viewer."""

    name: str
    data: bytes


class Replay(msgspec.Struct, kw_only=True):
    result: Result
    version: int
    """The game's format for `board` and the states."""
    settings: dict[str, Value]
    """Every setting, defaults included."""
    seats: list[Seat]
    board: msgspec.Raw
    frames: list[Frame]
    engine_replay: EngineReplay | None = None
    rules_file: tuple[str, str] | None = None
    """The digest of the user's frozen rules, and the file's path among them. Never the code."""

    def turns(self, seat: int = 0) -> list[Any]:
        """A seat's `turn`, `observation`, `action`, `seconds`, `log` and `terms`, turn by turn."""
        return list(load("botdojo.play.replays.turns:turns")(self, seat))

    def __repr__(self) -> str:
        bots = " v ".join(player.bot for player in self.result.players)
        return f"<Replay of {self.result.game}, {bots}, {self.result.turns} turns>"

    def _repr_html_(self) -> str:
        return str(load("botdojo.viewer.notebook:replay_html")(self))

    def to_bytes(self) -> bytes:
        body = zlib.compress(_encode(self), _COMPRESSION_LEVEL)
        return MAGIC + b"%d\n" % FORMAT + body

    @classmethod
    def from_bytes(cls, data: bytes, name: str = "The replay") -> Replay:
        """Raises `UserError`, calling the file `name`, if it is foreign, newer or damaged."""
        header = _HEADER.match(data)
        if header is None:
            raise UserError(f"{name} is not a botdojo replay.")
        if int(header[1]) > FORMAT:
            raise UserError(f"{name} was written by a newer botdojo. Upgrade to open it.")
        try:
            replay = msgspec.msgpack.decode(_inflate(data[header.end() :], name), type=cls)
        except (zlib.error, msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
            raise UserError(f"{name} is damaged: {error}.") from None
        if not replay.frames or len(replay.seats) != len(replay.result.players):
            raise UserError(f"{name} is damaged: it lacks frames or seats.")
        return replay

    def save(self, path: Path | str) -> None:
        Path(path).write_bytes(self.to_bytes())

    @classmethod
    def load(cls, path: Path | str) -> Replay:
        try:
            with Path(path).open("rb") as file:
                return cls.from_bytes(file.read(MAX_BYTES), str(path))
        except OSError as error:
            raise UserError(f"Cannot read {path}: {error.strerror}.") from None


def _inflate(body: bytes, name: str) -> bytes:
    inflater = zlib.decompressobj()
    data = inflater.decompress(body, MAX_BYTES)
    if len(data) == MAX_BYTES:
        raise UserError(f"{name} is larger than the limit of {MAX_BYTES >> 20} MB unpacked.")
    if not inflater.eof:
        raise UserError(f"{name} is cut off.")
    return data


_encode = msgspec.msgpack.Encoder().encode


def pack(state: object) -> msgspec.Raw:
    """Freeze a state or a board as a replay holds it."""
    return msgspec.Raw(_encode(state))
