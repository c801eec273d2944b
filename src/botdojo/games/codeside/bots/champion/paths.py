"""Paths for a platformer.

A node is a tile together with what is left of a jump, so a path knows how high a unit can still
rise. Its links come from running the referee's physics for one tile's worth of time with each
move, which makes drops and jump pads one-way links like any other. Distances count such moves,
and a toll for each one that ends where another unit is in the way.
"""

import functools
import math
from collections.abc import Sequence

import numpy as np

from botdojo.core.jit import Array, Record, entry, inlined
from botdojo.core.records import wide
from botdojo.games.codeside.bots.champion.outlook import MOVES, POINT
from botdojo.games.codeside.bots.champion.tracks import walk
from botdojo.games.codeside.rules.geometry import EPS, cell_of, covers, unit_box
from botdojo.games.codeside.rules.movement import rising_speed
from botdojo.games.codeside.state import FALL, PAD, READY, UNIT, WALL
from botdojo.games.codeside.view import Level, Tile
from botdojo.search.grid import NONE, UNREACHED, Graph, bfs, dijkstra, new_routes, new_wave

_JUMP_ROWS, _PAD_ROWS = 7, 12
PHASES = 1 + _JUMP_ROWS + _PAD_ROWS
"""Nodes to a tile: falling, then each count of rows still to rise in a jump, then off a pad."""
LOST = 999
"""The distance where there is no way."""

_STEPS_A_MOVE = 6
_NUDGE = 1e-6
"""A unit that has risen exactly one tile must not be rounded back into the row below."""


@inlined
def node_of(unit: Record, arena: Record) -> int:
    y, node = unit["y"] + _NUDGE, cell_of(arena, unit["x"], unit["y"] + _NUDGE) * PHASES
    rows = math.floor(y + unit["jump_time"] * rising_speed(unit, arena)) - math.floor(y)
    if rows <= 0:
        return node
    if unit["jump_state"] == PAD:
        return node + _JUMP_ROWS + min(rows, _PAD_ROWS)
    return node + min(rows, _JUMP_ROWS)


@inlined
def _place(unit: Record, arena: Record, node: int) -> None:
    """Put a unit in the middle of a node."""
    cell, phase = node // PHASES, node % PHASES
    unit["x"], unit["y"] = cell // arena["height"] + 0.5, cell % arena["height"] + EPS
    unit["jump_state"] = FALL if phase == 0 else READY if phase <= _JUMP_ROWS else PAD
    rows = phase - _JUMP_ROWS if phase > _JUMP_ROWS else phase
    unit["jump_time"] = (rows + 0.4) / rising_speed(unit, arena) if rows else 0.0


@entry
def _link(arena: Record, links: Array, waiting: Array, unit: Record, nobody: Array) -> None:
    """Fill in where each move leads. A pad's nodes are linked only once something leads to them."""
    dt = 1 / arena["unit_max_horizontal_speed"] / _STEPS_A_MOVE
    highest = min(math.ceil(arena["unit_jump_time"] * arena["unit_jump_speed"]), _JUMP_ROWS)
    count = 0
    for node in range(len(links)):
        _place(unit, arena, node)
        if node % PHASES <= highest and not covers(
            arena, WALL, unit_box(arena, unit["x"], unit["y"])
        ):
            waiting[count], links[node, 0] = node, node
            count += 1
    while count > 0:
        count -= 1
        node = waiting[count]
        for action in range(MOVES):
            _place(unit, arena, node)
            for _ in range(_STEPS_A_MOVE):
                walk(unit, action, nobody, len(nobody), arena, dt)
            there = links[node, action] = node_of(unit, arena)
            if links[there, 0] == NONE:
                waiting[count], links[there, 0] = there, there
                count += 1


@entry
def _locate(world: Record, arena: Record, nodes: Array) -> None:
    for index in range(world["unit_count"]):
        nodes[index] = node_of(world["units"][index], arena)


@entry
def _descend(links: Array, field: Array, node: int, path: Array) -> int:
    count = 0
    while field[node] < LOST and count < len(path):
        path[count], here = node // PHASES, node
        count += 1
        for there in links[here]:
            if there != NONE and field[there] < field[node]:
                node = wide(there)
        if node == here:
            break
    return count


