"""The world as one small record, and the geometry of its bitboards.

A cell is the number `16 * y + x`. The three spare columns keep a shifted bitboard from wrapping
into the next row.

A player drops at most one bomb a turn and a fuse lasts eight, so each bomb has a slot of its own:
`4 * (turn on which its fuse ends % 8) + owner`. Nothing ticks, and a set of bombs is a 32-bit mask.
"""

import numpy as np

from botdojo.core.jit import inlined
from botdojo.core.records import record
from botdojo.games.hypersonic.maps import is_wall
from botdojo.games.hypersonic.protocol import SIDES
from botdojo.games.hypersonic.settings import FUSE, HEIGHT, LEAGUES, MAX_PLAYERS, WIDTH
from botdojo.search.bitboard import BITBOARD, SIZE, Bits, load, table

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


def _line(cell: int, side: int) -> list[int]:
    """The cells from a cell, which is left out, to the edge of the grid."""
    (x, y), (dx, dy) = point(cell), SIDES[side]
    if x >= WIDTH or y >= HEIGHT:
        return []
    steps = (x, WIDTH - 1 - x, y, HEIGHT - 1 - y)[side]
    return [cell + cell_at(dx, dy) * step for step in range(1, steps + 1)]


def _bits(cells: list[int]) -> Bits:
    return sum(1 << cell for cell in cells)


def _crosses(cell: int) -> list[Bits]:
    crosses = [0, 1 << cell]
    for step in range(WIDTH - 1):
        crosses.append(crosses[-1] | _bits([ln[step] for ln in _LINES[cell] if step < len(ln)]))
    return crosses


_LINES = [[_line(cell, side) for side in range(STAY)] for cell in range(CELLS)]

FLOORS = table(
    _bits([cell_at(x, y) for y in range(HEIGHT) for x in range(WIDTH) if not is_wall(x, y, league)])
    for league in range(len(LEAGUES))
)
"""By league, the cells that are no wall."""
RAYS = table(_bits(line) for lines in _LINES for line in lines).reshape(CELLS, STAY)
"""By cell and direction, all that lies beyond it."""
CROSSES = table(cross for cell in range(CELLS) for cross in _crosses(cell)).reshape(CELLS, -1)
"""By cell and range up to `WIDTH`, what a bomb would blast on an empty grid."""
NEIGHBOURS = np.array(
    [[line[0] if line else cell for line in (*_LINES[cell], [])] for cell in range(CELLS)], np.int16
)
"""By cell and direction, the next cell; at the grid's edge, the cell itself."""

FARTHEST = WIDTH + HEIGHT - 2
_YS, _XS = np.divmod(np.arange(CELLS), STRIDE)
DISTANCES = (abs(_XS - _XS[:, None]) + abs(_YS - _YS[:, None])).astype(np.int8)
"""The Manhattan distance between any two cells."""
_WITHIN = DISTANCES[:, None, :] <= np.arange(FARTHEST + 1)[:, None]
DIAMONDS = np.packbits(_WITHIN, axis=2, bitorder="little").view(BITBOARD)[..., 0].copy()
"""By cell and distance, the cells within it."""


@inlined
def distance_to(targets: Bits, cell: int) -> int:
    """The Manhattan distance from a cell to the nearest target, or 0 if there is none."""
    if not targets:
        return 0
    distance = 0
    while distance < FARTHEST and not load(DIAMONDS[cell, distance]) & targets:
        distance += 1
    return distance
