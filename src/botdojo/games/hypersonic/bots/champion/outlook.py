"""The explosion memo: what a board's bombs come to, worked out once for each board.

Most nodes differ only in where the player stands, so they share an outlook, found by the board's
Zobrist hash. With it, "can I still escape from here?" is the test of one bit.
"""

import numpy as np

from botdojo.core.jit import Array, Record, inlined, kernel, lowest_bit, popcount
from botdojo.core.records import record
from botdojo.games.hypersonic.forecast import FORECAST, foresee, refuge
from botdojo.games.hypersonic.rules import due
from botdojo.games.hypersonic.settings import FUSE, MAX_PLAYERS
from botdojo.games.hypersonic.state import CELLS, SLOTS, SLOTS_OF_PLAYER_0
from botdojo.search.bitboard import BITBOARD, Bits, load, store
from botdojo.search.zobrist import Key, key_of_cells, random_keys, slot_of

_OUTLOOK = record(
    key="u8",
    safe=BITBOARD,  # the cells from which a player survives
    boxes_left=BITBOARD,
    doomed=("f4", MAX_PLAYERS),  # the boxes that each player will get, discounted
    ticks=("i2", MAX_PLAYERS),  # the turns that each player's bombs have yet to wait
)
_MEMO = record(
    outlooks=(_OUTLOOK, 1 << 12),
    forecast=FORECAST,
    discount="f8",
    enabled="?",
)

ITEM_KEYS = random_keys("items", CELLS)
_BOX_KEYS = random_keys("boxes", CELLS)
_BOMB_KEYS = random_keys("bombs", SLOTS, CELLS)
_REACH_KEYS = random_keys("bomb ranges", SLOTS, 16)
_TURN_KEYS = random_keys("turns", FUSE)
_CELL_KEYS = random_keys("players", CELLS)
_POWER_KEYS = random_keys("stock and range", 16, 16)


def new_memo(discount: float, *, enabled: bool) -> Array:
    memos = np.zeros(1, _MEMO)
    memos["discount"], memos["enabled"] = discount, enabled
    return memos


@inlined
def bomb_key(world: Record, slot: int) -> Key:
    reach = min(world["bomb_range"][slot], 15)
    return _BOMB_KEYS[slot, world["bomb_cell"][slot]] ^ _REACH_KEYS[slot, reach]


@inlined
def player_key(world: Record, player: int) -> Key:
    power = _POWER_KEYS[min(world["stock"][player], 15), min(world["range"][player], 15)]
    return _CELL_KEYS[world["cell"][player]] ^ power


@inlined
def _bombs_key(world: Record, among: int) -> Key:
    key, bombs = np.uint64(0), world["bombs"] & among
    while bombs:
        key ^= bomb_key(world, lowest_bit(bombs))
        bombs &= bombs - 1
    return key


@inlined
def _items(world: Record) -> Bits:
    return load(world["range_items"]) | load(world["bomb_items"])


@kernel
def board_change(before: Record, after: Record) -> Key:
    """What a turn toggles in the hash of the board: all of a world but its players."""
    changed = before["bombs"] ^ after["bombs"] | due(before)  # A due slot may be in use again.
    return (
        _TURN_KEYS[before["turn"] & FUSE - 1]
        ^ _TURN_KEYS[before["turn"] + 1 & FUSE - 1]
        ^ _bombs_key(before, changed)
        ^ _bombs_key(after, changed)
        ^ key_of_cells(_BOX_KEYS, load(before["boxes"]) ^ load(after["boxes"]))
        ^ key_of_cells(ITEM_KEYS, _items(before) ^ _items(after))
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
