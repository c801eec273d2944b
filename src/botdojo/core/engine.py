"""The referee's side of a game: bytes out to the bots, bytes back, and no I/O.

while requests := engine.requests():
    engine.step({seat: ask(seat, request) for seat, request in requests.items()})
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import msgspec

from botdojo.core.game import Setup

Status = Literal["ok", "timeout", "crash", "invalid"]

MAX_REPLY_BYTES = 4 << 20
"""A reply that has not ended by this size is invalid."""

Framer = Callable[[bytearray], int]
"""The length of the reply that starts a buffer, or 0 if it is not all there yet.

It is called again each time the buffer grows, so it may remember how far it has read. What follows
the reply stays for the next request. Raising `ProtocolError` makes the bot's status `invalid`.
"""


def end_of_line(buffer: bytearray) -> int:
    """The framer for replies of one line."""
    return buffer.find(b"\n") + 1


def end_of_lines(count: int) -> Framer:
    """The framer for replies of that many lines."""

    def end(buffer: bytearray) -> int:
        *lines, rest = buffer.split(b"\n", count)
        return len(buffer) - len(rest) if len(lines) == count else 0

    return end


@dataclass(slots=True)
class Request:
    """What to send to a bot, and how to wait for its reply."""

    data: bytes
    """Empty when the bot speaks first."""
    seconds: float
    end: Framer = end_of_line
    optional: bool = False
    """If set, running out of time is no fault: the reply is whatever has arrived."""
    quiet: float | None = None
    """If set, the reply also ends once the bot has been silent and idle for this many seconds."""


@dataclass(slots=True)
class Reply:
    data: bytes
    seconds: float = 0.0
    """The thinking time charged, up to the reply's last byte."""


class Fault(msgspec.Struct, frozen=True):
    """Why a bot left a game before its end."""

    status: Status
    turn: int
    reason: str


class Engine(ABC):
    """One game in progress. The constructor raises `UserError` for a set-up it cannot play."""

    cpu_limit: float | None = None
    """Seconds of CPU that each bot has for the whole game."""
    keeps_inputs = False
    """Set if it has no states to derive the bots' input from, so that a replay must hold that."""

    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        self.turn = 0
        """The game's own number for the coming turn. A handshake need not advance it."""
        self.faults: dict[int, Fault] = {}
        self.farewells: dict[int, bytes] = {}

    @abstractmethod
    def requests(self) -> dict[int, Request]:
        """The coming exchange, by seat; called once before each `step`. Empty ends the game.

        A seat with a fault or a farewell is never asked again. While the game goes on with
        nobody to ask, `step` plays it out.
        """

    @abstractmethod
    def step(self, replies: Mapping[int, Reply]) -> None:
        """Play on. A seat that was asked and has no reply is in `faults`."""

    @abstractmethod
    def scores(self) -> Sequence[float]:
        """By seat; higher is better and equal scores share a rank."""

    @abstractmethod
    def snapshot(self) -> object:
        """The present state for the replay, as anything that msgspec can encode."""

    def board(self) -> object:
        """What never changes. A replay holds it once, taken when the game has ended."""
        return None

    def facts(self, seat: int) -> dict[str, float | str]:
        """What the result should say of a seat besides its score, such as orders ignored."""
        return {}

    def check_invariants(self) -> None:
        """Assert what must hold in every state. Only the test kit calls this."""

    @property
    def turns_played(self) -> int:
        return self.turn

    def fault(self, seat: int, status: Status, reason: str) -> None:
        """Record that a bot has failed. `step` decides what follows from that."""
        self.faults.setdefault(seat, Fault(status, self.turn, reason))

    def dismiss(self, seat: int, farewell: bytes = b"") -> None:
        """Let a bot go after this step, with last words to which it need not reply."""
        self.farewells[seat] = farewell


def ranks(scores: Sequence[float]) -> list[int]:
    """1 for the best score; equal scores share the better rank."""
    return [1 + sum(other > score for other in scores) for score in scores]
