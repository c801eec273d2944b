"""Protocol 1.4's messages. Each is a tag line, then JSON lines of typed objects."""

from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct, field

from botdojo.core.errors import ProtocolError
from botdojo.core.shapes import encode_json
from botdojo.games.ctf.constants import (
    FIRING_RANGE,
    MAX_WAYPOINTS,
    NARROW_CONE,
    RADIUS,
    RUN_SPEED,
    TEAMS,
    WALK_SPEED,
    WIDE_CONE,
    EventType,
    State,
)
from botdojo.games.ctf.level import Level, Point, Side, rows_of

CONNECT = b"<connect>"
INITIALIZE = b"<initialize>"
READY = b"<ready>"
TICK = b"<tick>"
COMMAND = b"<command>"
SHUTDOWN = b"<shutdown>"
END = b"<end>"
"""Ours: ends each tick's commands from a client that connected with `"lockstep": true`."""

_FARTHEST = 1e9
_Coordinate = Annotated[float, Meta(ge=-_FARTHEST, le=_FARTHEST)]
_Vector = tuple[_Coordinate, _Coordinate]
_Path = Annotated[list[_Vector], Meta(min_length=1, max_length=MAX_WAYPOINTS)]
_Watches = Annotated[list[tuple[_Vector, _Coordinate]], Meta(max_length=MAX_WAYPOINTS)]


class Typed[T](Struct, gc=False):
    """How an object travels: `{"__class__": NAME, "__value__": {...}}`."""

    kind: str = field(name="__class__")
    value: T = field(name="__value__")


class Move(Struct):
    """Run along the waypoints, and never stop to shoot."""

    bot: str
    target: _Path
    description: str = ""


class Charge(Struct):
    """Run along the waypoints, and stop to shoot, slowly."""

    bot: str
    target: _Path
    description: str = ""


class Attack(Struct, rename="camel"):
    """Walk along the waypoints, ready to shoot, facing the point `look_at` if there is one."""

    bot: str
    target: _Path
    look_at: _Vector | None = None
    description: str = ""


class Defend(Struct, rename="camel"):
    """Stand still and watch each (direction, seconds) in turn, through a narrow cone."""

    bot: str
    facing_directions: _Watches | None = None
    description: str = ""


Order = Move | Charge | Attack | Defend


class BotInfo(Struct, rename="camel", gc=False):
    """A bot. An enemy's position, facing and state are those of `seen_last` seconds ago."""

    name: str
    team: str
    health: float
    state: State
    position: Point
    facing: Point = field(name="facingDirection")
    seen_last: float = field(name="seenlast")
    flag: str | None
    """The name of the flag that it carries."""
    visible_enemies: tuple[str, ...]
    seen_by: tuple[str, ...]

    @property
    def alive(self) -> bool:
        return self.health > 0

    @property
    def in_view(self) -> bool:
        """Whether it is alive and what is said of it is fresh."""
        return self.health > 0 and self.seen_last == 0


class FlagInfo(Struct, rename="camel", gc=False):
    name: str
    team: str
    position: Point
    carrier: str | None
    respawn_timer: float


class Event(Struct, gc=False):
    type: EventType
    subject: str
    """The bot that died or spawned, or the flag."""
    instigator: str | None
    """The killer, or the flag's carrier."""
    time: float


class MatchInfo(Struct, rename="camel", gc=False):
    scores: dict[str, int]
    time_remaining: float
    time_to_next_respawn: float
    time_passed: float
    combat_events: list[Typed[Event]]


class TeamInfo(Struct, rename="camel"):
    name: str
    members: list[str]
    flag: str
    flag_spawn_location: Point
    flag_score_location: Point
    bot_spawn_area: tuple[Point, Point]


class GameInfo(Struct, rename="camel", gc=False):
    team: str
    enemy_team: str
    match: Typed[MatchInfo]
    teams: msgspec.Raw
    """`TeamInfo`s by name. They never change, so they are written and read once."""
    bots: dict[str, Typed[BotInfo]]
    flags: dict[str, Typed[FlagInfo]]


class LevelInfo(Struct, rename="camel"):
    width: int
    height: int
    block_heights: list[list[int]]
    """`[x][y]`."""
    team_names: list[str]
    flag_spawn_locations: dict[str, Point]
    flag_score_locations: dict[str, Point]
    bot_spawn_areas: dict[str, tuple[Point, Point]]
    game_length: float
    initialization_time: float
    respawn_time: float
    character_radius: float = RADIUS
    field_of_view_angles: tuple[float, ...] = (
        *(0.0, WIDE_CONE, NARROW_CONE, WIDE_CONE, WIDE_CONE),
        *(WIDE_CONE, WIDE_CONE, 0.0, WIDE_CONE, 0.0),
    )
    """By state, and only nominal: a bot keeps its cone while it takes orders."""
    firing_distance: float = FIRING_RANGE
    walking_speed: float = WALK_SPEED
    running_speed: float = RUN_SPEED

    @classmethod
    def of(cls, level: Level) -> LevelInfo:
        sides = dict(zip(TEAMS, level.sides, strict=True))
        return cls(
            level.width,
            level.height,
            level.heights.T.tolist(),
            list(TEAMS),
            {team: side.flag for team, side in sides.items()},
            {team: side.score for team, side in sides.items()},
            {team: side.base for team, side in sides.items()},
            level.duration,
            level.initialization,
            level.respawn,
        )

    def level(self, teams: dict[str, Typed[TeamInfo]]) -> Level:
        red, blue = (
            Side(
                len(teams[team].value.members),
                self.flag_spawn_locations[team],
                self.flag_score_locations[team],
                self.bot_spawn_areas[team],
            )
            for team in TEAMS
        )
        rows = rows_of(zip(*self.block_heights, strict=True))
        return Level(
            rows, (red, blue), self.game_length, self.respawn_time, self.initialization_time
        )


class ConnectServer(Struct, rename="camel"):
    protocol_version: str


class ConnectClient(Struct, rename="camel"):
    commander_name: str
    language: str
    lockstep: bool = False


encode = encode_json
_ORDERS = {kind.__name__: kind for kind in (Move, Charge, Attack, Defend)}
_DECODERS: dict[Any, Any] = {}


def message(tag: bytes, *objects: Struct) -> bytes:
    lines = (encode(Typed(type(value).__name__, value)) for value in objects)
    return b"\n".join((tag, *lines, b""))


def decode(data: bytes | msgspec.Raw, kind: Any) -> Any:
    """JSON as an instance of a type. Raises `ProtocolError`."""
    if kind not in _DECODERS:
        _DECODERS[kind] = msgspec.json.Decoder(kind).decode
    try:
        return _DECODERS[kind](data)
    except (ValueError, RecursionError) as error:
        raise ProtocolError(str(error)) from None


_ANY_OBJECT = Typed[msgspec.Raw]


def decode_order(line: bytes) -> Order:
    wrapped = decode(line, _ANY_OBJECT)
    if wrapped.kind not in _ORDERS:
        raise ProtocolError(f"there is no command {wrapped.kind[:40]!r}")
    order: Order = decode(wrapped.value, _ORDERS[wrapped.kind])
    return order


def bot_names(level: Level) -> list[str]:
    """By the number that the rules give each bot."""
    teams = zip(TEAMS, level.sides, strict=True)
    return [f"{team}{index}" for team, side in teams for index in range(side.bots)]


def flag_name(team: int) -> str:
    return f"{TEAMS[team]}Flag"
