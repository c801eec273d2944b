"""The `WORLD` record on which the rules work, and how to make one."""

import numpy as np

from botdojo.core.jit import Record
from botdojo.core.records import record
from botdojo.games.ants.geometry import BORN, STAY, Grid
from botdojo.games.ants.maps import NOBODY, Layout
from botdojo.games.ants.settings import MAX_HILLS, MAX_PLAYERS, MAX_REACH, MAX_SIDE

MAX_CELLS = MAX_SIDE**2

LAND, WATER, FOOD = range(3)
STANDING = 2**30
"""The `razed` turn of a hill that stands."""

PIECE = record(
    row="i2",
    col="i2",
    owner="i1",  # of food, whoever gathered it, or NOBODY
    came="i1",  # the move that brought an ant here
    order="i1",  # the move that it will make
    doomed="?",
)
"""An ant, living or dead, or a piece of food."""

HILL = record(
    row="i2",
    col="i2",
    owner="i1",
    charged="?",  # whether its owner has already lost the point for it
    touched="i4",  # the last turn on which an ant of its owner stood on it
    razed="i4",
)

DISC = record(
    size="i8",
    down=("i2", (2 * MAX_REACH + 1) ** 2),
    right=("i2", (2 * MAX_REACH + 1) ** 2),
)
"""The offsets within a radius, wrapped so that none is negative."""

WORLD = record(
    rows="i8",
    cols="i8",
    players="i8",
    turn="i8",  # the last turn played
    attack=DISC,
    pickup=DISC,
    # By player:
    score=("i8", MAX_PLAYERS),
    hive=("i8", MAX_PLAYERS),
    # Lists, with their lengths:
    ant_count="i8",
    dead_count="i8",
    food_count="i8",
    eaten_count="i8",
    hill_count="i8",
    ants=(PIECE, MAX_CELLS),
    dead=(PIECE, MAX_CELLS + 1),  # in the last turn; the spare slot is for sorting
    food=(PIECE, MAX_CELLS),
    eaten=(PIECE, MAX_CELLS),  # in the last turn
    hills=(HILL, MAX_HILLS),  # in reading order
    # By cell index:
    ground=("i1", MAX_CELLS),
    owner_at=("i1", MAX_CELLS),
    ant_at=("i4", MAX_CELLS),  # an index in `ants`, wherever `owner_at` has an owner
    foes_at=("i2", MAX_CELLS),  # scratch of the battle
)

_LENGTHS = {
    "ants": "ant_count",
    "dead": "dead_count",
    "food": "food_count",
    "eaten": "eaten_count",
    "hills": "hill_count",
}


def boxed(record: Record) -> Grid:
    """A record as the array of one that holds it.

    Entries that run every turn take these: handing one over is five microseconds quicker.
    """
    return np.asarray(record.base)


def listed(world: Record, name: str) -> Grid:
    """The part of one of the world's lists that is in use."""
    return np.asarray(world[name][: world[_LENGTHS[name]]])


def fill(world: Record, name: str, row: Grid, col: Grid, owner: Grid | int) -> Grid:
    """Replace one of the world's lists, and return it. The arrays by cell stay as they are."""
    world[_LENGTHS[name]] = len(row)
    things = listed(world, name)
    things["row"], things["col"], things["owner"] = row, col, owner
    return things


def new_world(layout: Layout, attackradius2: int, spawnradius2: int) -> Record:
    """A world with all that the layout shows."""
    world = np.zeros(1, WORLD)[0]
    torus = layout.torus
    world["rows"], world["cols"], world["players"] = torus.rows, torus.cols, layout.players
    for disc, radius2 in ((world["attack"], attackradius2), (world["pickup"], spawnradius2)):
        down, right = torus.disc(radius2).T
        disc["size"] = len(down)
        disc["down"][: len(down)], disc["right"][: len(down)] = (
            down % torus.rows,
            right % torus.cols,
        )

    row, col = np.nonzero(layout.ants != NOBODY)
    ants = fill(world, "ants", row, col, layout.ants[row, col])
    ants["came"], ants["order"] = BORN, STAY
    world["ant_at"][torus.index(row, col)] = np.arange(len(ants))
    world["owner_at"][: layout.ants.size] = layout.ants.ravel()

    row, col = np.nonzero(layout.food)
    fill(world, "food", row, col, NOBODY)
    ground = np.select([layout.water, layout.food], [WATER, FOOD], LAND)
    world["ground"][: ground.size] = ground.ravel()

    row, col = np.nonzero(layout.hills != NOBODY)
    fill(world, "hills", row, col, layout.hills[row, col])["razed"] = STANDING
    world["score"][: layout.players] = np.count_nonzero(layout.hills == 0)
    return world
