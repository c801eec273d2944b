"""A game's reading of its own replays: scenes for the viewer, and each bot's exact input."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import Any, ClassVar

import msgspec

from botdojo.core.engine import Request
from botdojo.core.errors import UserError
from botdojo.core.overlay import Overlay, parse_overlay
from botdojo.core.replay import Replay
from botdojo.core.shapes import Shape

MAX_SHOWN_BYTES = 16 << 10


class Stage(msgspec.Struct):
    """The world's extent from (0, 0), and the shapes under every scene."""

    width: float
    height: float
    shapes: list[Shape]
    y_up: bool = False
    turns_per_second: float = 5.0
    """The natural speed of playback."""
    fog: bool = False
    """Whether a seat's scene differs from the whole truth."""
    opaque: Sequence[str] = ()
    """Rows of cells, with `#` where a `Sight` ends."""
    layers: Sequence[str] = ()
    """Those that scenes use, so that each has its checkbox from the start."""
    pointer: str = "x {x}, y {y}"
    """How to name the place under the pointer. `{col}` and `{row}` are its cell."""


class Mark(msgspec.Struct):
    """A moment for the timeline. Faults are marked without the game's help."""

    index: int
    """The first frame that shows it."""
    kind: str
    """`kill`, `capture`, or another word."""
    seat: int
    text: str
    """Shown after the seat's name: "is blown up"."""
    out: bool = False
    """Whether the seat is dead from here on."""


class Playback[BoardT, StateT](ABC):
    """Everything derived from a replay. An `index` counts `replay.frames`.

    Replays are files from anywhere: msgspec checks them against the two types, and whatever goes
    on to compiled code must be checked further.
    """

    board_type: ClassVar[Any] = None
    state_type: ClassVar[Any]

    def __init__(self, replay: Replay) -> None:
        self.replay = replay
        self.players = len(replay.seats)
        bots = [player.bot for player in replay.result.players]
        self.names = [
            f"{bot} (seat {seat})" if bots.count(bot) > 1 else bot for seat, bot in enumerate(bots)
        ]
        """By seat, what tips and marks call its bot."""
        self.board: BoardT = self._unpack(replay.board, self.board_type)

    def state(self, index: int) -> StateT:
        state: StateT = self._unpack(self.replay.frames[index].state, self.state_type)
        return state

    @abstractmethod
    def stage(self) -> Stage: ...

    @abstractmethod
    def scene(self, index: int, seat: int | None = None) -> list[Shape]:
        """What moves, bottom first: the whole truth, or what a seat could see."""

    @abstractmethod
    def stats(self, index: int) -> dict[str, Sequence[float]]:
        """Named numbers by seat, for the score board and its chart. The first is the headline."""

    @abstractmethod
    def requests(self, seat: int) -> Iterator[tuple[int, Request]]:
        """All that a seat was asked, byte for byte, each with the index of its frame."""

    def summary(self) -> dict[str, Sequence[float]]:
        """Named numbers by seat for the whole game, which `play` prints beside the score."""
        return self.stats(len(self.replay.frames) - 1)

    def marks(self) -> list[Mark]:
        return []

    def overlay(self, index: int, seat: int) -> Overlay:
        """What a bot drew. A game whose protocol carries drawings adds them here."""
        move = self.replay.frames[index].move(seat)
        return parse_overlay(move.overlay if move else b"")

    def reply_text(self, reply: bytes) -> str:
        """A reply as people should read it. A game with a binary protocol spells it out."""
        return wire_text(reply)

    @staticmethod
    def _unpack(raw: msgspec.Raw, kind: Any) -> Any:
        try:
            return msgspec.msgpack.decode(raw, type=kind)
        except msgspec.DecodeError as error:
            raise UserError(f"The replay is damaged: {error}.") from None


def wire_text(message: bytes) -> str:
    """The start of what went over the wire: as text, or in hexadecimal if it is binary."""
    start = message[:MAX_SHOWN_BYTES]
    text = start.hex(" ") if b"\0" in start else start.decode(errors="replace")
    return text if start == message else f"{text} …"
