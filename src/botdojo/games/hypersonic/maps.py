"""The contest's map generator: a seed gives the map that it gave on CodinGame."""

import numpy as np

from botdojo.core.jit import Array, Record, entry, kernel, local
from botdojo.core.records import record
from botdojo.games.hypersonic.model import observe
from botdojo.games.hypersonic.settings import HEIGHT, MAX_PLAYERS, WIDTH, WOOD1, WOOD3
from botdojo.games.hypersonic.state import FLOORS, STRIDE, WORLD, cell_at, spread
from botdojo.search.bitboard import Bits, count, has, load, only, store

STARTS = ((0, 0), (WIDTH - 1, HEIGHT - 1), (WIDTH - 1, 0), (0, HEIGHT - 1))
"""By player id."""
START_CELLS = tuple(cell_at(x, y) for x, y in STARTS)

_FEWEST_BOXES, _BOX_COUNTS = 30, 36
_ATTEMPTS = 1000

JAVA_RANDOM = record(state="i8")
JAVA_MULTIPLIER, _INCREMENT, _STATE_MASK = 0x5DEECE66D, 0xB, 2**48 - 1


@kernel
def next_int(random: Record, bound: int) -> int:
    """As `java.util.Random` does it, for a bound that is no power of two."""
    while True:
        word = np.uint64(random["state"]) * np.uint64(JAVA_MULTIPLIER) + np.uint64(_INCREMENT)
        random["state"] = word & np.uint64(_STATE_MASK)
        bits: int = random["state"] >> 17
        if bits - bits % bound + bound <= 2**31:  # Else the top values would be favoured.
            return bits % bound


@kernel
def _mirrored(x: int, y: int) -> Bits:
    right, top, bottom = WIDTH - 1 - x, STRIDE * y, STRIDE * (HEIGHT - 1 - y)
    return only(top + x) | only(top + right) | only(bottom + x) | only(bottom + right)


@kernel
def place_boxes(world: Record, seed: int) -> None:
    """Fill an empty world, by the rules of its league."""
    random, sparse = local(JAVA_RANDOM), world["league"] < WOOD1
    random["state"] = seed ^ JAVA_MULTIPLIER
    extra = next_int(random, _BOX_COUNTS)
    wanted = _FEWEST_BOXES + (0 if sparse else extra)
    quota = 0 if world["league"] == WOOD3 else wanted // 3
    free = load(FLOORS[world["league"]])
    for player in range(MAX_PLAYERS):
        free &= ~spread(only(START_CELLS[player]))
    for _ in range(_ATTEMPTS):
        if count(load(world["boxes"])) >= wanted:
            break
        x = next_int(random, WIDTH)
        y = next_int(random, HEIGHT)
        if has(free, STRIDE * y + x):
            boxes = _mirrored(x, y)
            _add_boxes(world, boxes, quota)
            around = boxes | boxes << 1 | boxes >> 1
            free &= ~(around | around << STRIDE | around >> STRIDE if sparse else boxes)


@kernel
def _add_boxes(world: Record, boxes: Bits, quota: int) -> None:
    """They hide the first kind of item that is still short of its quota."""
    store(world["boxes"], load(world["boxes"]) | boxes)
    if count(load(world["range_items"])) < quota:
        store(world["range_items"], load(world["range_items"]) | boxes)
    elif count(load(world["bomb_items"])) < quota:
        store(world["bomb_items"], load(world["bomb_items"]) | boxes)


@entry
def _generate(worlds: Array, seed: int) -> None:
    place_boxes(worlds[0], seed)


def generate(seed: int, league: int) -> list[str]:
    """The rows of the grid at the start of a game."""
    worlds = np.zeros(1, WORLD)
    worlds["league"] = league
    _generate(worlds, seed & _STATE_MASK)
    return observe(worlds).rows
