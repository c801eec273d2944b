"""What only the referee needs on top of the physics: routes to far targets, and item order."""

from collections.abc import Mapping

import numpy as np

from botdojo.core.jit import Array, Record, entry, kernel, lowest_bit
from botdojo.core.records import record
from botdojo.games.hypersonic.protocol import Action
from botdojo.games.hypersonic.rules import (
    blast,
    bombs_on,
    due,
    loose_items,
    obstacles,
    open_cells,
    step,
)
from botdojo.games.hypersonic.settings import MAX_PLAYERS
from botdojo.games.hypersonic.state import CELLS, NEIGHBOURS, RAYS, STAY, STRIDE, WAIT, point
from botdojo.search.bitboard import BITBOARD, Bits, first, has, load, only, store

_DESK = record(
    flames=BITBOARD,
    items=BITBOARD,
    moves=("i8", MAX_PLAYERS),
    queue=("i8", CELLS),
    first_step=("i8", CELLS),
    opened=("i8", CELLS),
)
_NO_ORDER = (0, 0, -1)
_FIRST_BUCKETS = 16


@kernel
def _as_int32(number: int) -> int:
    return (number + 2**31 & 2**32 - 1) - 2**31


@kernel
def _route(world: Record, player: int, x: int, y: int, desk: Record) -> int:
    """The first step towards the reachable cell that is nearest to a target."""
    queue, first_step = desk["queue"], desk["first_step"]
    start = world["cell"][player]
    unseen = open_cells(world) & ~only(start)
    queue[0], first_step[start] = start, STAY
    head, tail, nearest, direction = 0, 1, 2**31, STAY
    while head < tail:
        cell = queue[head]
        head += 1
        # The original is Java, where a target of a billion or so overflows.
        dx, dy = _as_int32(x - cell % STRIDE), _as_int32(y - cell // STRIDE)
        distance = _as_int32(abs(dx) + abs(dy))
        if distance < nearest:
            nearest, direction = distance, first_step[cell]
        for side in range(STAY):
            neighbour = NEIGHBOURS[cell, side]
            if has(unseen, neighbour):
                unseen ^= only(neighbour)
                queue[tail], first_step[neighbour] = (
                    neighbour,
                    side if head == 1 else first_step[cell],
                )
                tail += 1
    return direction


@kernel
def _enqueue(queue: Array, tail: int, bombs: int) -> int:
    while bombs:
        queue[tail] = lowest_bit(bombs)
        bombs &= bombs - 1
        tail += 1
    return tail


@kernel
def _list_opened(world: Record, desk: Record) -> int:
    """Note the boxes that this turn opens, in the order in which they are hit, and count them."""
    queue, stops, boxes = desk["queue"], obstacles(world), load(world["boxes"])
    waiting = world["bombs"] & ~due(world)
    head, tail, opened = 0, _enqueue(queue, 0, due(world)), 0
    while head < tail:
        cell = world["bomb_cell"][queue[head]]
        cross = blast(cell, world["bomb_range"][queue[head]], stops)
        head += 1
        for side in range(STAY):
            ray = cross & load(RAYS[cell, side])
            lit = bombs_on(world, waiting, ray)
            waiting ^= lit
            tail = _enqueue(queue, tail, lit)
            if ray & boxes:
                desk["opened"][opened] = first(ray & boxes)
                opened += 1
                boxes &= ~ray
    return opened


@entry
def _play(worlds: Array, orders: Array, desks: Array) -> int:
    world, desk = worlds[0], desks[0]
    for player in range(MAX_PLAYERS):
        x, y, bomb = orders[player, 0], orders[player, 1], orders[player, 2]
        desk["moves"][player] = WAIT if bomb < 0 else 2 * _route(world, player, x, y, desk) + bomb
    opened = _list_opened(world, desk)
    store(desk["flames"], step(world, desk["moves"]))
    store(desk["items"], loose_items(world))
    return opened


class Umpire:
    """Plays the contest's commands on a world, and lists its items as the original did."""

    def __init__(self, worlds: Array) -> None:
        self._worlds = worlds
        self._desks = np.zeros(1, _DESK)
        self._desk = self._desks[0]
        self._buckets = _FIRST_BUCKETS
        self.item_cells: list[int] = []
        """The items that boxes have released and that are still there, oldest first."""

    @property
    def flames(self) -> Bits:
        """The cells that burnt in the last turn."""
        return load(self._desk["flames"])

    def play(self, actions: Mapping[int, Action]) -> None:
        orders = np.array([actions.get(p, _NO_ORDER) for p in range(MAX_PLAYERS)], np.int64)
        if opened := _play(self._worlds, orders, self._desks):
            self.item_cells += self._in_hash_order(self._desk["opened"][:opened].tolist())
        if self.item_cells:
            loose = load(self._desk["items"])
            self.item_cells = [cell for cell in self.item_cells if loose >> cell & 1]

    def _in_hash_order(self, cells: list[int]) -> list[int]:
        """The original keeps a turn's boxes in a Java hash table, which grows and never shrinks."""
        while len(cells) > self._buckets * 3 // 4:
            self._buckets *= 2

        def bucket(cell: int) -> int:
            x, y = point(cell)
            return (31 * (31 + x) + y) % self._buckets

        return sorted(cells, key=bucket)