class Atlas:
    """A level's graph. A *field* is the distance from every node to the nearest of some tiles."""

    def __init__(self, level: Level, arena: Record, *, one_way: bool) -> None:
        self._arena, self.width, self.height = arena, level.width, level.height
        tiles = level.array()
        floors = np.zeros(tiles.shape, bool)
        floors[:, 1:] = np.isin(tiles[:, :-1], (Tile.WALL, Tile.PLATFORM))
        self.firm = (floors & np.isin(tiles, (Tile.EMPTY, Tile.PLATFORM))).ravel()
        """By cell, whether a unit can stand there and plant a mine."""
        self.waypoints = self.firm | (tiles == Tile.LADDER).ravel()
        nodes = tiles.size * PHASES
        self.links = np.full((nodes, MOVES), NONE, np.int32)
        _link(
            arena, self.links, np.empty(nodes, np.int64), np.zeros(1, UNIT)[0], np.zeros(0, POINT)
        )
        self._wave = new_wave(nodes)
        if not one_way:
            self._drop_one_way_links()
        backwards = _reversed(self.links)
        self._backwards = Graph(backwards, np.broadcast_to(1.0, backwards.shape))
        self._routes = new_routes(nodes)
        self._path = np.empty(LOST, np.int64)
        self.field = functools.lru_cache(maxsize=64)(self._field)

    def cell(self, x: float, y: float) -> int:
        column = min(max(math.floor(x), 0), self.width - 1)
        return column * self.height + min(max(math.floor(y + _NUDGE), 0), self.height - 1)

    def centre(self, cell: int) -> tuple[float, float]:
        return cell // self.height + 0.5, cell % self.height + 0.5

    def locate(self, world: Record) -> list[int]:
        """The node of each unit."""
        nodes = np.empty(world["unit_count"], np.int64)
        _locate(world, self._arena, nodes)
        return [
            int(node if self.links[node, 0] != NONE else node - node % PHASES) for node in nodes
        ]

    def path(self, field: Array, node: int) -> list[int]:
        """The cells on the way down a field."""
        cells: list[int] = self._path[: _descend(self.links, field, node, self._path)].tolist()
        return cells

    def _field(self, cells: Sequence[int], blocked: Sequence[int] = (), toll: float = 0.0) -> Array:
        """Each of the `blocked` cells on a way adds the toll."""
        sources = _nodes_of(cells)
        if not blocked:
            bfs(self._backwards.links, self._wave, sources, LOST)
            return np.minimum(self._wave.steps, LOST).astype(np.int16)
        tolls = np.ones(len(self.links))
        tolls[_nodes_of(blocked)] += toll
        dijkstra(self._backwards, tolls, self._routes, sources, float(LOST))
        return np.minimum(self._routes.cost, LOST).astype(np.int16)

    def _drop_one_way_links(self) -> None:
        """Keep a link only if a unit that set out from a waypoint can cross the same tiles back."""
        bfs(self.links, self._wave, np.flatnonzero(self.waypoints) * PHASES, LOST)
        here, there = np.arange(len(self.links))[:, None] // PHASES, self.links // PHASES
        crossings = (here * len(self.firm) + there)[self._wave.steps != UNREACHED]
        stuck = np.arange(len(self.links), dtype=np.int32)[:, None]
        kept = np.isin(there * len(self.firm) + here, crossings) | (self.links == NONE)
        self.links = np.where(kept, self.links, stuck)


def _nodes_of(cells: Sequence[int]) -> Array:
    return (np.array(cells, np.int64)[:, None] * PHASES + np.arange(PHASES)).ravel()


def _reversed(links: Array) -> Array:
    starts, moves = np.nonzero(links != NONE)
    ends, starts = np.divmod(
        np.unique(links[starts, moves].astype(np.int64) << 32 | starts), 1 << 32
    )
    ranks = np.arange(len(ends)) - np.searchsorted(ends, ends)
    backwards = np.full((len(links), ranks.max(initial=0) + 1), NONE, np.int32)
    backwards[ends, ranks] = starts
    return backwards
