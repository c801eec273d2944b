"""The whole truth at one tick, as a replay keeps it. Everything a commander is sent follows."""

from typing import Annotated

from msgspec import Meta, Struct

from botdojo.games.ctf.constants import FRAMES_PER_SECOND, MAX_TEAM, EventType, State
from botdojo.games.ctf.level import Level, Point

UNIT = 10_000
"""Positions and facings are whole numbers of this many to the metre."""

_Bots = Annotated[int, Meta(ge=0, lt=1 << 2 * MAX_TEAM)]
_Number = Annotated[int, Meta(ge=-1, lt=2 * MAX_TEAM)]


def team_of(seat: int) -> int:
    """The first seat plays Blue, as the viewer colours it. This also maps teams to seats."""
    return 1 - seat


def seconds(frames: int) -> float:
    return frames / FRAMES_PER_SECOND


class BotRow(Struct, array_like=True, gc=False):
    x: int
    y: int
    face_x: int
    face_y: int
    state: State
    narrow: int
    target: _Number
    sees: _Bots
    perceives: _Bots
    known_x: int
    """This and the rest are what the enemy's commander knows."""
    known_y: int
    known_face_x: int
    known_face_y: int
    known_state: State
    known_frame: int

    @property
    def position(self) -> Point:
        return self.x / UNIT, self.y / UNIT


class TeamRow(Struct, array_like=True, gc=False):
    score: int
    flag_x: int
    flag_y: int
    carrier: _Number
    flag_timer: int
    """In frames."""

    @property
    def flag(self) -> Point:
        return self.flag_x / UNIT, self.flag_y / UNIT


class EventRow(Struct, array_like=True, gc=False):
    type: EventType
    subject: _Number
    """A bot, or the team whose flag it is."""
    instigator: _Number
    frame: int


class Snapshot(Struct, array_like=True, gc=False):
    frame: int
    wave_in: int
    teams: tuple[TeamRow, TeamRow]
    bots: list[BotRow]
    events: list[EventRow]
    """Since the snapshot before."""
    labels: list[str] = []
    """Each bot's last order, in its commander's words."""
    skipped: list[tuple[Annotated[int, Meta(ge=0, le=1)], str]] = []
    """The seat and the reason of each malformed command since the snapshot before."""


class Board(Struct):
    level: Level
    lockstep: tuple[bool, bool]
    """By seat."""
