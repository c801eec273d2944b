"""The bot's end of CodinGame's protocol as kernels, for a bot that is exported to C++.

They trust the referee. `protocol` is what checks input that may be wrong.
"""

from botdojo.core.jit import Record, kernel
from botdojo.core.text import SPACE, read_char, read_int, write_char, write_int, write_text
from botdojo.games.hypersonic.protocol import BOMB_ENTITY, BOXES, FLOOR, PLAYER_ENTITY, WALL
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
from botdojo.games.hypersonic.state import STRIDE
from botdojo.search.bitboard import load, only, store

_FLOOR, _WALL, _EMPTY_BOX = ord(FLOOR), ord(WALL), ord(BOXES[0])


@kernel
def read_header(text: Record) -> int:
    """The grid's size, which never varies, and then the bot's id."""
    read_int(text)
    read_int(text)
    return read_int(text)


@kernel
def read_world(text: Record, world: Record) -> None:
    """Read a turn's input into a world that is empty but for its `turn`."""
    world["league"] = WOOD2
    for y in range(HEIGHT):
        for x in range(WIDTH):
            symbol = read_char(text)
            if symbol == _WALL:
                world["league"] = BRONZE
            elif symbol != _FLOOR:
                _add(world["boxes"], STRIDE * y + x)
                _add_item(world, STRIDE * y + x, symbol - _EMPTY_BOX)
    entities = read_int(text)
    for _ in range(entities):
        _read_entity(text, world)


@kernel
def _read_entity(text: Record, world: Record) -> None:
    kind = read_int(text)
    owner = read_int(text)
    cell = read_int(text)
    cell += STRIDE * read_int(text)
    number = read_int(text)  # a player's stock, a bomb's timer or an item's kind
    reach = read_int(text)
    if kind == PLAYER_ENTITY:
        world["alive"] |= 1 << owner
        world["cell"][owner], world["stock"][owner], world["range"][owner] = cell, number, reach
    elif kind == BOMB_ENTITY:
        slot = MAX_PLAYERS * ((world["turn"] + number - 1) % FUSE) + owner
        world["bombs"] |= 1 << slot
        world["bomb_cell"][slot], world["bomb_range"][slot] = cell, reach
        _add(world["bomb_cells"], cell)
    else:
        _add_item(world, cell, number)


@kernel
def _add_item(world: Record, cell: int, kind: int) -> None:
    if kind == EXTRA_RANGE:
        _add(world["range_items"], cell)
    elif kind == EXTRA_BOMB:
        _add(world["bomb_items"], cell)


@kernel
def _add(cells: Record, cell: int) -> None:
    store(cells, load(cells) | only(cell))


@kernel
def write_action(text: Record, cell: int, bomb: int) -> None:
    if bomb:
        write_text(text, "BOMB ")
    else:
        write_text(text, "MOVE ")
    write_int(text, cell % STRIDE)
    write_char(text, SPACE)
    write_int(text, cell // STRIDE)
