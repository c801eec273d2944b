"""What a bot sees and what it answers, as plain Python.

x points right and y up. Units, mines and loot are placed by the middle of their bottom edge, and
bullets by their centre. Sizes, speeds and damage are in `Observation.properties`.
"""

import math
from collections.abc import Mapping
from enum import IntEnum

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from botdojo.games.codeside.settings import MAX_TEAM_SIZE, Properties

MAX_WIDTH = 120
MAX_HEIGHT = 60
MAX_UNITS = 2 * MAX_TEAM_SIZE
MAX_BULLETS = 256
MAX_LOOT = 256
MAX_MINES = MAX_LOOT


class Tile(IntEnum):
    EMPTY = 0
    WALL = 1
    PLATFORM = 2
    LADDER = 3
    JUMP_PAD = 4


TILE_SYMBOLS = ".#^HT"


class Item(IntEnum):
    """What a loot box holds. The first three are also the weapon types."""

    PISTOL = 0
    RIFLE = 1
    ROCKET_LAUNCHER = 2
    HEALTH_PACK = 3
    MINE = 4

    @property
    def is_weapon(self) -> bool:
        return self <= Item.ROCKET_LAUNCHER


class Jump(IntEnum):
    FALL = 0
    """Falling: nothing can be done about it."""
    READY = 1
    """Standing, or rising for as long as `jump` is held and `jump_time` lasts."""
    PAD = 2
    """Thrown up by a jump pad until `jump_time` runs out."""


class MineState(IntEnum):
    PREPARING = 0
    IDLE = 1
    TRIGGERED = 2
    EXPLODED = 3


class EventKind(IntEnum):
    JUMP_PAD = 0
    EXPLOSION = 1
    SHOT = 2
    HEAL = 3
    PICKUP_WEAPON = 4
    PICKUP_MINE = 5
    HIT = 6


class Level(Struct, frozen=True):
    columns: tuple[bytes, ...]
    """`columns[x][y]` is a `Tile`."""

    @property
    def width(self) -> int:
        return len(self.columns)

    @property
    def height(self) -> int:
        return len(self.columns[0])

    def tile(self, x: float, y: float) -> Tile:
        """The tile at a point. Outside the grid all is empty."""
        inside = 0 <= x < self.width and 0 <= y < self.height
        return Tile(self.columns[math.floor(x)][math.floor(y)]) if inside else Tile.EMPTY

    def array(self) -> NDArray[np.uint8]:
        """The tiles as `[x, y]`."""
        return np.frombuffer(b"".join(self.columns), np.uint8).reshape(self.width, self.height)

    def rows(self) -> list[str]:
        """In the symbols of level files, bottom row first."""
        return [
            "".join(TILE_SYMBOLS[tile] for tile in row) for row in zip(*self.columns, strict=True)
        ]


class Weapon(Struct):
    kind: Item
    magazine: int
    spread: float
    fire_timer: float = 0.0
    """Seconds until it can fire."""
    angle: float | None = None
    """Where it was last aimed. Turning away from there adds to the spread."""
    was_shooting: bool = False
    last_fire_tick: int | None = None


class Unit(Struct):
    player: int
    id: int
    health: int
    x: float
    y: float
    jump: Jump = Jump.FALL
    jump_time: float = 0.0
    """Seconds for which it can still rise."""
    walked_right: bool = True
    stand: bool = True
    on_ground: bool = False
    on_ladder: bool = False
    mines: int = 0
    weapon: Weapon | None = None


class Bullet(Struct):
    weapon: Item
    unit: int
    """The id of the unit that fired it, which it cannot hit."""
    player: int
    x: float
    y: float
    vx: float
    vy: float


class Mine(Struct):
    player: int
    x: float
    y: float
    state: MineState = MineState.IDLE
    timer: float = 0.0


class Loot(Struct, frozen=True):
    x: float
    y: float
    item: Item


class Event(Struct, array_like=True, omit_defaults=True):
    """Something that happened during a tick. Replays hold these; bots are not told."""

    kind: EventKind
    x: float = 0.0
    y: float = 0.0
    size: float = 0.0
    """An explosion's radius, or the spread of a shot."""
    detail: int = 0
    """The player credited with an explosion, or the weapon of a shot."""


class Arena(Struct, frozen=True):
    """What never changes during a game."""

    properties: Properties
    team_size: int
    level: Level


class State(Struct):
    """What does."""

    tick: int
    scores: dict[int, int]
    """By player id, in seat order."""
    units: list[Unit]
    bullets: list[Bullet]
    mines: list[Mine]
    loot: list[Loot]


class Observation(State):
    """A tick as a player sees it: nothing is hidden."""

    me: int
    arena: Arena

    @property
    def properties(self) -> Properties:
        return self.arena.properties

    @property
    def level(self) -> Level:
        return self.arena.level

    @property
    def my_units(self) -> list[Unit]:
        return [unit for unit in self.units if unit.player == self.me]

    @property
    def enemies(self) -> list[Unit]:
        return [unit for unit in self.units if unit.player != self.me]

    @property
    def lead(self) -> int:
        """My score less the opponent's."""
        return 2 * self.scores[self.me] - sum(self.scores.values())


class UnitAction(Struct):
    velocity: float = 0.0
    jump: bool = False
    jump_down: bool = False
    aim_x: float = 0.0
    aim_y: float = 0.0
    """Without an aim longer than 0.5, a unit neither turns its gun, shoots nor reloads."""
    shoot: bool = False
    reload: bool = False
    swap_weapon: bool = False
    plant_mine: bool = False


Action = Mapping[int, UnitAction]
"""By unit id. A unit that is left out idles."""
