"""The world as one small record, and the geometry of its bitboards.

A cell is the number `16 * y + x`. The three spare columns keep a shifted bitboard from wrapping
into the next row.

A player drops at most one bomb a turn and a fuse lasts eight, so each bomb has a slot of its own:
`4 * (turn on which its fuse ends % 8) + owner`. Nothing ticks, and a set of bombs is a 32-bit mask.
"""

from botdojo.core.jit import inlined, kernel
from botdojo.core.records import record
from botdojo.games.hypersonic.settings import (
    FUSE,
    HEIGHT,
    LEAGUES,
    MAX_PLAYERS,
    WIDTH,
    WOOD3,
    is_wall,
)
from botdojo.search.bitboard import BITBOARD, EMPTY, SIZE, Bits, has, load, only
from botdojo.search.tables import tabulate

STRIDE = 16
CELLS = SIZE
SLOTS = FUSE * MAX_PLAYERS
SLOTS_OF_PLAYER_0 = sum(1 << slot for slot in range(0, SLOTS, MAX_PLAYERS))
SLOTS_OF_TURN_0 = (1 << MAX_PLAYERS) - 1

WORLD = record(
    boxes=BITBOARD,
    range_items=BITBOARD,  # loose, or still inside a box
    bomb_items=BITBOARD,
    bomb_cells=BITBOARD,
    bombs="i8",  # the slots in use
    bomb_cell=("u1", SLOTS),
    bomb_range=("u1", SLOTS),
    cell=("i2", MAX_PLAYERS),
    stock=("i2", MAX_PLAYERS),
    range=("i2", MAX_PLAYERS),
    points=("i2", MAX_PLAYERS),  # boxes destroyed
    alive="i2",  # a bit for each player
    league="i2",
    turn="i4",
)

LEFT, RIGHT, UP, DOWN, STAY = range(5)
DIRECTIONS = 5
MOVES = 2 * DIRECTIONS
"""A move is `2 * direction`, plus `BOMB` to drop one first."""
BOMB = 1
WAIT = 2 * STAY


def cell_at(x: int, y: int) -> int:
    return STRIDE * y + x


def point(cell: int) -> tuple[int, int]:
    """A cell's `(x, y)`."""
    return int(cell) % STRIDE, int(cell) // STRIDE


FARTHEST = WIDTH + HEIGHT - 2
_OFFSETS = (-1, 1, -STRIDE, STRIDE, 0)
_is_wall = kernel(is_wall)


@inlined
def spread(cells: Bits) -> Bits:
    """The cells and their neighbours, some of which may be off the grid."""
    return cells | cells << 1 | cells >> 1 | cells << STRIDE | cells >> STRIDE


@kernel
def _floor(league: int) -> Bits:
    floor = EMPTY
    for y in range(HEIGHT):
        for x in range(WIDTH):
            if not _is_wall(x, y, league):
                floor |= only(STRIDE * y + x)
    return floor


@kernel
def _neighbour(cell: int, direction: int) -> int:
    grid, onward = load(FLOORS[WOOD3]), cell + _OFFSETS[direction]
    return onward if has(grid, cell) and onward >= 0 and has(grid, onward) else cell


@kernel
def _ray(cell: int, side: int) -> Bits:
    ray = EMPTY
    while NEIGHBOURS[cell, side] != cell:
        cell = NEIGHBOURS[cell, side]
        ray |= only(cell)
    return ray


@kernel
def _diamond(cell: int, steps: int) -> Bits:
    grid, diamond = load(FLOORS[WOOD3]), only(cell)
    while steps and diamond != grid:
        diamond, steps = spread(diamond) & grid, steps - 1
    return diamond


@kernel
def _cross(cell: int, reach: int) -> Bits:
    cross = only(cell)
    for side in range(STAY):
        cross |= load(RAYS[cell, side])
    return cross & load(DIAMONDS[cell, reach - 1]) if reach else EMPTY


FLOORS = tabulate(_floor, BITBOARD, len(LEAGUES))
"""By league, the cells that are no wall."""
NEIGHBOURS = tabulate(_neighbour, "i2", CELLS, DIRECTIONS)
"""By cell and direction, the next cell; at the grid's edge, the cell itself."""
RAYS = tabulate(_ray, BITBOARD, CELLS, STAY)
"""By cell and direction, all that lies beyond it."""
DIAMONDS = tabulate(_diamond, BITBOARD, CELLS, FARTHEST + 1)
"""By cell and distance, the cells within it."""
CROSSES = tabulate(_cross, BITBOARD, CELLS, WIDTH + 1)
"""By cell and range up to `WIDTH`, what a bomb would blast on an empty grid."""


@kernel
def distance(cell: int, other: int) -> int:
    """The Manhattan distance."""
    return abs(cell % STRIDE - other % STRIDE) + abs(cell // STRIDE - other // STRIDE)


@inlined
def distance_to(targets: Bits, cell: int) -> int:
    """The Manhattan distance from a cell to the nearest target, or 0 if there is none."""
    if not targets:
        return 0
    steps = 0
    while steps < FARTHEST and not load(DIAMONDS[cell, steps]) & targets:
        steps += 1
    return steps
