"""Plans made of walks: a line chooses among a few goals, and then only walks until it reaches one.

The goals are the best few cells to bomb, the nearest item and the nearest shelter. A node holds
the goals to which its walk still leads, so walks that begin alike share their nodes.
"""

from botdojo.core.jit import Record, kernel
from botdojo.core.records import record
from botdojo.games.hypersonic.rules import (
    blast,
    flames_of,
    loose_items,
    obstacles,
    open_cells,
)
from botdojo.games.hypersonic.state import DIRECTIONS, NEIGHBOURS, STAY, spread
from botdojo.search.bitboard import BITBOARD, EMPTY, Bits, count, first, load, only, rest, store

_SPOTS = 3
_STEP_COST = 0.25
"""In boxes: of two good cells to bomb, the nearer is better."""
_NO_SPOT = -1e9

WALKS = record(
    goals=(BITBOARD, DIRECTIONS),  # by the first step towards them
    # Working space
    edges=(BITBOARD, STAY),
    spot_cell=("i8", _SPOTS),
    spot_worth=("f8", _SPOTS),
)


@kernel
def choose_goals(walks: Record, world: Record, player: int, boxes: Bits) -> Bits:
    """`boxes` are those that no bomb has doomed yet."""
    start, stops = world["cell"][player], obstacles(world)
    items, shelters = loose_items(world), ~flames_of(world, world["bombs"])
    walks["spot_worth"][:] = _NO_SPOT
    unseen, ring, steps, goals = open_cells(world) & ~only(start), only(start), 0, EMPTY
    while ring:
        if ring & items:
            goals, items = goals | ring & items, EMPTY
        if ring & shelters:
            goals, shelters = goals | ring & shelters, EMPTY
        ring, steps = spread(ring) & unseen, steps + 1
        unseen ^= ring
        cells = ring
        while cells:
            cell, cells = first(cells), rest(cells)
            hits = count(blast(cell, world["range"][player], stops) & boxes)
            if hits:
                _offer_spot(walks, cell, hits - _STEP_COST * steps)
    for spot in range(_SPOTS):
        if walks["spot_worth"][spot] > _NO_SPOT:
            goals |= only(walks["spot_cell"][spot])
    return goals


@kernel
def _offer_spot(walks: Record, cell: int, worth: float) -> None:
    worst = 0
    for spot in range(_SPOTS):
        if walks["spot_worth"][spot] < walks["spot_worth"][worst]:
            worst = spot
    if worth > walks["spot_worth"][worst]:
        walks["spot_cell"][worst], walks["spot_worth"][worst] = cell, worth


@kernel
def steps_towards(walks: Record, world: Record, start: int, goals: Bits) -> int:
    """Sort goals by the first step of a shortest way to them, and return those steps as moves."""
    unseen, moves, growing = open_cells(world) & ~only(start), 0, True
    for side in range(STAY):
        store(walks["edges"][side], only(NEIGHBOURS[start, side]))
        store(walks["goals"][side], EMPTY)
    while growing and goals & unseen:
        growing = False
        for side in range(STAY):
            edge = load(walks["edges"][side]) & unseen
            unseen ^= edge
            store(walks["edges"][side], spread(edge))
            growing |= bool(edge)
            if edge & goals:
                store(walks["goals"][side], load(walks["goals"][side]) | edge & goals)
                moves |= 1 << 2 * side
    return moves
