"""Levels: the contest's two generators, level files, and the loot scattered over any of them.

Every draw is the original's, in its order and width, so that a seed gives the same start.
"""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from botdojo.core.errors import UserError, unknown
from botdojo.core.game import Map, Setup
from botdojo.games.codeside.rng import Random
from botdojo.games.codeside.view import (
    MAX_HEIGHT,
    MAX_LOOT,
    MAX_WIDTH,
    TILE_SYMBOLS,
    Arena,
    Item,
    Level,
    Loot,
    State,
    Tile,
    Unit,
)

PLAYERS = (1, 2)
FIRST_UNIT_ID = 3
FEWEST_SPOTS = 15
"""The original draws this many different standing places, and hangs if there are fewer."""
MAX_FILE_BYTES = 1 << 20

_WIDTH, _HEIGHT = 40, 30
_ROOM = 5
_ROOMS_ACROSS, _ROOMS_UP = _WIDTH // 2 // _ROOM, _HEIGHT // _ROOM
_SPAWN_ORDER = "P0123456789"

Grid = NDArray[np.uint8]
Room = tuple[int, int]
Side = tuple[Room, Room]
"""A room, and its neighbour to the left or below."""


@dataclass(frozen=True)
class Layout:
    level: Level
    spawns: list[tuple[float, float]]


def start(setup: Setup, random: Random) -> tuple[Arena, State]:
    """A game at tick 0."""
    settings, chosen = setup.settings, setup.map or Map(setup.settings.generator)
    if chosen.data is not None:
        layout = parse_level(chosen.data.decode(errors="replace"), chosen.name)
    elif chosen.name in GENERATORS:
        layout = GENERATORS[chosen.name](random)
    else:
        raise unknown("map", chosen.name, GENERATORS)
    team_size = settings.units_a_side
    if len(layout.spawns) < 2 * team_size:
        raise UserError(
            f"The level {chosen.name} has {len(layout.spawns)} spawn points, too few for "
            f"{team_size} units a side. Set team_size={len(layout.spawns) // 2}."
        )
    units = [
        Unit(PLAYERS[index % 2], FIRST_UNIT_ID + index, settings.unit_max_health, x, y)
        for index, (x, y) in enumerate(layout.spawns[: 2 * team_size])
    ]
    state = State(0, dict.fromkeys(PLAYERS, 0), units, [], [], scatter_loot(layout.level, random))
    return Arena(settings, team_size, layout.level), state


def read_map(path: Path) -> Map:
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(MAX_FILE_BYTES)
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise UserError(f"{path} is not UTF-8 text.") from None
    parse_level(text, str(path))
    return Map(path.stem, "\n".join(text.upper().split()).encode(), players=2)


