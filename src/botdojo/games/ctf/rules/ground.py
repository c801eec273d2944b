"""The level as movement needs it: where a bot fits, and the way between two points.

The original's path finder is lost. Ours is A* over cells, pulled tight wherever a bot's whole
body clears the blocks.
"""

import math
from typing import NamedTuple

import numpy as np
from scipy import ndimage

from botdojo.core.jit import Array, Record, kernel
from botdojo.core.records import wide
from botdojo.games.ctf.constants import LOW, RADIUS
from botdojo.games.ctf.state import MAX_CORNERS
from botdojo.search.grid import NONE, Graph, Routes, astar, grid_graph, new_routes
from botdojo.search.rays import line_of_sight

FINE = round(1 / RADIUS)
"""Squares of `Ground.tight` along one cell."""
_INSIDE = 0.004
"""How far into a fine square a repaired waypoint is put, as a share of its side."""


class Ground(NamedTuple):
    tall: Array
    """`[y, x]`: stops sight."""
    tight: Array
    """`[y * FINE, x * FINE]`: a bot's centre cannot be here."""
    region: Array
    """`[y, x]`: cells with one number are connected; 0 is a block."""
    graph: Graph
    tolls: Array
    routes: Routes


def lay_ground(heights: Array) -> Ground:
    free = heights == 0
    fine = free.repeat(FINE, axis=0).repeat(FINE, axis=1)
    return Ground(
        tall=heights > LOW,
        tight=~ndimage.binary_erosion(fine, np.ones((3, 3))),
        region=ndimage.label(free)[0],
        graph=grid_graph(free, diagonal=True),
        tolls=np.ones(free.size),
        routes=new_routes(free.size),
    )


@kernel
def walkable(tight: Array, x0: float, y0: float, x1: float, y1: float) -> bool:
    """Whether a bot can go straight from one point to the other."""
    return line_of_sight(tight, x0 * FINE, y0 * FINE, x1 * FINE, y1 * FINE)


@kernel
def nearest_free(tight: Array, x: float, y: float) -> tuple[float, float]:
    """The nearest point where a bot fits, for any finite point."""
    height, width = tight.shape
    x = min(max(x * FINE, 0.0), width - 1.0)
    y = min(max(y * FINE, 0.0), height - 1.0)
    column, row = int(x), int(y)
    best_x, best_y = x, y
    best = math.inf if tight[row, column] else 0.0
    ring = 1
    while ring - 1 < min(best, width + height):
        for r in range(max(row - ring, 0), min(row + ring + 1, height)):
            stride = 1 if abs(r - row) == ring else 2 * ring
            for c in range(column - ring, column + ring + 1, stride):
                if 0 <= c < width and not tight[r, c]:
                    near_x = min(max(x, c + _INSIDE), c + 1 - _INSIDE)
                    near_y = min(max(y, r + _INSIDE), r + 1 - _INSIDE)
                    distance = math.hypot(near_x - x, near_y - y)
                    if distance < best:
                        best_x, best_y, best = near_x, near_y, distance
        ring += 1
    return best_x / FINE, best_y / FINE


@kernel
def find_way(ground: Ground, bot: Record, goal_x: float, goal_y: float) -> None:
    """Fill in a bot's corners towards a point that it can reach: all, or the first that fit."""
    bot["corner"] = bot["corners"] = 0
    from_x, from_y = bot["x"], bot["y"]
    if not walkable(ground.tight, from_x, from_y, goal_x, goal_y):
        width = ground.tall.shape[1]
        cell = int(from_y) * width + int(from_x)
        # Searching backwards makes the chain of parents run forwards.
        astar(ground.graph, ground.tolls, ground.routes, int(goal_y) * width + int(goal_x), cell)
        while cell != NONE and bot["corners"] < MAX_CORNERS:
            after = wide(ground.routes.parent[cell])
            to_x = goal_x if after == NONE else after % width + 0.5
            to_y = goal_y if after == NONE else after // width + 0.5
            if not walkable(ground.tight, from_x, from_y, to_x, to_y):
                from_x, from_y = cell % width + 0.5, cell // width + 0.5
                _add_corner(bot, from_x, from_y)
            cell = after
    if bot["corners"] < MAX_CORNERS:
        _add_corner(bot, goal_x, goal_y)


@kernel
def _add_corner(bot: Record, x: float, y: float) -> None:
    bot["corner_x"][bot["corners"]], bot["corner_y"][bot["corners"]] = x, y
    bot["corners"] += 1
