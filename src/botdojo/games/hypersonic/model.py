"""The way between an `Observation` and the compiled forward model.

    world = to_world(observation)         # an array of one `WORLD` record
    advance(world, {0: Action(1, 0, bomb=True)})
    later = observe(world, my_id=0)

Compiled code takes `world[0]` and calls the kernels of `rules`.
"""

import functools
from collections.abc import Iterable, Mapping

import numpy as np

from botdojo.core.jit import Array
from botdojo.games.hypersonic.protocol import (
    BOXES,
    FLOOR,
    WALL,
    Action,
    Bomb,
    Item,
    Observation,
    Player,
)
from botdojo.games.hypersonic.settings import (
    BRONZE,
    EXTRA_BOMB,
    EXTRA_RANGE,
    FUSE,
    HEIGHT,
    MAX_PLAYERS,
    WIDTH,
    WOOD2,
)
from botdojo.games.hypersonic.state import (
    BOMB,
    FLOORS,
    NEIGHBOURS,
    SLOTS,
    STRIDE,
    WORLD,
    cell_at,
    point,
)
from botdojo.games.hypersonic.umpire import Umpire
from botdojo.search.bitboard import Bits, has, load, members, store

_AS_BINARY = {
    wanted: str.maketrans({cell: str(int(cell in wanted)) for cell in FLOOR + WALL + BOXES})
    for wanted in (BOXES, BOXES[EXTRA_RANGE], BOXES[EXTRA_BOMB])
}


def to_world(seen: Observation, league: int | None = None) -> Array:
    """The world that an observation shows. Points start at 0, since bots are never told them.

    Nor are they told the league: a grid with walls is taken for the full game.
    """
    worlds = np.zeros(1, WORLD)
    world = worlds[0]
    if league is None:
        league = BRONZE if WALL in seen.rows[1] else WOOD2
    world["league"], world["turn"] = league, seen.turn
    backwards = (FLOOR * (STRIDE - WIDTH)).join(seen.rows)[::-1]
    store(world["boxes"], int(backwards.translate(_AS_BINARY[BOXES]), 2))
    for kind, field in ((EXTRA_RANGE, "range_items"), (EXTRA_BOMB, "bomb_items")):
        hidden = int(backwards.translate(_AS_BINARY[BOXES[kind]]), 2)
        store(world[field], hidden | _cells(item for item in seen.items if item.kind == kind))
    store(world["bomb_cells"], _cells(seen.bombs))
    for bomb in seen.bombs:
        slot = MAX_PLAYERS * ((seen.turn + bomb.timer - 1) % FUSE) + bomb.owner
        world["bombs"] |= 1 << slot
        world["bomb_cell"][slot], world["bomb_range"][slot] = cell_at(bomb.x, bomb.y), bomb.range
    for player in seen.players:
        world["alive"] |= 1 << player.id
        world["cell"][player.id] = cell_at(player.x, player.y)
        world["stock"][player.id], world["range"][player.id] = player.stock, player.range
    return worlds


def _cells(things: Iterable[Bomb | Item]) -> Bits:
    return sum({1 << cell_at(thing.x, thing.y) for thing in things})


def observe(worlds: Array, my_id: int = 0, item_cells: Iterable[int] | None = None) -> Observation:
    """What a player would be shown. Items are listed in reading order, or as in `item_cells`."""
    world = worlds[0]
    boxes, range_items, bomb_items = (
        load(world[f]) for f in ("boxes", "range_items", "bomb_items")
    )
    if item_cells is None:
        item_cells = members((range_items | bomb_items) & ~boxes)
    alive, turn = int(world["alive"]), int(world["turn"])
    players = zip(*(world[field].tolist() for field in ("cell", "stock", "range")), strict=True)
    return Observation(
        my_id,
        turn,
        [*_rows(int(world["league"]), boxes, boxes & range_items, boxes & bomb_items)],
        [Player(id, *point(p[0]), *p[1:]) for id, p in enumerate(players) if alive >> id & 1],
        _bombs(world, turn),
        [Item(*point(c), EXTRA_RANGE if range_items >> c & 1 else EXTRA_BOMB) for c in item_cells],
    )


def _bombs(world: Array, turn: int) -> list[Bomb]:
    """Oldest first, which is the order of the slots from this turn's onwards."""
    in_use = int(world["bombs"])
    if not in_use:
        return []
    start = MAX_PLAYERS * (turn % FUSE)
    cells, ranges = world["bomb_cell"].tolist(), world["bomb_range"].tolist()
    bombs = []
    for rank in members((in_use | in_use << SLOTS) >> start & (1 << SLOTS) - 1):
        slot, (ticks, owner) = (start + rank) % SLOTS, divmod(rank, MAX_PLAYERS)
        bombs.append(Bomb(owner, *point(cells[slot]), ticks + 1, ranges[slot]))
    return bombs


@functools.lru_cache(maxsize=16)
def _rows(league: int, boxes: Bits, with_range: Bits, with_bomb: Bits) -> tuple[str, ...]:
    grid = list(_bare_grid(league))
    for cell in members(boxes):
        grid[cell] = BOXES[
            EXTRA_RANGE * (with_range >> cell & 1) or EXTRA_BOMB * (with_bomb >> cell & 1)
        ]
    return tuple("".join(grid[cell_at(0, y) : cell_at(WIDTH, y)]) for y in range(HEIGHT))


@functools.cache
def _bare_grid(league: int) -> str:
    floor = load(FLOORS[league])
    return "".join(FLOOR if has(floor, cell) else WALL for cell in range(STRIDE * HEIGHT))


def advance(worlds: Array, actions: Mapping[int, Action]) -> None:
    """Play one turn in place. A player who is given no action stands still."""
    Umpire(worlds).play(actions)


def to_action(seen: Observation, move: int) -> Action:
    """The reply that carries out one of compiled code's ten moves."""
    me = seen.me
    return Action(*point(NEIGHBOURS[cell_at(me.x, me.y), move >> 1]), bool(move & BOMB))
