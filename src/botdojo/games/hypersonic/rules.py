"""The physics of a turn, for the referee and for every search. `step` is all of it.

Blasts do not depend on what the players choose, so a search can `trace` and `burn` once and share
the result among all the moves of a turn.
"""

from botdojo.core.jit import Array, Record, inlined, kernel, lowest_bit
from botdojo.games.hypersonic.settings import BRONZE, FUSE, MAX_PLAYERS, WIDTH, WOOD1
from botdojo.games.hypersonic.state import (
    BOMB,
    CROSSES,
    DIRECTIONS,
    DOWN,
    FLOORS,
    LEFT,
    NEIGHBOURS,
    RAYS,
    RIGHT,
    SLOTS_OF_PLAYER_0,
    SLOTS_OF_TURN_0,
    STAY,
    UP,
)
from botdojo.search.bitboard import (
    EMPTY,
    SIZE,
    Bits,
    Constant,
    count,
    first,
    has,
    last,
    load,
    only,
    store,
)

# Stand-ins for "no obstacle": cells with nothing beyond them.
_BEFORE_ALL, _AFTER_ALL = Constant(1), Constant(1 << SIZE - 1)


@inlined
def is_alive(world: Record, player: int) -> bool:
    return bool(world["alive"] >> player & 1)


@inlined
def loose_items(world: Record) -> Bits:
    return (load(world["range_items"]) | load(world["bomb_items"])) & ~load(world["boxes"])


@inlined
def open_cells(world: Record) -> Bits:
    """Where a player may step this turn."""
    return load(FLOORS[world["league"]]) & ~(load(world["boxes"]) | load(world["bomb_cells"]))


@inlined
def obstacles(world: Record) -> Bits:
    """What stops a blast: walls, boxes, bombs and items."""
    return ~open_cells(world) | load(world["range_items"]) | load(world["bomb_items"])


@inlined
def can_drop(world: Record, player: int) -> bool:
    return world["stock"][player] > 0 and not has(load(world["bomb_cells"]), world["cell"][player])


@inlined
def due(world: Record) -> int:
    """The bombs whose fuse ends this turn."""
    bombs: int = world["bombs"] & SLOTS_OF_TURN_0 << MAX_PLAYERS * (world["turn"] & FUSE - 1)
    return bombs


@inlined
def blast(cell: int, reach: int, stops: Bits) -> Bits:
    """What one bomb covers: each ray runs up to and including its first stop, even a wall."""
    shadow = (
        load(RAYS[last(load(RAYS[cell, LEFT]) & stops | _BEFORE_ALL), LEFT])
        | load(RAYS[last(load(RAYS[cell, UP]) & stops | _BEFORE_ALL), UP])
        | load(RAYS[first(load(RAYS[cell, RIGHT]) & stops | _AFTER_ALL), RIGHT])
        | load(RAYS[first(load(RAYS[cell, DOWN]) & stops | _AFTER_ALL), DOWN])
    )
    return load(CROSSES[cell, min(reach, WIDTH)]) & ~shadow


@inlined
def bombs_on(world: Record, bombs: int, cells: Bits) -> int:
    """Those of `bombs` that lie on `cells`."""
    found = 0
    while bombs:
        slot = lowest_bit(bombs)
        bombs &= bombs - 1
        found |= has(cells, world["bomb_cell"][slot]) << slot
    return found


@kernel
def flames_of(world: Record, bombs: int) -> Bits:
    """The cells that these bombs would blast by themselves."""
    stops, flames = obstacles(world), EMPTY
    while bombs:
        slot = lowest_bit(bombs)
        bombs &= bombs - 1
        flames |= blast(world["bomb_cell"][slot], world["bomb_range"][slot], stops)
    return flames & load(FLOORS[world["league"]])


@inlined
def trace(world: Record) -> tuple[int, Bits]:
    """The bombs that explode this turn, chains included, and the cells that they blast."""
    exploding, flames, lit = 0, EMPTY, due(world)
    while lit:
        exploding |= lit
        flames |= flames_of(world, lit)
        lit = bombs_on(world, world["bombs"] & ~exploding, flames)
    return exploding, flames