def parse_level(text: str, name: str) -> Layout:
    """A level file that a game can be played on."""
    level, marks = parse_grid(text.upper(), _SPAWN_ORDER, name)
    marks.sort(key=lambda mark: _SPAWN_ORDER.index(mark[0]))
    if len(marks) < 2:
        raise UserError(f"{name} needs at least two spawn points: P, or digits.")
    if (spots := len(_spots(level))) < FEWEST_SPOTS:
        raise UserError(
            f"{name} has {spots} standing places (empty cells above a wall, platform or ladder), "
            f"and needs at least {FEWEST_SPOTS}."
        )
    if (boxes := len(_loot_spots(level)) // 4 * 2) > MAX_LOOT:
        raise UserError(f"{name} would hold {boxes} loot boxes; the limit is {MAX_LOOT}.")
    return Layout(level, [(x, y) for _, x, y in marks])


def parse_grid(text: str, marks: str, name: str) -> tuple[Level, list[tuple[str, float, float]]]:
    """Tiles, top row first; and in reading order the `marks`, which stand in empty cells."""
    lines = [(n, line.strip()) for n, line in enumerate(text.splitlines(), 1) if line.strip()]
    if not lines:
        raise UserError(f"{name} is empty.")
    width, height = len(lines[0][1]), len(lines)
    if width > MAX_WIDTH or height > MAX_HEIGHT:
        raise UserError(f"{name} is {width} x {height}; the limit is {MAX_WIDTH} x {MAX_HEIGHT}.")
    grid, found = np.zeros((width, height), np.uint8), []
    for y, (number, line) in zip(reversed(range(height)), lines, strict=True):
        if len(line) != width:
            raise UserError(f"{name}, line {number}: {len(line)} cells, but the first has {width}.")
        for x, symbol in enumerate(line):
            if symbol in marks:
                found.append((symbol, x + 0.5, float(y)))
            elif symbol in TILE_SYMBOLS:
                grid[x, y] = TILE_SYMBOLS.index(symbol)
            else:
                known = TILE_SYMBOLS + marks
                raise UserError(f"{name}, line {number}: {symbol!r} is not one of {known}.")
    return _level(grid), found


def terraces(random: Random) -> Layout:
    """The `simple` generator: four terraces a side, joined by ladders, platforms or pads."""
    grid = np.zeros((_WIDTH, _HEIGHT), np.uint8)
    grid[0] = Tile.WALL
    floor, spawns = 0, []
    for x in range(_WIDTH // 2):
        if x % _ROOM == 0:
            before, floor = floor, random.between(0, _HEIGHT - _ROOM, width=64)
            low, high = sorted((before, floor))
            grid[x, low : high + 1] = Tile.WALL
            if x:
                _add_way_up(grid, random, x, -1 if floor > before else 1, low, high)
        grid[x, floor] = Tile.WALL
        if x:
            spawns += [(x + 0.5, floor + 1.0), (_WIDTH - 0.5 - x, floor + 1.0)]
    return Layout(_finish(grid), spawns)


def _add_way_up(grid: Grid, random: Random, x: int, side: int, low: int, high: int) -> None:
    way = random.between(0, 2 if high - low >= 10 else 3, width=32)
    if way == 0:
        grid[x + side, low + 1 : high + 1] = Tile.LADDER
    elif way == 1:
        grid[[x + side, x + 2 * side], low + 3 : high + 1 : 3] = Tile.PLATFORM
    else:
        grid[x + side, low + 1] = Tile.JUMP_PAD


def maze(random: Random) -> Layout:
    """The `complex` generator: rooms of five by five, opened up until all are connected."""
    grid = np.zeros((_WIDTH, _HEIGHT), np.uint8)
    opened = _open_sides(random)
    for i in range(_ROOMS_ACROSS):
        _furnish_shafts(grid, random, i, opened)
    for i, j in np.ndindex(_ROOMS_ACROSS, _ROOMS_UP):
        x, y = _ROOM * i, _ROOM * j
        if ((i, j), (i - 1, j)) not in opened:
            grid[x, y : y + _ROOM + 1] = Tile.WALL
        if ((i, j), (i, j - 1)) not in opened:
            grid[x : x + _ROOM + 1, y] = Tile.WALL
    return Layout(_finish(grid), [(1.5, 1.0), (38.5, 1.0), (2.5, 1.0), (37.5, 1.0)])


def _open_sides(random: Random) -> set[Side]:
    rooms = [(i, j) for i in range(_ROOMS_ACROSS) for j in range(_ROOMS_UP)]
    closed = [((i, j), to) for i, j in rooms for to in ((i - 1, j), (i, j - 1)) if to in rooms]
    region = {room: room for room in rooms}
    opened = set()
    while len(set(region.values())) > 1:
        side = closed.pop(random.between(0, len(closed), width=64))
        opened.add(side)
        kept, merged = region[side[0]], region[side[1]]
        region = {room: kept if name == merged else name for room, name in region.items()}
    return opened


def _furnish_shafts(grid: Grid, random: Random, i: int, opened: set[Side]) -> None:
    def open_above(j: int) -> bool:
        return ((i, j + 1), (i, j)) in opened

    bottom, left = 0, _ROOM * i
    while bottom < _ROOMS_UP:
        top, most = bottom, random.between(1, 3, width=64)
        while top < bottom + most and open_above(top):
            top += 1
        if top > bottom and open_above(top):
            grid[left : left + _ROOM, _ROOM * top] = Tile.PLATFORM
        if top == bottom + 2:
            x = random.between(left + 2, left + 4, width=64)
            if open_above(top) and not random.coin():
                grid[x, _ROOM * bottom + 1 : _ROOM * top + 1] = Tile.LADDER
            else:
                grid[x, _ROOM * bottom + 1] = Tile.JUMP_PAD
        bottom = max(top, bottom + 1)


def _finish(grid: Grid) -> Level:
    """Mirror the left half, and put a roof on."""
    grid[_WIDTH // 2 :] = grid[: _WIDTH // 2][::-1]
    grid[:, -1] = Tile.WALL
    return _level(grid)


def _level(grid: Grid) -> Level:
    return Level(tuple(column.tobytes() for column in grid))


GENERATORS = {"simple": terraces, "complex": maze}


def scatter_loot(level: Level, random: Random) -> list[Loot]:
    """Mirrored pairs of boxes on a quarter of the standing places."""
    spots = _loot_spots(level)
    first = len(spots) - len(spots) // 4
    for index in reversed(range(first, len(spots))):
        other = random.between(0, index + 1, width=32)
        spots[index], spots[other] = spots[other], spots[index]
    loot = []
    for index, (x, y) in enumerate(spots[first:]):
        if index <= Item.ROCKET_LAUNCHER:
            item = Item(index)
        else:
            item = Item.HEALTH_PACK if random.coin() else Item.MINE
        loot += [Loot(x + 0.5, float(y), item), Loot(level.width - 0.5 - x, float(y), item)]
    _draw_unused_spots(level, random)
    return loot


def _draw_unused_spots(level: Level, random: Random) -> None:
    """The original made nothing of these, but the shots' scatter comes after them."""
    spots = set(_spots(level))
    left = len(spots) - FEWEST_SPOTS
    while len(spots) > left:
        x = random.between(0, level.width, width=64)
        spots.discard((x, random.between(1, level.height, width=64)))


def _spots(level: Level) -> list[tuple[int, int]]:
    return [
        (x, y)
        for x, column in enumerate(level.columns)
        for y in range(1, level.height)
        if column[y] == Tile.EMPTY and column[y - 1] in (Tile.WALL, Tile.PLATFORM, Tile.LADDER)
    ]


def _loot_spots(level: Level) -> list[tuple[int, int]]:
    columns = level.columns
    return [
        (x, y)
        for x, y in _spots(level)
        if x < level.width // 2 and columns[x][y - 1 : y + 1] == columns[-1 - x][y - 1 : y + 1]
    ]
