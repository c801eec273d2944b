"""The explosion memo: what a board's bombs come to, worked out once for each board.

Most nodes differ only in where the player stands, so they share an outlook, found by the board's
Zobrist hash. With it, "can I still escape from here?" is the test of one bit.
"""

import numpy as np

from botdojo.core.jit import Array, Record, inlined, kernel, local, lowest_bit, popcount
from botdojo.core.records import record
from botdojo.core.rng import RNG, below, mix
from botdojo.games.hypersonic.forecast import FORECAST, foresee, refuge
from botdojo.games.hypersonic.rules import due
from botdojo.games.hypersonic.settings import FUSE, MAX_PLAYERS
from botdojo.games.hypersonic.state import CELLS, SLOTS, SLOTS_OF_PLAYER_0
from botdojo.search.bitboard import BITBOARD, Bits, load, store
from botdojo.search.zobrist import Key, key_of_cells, slot_of

_OUTLOOK = record(
    key="u8",
    safe=BITBOARD,  # the cells from which a player survives
    boxes_left=BITBOARD,
    doomed=("f4", MAX_PLAYERS),  # the boxes that each player will get, discounted
    ticks=("i2", MAX_PLAYERS),  # the turns that each player's bombs have yet to wait
)
_POWERS = 16
"""The hash takes any more bombs, or range, than this for the same."""
MEMO = record(
    outlooks=(_OUTLOOK, 1 << 12),
    forecast=FORECAST,
    discount="f8",
    enabled="?",
    # Zobrist keys
    item_keys=("u8", CELLS),
    box_keys=("u8", CELLS),
    cell_keys=("u8", CELLS),
    goal_keys=("u8", CELLS),
    turn_keys=("u8", FUSE),
    bomb_keys=("u8", (SLOTS, CELLS)),
    reach_keys=("u8", (SLOTS, _POWERS)),
    power_keys=("u8", (_POWERS, _POWERS)),
)


@kernel
def random_key(rng: Record) -> Key:
    below(rng, 1)
    return mix(rng["word"])


@kernel
def start_memo(memo: Record, discount: float, enabled: bool) -> None:
    memo["discount"], memo["enabled"], rng = discount, enabled, local(RNG)
    _draw(memo["item_keys"], rng)
    _draw(memo["box_keys"], rng)
    _draw(memo["cell_keys"], rng)
    _draw(memo["goal_keys"], rng)
    _draw(memo["turn_keys"], rng)
    for slot in range(SLOTS):
        _draw(memo["bomb_keys"][slot], rng)
        _draw(memo["reach_keys"][slot], rng)
    for stock in range(_POWERS):
        _draw(memo["power_keys"][stock], rng)


@kernel
def _draw(keys: Array, rng: Record) -> None:
    for index in range(len(keys)):
        keys[index] = random_key(rng)


@inlined
def bomb_key(memo: Record, world: Record, slot: int) -> Key:
    reach = min(world["bomb_range"][slot], _POWERS - 1)
    return memo["bomb_keys"][slot, world["bomb_cell"][slot]] ^ memo["reach_keys"][slot, reach]


@inlined
def player_key(memo: Record, world: Record, player: int) -> Key:
    stock = min(world["stock"][player], _POWERS - 1)
    power = memo["power_keys"][stock, min(world["range"][player], _POWERS - 1)]
    return memo["cell_keys"][world["cell"][player]] ^ power


@inlined
def _bombs_key(memo: Record, world: Record, among: int) -> Key:
    key, bombs = np.uint64(0), world["bombs"] & among
    while bombs:
        key ^= bomb_key(memo, world, lowest_bit(bombs))
        bombs &= bombs - 1
    return key


@inlined
def _items(world: Record) -> Bits:
    return load(world["range_items"]) | load(world["bomb_items"])


@kernel
def board_change(memo: Record, before: Record, after: Record) -> Key:
    """What a turn toggles in the hash of the board: all of a world but its players."""
    changed = before["bombs"] ^ after["bombs"] | due(before)  # A due slot may be in use again.
    return (
        memo["turn_keys"][before["turn"] & FUSE - 1]
        ^ memo["turn_keys"][before["turn"] + 1 & FUSE - 1]
        ^ _bombs_key(memo, before, changed)
        ^ _bombs_key(memo, after, changed)
        ^ key_of_cells(memo["box_keys"], load(before["boxes"]) ^ load(after["boxes"]))
        ^ key_of_cells(memo["item_keys"], _items(before) ^ _items(after))
    )


@inlined
def outlook_of(memo: Record, world: Record, board: Key) -> Record:
    """The outlook of a world whose board has this hash. It lasts until the next call."""
    outlook = memo["outlooks"][slot_of(memo["outlooks"], board)]
    if outlook["key"] != board or not memo["enabled"]:
        outlook["key"] = board
        _work_out(outlook, memo["forecast"], world, memo["discount"])
    return outlook


@kernel
def _work_out(outlook: Record, forecast: Record, world: Record, discount: float) -> None:
    foresee(forecast, world)
    store(outlook["safe"], refuge(forecast, FUSE))
    store(outlook["boxes_left"], load(forecast["world"]["boxes"]))
    for player in range(MAX_PLAYERS):
        outlook["doomed"][player] = outlook["ticks"][player] = 0
    weight = 1.0
    for ahead in range(forecast["length"]):
        turn = forecast["turns"][ahead]
        weight *= discount
        if turn["exploding"]:
            for player in range(MAX_PLAYERS):
                own = np.uint64(turn["exploding"] & SLOTS_OF_PLAYER_0 << player)
                outlook["doomed"][player] += weight * turn["points"][player]
                outlook["ticks"][player] += (ahead + 1) * popcount(own)