@kernel
def burn(world: Record, exploding: int, flames: Bits) -> None:
    """Apply what `trace` found to all but the players' lives: points, bombs, items and boxes."""
    boxes = load(world["boxes"])
    if flames & boxes:
        for player in range(MAX_PLAYERS):
            own = exploding & SLOTS_OF_PLAYER_0 << player
            if own:
                own_flames = flames if own == exploding else flames_of(world, own)
                world["points"][player] += count(own_flames & boxes)
    world["bombs"] &= ~exploding
    while exploding:
        world["stock"][lowest_bit(exploding) & MAX_PLAYERS - 1] += 1
        exploding &= exploding - 1
    remove_items(world, flames & ~boxes)
    store(world["bomb_cells"], load(world["bomb_cells"]) & ~flames)
    store(world["boxes"], boxes & ~flames)


@inlined
def remove_items(world: Record, cells: Bits) -> None:
    store(world["range_items"], load(world["range_items"]) & ~cells)
    store(world["bomb_items"], load(world["bomb_items"]) & ~cells)


@inlined
def drop_bomb(world: Record, player: int) -> int:
    """Drop a bomb, after this turn's blasts, and return its slot."""
    slot: int = MAX_PLAYERS * (world["turn"] & FUSE - 1) + player
    cell = world["cell"][player]
    world["bombs"] |= 1 << slot
    world["bomb_cell"][slot] = cell
    world["bomb_range"][slot] = world["range"][player]
    world["stock"][player] -= 1
    store(world["bomb_cells"], load(world["bomb_cells"]) | only(cell))
    return slot


@inlined
def enter(world: Record, player: int, cell: int) -> bool:
    """Put a player on a cell. If that gains an item, the caller must still remove it."""
    world["cell"][player] = cell
    more_range = has(load(world["range_items"]), cell)
    more_bombs = has(load(world["bomb_items"]), cell)
    world["range"][player] += more_range
    world["stock"][player] += more_bombs
    return more_range | more_bombs


@inlined
def _kill(world: Record, exploding: int, flames: Bits) -> None:
    for player in range(MAX_PLAYERS):
        cell = world["cell"][player]
        if has(flames, cell):
            foreign = exploding & ~(SLOTS_OF_PLAYER_0 << player)
            league = world["league"]
            if league == BRONZE or (league == WOOD1 and has(flames_of(world, foreign), cell)):
                world["alive"] &= ~(1 << player)


@kernel
def step(world: Record, moves: Array) -> Bits:
    """Play a turn, given a move for each of four players, and return the cells that burnt.

    A bomb or a step that is not possible is left out, and the dead do nothing.
    """
    walkable = open_cells(world)
    dropping = 0
    for player in range(MAX_PLAYERS):
        if moves[player] & BOMB and can_drop(world, player):
            dropping |= 1 << player
    exploding, flames = trace(world)
    if exploding:
        _kill(world, exploding, flames)
        burn(world, exploding, flames)
    taken = EMPTY
    for player in range(MAX_PLAYERS):
        if is_alive(world, player):
            if dropping >> player & 1:
                drop_bomb(world, player)
            cell = NEIGHBOURS[world["cell"][player], moves[player] >> 1]
            if has(walkable, cell) and enter(world, player, cell):
                taken |= only(cell)
    remove_items(world, taken)
    world["turn"] += 1
    return flames


@kernel
def steps_onto(world: Record, player: int, cells: Bits) -> int:
    """The moves without a bomb, legal or not, that would end on one of these cells, as a mask."""
    moves = 0
    for direction in range(DIRECTIONS):
        moves |= has(cells, NEIGHBOURS[world["cell"][player], direction]) << 2 * direction
    return moves


@kernel
def legal_moves(world: Record, player: int) -> int:
    """A player's distinct moves, as a mask with bit `move` set for each."""
    cell, walkable = world["cell"][player], open_cells(world)
    moves = 0
    for direction in range(DIRECTIONS):
        target = NEIGHBOURS[cell, direction]
        if direction == STAY or (target != cell and has(walkable, target)):
            moves |= 1 << 2 * direction
    return moves | moves << BOMB if can_drop(world, player) else moves
